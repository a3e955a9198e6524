"""Choosing a table's text and category columns: as asked, by their names, or by their content."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

from fenlei.catalogue import Phrase, Refusal, excerpt
from fenlei.files import guessing, headers
from fenlei.files.extents import column_number
from fenlei.files.guessing import Column
from fenlei.files.options import NO_COLUMN, SIDE_BY_SIDE, Ambiguous, Choice, Options
from fenlei.files.tables import Table

_Pair: TypeAlias = tuple[Column | None, Column]  # The category's column, if any, and the text's.

_MOST_CHOICES = 6
_MOST_COLUMNS = 200


class Layout:
    """A table with its header found, ready to say which columns to read."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options = table, options
        asked = [name.strip() for name in options.columns or ()]
        self.header = headers.find_header(table, [name for name in asked if _is_name(name)])
        self.width = self._width()
        self._named_texts = headers.text_columns(self.header.names)
        self._named_categories = headers.category_columns(self.header.names)

    def _width(self) -> int:
        """Cells past this width come from separators left unquoted in a text."""
        if self.table.separator and self.header.names:
            return len(self.header.names)
        widths = Counter(map(len, self.table.rows[: headers.SAMPLE_ROWS]))
        usual = [w for w, count in widths.items() if w > 1 and count * 10 >= widths.total()]
        return min(usual) if self.table.separator and usual else max(widths, default=0)

    @cached_property
    def columns(self) -> list[Column]:
        """The columns that hold more than a stray note."""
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
            return bool(self._named_texts)
        return headers.name_key(self.options.columns[1]) in map(headers.name_key, self.header.names)

    def texts(self, column: int) -> list[str]:
        """A column's text in every row. The last one takes back what a separator cut from it."""
        texts = self.table.column(column)
        if column == self.width - 1:
            for index in self.overflowing():
                texts[index] = self.table.separator.join(self.table.rows[index][column:]).strip()
        return texts

    def overflowing(self) -> list[int]:
        rows = self.table.rows if self.table.separator else ()
        wide = (index for index, row in enumerate(rows) if len(row) > self.width)
        return [index for index in wide if "".join(rows[index][self.width :]).strip()]

    def text_column(self, question: str) -> int:
        """The column to read where no category is needed. `question` is asked if it is unclear."""
        if self.options.columns and not self._is_only_text:
            return self._find(self.options.columns[1])
        if len(self._named_texts) == 1:
            return self._named_texts[0]
        candidates = self._at(self._named_texts) or guessing.likely_texts(self.columns)
        if len(candidates) == 1:
            return candidates[0].index
        raise self._question(question, [self._choice(None, column) for column in candidates])

    def example_columns(self) -> tuple[int | None, int]:
        """The category's column, if there is one, and the text's."""
        if self._is_only_text:
            return None, self._named_texts[0]
        if self.options.columns:
            first, second = self.options.columns
            return self._find(first) if first.strip() else None, self._find(second)
        if len(self._named_categories) == len(self._named_texts) == 1:
            return self._named_categories[0], self._named_texts[0]
        match self._likely_pairs():
            case [(category, text)] if text.index not in self._named_categories:
                return category.index if category else None, text.index
            case pairs:
                pairs.sort(key=lambda pair: pair[0].index if pair[0] else self.width)
                choices = [self._choice(*pair) for pair in pairs[: _MOST_CHOICES - 1]]
                raise self._question("file-which-columns", choices + self._choices_without_pairs())

    def reference(self, index: int) -> str:
        """How `Options.columns` names a column: by its header where that is safe."""
        name = dict(enumerate(self.header.names)).get(index, "")
        safe = _is_name(name) and name.isalnum() and self.header.names.count(name) == 1
        return name if safe else str(index + 1)

    @property
    def _is_only_text(self) -> bool:
        return self.table.kind == "chat" or self.table.keys == ["text"]

    def _at(self, indexes: list[int]) -> list[Column]:
        return [column for column in self.columns if column.index in indexes]

    def _find(self, wanted: str) -> int:
        index = self._index(wanted.strip())
        if not 0 <= index < self.width:
            where, columns = self.table.origin.phrase, self._listing()
            raise Refusal(
                "file-column-missing", where=where, column=excerpt(wanted), columns=columns
            )
        return index

    def _index(self, wanted: str) -> int:
        if wanted.isdecimal():
            return int(wanted[:9]) - 1
        if wanted and wanted in self.header.names:
            return self.header.names.index(wanted)
        keys = [headers.name_key(name) for name in self.header.names]
        if (key := headers.name_key(wanted)) and key in keys:
            return keys.index(key)
        return column_number(wanted) - 1 if wanted.isalpha() and not _is_name(wanted) else -1

    def _likely_pairs(self) -> list[_Pair]:
        named = self._at(self._named_categories)
        others = [column for column in self.columns if column not in named]
        pairs: list[_Pair] = []
        for text in self._at(self._named_texts) or guessing.likely_texts(others or named):
            categories = [c for c in named if c is not text] or self._likely_categories(text)
            pairs += [(category, text) for category in categories]
        return pairs

    def _likely_categories(self, text: Column) -> list[Column | None]:
        """None stands for taking the category from the user or from the file's name."""
        rest = [column for column in self.columns if column is not text]
        possible = [column for column in rest if not column.is_numeric or column.is_codes]
        is_named = text.index in self._named_texts
        if not possible or (is_named and self.options.category):
            return [None]
        likely = [c for c in possible if c.is_numeric or guessing.labels(c, text)]
        doubtful = is_named and (len(rest) > 1 or not likely or likely[0].is_numeric)
        return [*(likely or possible), *([None] if doubtful else [])]

    def _choices_without_pairs(self) -> list[Choice]:
        """With no known names and no repeats, there may be no category column at all."""
        if self._named_categories or self._named_texts or any(c.repeats for c in self.columns):
            return []
        if self.options.category:
            return [self._choice(None, column) for column in guessing.likely_texts(self.columns)]
        return [(Phrase("file-choice-every-column"), replace(self.options, columns=SIDE_BY_SIDE))]

    def _choice(self, category: Column | None, text: Column) -> Choice:
        if category:
            label = Phrase("file-choice-columns", category=category.title, text=text.title)
        else:
            label = Phrase("file-choice-text", text=text.title)
        first = self.reference(category.index) if category else NO_COLUMN
        return label, replace(self.options, columns=(first, self.reference(text.index)))

    def _question(self, key: str, choices: list[Choice]) -> Ambiguous:
        where = self.table.origin.phrase
        return Ambiguous(key, choices[:_MOST_CHOICES], where=where, columns=self._listing())

    def _listing(self) -> list[Phrase]:
        return [column.phrase for column in self.columns[:12]]


def _is_name(reference: str) -> bool:
    """Whether a column is given by its header, and not as `2`, `B` or `*`."""
    return not (reference.isdecimal() or (len(reference) <= 1 and reference.isascii()))
