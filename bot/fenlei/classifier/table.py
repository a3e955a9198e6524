"""A layer's counts and margin weights: a sparse table of features by categories."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fenlei.classifier.index import Index
from fenlei.classifier.records import Integers, Matrix

# A row's place is one number: where its cells start, and in these low bits how many they are.
_LENGTH_BITS = 16
_LENGTH_MASK = (1 << _LENGTH_BITS) - 1


class Block(NamedTuple):
    """Some features' rows in full, with a column for each category."""

    counts: Matrix
    weights: Matrix


class Cells(NamedTuple):
    """The entries that are not zero, row after row."""

    columns: NDArray[np.int16]
    counts: Matrix
    weights: Matrix

    def take(self, places: Integers) -> "Cells":
        return Cells(*(array[places] for array in self))


class Table:
    """Rows lie end to end. A rewritten row moves to the end, and the gaps are closed when full."""

    def __init__(self, features: Integers, lengths: Integers, cells: Cells) -> None:
        self._lay_out(features, lengths, cells)

    @classmethod
    def empty(cls) -> "Table":
        nothing, no_cells = np.empty(0, np.int64), np.empty(0, np.float32)
        return cls(nothing, nothing, Cells(np.empty(0, np.int16), no_cells, no_cells))

    def read(self, features: Integers, width: int, layout: Integers | None = None) -> Block:
        """These features' rows. A layout says where in the block each column goes."""
        cells, lengths = _spans(self._index.get(features))
        size = len(features) * width
        columns = self._cells.columns[cells]
        targets = np.arange(0, size, width).repeat(lengths)
        targets += columns if layout is None else layout.take(columns)
        counts, weights = np.zeros(size, np.float32), np.zeros(size, np.float32)
        counts[targets], weights[targets] = self._cells.counts[cells], self._cells.weights[cells]
        return Block(counts.reshape(-1, width), weights.reshape(-1, width))

    def write(self, features: Integers, block: Block) -> None:
        """Replace the rows of these features, which must be sorted."""
        held = np.flatnonzero((block.counts != 0) | (block.weights != 0))
        if self._end + len(held) > len(self._cells.columns):
            self._make_room(len(held))
        rows, columns = np.divmod(held, block.counts.shape[1])
        room = slice(self._end, self._end + len(held))
        self._cells.columns[room] = columns
        self._cells.counts[room] = block.counts.take(held)
        self._cells.weights[room] = block.weights.take(held)
        self._index.set(features, _places(np.bincount(rows, minlength=len(features)), self._end))
        self._end = room.stop

    def keep_columns(self, kept: NDArray[np.bool_]) -> None:
        features, places = self._index.items()
        spans, lengths = _spans(places)
        live = kept[self._cells.columns[spans]]
        rows = np.arange(len(features)).repeat(lengths)[live]
        cells = self._cells.take(spans[live])
        cells.columns[:] = (kept.cumsum() - 1)[cells.columns]
        self._lay_out(features, np.bincount(rows, minlength=len(features)), cells)

    def _make_room(self, needed: int) -> None:
        features, places = self._index.items()
        spans, lengths = _spans(places)
        size = len(spans) + max(
            needed, len(spans) // 2, min(len(spans) * len(spans) >> 15, 1 << 20)
        )
        self._lay_out(
            features, lengths, Cells(*(_padded(each[spans], size) for each in self._cells))
        )

    def _lay_out(self, features: Integers, lengths: Integers, cells: Cells) -> None:
        self._index = Index(features, _places(lengths, 0))
        self._cells = cells
        self._end = int(lengths.sum())


def _places(lengths: Integers, start: int) -> Integers:
    starts = start + lengths.cumsum() - lengths
    return np.where(lengths, starts << _LENGTH_BITS | lengths, 0)


def _spans(places: Integers) -> tuple[Integers, Integers]:
    """The cells of some rows, end to end, and how many each row has."""
    lengths = places & _LENGTH_MASK
    shifts = ((places >> _LENGTH_BITS) + lengths - np.add.accumulate(lengths)).repeat(lengths)
    return shifts + np.arange(len(shifts)), lengths


def _padded(array: NDArray[Any], size: int) -> NDArray[Any]:
    padded = np.empty(size, array.dtype)
    padded[: len(array)] = array
    return padded
