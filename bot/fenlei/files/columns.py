"""Choosing a table's text and category columns: as asked, by their names, or by their content."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from fenlei import naming
from fenlei.catalogue import Phrase, Refusal, excerpt
from fenlei.files import headers
from fenlei.files.extents import column_number
from fenlei.files.options import EVERY_COLUMN, NO_COLUMN, Ambiguous, Options
from fenlei.files.tables import Table

_MOST_CHOICES = 6
_MOST_COLUMNS = 200


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    values: list[str]  # Its first cells that are not empty.

    @cached_property
    def variety(self) -> float:
        """1 when no value repeats, and near 0 for a column of a few categories."""
        return len(set(self.values)) / len(self.values) if self.values else 1

    @cached_property
    def length(self) -> float:
        return fmean(map(len, self.values or [""]))

    @cached_property
    def is_numeric(self) -> bool:
        return sum(bool(headers.NUMBER.fullmatch(v)) for v in self.values) > len(self.values) * 0.9

    @property
    def is_codes(self) -> bool:
        """Whether its numbers could stand for categories, as 0 and 1 do."""
        small = all(len(value) <= 3 for value in self.values)
        return small and (self.variety < 1 or set(self.values) <= {"0", "1"})

    @property
    def title(self) -> str:
        return excerpt(self.name or next(iter(self.values), ""), 12)


class Layout:
    """A table with its header found, ready to say which columns to read."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options = table, options
        asked = [name.strip() for name in options.columns or ()]
        self.header = headers.find_header(table, [name for name in asked if _is_name(name)])
        self.width = self._width()

    def _width(self) -> int:
        """Cells past this width come from separators left unquoted in a text."""
        if self.table.separator and self.header.names:
            return len(self.header.names)
        widths = Counter(map(len, self.table.rows[: headers.SAMPLE_ROWS]))
        usual = [w for w, count in widths.items() if w > 1 and count * 10 >= widths.total()]
        return min(usual) if self.table.separator and usual else max(widths, default=0)

    @cached_property
    def columns(self) -> list[Column]:
        """The columns that hold anything."""
        names, body = dict(enumerate(self.header.names)), self.header.body
        found = []
        for index in range(min(self.width, _MOST_COLUMNS)):
            cells = self.table.column(index, body + headers.SAMPLE_ROWS)[body:]
            found.append(Column(index, names.get(index, ""), list(filter(None, cells))))
        fullest = max((len(column.values) for column in found), default=0)
        return [c for c in found if len(c.values) * (50 if c.name else 10) > fullest]

    @property
    def names_text(self) -> bool:
        """Whether the header has the text column that was asked for, or one with a usual name."""
        if not self.options.columns:
            return bool(self._named_texts())
        return headers.name_key(self.options.columns[1]) in map(headers.name_key, self.header.names)

    def texts(self, column: int) -> list[str]:
        """A column's text in every row. The last one takes back what a separator cut from it."""
        texts = self.table.column(column)
        if self.table.separator and column == self.width - 1:
            for index in self.overflowing():
                texts[index] = self.table.separator.join(self.table.rows[index][column:]).strip()
        return texts

    def overflowing(self) -> list[int]:
        rows, width = self.table.rows if self.table.separator else (), self.width
        return [
            i for i, row in enumerate(rows) if len(row) > width and "".join(row[width:]).strip()
        ]

    def text_column(self, question: str) -> int:
        """The column to read where no category is needed."""
        if self.options.columns and len(self.table.keys or "ab") > 1:
            return self._find(self.options.columns[1])
        if len(found := self._named_texts()) == 1:
            return found[0]
        candidates = [c for c in self.columns if c.index in found] or self._likely_texts(
            self.columns
        )
        if len(candidates) == 1:
            return candidates[0].index
        choices = [self._choice(None, column) for column in candidates[:_MOST_CHOICES]]
        raise self._question(question, choices)

    def example_columns(self) -> tuple[int | None, int]:
        """The category's column, if there is one, and the text's."""
        if self.table.kind == "chat" or self.table.keys == ["text"]:
            return None, self.width - 1
        if self.options.columns:
            category, text = self.options.columns
            return self._find(category) if category.strip() else None, self._find(text)
        categories = headers.named(self.header.names, headers.CATEGORY_NAMES)
        if len(categories) == len(texts := self._named_texts()) == 1:
            return categories[0], texts[0]
        pairs = self._likely_pairs(categories, texts)
        if len(pairs) == 1:
            return (pairs[0][0].index if pairs[0][0] else None), pairs[0][1].index
        choices = [self._choice(*pair) for pair in pairs[:_MOST_CHOICES]]
        raise self._question(
            "file-which-columns", choices + self._other_choices(categories + texts)
        )

    def reference(self, index: int) -> str:
        """How `Options.columns` names a column: by its header where that is safe."""
        names = list(self.header.names)
        name = names[index] if index < len(names) else ""
        return (
            name
            if _is_name(name) and "," not in name and names.count(name) == 1
            else str(index + 1)
        )

    def _named_texts(self) -> list[int]:
        return headers.text_columns(self.header.names)

    def _find(self, wanted: str) -> int:
        wanted = wanted.strip()
        keys = [headers.name_key(name) for name in self.header.names]
        if wanted in self.header.names and not wanted.isdecimal():
            return self.header.names.index(wanted)
        if wanted.isdecimal():
            number = int(wanted[:9])
        elif wanted and headers.name_key(wanted) in keys:
            number = keys.index(headers.name_key(wanted)) + 1
        else:
            number = (
                column_number(wanted) if wanted and not _is_name(wanted) and wanted.isalpha() else 0
            )
        if not 0 < number <= self.width:
            raise Refusal("file-column-missing", column=excerpt(wanted), **self._description())
        return number - 1

    def _likely_pairs(
        self, categories: list[int], texts: list[int]
    ) -> list[tuple[Column | None, Column]]:
        by_name = [column for column in self.columns if column.index in categories]
        others = [column for column in self.columns if column.index not in categories]
        pairs: list[tuple[Column | None, Column]] = []
        for text in [c for c in others if c.index in texts] or self._likely_texts(
            others or by_name
        ):
            rest = [column for column in self.columns if column is not text]
            likely = [c for c in by_name if c is not text] or self._likely_categories(rest, text)
            pairs += [(category, text) for category in likely]
        return pairs

    def _likely_texts(self, columns: list[Column]) -> list[Column]:
        """Words rather than numbers, without those that look like another one's categories."""
        words = [column for column in columns if not column.is_numeric]
        if len(columns) == 2 and len(words) == 1 and words[0].variety <= 0.5:
            return [max(columns, key=lambda column: column.variety)]
        words = words or columns
        return [c for c in words if not any(_labels(c, other) for other in words)] or words

    def _likely_categories(self, columns: list[Column], text: Column) -> list[Column | None]:
        possible = [column for column in columns if not column.is_numeric or column.is_codes]
        named_text = text.index in self._named_texts()
        if not possible or (named_text and self.options.category):
            return [None]
        likely = [c for c in possible if c.is_numeric or _labels(c, text)]
        if named_text and (len(columns) > 1 or not likely or likely[0].is_numeric):
            return [*(likely or possible), None]
        return [*(likely or possible)]

    def _choice(self, category: Column | None, text: Column) -> tuple[Phrase, Options]:
        columns = (
            self.reference(category.index) if category else NO_COLUMN,
            self.reference(text.index),
        )
        label = Phrase("file-choice-text", text=text.title)
        if category:
            label = Phrase("file-choice-columns", category=category.title, text=text.title)
        return label, replace(self.options, columns=columns)

    def _other_choices(self, named: list[int]) -> list[tuple[Phrase, Options]]:
        """With no known names and no repeats, the columns may be word lists side by side."""
        if named or any(column.variety <= 0.5 for column in self.columns):
            return []
        if self.options.category:
            return [self._choice(None, column) for column in self.columns[:_MOST_CHOICES]]
        every = replace(self.options, columns=(EVERY_COLUMN, EVERY_COLUMN))
        return [(Phrase("file-choice-every-column"), every)]

    def _question(self, key: str, choices: list[tuple[Phrase, Options]]) -> Ambiguous:
        return Ambiguous(key, choices, **self._description())

    def _description(self) -> dict[str, Phrase | list[Phrase]]:
        columns = [
            Phrase(
                "file-column",
                number=c.index + 1,
                cells=excerpt(", ".join(filter(None, [c.name, *c.values[:3]])), 40),
            )
            for c in self.columns[:12]
        ]
        return {"where": self.table.origin.phrase, "columns": columns}


def _is_name(reference: str) -> bool:
    """Whether a column is given by its header, and not as `2`, `B` or `*`."""
    return not (reference.isdecimal() or (len(reference) <= 1 and reference.isascii()))


def _labels(category: Column, text: Column) -> bool:
    """Whether one column looks like the other's categories: it repeats more, or is far shorter."""
    if category is text:
        return False
    if {naming.category_key(value) for value in category.values[:20]} <= {naming.SPAM, naming.HAM}:
        return True
    if abs(category.variety - text.variety) > 0.1:
        return category.variety < text.variety and (
            category.variety <= 0.5 or category.length <= text.length * 2
        )
    return category.length * 2 < text.length and text.length > 8
