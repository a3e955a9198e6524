"""The one shape that every format is read into."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any, Literal, NamedTuple, TypeAlias

from fenlei.catalogue import Phrase, excerpt
from fenlei.files import formulas

Kind: TypeAlias = Literal["list", "delimited", "sheet", "json", "chat"]
Cells: TypeAlias = Sequence[Any]

ABSENT = object()  # The cell for a key that a JSON object does not have.


class Place(NamedTuple):
    """Where a row is, as its owner's editor shows it. Without a number, a whole file or sheet."""

    file: str
    sheet: str | None = None
    number: int | None = None
    unit: Literal["line", "row", "item", "message"] = "line"

    @property
    def phrase(self) -> Phrase:
        where = Phrase("file-place", file=excerpt(self.file))
        if self.sheet:
            where = Phrase("file-place-sheet", file=where, sheet=excerpt(self.sheet))
        if self.number is None:
            return where
        return Phrase(f"file-place-{self.unit}", where=where, number=self.number)


@dataclass(frozen=True, slots=True)
class Skipped:
    place: Place
    reason: Phrase


@dataclass(frozen=True, slots=True)
class Table:
    kind: Kind
    origin: Place
    rows: Sequence[Cells]  # As the file has them, with titles, header and empty rows.
    numbers: Sequence[int]
    keys: Sequence[str] | None = None  # The columns' names, in formats that have no header row.
    skipped: Sequence[Skipped] = ()
    separator: str = ""
    escaped: bool = False  # Cells may carry the apostrophe of `formulas.escape`.
    hidden: bool = False
    merged: dict[int, list[range]] = field(default_factory=dict)  # Runs of rows, by column.
    bot_talk: frozenset[int] = frozenset()  # The numbers of a chat's commands and their answers.

    def place(self, index: int) -> Place:
        file, sheet, _, unit = self.origin
        return Place(file, sheet, self.numbers[index], unit)

    def column(self, column: int, stop: int | None = None) -> list[str]:
        """A column as text. A merged cell counts for every row that it spans."""
        texts = [cell_text(row[column]) if column < len(row) else "" for row in self.rows[:stop]]
        for run in self.merged.get(column, ()):
            for index in range(run.start + 1, min(run.stop, len(texts))):
                texts[index] = texts[run.start]
        return [formulas.unescape(text) for text in texts] if self.escaped else texts


def cell_text(cell: Any) -> str:
    """A cell as a person would type it.

    >>> [cell_text(cell) for cell in (12.0, 0.1 + 0.2, datetime(2024, 5, 1), None, ["spam"])]
    ['12', '0.3', '2024-05-01', '', 'spam']
    """
    match cell:
        case str():
            return cell.strip()
        case bool():
            return str(cell).lower()
        case float() if math.isfinite(cell):
            return str(int(cell)) if cell.is_integer() and abs(cell) < 1e21 else f"{cell:.15g}"
        case datetime() if cell.time() == time.min:
            return str(cell.date())
        case [str() | int() as only]:
            return cell_text(only)
        case None | float() | list() | dict():
            return ""
    return "" if cell is ABSENT else str(cell)
