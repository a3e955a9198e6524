"""Bringing a layer's memory up to what was stored."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fenlei.classifier import imprint
from fenlei.classifier.draft import DRAFT_CELLS, Draft
from fenlei.classifier.memory import Memory
from fenlei.classifier.records import Change, Counts, Example, Floats, Integers, Matrix
from fenlei.classifier.rows import Cells
from fenlei.classifier.table import Table


class _Step(NamedTuple):
    example: Example  # As memory has it, unless it is new.
    margins: bytes | None  # What they are to be, or None to remove it.


def replay(memory: Memory, change: Change) -> None:
    """Take in a change of any size, a draft at a time."""
    categories = {**memory.categories, **change.categories}
    margins = {**change.adjusted, **{each.number: None for each in change.removed}}
    steps = [_Step(memory.examples[n], new) for n, new in margins.items() if n in memory.examples]
    steps += [_Step(each, change.adjusted.get(each.number, each.margins)) for each in change.added]
    for part in _parts(steps, len(categories)):
        _take(memory, part, categories)
    memory.commit(Change((), (), {}, change.categories, change.state))


def rebuilt_table(examples: Sequence[Example], counts: Counts, ids: Integers) -> Table:
    """The table of these counts, and of the weights that these examples' shares add up to."""
    features, count_rows = np.unique(counts.feature, return_inverse=True)
    rows = [features.searchsorted(imprint.features(each)).astype(np.int32) for each in examples]
    coefficients = imprint.coefficients([each.margins for each in examples], ids)
    parts = []
    for column, category in enumerate(ids):
        own = slice(*counts.category.searchsorted([category, category + 1]))
        tally = np.bincount(count_rows[own], counts.count[own], len(features))
        weights = _weights(examples, rows, coefficients[:, column], len(features))
        held = np.flatnonzero((tally != 0) | (weights != 0))
        values = tally[held].astype(np.float32), weights[held].astype(np.float32)
        parts.append((held, np.full(len(held), column, np.int16), *values))
    held, *cells = map(np.concatenate, zip(*parts, strict=True))
    order, lengths = held.argsort(kind="stable"), np.bincount(held, minlength=len(features))
    return Table(features, Cells(lengths, *(each[order] for each in cells)), len(ids))


def _weights(
    examples: Sequence[Example], rows: Sequence[NDArray[np.int32]], coefficients: Matrix, size: int
) -> Floats:
    """One category's weights, from each example's rows and its coefficient for that category."""
    members = np.flatnonzero(coefficients).tolist()
    shares = imprint.values([examples[each] for each in members])
    shares *= coefficients[members].repeat([len(rows[each]) for each in members])
    places = np.concatenate([np.empty(0, np.int32), *[rows[each] for each in members]])
    return np.asarray(np.bincount(places, shares, size)[:size], np.float64)


def _parts(steps: list[_Step], width: int) -> Iterator[list[_Step]]:
    start = cells = 0
    for end, step in enumerate(steps, 1):
        cells += imprint.length(step.example) * width
        if cells > DRAFT_CELLS or end == len(steps):
            yield steps[start:end]
            start, cells = end, 0


def _take(memory: Memory, steps: list[_Step], categories: Mapping[int, str]) -> None:
    added = tuple(example for example, _ in steps if example.number not in memory.examples)
    removed = tuple(example for example, margins in steps if margins is None)
    adjusted = {example.number: margins for example, margins in steps if margins is not None}
    features = {example.number: imprint.features(example) for example, _ in steps}
    draft = Draft(memory.table, memory.ids_with(categories), features)
    draft.recall([example for example, _ in steps if example.number in memory.examples])
    for example in removed:
        draft.remove(example.number)
    for example in added:
        draft.add(example)
    draft.set_margins(adjusted)
    memory.commit(Change(removed, added, adjusted, categories, memory.state), draft)
