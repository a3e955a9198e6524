"""Examples, or bare texts, from files of any format."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from fenlei import naming
from fenlei.catalogue import Phrase, Refusal
from fenlei.files import limits
from fenlei.files.columns import Layout
from fenlei.files.exporting import HEADER
from fenlei.files.formats import read_tables, unpacked
from fenlei.files.options import DEFAULTS, NO_COLUMN, SIDE_BY_SIDE, Ambiguous, Options, Unusable
from fenlei.files.sources import Source
from fenlei.files.tables import Cells, Place, Skipped, Table, cell_text
from fenlei.limits import CATEGORIES

_UNNAMED_SHEET = re.compile(r"(sheet|工作表|表格|лист|tabelle|feuil|hoja) ?\d*", re.IGNORECASE)
_TITLE_MARKS = " #:：[]【】"

_category_name = lru_cache(maxsize=1024)(naming.category_name)


class Row(NamedTuple):
    category: str
    text: str
    place: Place


@dataclass(frozen=True, slots=True)
class Reading:
    rows: list[Row]
    skipped: list[Skipped]


def read_examples(sources: Sequence[Source], options: Options = DEFAULTS) -> Reading:
    """Every example in file order, with repeats and conflicts left in."""
    importer = _Importer(options)
    unusable = _read_each(sources, options, importer.read)
    importer.check_categories()
    return Reading(importer.rows, importer.skipped + unusable)


def read_texts(sources: Sequence[Source], options: Options = DEFAULTS) -> list[str]:
    texts: list[str] = []

    def read(source: Source) -> None:
        found = [text for table in read_tables(source, options) for text in _texts(table, options)]
        if not found:
            raise Unusable("file-empty", file=source.name)
        texts.extend(found)
        limits.check_rows(len(texts), source.name)

    _read_each(sources, options, read)
    return texts


def _read_each(
    sources: Sequence[Source], options: Options, read: Callable[[Source], None]
) -> list[Skipped]:
    """Read every file, and return the unusable ones. If that is all of them, refuse the first."""
    unusable: list[tuple[str, Unusable]] = []
    any_usable = False
    for source in unpacked(sources, options):
        try:
            read(source)
            any_usable = True
        except Unusable as refusal:
            unusable.append((source.name, refusal))
    if unusable and not any_usable:
        raise unusable[0][1]
    return [Skipped(Place(name), refusal.phrase) for name, refusal in unusable]


def _texts(table: Table, options: Options) -> Iterator[str]:
    layout = Layout(table, options)
    if layout.columns and not table.hidden:
        column = layout.text_column("file-which-text")
        yield from filter(None, layout.texts(column)[layout.header.body :])


class _Importer:
    def __init__(self, options: Options) -> None:
        self.rows: list[Row] = []
        self.skipped: list[Skipped] = []
        self._options = options
        self._category = naming.category_name(options.category) if options.category else ""
        self._category_used = False
        self._labelled: tuple[Place, str] | None = None  # A table with categories; its text column.

    def read(self, source: Source) -> None:
        rows_before, skipped_before = len(self.rows), len(self.skipped)
        tables = read_tables(source, self._options)
        expected = sum(sum(map(any, table.rows)) - limits.TITLE_ROWS for table in tables)
        limits.check_rows(rows_before + expected, source.name)
        self._read_tables(tables)
        if len(self.rows) == rows_before:
            raise _why_no_rows(source.name, self.skipped[skipped_before:])

    def check_categories(self) -> None:
        keys = {naming.category_key(name) for name in {row.category for row in self.rows}}
        unused = self._category and not self._category_used
        if unused and self._labelled and keys != {naming.category_key(self._category)}:
            raise self._whose_categories(*self._labelled)
        if len(keys) > CATEGORIES:
            raise Refusal("file-too-many-categories", count=len(keys), limit=CATEGORIES)

    def _whose_categories(self, place: Place, column: str) -> Ambiguous:
        """Neither ignore the category that was given, nor overwrite the file's own unasked."""
        category, options = self._category, self._options
        keep = Phrase("file-choice-own-categories"), replace(options, category=None)
        label = Phrase("file-choice-category", category=category)
        choices = [keep, (label, replace(options, columns=(NO_COLUMN, column)))]
        return Ambiguous(
            "file-which-categories", choices, where=place.phrase, category=category, column=column
        )

    def _read_tables(self, tables: list[Table]) -> None:
        layouts = list(self._visible_layouts(tables))
        labelled = [layout for layout in layouts if _has_categories(layout)]
        for layout in layouts:
            if self._options.columns == SIDE_BY_SIDE and layout.table.kind not in ("list", "chat"):
                self._read_side_by_side(layout.table)
            elif labelled and layout not in labelled:
                self._skip(layout.table.origin, Phrase("file-skip-sheet"))
            else:
                self._read_table(layout)

    def _visible_layouts(self, tables: list[Table]) -> Iterator[Layout]:
        for table in tables:
            self.skipped += table.skipped
            layout = Layout(table, self._options)
            if layout.columns and table.hidden:
                self._skip(table.origin, Phrase("file-skip-hidden"))
            elif layout.columns:
                yield layout

    def _read_table(self, layout: Layout) -> None:
        table = layout.table
        category_column, text_column = layout.example_columns()
        if category_column == text_column:
            raise Refusal("file-columns-same")
        self._report_top(layout)
        texts = layout.texts(text_column)
        if category_column is None:
            categories, fallback = [""] * len(texts), self._category or self._own_name(table)
        else:
            categories, fallback = table.column(category_column), self._category
            self._labelled = table.origin, layout.reference(text_column)
        too_wide = set(layout.overflowing() if text_column != layout.width - 1 else ())
        is_bare_list = table.kind == "list" and category_column is None
        title = _title_line(texts, [fallback, self._own_name(table)]) if is_bare_list else None
        repeated = _repeatable_header(layout)
        for index in range(layout.header.body, len(texts)):
            if index == title or table.rows[index] == repeated:
                self._skip(table.place(index), Phrase("file-skip-header"))
            elif table.numbers[index] in table.bot_talk:
                # Otherwise `/teach spam ...` would teach its advertisement as ordinary talk.
                self._skip(table.place(index), Phrase("file-skip-command"))
            elif index in too_wide:
                self._skip(table.place(index), Phrase("file-skip-too-wide"))
            elif texts[index] or categories[index] or table.kind == "json":
                self._category_used |= not categories[index]
                self._add(categories[index] or fallback, texts[index], table.place(index))

    def _read_side_by_side(self, table: Table) -> None:
        """Each column is a word list under its category's name."""
        widths = [_filled(row) for row in table.rows[: limits.TITLE_ROWS]]
        top = widths.index(max(widths))
        for column in range(len(table.rows[top])):
            texts = table.column(column)
            for index in range(top + 1, len(texts)):
                if texts[index]:
                    self._add(texts[top], texts[index], table.place(index))

    def _report_top(self, layout: Layout) -> None:
        """Rows that might have been examples are never dropped in silence. Titles are."""
        table, header = layout.table, layout.header
        for index, row in enumerate(table.rows[: header.body]):
            if _filled(row) >= len(layout.columns) and (index != header.index or header.guessed):
                self._skip(table.place(index), Phrase("file-skip-header"))

    def _own_name(self, table: Table) -> str:
        """The category that a list takes from its sheet's name or its file's."""
        file, sheet, *_ = table.origin
        if table.kind == "chat":
            raise _which_category(file, self._options)
        if sheet and not _UNNAMED_SHEET.fullmatch(sheet):
            return sheet
        path = PurePosixPath(file)
        if path.stem.isdecimal() and path.parent.name:  # A corpus, with a folder for each category.
            return path.parent.name
        return re.sub(r"(?<=.) ?\(\d+\)$", "", path.stem)  # As a second download is.

    def _add(self, category: str, text: str, place: Place) -> None:
        limits.check_rows(len(self.rows) + 1, place.file)
        if not category or not text:
            self._skip(place, Phrase("file-skip-no-category" if text else "file-skip-no-text"))
            return
        try:
            self.rows.append(Row(_category_name(category), naming.example_text(text), place))
        except Refusal as refusal:
            self._skip(place, refusal.phrase)

    def _skip(self, place: Place, reason: Phrase) -> None:
        self.skipped.append(Skipped(place, reason))
        limits.check_rows(len(self.skipped), place.file)


