"""The score that a text's words give each category: Naive Bayes plus a margin."""

import math
from typing import NamedTuple

import numpy as np

from fenlei.classifier.records import Floats, Matrix
from fenlei.classifier.rows import Block

ALPHA = 0.2
# Bayes counts overlapping features many times over, so it gets a small weight beside the margin.
BAYES_WEIGHT = 0.12


class Reading(NamedTuple):
    """A text's features are weighed by their rarity, and then scaled to length one."""

    scores: list[float]
    rarities: Matrix
    known: Matrix  # The weights before scaling, or zero for a feature that no example has.
    length: float

    def values(self) -> Matrix:
        return np.asarray(np.sqrt(self.rarities) / self.length)


class Scorer:
    """Scores texts for categories with these tallies: see `Memory.tallies`."""

    def __init__(self, tallies: Floats, alpha: float) -> None:
        sizes, totals, strains = tallies
        self._alpha = np.array(alpha, np.float32)
        self._ones = np.ones(len(sizes), np.float32)
        self._rarest = np.array(1 + math.log(sizes.sum() + 2), np.float32)
        vocabulary = 1 + 4 * totals.sum() ** 0.8  # Heaps' law.
        self._denominators = BAYES_WEIGHT * np.log(totals + alpha * vocabulary)
        self._constants = np.column_stack([self._denominators, _handicaps(sizes, strains)]).tolist()

    def read(self, block: Block) -> Reading:
        holders = block.counts.dot(self._ones)
        rarities = self._rarest - np.log1p(holders)
        known = np.sqrt(rarities) * np.sign(holders)
        length, mass = math.sqrt(np.add.reduce(rarities)), float(np.add.reduce(known))
        sums = known.dot(self._pulls(block)).tolist()
        scores = [
            (total - mass * denominator) / length + handicap
            for total, (denominator, handicap) in zip(sums, self._constants, strict=True)
        ]
        return Reading(scores, rarities, known, length)

    def shares(self, block: Block) -> Floats:
        """Each feature's part in each category's score. With the handicap, they add up to it."""
        reading = self.read(block)
        pulls = self._pulls(block) - self._denominators
        return np.asarray(pulls * reading.known[:, None] / reading.length)

    def _pulls(self, block: Block) -> Matrix:
        pulls: Matrix = np.log(block.counts + self._alpha)
        pulls *= BAYES_WEIGHT
        pulls += block.weights
        return pulls


def _handicaps(sizes: Floats, strains: Floats) -> Floats:
    """What was taught is not the traffic's mix, so a category should gain nothing by its size.

    A new text of a category falls short of the margin by about as much as its examples strain.
    """
    shortfalls = strains / np.maximum(sizes, 1) - 0.2 * np.log(sizes + 1)
    return np.where(sizes, shortfalls * (2 / max(int(np.count_nonzero(sizes)), 2)) ** 0.25, -100)
