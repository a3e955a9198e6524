"""Numbering features, in far less memory than a dict takes."""

import numpy as np

from fenlei.classifier.records import Integers

_LAST = np.iinfo(np.int64).max


class Vocabulary:
    """Gives each feature a row. Row 0 stands for every feature that it has not met.

    New features gather in a short sorted run, so that adding one does not move all the others.
    """

    def __init__(self, features: Integers) -> None:
        """Number sorted features from 1."""
        self.size = len(features) + 1
        self._settled = _Run(features, np.arange(1, self.size))
        self._recent = _Run(features[:0], features[:0])

    def find(self, features: Integers) -> Integers:
        rows = self._settled.find(features)
        return rows + self._recent.find(features) if len(self._recent) else rows

    def add(self, features: Integers) -> Integers:
        """Give rows to sorted features that have none."""
        rows = np.arange(self.size, self.size + len(features))
        self.size += len(features)
        self._recent.insert(features, rows)
        if len(self._recent) ** 2 > 1000 * len(self._settled) or self.size < 20_000:
            self._settled.insert(self._recent.features[:-1], self._recent.rows[:-1])
            self._recent = _Run(features[:0], features[:0])
        return rows


class _Run:
    def __init__(self, features: Integers, rows: Integers) -> None:
        # A last entry that no feature sorts after keeps every search within bounds.
        self.features = np.append(features, _LAST)
        self.rows = np.append(rows, 0)

    def __len__(self) -> int:
        return len(self.features) - 1

    def find(self, features: Integers) -> Integers:
        places = self.features.searchsorted(features)
        rows: Integers = self.rows[places] * (self.features[places] == features)
        return rows

    def insert(self, features: Integers, rows: Integers) -> None:
        places = self.features.searchsorted(features)
        self.features = np.insert(self.features, places, features)
        self.rows = np.insert(self.rows, places, rows)
