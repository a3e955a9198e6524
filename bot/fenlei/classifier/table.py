"""A layer's counts and margin weights: a table of features by categories."""

import numpy as np

from fenlei.classifier.index import Index
from fenlei.classifier.records import Flags, Integers
from fenlei.classifier.rows import Block, Cells, DenseRows, SparseRows

_LARGE_ROWS = 20_000


class Table:
    """Rows that are all zero are dropped, with their features, whenever it is laid out afresh."""

    def __init__(self, features: Integers, cells: Cells, width: int) -> None:
        self._lay_out(features, cells, width)

    @classmethod
    def empty(cls) -> "Table":
        nothing, no_values = np.empty(0, np.int64), np.empty(0, np.float32)
        return cls(nothing, Cells(nothing, nothing, no_values, no_values), 1)

    def read(self, features: Integers, width: int) -> Block:
        """These features' rows. Columns beyond the table's own are zero."""
        return self._rows.block(self._index.get(features), width)

    def write(self, features: Integers, block: Block) -> None:
        """Replace the rows of these features, which must be sorted."""
        places = self._index.get(features)
        if self._rows.has_room(places, block):
            self._index.set(features, self._rows.store(places, block))
        else:
            self._index.set(features, np.zeros_like(places))
            self._lay_out_with(features, block)

    def keep_columns(self, kept: Flags) -> None:
        features, places = self._index.items()
        lengths, columns, counts, weights = self._rows.cells(places)
        live = kept[columns]
        lengths = np.bincount(np.arange(len(lengths)).repeat(lengths)[live], None, len(lengths))
        cells = Cells(lengths, (kept.cumsum() - 1)[columns[live]], counts[live], weights[live])
        self._lay_out(features, cells, max(int(kept.sum()), 1))

    def _lay_out_with(self, features: Integers, block: Block) -> None:
        held, places = self._index.items()
        self._lay_out(held, self._rows.cells(places), block.counts.shape[1], block.cells())
        self._index.set(features, self._rows.store(np.zeros_like(features), block))

    def _lay_out(
        self, features: Integers, cells: Cells, width: int, coming: Cells | None = None
    ) -> None:
        held = cells.lengths > 0
        features, cells = features[held], cells._replace(lengths=cells.lengths[held])
        parts = [cells, coming] if coming else [cells]
        spare = 1.125 if coming else 1  # Most small layers are loaded only to be read.
        rows = sum(len(part.lengths) for part in parts)
        self._rows: DenseRows | SparseRows
        # Dense rows are worth their room when they are short, or in one of the few large layers.
        if width <= 3 or (width <= 16 and rows > _LARGE_ROWS):
            self._rows = DenseRows(int(rows * (1.5 if rows > _LARGE_ROWS else spare)), width)
        else:
            entries = sum(len(part.columns) for part in parts)
            self._rows = SparseRows(int(entries * (2.5 if rows > _LARGE_ROWS else spare)))
        self._index = Index(features, self._rows.append(cells))
