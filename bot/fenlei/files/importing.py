"""Examples, or bare texts, from files of any format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from fenlei import naming
from fenlei.catalogue import Phrase, Refusal
from fenlei.files import limits
from fenlei.files.columns import Layout
from fenlei.files.formats import read_tables, unpacked
from fenlei.files.options import EVERY_COLUMN, NO_COLUMN, Ambiguous, Options, Unusable
from fenlei.files.sources import Source
from fenlei.files.tables import Place, Skipped, Table, cell_text
from fenlei.limits import CATEGORIES

_UNNAMED_SHEET = re.compile(r"(sheet|工作表|表格|лист|tabelle|feuil|hoja) ?\d*", re.IGNORECASE)
_DEFAULTS = Options()

_category_name = lru_cache(maxsize=1024)(naming.category_name)


class Row(NamedTuple):
    category: str
    text: str
    place: Place


@dataclass(frozen=True, slots=True)
class Reading:
    rows: list[Row] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def read_examples(sources: Sequence[Source], options: Options = _DEFAULTS) -> Reading:
    """Every example in file order, with repeats and conflicts left in."""
    importer = _Importer(options)
    unusable = []
    for source in unpacked(sources, options):
        try:
            importer.read(source)
        except Unusable as refusal:
            unusable.append(refusal)
            importer.skip(Place(source.name), refusal.phrase)
    if unusable and not importer.reading.rows:
        raise unusable[0]
    return importer.finish()


def read_texts(sources: Sequence[Source], options: Options = _DEFAULTS) -> list[str]:
    texts: list[str] = []
    unusable = []
    for source in unpacked(sources, options):
        try:
            found = [text for t in read_tables(source, options) for text in _texts(t, options)]
            if not found:
                raise Unusable("file-empty", file=source.name)
        except Unusable as refusal:
            unusable.append(refusal)
        else:
            texts += found
            limits.check_rows(len(texts), source.name)
    if unusable and not texts:
        raise unusable[0]
    return texts


def _texts(table: Table, options: Options) -> Iterator[str]:
    layout = Layout(table, options)
    if layout.columns and not table.hidden:
        column = layout.text_column("file-which-text")
        yield from filter(None, layout.texts(column)[layout.header.body :])


class _Importer:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.category = naming.category_name(options.category) if options.category else None
        self.reading = Reading()
        self.self_labelled: tuple[Place, str] | None = None  # A table, and its text column.

    def read(self, source: Source) -> None:
        rows, skipped = self.reading.rows, self.reading.skipped
        rows_before, skipped_before = len(rows), len(skipped)
        tables = read_tables(source, self.options)
        limits.check_rows(rows_before + sum(map(_count_rows, tables)), source.name)
        self._read_tables(tables)
        if len(rows) > rows_before:
            return
        if len(skipped) == skipped_before:
            raise Unusable("file-empty", file=source.name)
        first = skipped[skipped_before]
        raise Unusable(
            "file-no-rows", file=source.name, place=first.place.phrase, reason=first.reason
        )

    def skip(self, place: Place, reason: Phrase) -> None:
        self.reading.skipped.append(Skipped(place, reason))
        limits.check_rows(len(self.reading.skipped), place.file)

    def finish(self) -> Reading:
        categories = {naming.category_key(name) for name in {r.category for r in self.reading.rows}}
        if self.category and self.self_labelled:
            self._check_category_was_used(self.category, categories, *self.self_labelled)
        if len(categories) > CATEGORIES:
            raise Refusal("file-too-many-categories", count=len(categories), limit=CATEGORIES)
        return self.reading

    def _check_category_was_used(
        self, category: str, found: set[str], place: Place, text: str
    ) -> None:
        """Neither ignore the category that was given, nor overwrite the file's own unasked."""
        if self.category_used or found == {naming.category_key(category)}:
            return
        choices = [
            (Phrase("file-choice-own-categories"), replace(self.options, category=None)),
            (
                Phrase("file-choice-category", category=category),
                replace(self.options, columns=(NO_COLUMN, text)),
            ),
        ]
        raise Ambiguous(
            "file-which-categories", choices, where=place.phrase, category=category, column=text
        )

    category_used = False

    def _read_tables(self, tables: list[Table]) -> None:
        layouts = []
        for table in tables:
            self.reading.skipped.extend(table.skipped)
            if not (layout := Layout(table, self.options)).columns:
                continue
            if table.hidden:
                self.skip(table.origin, Phrase("file-skip-hidden"))
            else:
                layouts.append(layout)
        if self.options.columns == (EVERY_COLUMN, EVERY_COLUMN):
            for layout in layouts:
                self._read_side_by_side(layout.table)
            return
        labelled = [layout for layout in layouts if _has_categories(layout)]
        for layout in layouts:
            if labelled and layout not in labelled:
                self.skip(layout.table.origin, Phrase("file-skip-sheet"))
            else:
                self._read_table(layout)

    def _read_table(self, layout: Layout) -> None:
        table = layout.table
        category_column, text_column = layout.example_columns()
        if category_column == text_column:
            raise Refusal("file-columns-same")
        self._report_top(layout)
        texts = layout.texts(text_column)
        if category_column is None:
            categories = [""] * len(texts)
            fallback = self.category or self._own_name(table)
        else:
            categories = table.column(category_column)
            fallback = self.category or ""
            self.self_labelled = table.origin, layout.reference(text_column)
        too_wide = set(layout.overflowing() if text_column != layout.width - 1 else ())
        for index in range(layout.header.body, len(texts)):
            if index in too_wide:
                self.skip(table.place(index), Phrase("file-skip-too-wide"))
            elif texts[index] or categories[index]:
                self.category_used |= not categories[index]
                self._add(categories[index] or fallback, texts[index], table.place(index))

    def _read_side_by_side(self, table: Table) -> None:
        """Each column is a word list under its category's name."""
        widths = [sum(bool(cell_text(c)) for c in row) for row in table.rows[: limits.TITLE_ROWS]]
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
            full = sum(bool(cell_text(cell)) for cell in row) >= len(layout.columns)
            if full and (index != header.index or header.guessed):
                self.skip(table.place(index), Phrase("file-skip-header"))

    def _own_name(self, table: Table) -> str:
        """The category that a list takes from its sheet's name or its file's."""
        file, sheet, *_ = table.origin
        if table.kind == "chat":
            choices = [
                (
                    Phrase("file-choice-category", category=name),
                    replace(self.options, category=name),
                )
                for name in (naming.HAM, naming.SPAM)
            ]
            raise Ambiguous("file-chat-needs-category", choices, file=file)
        if sheet and not _UNNAMED_SHEET.fullmatch(sheet):
            return sheet
        return re.sub(r"(?<=.)\s*\(\d+\)$", "", PurePosixPath(file).stem)  # A second download.

    def _add(self, category: str, text: str, place: Place) -> None:
        if not category or not text:
            self.skip(place, Phrase("file-skip-no-category" if text else "file-skip-no-text"))
            return
        try:
            self.reading.rows.append(
                Row(_category_name(category), naming.example_text(text), place)
            )
        except Refusal as refusal:
            self.skip(place, refusal.phrase)


def _count_rows(table: Table) -> int:
    return sum(map(any, table.rows)) - (table.keys is None)


def _has_categories(layout: Layout) -> bool:
    try:
        return layout.example_columns()[0] is not None
    except Refusal:
        return False
