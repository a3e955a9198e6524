"""Finding the taught example that a text nearly copies, however many there are."""

from collections.abc import Sequence
from operator import xor

import numpy as np

from fenlei.classifier.records import Integers
from fenlei.classifier.tokens import PIECE

BANDS = 12
_LEAST_BANDS = 3
# Bands made of common features hold many examples, and tell little about any of them.
_NEWEST_IN_BAND = 3
_CANDIDATES = 2
_BAND_BITS = (1 << 30) - 1  # Enough to tell bands apart, and the size of Python's smallest int.

# MinHash with one permutation: the first feature past each of these points is a random sample.
_POINTS = np.linspace(PIECE, 2.0**63, 2 * BANDS, endpoint=False).astype(np.int64)


class Copies:
    """Examples by their bands. Similar texts are likely to have a band in common."""

    def __init__(self) -> None:
        self._numbers: dict[int, tuple[int, ...]] = {}

    def add(self, number: int, features: Integers) -> None:
        alone = (number,)
        for band in set(bands(features)):
            self._numbers[band] = self._numbers.get(band, ()) + alone

    def remove(self, number: int, features: Integers) -> None:
        for band in set(bands(features)):
            if others := tuple(each for each in self._numbers.pop(band) if each != number):
                self._numbers[band] = others

    def candidates(self, asked: Sequence[int]) -> list[int]:
        """The examples that share the most bands with a text, newest first among equals."""
        found: list[int] = []
        for numbers in filter(None, map(self._numbers.get, asked)):
            found += numbers[-_NEWEST_IN_BAND:]
        ranked = sorted([(found.count(number), number) for number in set(found)], reverse=True)
        return [number for votes, number in ranked[:_CANDIDATES] if votes >= _LEAST_BANDS]


def bands(features: Integers) -> list[int]:
    samples = features.take(features.searchsorted(_POINTS), mode="clip").tolist()
    return [band & _BAND_BITS for band in map(xor, samples, samples[BANDS:])]


def similarity(features: Integers, others: Integers) -> float:
    """Jaccard's index: the share of two texts' features that both have."""
    shared = np.count_nonzero(others.take(others.searchsorted(features), mode="clip") == features)
    return int(shared) / (len(features) + len(others) - int(shared))
