"""A working copy of the rows that a few examples touch. Learning happens here."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fenlei.classifier import imprint
from fenlei.classifier.records import Example, Integers, Matrix
from fenlei.classifier.rows import Block
from fenlei.classifier.table import Table

# Each category is a support vector machine against the rest, with a squared hinge loss. It aims
# at MARGIN for its own examples and at no more than zero for the others, so that an example
# leaves alone the many categories that it does not resemble.
MARGIN = 2.0
SOFTNESS = 0.25  # 1 / 2C
SMALLEST_COEFFICIENT = 0.2

# The most rows times columns that a draft should hold, which bounds its time and its memory.
DRAFT_CELLS = 400_000


class Draft:
    """Examples are known by their numbers, and must all be named at the start."""

    def __init__(self, table: Table, ids: Integers, features: Mapping[int, Integers]) -> None:
        self.ids = ids
        self.features, rows = np.unique(np.concatenate([*features.values()]), return_inverse=True)
        self.block = table.read(self.features, len(ids))
        self._rows = dict(zip(features, _split(rows, [*map(len, features.values())]), strict=True))
        self._places = {number: place for place, number in enumerate(features)}
        self._columns = {category: column for column, category in enumerate(ids.tolist())}
        self._values: dict[int, Matrix] = {}
        self._owners: dict[int, int] = {}
        self._coefficients = np.zeros((len(features), len(ids)), np.float32)

    def recall(self, examples: Sequence[Example]) -> None:
        """Take note of examples whose share is in the table already."""
        values = _split(imprint.values(examples), [*map(imprint.length, examples)])
        for example, own in zip(examples, values, strict=True):
            self._values[example.number] = own
            self._owners[example.number] = self._columns[example.category]
        places = [self._places[example.number] for example in examples]
        self._coefficients[places] = imprint.coefficients([e.margins for e in examples], self.ids)

    def rows(self, number: int) -> Block:
        rows = self._rows[number]
        return Block(self.block.counts.take(rows, 0), self.block.weights.take(rows, 0))

    def add(self, example: Example) -> None:
        """Count an example in. It has no share of the weights yet."""
        self._values[example.number] = imprint.values([example])
        self._owners[example.number] = column = self._columns[example.category]
        self.block.counts[:, column][self._rows[example.number]] += 1

    def remove(self, number: int) -> None:
        self.block.counts[:, self._owners[number]][self._rows[number]] -= 1
        self._reweigh(number, np.zeros(len(self.ids), np.float32))

    def practise(self, number: int) -> None:
        """Take one step of dual coordinate descent: the best coefficients, given all the others."""
        margins = self._values[number].dot(self.block.weights.take(self._rows[number], 0))
        best = self._coefficients[self._places[number]] - margins
        own = max(float(best[self._owners[number]]) + MARGIN, 0)
        best *= best < -SMALLEST_COEFFICIENT
        best[self._owners[number]] = own if own > SMALLEST_COEFFICIENT else 0
        best *= imprint.COEFFICIENT_STEPS / (1 + SOFTNESS)
        self._reweigh(number, np.rint(best) / imprint.COEFFICIENT_STEPS)

    def _reweigh(self, number: int, coefficients: Matrix) -> None:
        steps = coefficients - self._coefficients[self._places[number]]
        self._coefficients[self._places[number]] = coefficients
        for column in steps.nonzero()[0].tolist():
            self.block.weights[:, column][self._rows[number]] += (
                steps[column] * self._values[number]
            )

    def set_margins(self, margins: Mapping[int, bytes]) -> None:
        rows = imprint.coefficients([*margins.values()], self.ids)
        for number, coefficients in zip(margins, rows, strict=True):
            self._reweigh(number, coefficients)

    def margins(self) -> dict[int, bytes]:
        packed = imprint.pack_margins(self.ids, self._coefficients)
        return dict(zip(self._places, packed, strict=True))


def _split(array: NDArray[Any], lengths: list[int]) -> list[NDArray[Any]]:
    return [array[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
