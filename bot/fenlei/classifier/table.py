"""A layer's counts and margin weights: a sparse table of features by categories."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fenlei.classifier.records import Floats, Integers
from fenlei.classifier.vocabulary import Vocabulary


class Cells(NamedTuple):
    """The table's entries for some features. `owner` is the place of each one's feature."""

    owner: Integers
    column: Integers
    counts: Floats
    weights: Floats


class Table:
    def __init__(self) -> None:
        self._vocabulary = Vocabulary(np.empty(0, np.int64))
        self._starts = np.zeros(1, np.int64)
        self._lengths = np.zeros(1, np.int64)
        self._columns = np.zeros(0, np.int64)
        self._counts = np.zeros(0)
        self._weights = np.zeros(0)
        self._end = 0

    def read(self, features: Integers) -> Cells:
        rows = self._vocabulary.find(features)
        lengths = self._lengths[rows]
        at = _spans(self._starts[rows], lengths)
        owner = np.arange(len(rows)).repeat(lengths)
        return Cells(owner, self._columns[at], self._counts[at], self._weights[at])

    def write(self, features: Integers, cells: Cells) -> None:
        """Replace all the entries of these features."""
        rows = self._vocabulary.find(features)
        rows[rows == 0] = self._vocabulary.add(features[rows == 0])
        if self._vocabulary.size > len(self._starts):
            self._starts = _padded(self._starts, self._vocabulary.size * 5 // 4)
            self._lengths = _padded(self._lengths, len(self._starts))
        self._lengths[rows] = 0
        if self._end + len(cells.owner) > len(self._columns):
            self._compact(len(cells.owner))
        lengths = np.bincount(cells.owner, minlength=len(rows))
        self._starts[rows], self._lengths[rows] = self._end + lengths.cumsum() - lengths, lengths
        at = slice(self._end, self._end + len(cells.owner))
        self._columns[at], self._counts[at], self._weights[at] = cells[1:]
        self._end = at.stop

    def keep_columns(self, kept: NDArray[np.bool_]) -> None:
        at = _spans(self._starts, self._lengths)
        rows = np.arange(len(self._lengths)).repeat(self._lengths)
        live = kept[self._columns[at]]
        at = at[live]
        self._columns = (kept.cumsum() - 1)[self._columns[at]]
        self._counts, self._weights, self._end = self._counts[at], self._weights[at], len(at)
        self._lengths = np.bincount(rows[live], minlength=len(self._lengths))
        self._starts = self._lengths.cumsum() - self._lengths

    def _compact(self, room: int) -> None:
        at = _spans(self._starts, self._lengths)
        size = (len(at) + room) * 2
        self._columns = _padded(self._columns[at], size)
        self._counts = _padded(self._counts[at], size)
        self._weights = _padded(self._weights[at], size)
        self._starts, self._end = self._lengths.cumsum() - self._lengths, len(at)


def _spans(starts: Integers, lengths: Integers) -> Integers:
    """Several ranges, end to end."""
    places: Integers = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return places + np.arange(len(places))


def _padded(array: NDArray[Any], size: int) -> NDArray[Any]:
    padded = np.zeros(size, array.dtype)
    padded[: len(array)] = array
    return padded
