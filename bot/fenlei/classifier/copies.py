"""Finding the taught example that a text nearly copies, however many there are."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fenlei.classifier.features import Kind
from fenlei.classifier.records import Integers

BANDS = 10
# Bands made of common features hold many examples, and tell little about any of them.
_NEWEST_IN_BAND = 3
_CANDIDATES = 3

# MinHash with one permutation: the first feature past each of these points is a random sample.
_POINTS = np.linspace(Kind.PIECE, 2.0**63, 2 * BANDS, endpoint=False).astype(np.int64)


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
        """The examples that share the most bands with a text, if they share two."""
        found = [
            n for each in map(self._numbers.get, asked) if each for n in each[-_NEWEST_IN_BAND:]
        ]
        if len(found) == len(set(found)):
            return []
        return [number for number, votes in Counter(found).most_common(_CANDIDATES) if votes > 1]


def bands(features: Integers) -> list[int]:
    samples = features.take(features.searchsorted(_POINTS), mode="clip")
    found: list[int] = (samples[:BANDS] - samples[BANDS:]).tolist()
    return found


def similarity(features: Integers, others: Integers) -> float:
    """Jaccard's index: the share of two texts' features that both have."""
    shared = np.count_nonzero(others.take(others.searchsorted(features), mode="clip") == features)
    return int(shared) / (len(features) + len(others) - int(shared))
