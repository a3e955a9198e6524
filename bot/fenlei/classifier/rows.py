"""Two ways to keep rows of counts and weights. A row is found by its place, and 0 is empty."""

from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fenlei.classifier.records import Integers, Matrix

# A sparse row's place is where its cells start, with how many they are in these low bits.
_LENGTH_BITS = 16
_PART_ROWS = 10_000


class Block(NamedTuple):
    """Some rows in full, with a column for each category."""

    counts: Matrix
    weights: Matrix

    def held(self) -> Integers:
        return np.flatnonzero((self.counts != 0) | (self.weights != 0))

    def cells(self) -> "Cells":
        held = self.held()
        rows, columns = np.divmod(held, self.counts.shape[1])
        lengths = np.bincount(rows, minlength=len(self.counts))
        return Cells(lengths, columns.astype(np.int16), *(each.take(held) for each in self))


class Cells(NamedTuple):
    """Some rows' entries that are not zero, row after row, and how many each row has."""

    lengths: Integers
    columns: NDArray[np.integer]
    counts: Matrix
    weights: Matrix

    def block(self, width: int) -> Block:
        size = len(self.lengths) * width
        targets = np.arange(0, size, width).repeat(self.lengths)
        targets += self.columns
        counts, weights = np.zeros(size, np.float32), np.zeros(size, np.float32)
        counts[targets], weights[targets] = self.counts, self.weights
        return Block(counts.reshape(-1, width), weights.reshape(-1, width))


class DenseRows:
    """Quick to read, but every row takes room for every category."""

    def __init__(self, room: int, width: int) -> None:
        self._counts = np.zeros((room + 1, width), np.float32)
        self._weights = np.zeros((room + 1, width), np.float32)
        self._end = 1

    def has_room(self, places: Integers, block: Block) -> bool:
        needed = len(places) - int(np.count_nonzero(places))
        room, width = self._counts.shape
        return bool(self._end + needed <= room and width == block.counts.shape[1])

    def block(self, places: Integers, width: int) -> Block:
        if width > self._counts.shape[1]:
            return self.cells(places).block(width)
        return Block(self._counts.take(places, 0), self._weights.take(places, 0))

    def cells(self, places: Integers) -> Cells:
        # A part at a time, since a whole table's working arrays would be several times its size.
        parts = np.split(places, range(_PART_ROWS, len(places), _PART_ROWS))
        cells = [Block(self._counts[part], self._weights[part]).cells() for part in parts]
        return Cells(*map(np.concatenate, zip(*cells, strict=True)))

    def store(self, places: Integers, block: Block) -> Integers:
        """Overwrite the rows at these places, and say where they are now."""
        (new,) = (places == 0).nonzero()
        places[new] = np.arange(self._end, self._end + len(new))
        self._end += len(new)
        self._counts[places], self._weights[places] = block
        return places

    def append(self, cells: Cells) -> Integers:
        places = np.arange(self._end, self._end + len(cells.lengths))
        self._end += len(places)
        targets = places.repeat(cells.lengths), cells.columns
        self._counts[targets], self._weights[targets] = cells.counts, cells.weights
        # The index keeps them at this width.
        return cast(Integers, places.astype(np.min_scalar_type(len(self._counts))))


class SparseRows:
    """Rows of cells, end to end. A rewritten row moves to the end, and leaves a gap."""

    def __init__(self, room: int) -> None:
        kinds = np.int16, np.float32, np.float32
        self._arrays: list[NDArray[Any]] = [np.empty(room, kind) for kind in kinds]
        self._end = 0

    def has_room(self, places: Integers, block: Block) -> bool:
        return self._end + len(block.held()) <= len(self._arrays[0])

    def block(self, places: Integers, width: int) -> Block:
        return self.cells(places).block(width)

    def cells(self, places: Integers) -> Cells:
        lengths = places & (1 << _LENGTH_BITS) - 1
        at = ((places >> _LENGTH_BITS) + lengths - np.add.accumulate(lengths)).repeat(lengths)
        at += np.arange(len(at))
        columns, counts, weights = self._arrays
        return Cells(lengths, columns.take(at), counts.take(at), weights.take(at))

    def store(self, places: Integers, block: Block) -> Integers:
        """Overwrite the rows at these places, and say where they are now."""
        return self.append(block.cells())

    def append(self, cells: Cells) -> Integers:
        start, self._end = self._end, self._end + len(cells.columns)
        for array, values in zip(self._arrays, cells[1:], strict=True):
            array[start : self._end] = values
        starts = start + cells.lengths.cumsum() - cells.lengths
        return np.where(cells.lengths, starts << _LENGTH_BITS | cells.lengths, 0)
