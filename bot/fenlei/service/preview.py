"""What importing some rows would do to a layer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fenlei.catalogue import Phrase, excerpt, lines, one_line, paragraphs, shortened
from fenlei.classifier import Layer
from fenlei.naming import category_key

if TYPE_CHECKING:
    from fenlei.files import Reading, Row, Skipped

_CATEGORIES_SHOWN = 12
_ROWS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Preview:
    new: list["Row"]
    moved: list["Row"]  # Stored under another category.
    repeated: list["Row"]  # Stored already, or earlier in the files.
    conflicting: list["Row"]  # Earlier in the files under another category, which stands.
    skipped: Sequence["Skipped"]

    @classmethod
    def of(cls, reading: "Reading", layer: Layer) -> "Preview":
        preview = cls([], [], [], [], reading.skipped)
        seen: dict[str, str] = {}
        for row in reading.rows:
            preview._list_for(row, seen.get(row.text), layer.category_of(row.text)).append(row)
            seen.setdefault(row.text, row.category)
        return preview

    def edits(self) -> dict[str, str]:
        names: dict[str, str] = {}
        return {
            row.text: names.setdefault(category_key(row.category), row.category)
            for row in (*self.new, *self.moved)
        }

    def sizes(self) -> list[tuple[str, int]]:
        """How many examples each category would gain, the most first."""
        return Counter(self.edits().values()).most_common()

    def summary(self) -> Phrase:
        sizes = self.sizes()
        categories = [Phrase("category-line", category=name, count=size) for name, size in sizes]
        skipped = [
            Phrase("preview-skip", place=each.place.phrase, reason=each.reason)
            for each in self.skipped[:_ROWS_SHOWN]
        ]
        return paragraphs(
            _section("preview-categories", categories[:_CATEGORIES_SHOWN], len(categories)),
            _rows("preview-new", self.new),
            _rows("preview-moved", self.moved),
            _rows("preview-repeated", self.repeated),
            _rows("preview-conflicting", self.conflicting),
            _section("preview-skipped", skipped, len(self.skipped)),
        )

    def _list_for(self, row: "Row", earlier: str | None, stored: str | None) -> list["Row"]:
        """`earlier` and `stored` are the text's category in the files so far, and in the layer."""
        known = earlier or stored
        if known is None:
            return self.new
        if category_key(known) == category_key(row.category):
            return self.repeated
        return self.conflicting if earlier else self.moved


def _rows(heading: str, rows: Sequence["Row"]) -> Phrase | None:
    shown = [
        Phrase(
            "preview-row",
            place=row.place.phrase,
            category=excerpt(row.category, 24),
            text=one_line(row.text, 40),
        )
        for row in rows[:_ROWS_SHOWN]
    ]
    return _section(heading, shown, len(rows))


def _section(heading: str, shown: list[Phrase], total: int) -> Phrase | None:
    return lines(Phrase(heading, count=total), shortened(shown, total)) if total else None
