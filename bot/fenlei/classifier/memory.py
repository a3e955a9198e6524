"""A layer's examples, and everything that is summed up from them."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

import numpy as np

from fenlei.classifier import imprint
from fenlei.classifier.copies import Copies
from fenlei.classifier.draft import Draft
from fenlei.classifier.gaussian import Gaussian
from fenlei.classifier.records import Change, Example, Floats, Integers
from fenlei.classifier.table import Table


class Memory:
    """The table has a column for each category, in the order of their ids."""

    def __init__(self) -> None:
        self.examples: dict[int, Example] = {}
        self.by_text: dict[str, int] = {}
        self.numbers: list[int] = []
        self.categories: dict[int, str] = {}
        self.state = b""
        self.revision = object()  # Replaced at each change, for caches to compare.
        self.sizes: Counter[int] = Counter()  # Each category's examples,
        self.totals: Counter[int] = Counter()  # their features,
        self.strains: dict[int, float] = defaultdict(float)  # and their own coefficients.
        self.table = Table.empty()
        self.copies = Copies()
        self.gaussian = Gaussian[int]()

    def tallies(self, ids: Collection[int]) -> Floats:
        """These categories' sizes, totals and strains, a row of each."""
        sums = self.sizes, self.totals, self.strains
        return np.array([[each[category] for category in ids] for each in sums], np.float64)

    def ids_with(self, categories: Mapping[int, str]) -> Integers:
        return np.array(sorted({*self.categories, *categories}), np.int64)

    def commit(self, change: Change, draft: Draft | None = None) -> None:
        """Take in a change, with the draft that holds its effect on the table."""
        if draft:
            self.table.write(draft.features, draft.block)
        if not self.categories.keys() <= change.categories.keys():
            ids = self.ids_with(change.categories)
            self.table.keep_columns(np.isin(ids, list(change.categories)))
        for example in change.removed:
            self._forget(example)
        for example in change.added:
            self._keep(example)
        for number, margins in change.adjusted.items():
            self._adjust(self.examples[number], margins)
        self.categories, self.state = dict(sorted(change.categories.items())), change.state
        self.revision = object()

    def _adjust(self, old: Example, margins: bytes) -> None:
        self.examples[old.number] = new = old.with_margins(margins)
        self.strains[old.category] += imprint.strain(new) - imprint.strain(old)

    def _keep(self, example: Example) -> None:
        self.examples[example.number], self.by_text[example.text] = example, example.number
        insort(self.numbers, example.number)
        self.sizes[example.category] += 1
        self.totals[example.category] += imprint.length(example)
        self.strains[example.category] += imprint.strain(example)
        self.copies.add(example.number, imprint.features(example))
        if (vector := imprint.vector(example)) is not None:
            self.gaussian.add(example.category, vector)

    def _forget(self, example: Example) -> None:
        del self.examples[example.number], self.by_text[example.text]
        del self.numbers[bisect_left(self.numbers, example.number)]
        self.sizes[example.category] -= 1
        self.totals[example.category] -= imprint.length(example)
        self.strains[example.category] -= imprint.strain(example)
        self.copies.remove(example.number, imprint.features(example))
        if (vector := imprint.vector(example)) is not None:
            self.gaussian.remove(example.category, vector)
