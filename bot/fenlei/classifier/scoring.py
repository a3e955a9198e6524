"""The score that a text's words give each category: Naive Bayes plus a margin."""

from typing import NamedTuple

import numpy as np

from fenlei.classifier.records import Floats, Matrix
from fenlei.classifier.table import Block

ALPHA = 0.2
# Bayes counts overlapping features many times over, so it gets a small weight beside the margin.
BAYES_WEIGHT = 0.12
# What was taught is not the traffic's mix, so a category gains nothing by having more examples.
SIZE_PENALTY = 0.2


class Reading(NamedTuple):
    """A text's features, weighed by rarity and scaled to length one, and what they add up to."""

    values: Floats
    known: Floats  # The same, but zero for features that no example has.
    scores: Floats


class Scorer:
    """Scores texts for categories that have these numbers of examples and of features."""

    def __init__(self, sizes: Floats, totals: Floats, alpha: float) -> None:
        self._alpha = np.float32(alpha)
        self._ones = np.ones(len(sizes), np.float32)
        self._rarest = 1 + np.log(sizes.sum() + 2)
        vocabulary = 1 + 4 * totals.sum() ** 0.8  # Heaps' law.
        self._denominators = BAYES_WEIGHT * np.log(totals + alpha * vocabulary)
        self.offsets: Floats = np.where(sizes, -SIZE_PENALTY * np.log(sizes + 1), -100)

    def read(self, block: Block) -> Reading:
        holders = block.counts.dot(self._ones)
        squares = self._rarest - np.log1p(holders)
        values = np.sqrt(squares / np.add.reduce(squares))
        known = values * (holders > 0)
        scores = known.dot(self._pulls(block)) - np.add.reduce(known) * self._denominators
        return Reading(values, known, scores + self.offsets)

    def shares(self, block: Block) -> Floats:
        """Each feature's part in each category's score."""
        return self.read(block).known[:, None] * (self._pulls(block) - self._denominators)

    def _pulls(self, block: Block) -> Matrix:
        pulls = np.log(block.counts + self._alpha)
        pulls *= BAYES_WEIGHT
        pulls += block.weights
        return pulls
