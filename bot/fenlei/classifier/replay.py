"""Bringing a layer's memory up to what was stored."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from fenlei.classifier import imprint
from fenlei.classifier.draft import Draft
from fenlei.classifier.memory import Memory
from fenlei.classifier.records import Change, Counts, Example, Integers, Matrix
from fenlei.classifier.table import Cells, Table

# The most rows times columns that a draft should hold, which bounds its time and its memory.
DRAFT_CELLS = 400_000


def replay(memory: Memory, change: Change) -> None:
    """Take in a change of any size, a draft at a time."""
    categories = {**memory.categories, **change.categories}
    held = memory.examples
    steps = [(held[each.number], None) for each in change.removed if each.number in held]
    steps += [(each, each.margins) for each in change.added]
    gone = {each.number for each in change.removed}
    steps += [(held[n], new) for n, new in change.adjusted.items() if n in held and n not in gone]
    for part in _parts(steps, len(categories)):
        _replay_part(memory, part, categories)
    memory.commit(Change((), (), {}, change.categories, change.state), None)


def _parts(steps, width):
    part, cells = [], 0
    for step in steps:
        part.append(step)
        cells += imprint.length(step[0]) * width
        if cells > DRAFT_CELLS:
            yield part
            part, cells = [], 0
    if part:
        yield part


def _replay_part(memory, steps, categories) -> None:
    features = {example.number: imprint.features(example) for example, _ in steps}
    draft = Draft(memory.table, memory.ids_with(categories), features)
    added = tuple(example for example, _ in steps if example.number not in memory.examples)
    removed = tuple(example for example, margins in steps if margins is None)
    draft.recall([example for example, _ in steps if example.number in memory.examples])
    for example in removed:
        draft.remove(example.number)
    for example in added:
        draft.add(example)
    margins = {example.number: margins for example, margins in steps if margins is not None}
    for number, row in zip(
        margins, imprint.coefficients([*margins.values()], draft.ids), strict=True
    ):
        draft.reweigh(number, row)
    memory.commit(Change(removed, added, margins, categories, memory.state), draft)


def rebuilt_table(examples: Sequence[Example], counts: Counts, ids: Integers) -> Table:
    """The table that holds these counts, and the weights that these examples' shares add up to."""
    features, count_rows = np.unique(counts.feature, return_inverse=True)
    rows = [features.searchsorted(imprint.features(each)).astype(np.int32) for each in examples]
    coefficients = imprint.coefficients([example.margins for example in examples], ids)
    parts = []
    for column, category in enumerate(ids):
        own = counts.category == category
        tally = np.bincount(count_rows[own], counts.count[own], len(features))
        members = np.flatnonzero(coefficients[:, column]).tolist()
        lengths = [len(rows[each]) for each in members]
        shares = imprint.values([examples[each] for each in members])
        shares *= coefficients[members, column].repeat(lengths)
        places = np.concatenate([np.empty(0, np.int32), *(rows[each] for each in members)])
        weights = np.bincount(places, shares, len(features))[: len(features)]
        held = np.flatnonzero((tally != 0) | (weights != 0))
        parts.append(
            (
                held,
                np.full(len(held), column, np.int16),
                tally[held].astype(np.float32),
                weights[held].astype(np.float32),
            )
        )
    held, *cells = map(np.concatenate, zip(*parts, strict=True))
    lengths = np.bincount(held, minlength=len(features))
    return Table(features, lengths, Cells(*cells).take(held.argsort(kind="stable")))