def _filled(row: Cells) -> int:
    return sum(bool(cell_text(cell)) for cell in row)


def _title_line(texts: list[str], names: list[str]) -> int | None:
    """The first line, if it only repeats the list's name, as `品种：` does in 品种.txt."""
    filled = [index for index, text in enumerate(texts[: limits.TITLE_ROWS]) if text]
    if len(filled) < 2:
        return None
    first, keys = filled[0], {naming.category_key(name) for name in names}
    return first if naming.category_key(texts[first].strip(_TITLE_MARKS)) in keys else None


def _repeatable_header(layout: Layout) -> Cells | None:
    """Files that were joined repeat their header. In an export, such a row is an example."""
    header = None if layout.header.index is None else layout.table.rows[layout.header.index]
    return header if header and tuple(header) != HEADER else None


def _has_categories(layout: Layout) -> bool:
    try:
        return layout.example_columns()[0] is not None
    except Refusal:
        return False


def _why_no_rows(file: str, skipped: list[Skipped]) -> Unusable:
    if not skipped:
        return Unusable("file-empty", file=file)
    first = skipped[0]
    return Unusable("file-no-rows", file=file, place=first.place.phrase, reason=first.reason)


def _which_category(file: str, options: Options) -> Ambiguous:
    choices = [
        (Phrase("file-choice-category", category=name), replace(options, category=name))
        for name in (naming.HAM, naming.SPAM)
    ]
    return Ambiguous("file-chat-needs-category", choices, file=file)
