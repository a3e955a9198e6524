"""A user's list or table, given back with a label and a confidence beside each row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any, TypeAlias

from fenlei.catalogue import Phrase, Refusal
from fenlei.files import formulas, headers, limits, writing
from fenlei.files.columns import Layout
from fenlei.files.formats import read_tables, unpacked
from fenlei.files.options import DEFAULTS, Options, Unusable
from fenlei.files.sources import Source
from fenlei.files.tables import ABSENT, Table
from fenlei.limits import TEXT_CHARACTERS

Result: TypeAlias = tuple[str | None, float]


@dataclass(frozen=True, slots=True)
class _Part:
    """A table to label, and the indexes of its rows that have a text."""

    layout: Layout
    indexes: list[int]


@dataclass(frozen=True, slots=True)
class Sheet:
    texts: list[str]
    _name: str
    _tables: list[Table]
    _parts: dict[int, _Part]  # By the table's position.

    def labelled(self, results: Sequence[Result], language: str = "en") -> Source:
        """The file with one result for each of `texts`. An unknown label is left empty."""
        if len(results) != len(self.texts):
            raise ValueError(f"{len(results)} results for {len(self.texts)} texts")
        remaining = iter(results)
        tables = [
            _with_results(self._parts[position], remaining, language)
            if position in self._parts
            else table
            for position, table in enumerate(self._tables)
        ]
        suffix, data = _write(tables)
        name = Phrase("file-labelled-name", name=PurePosixPath(self._name).stem).plain(language)
        return Source(name + suffix, data)


def read_sheet(source: Source, options: Options = DEFAULTS) -> Sheet:
    source, *others = unpacked([source], options)
    if others:
        raise Refusal("file-label-one")
    tables = read_tables(source, options)
    _check_whole(tables)
    texts, parts = [], {}
    for position, layout in _layouts_to_label(tables, options).items():
        cells = layout.texts(layout.text_column("file-which-text-to-label"))
        indexes = [index for index in range(layout.header.body, len(cells)) if cells[index]]
        parts[position] = _Part(layout, indexes)
        texts += [cells[index][:TEXT_CHARACTERS] for index in indexes]
        limits.check_rows(len(texts), source.name)
    if not texts:
        raise Unusable("file-empty", file=source.name)
    return Sheet(texts, source.name, tables, parts)


def _check_whole(tables: list[Table]) -> None:
    """A line that could not be read could not be given back either."""
    for table in tables:
        for skipped in table.skipped:
            raise Refusal("file-label-broken", place=skipped.place.phrase, reason=skipped.reason)


def _layouts_to_label(tables: list[Table], options: Options) -> dict[int, Layout]:
    """The longest sheet, those with the same header, and every chat of an export."""
    layouts = {i: Layout(table, options) for i, table in enumerate(tables) if not table.hidden}
    filled = {position: layout for position, layout in layouts.items() if layout.columns}
    if not filled:
        return {}
    main = max(filled.values(), key=lambda layout: (layout.names_text, len(layout.table.rows)))
    names = main.header.names
    return {i: x for i, x in filled.items() if x is main or (names and x.header.names == names)}


def _with_results(part: _Part, results: Iterator[Result], language: str) -> Table:
    table, header = part.layout.table, part.layout.header
    width = max(map(len, table.rows))
    rows = list(table.rows)
    names = _result_names(header.names, "en" if table.kind in ("json", "chat") else language)
    added: dict[int, Sequence[Any]] = {} if header.index is None else {header.index: names}
    for index, (label, confidence) in zip(part.indexes, results, strict=False):
        added[index] = label, round(confidence, 4)
    for index, cells in added.items():
        rows[index] = [*rows[index], *[""] * (width - len(rows[index])), *cells]
    keys = table.keys
    if keys and table.kind == "list":
        keys = [Phrase(f"file-header-{key}").plain(language) for key in keys]
    return replace(table, rows=rows, keys=keys and [*keys, *names])


def _result_names(taken: Sequence[str], language: str) -> list[str]:
    """Names for the two new columns, numbered if the table has such columns already."""
    names = [Phrase(f"file-header-{key}").plain(language) for key in ("label", "confidence")]
    keys = {headers.name_key(name) for name in taken}
    suffixes = ("", *(f"_{number}" for number in range(2, len(keys) + 2)))
    suffix = next(s for s in suffixes if keys.isdisjoint(headers.name_key(n + s) for n in names))
    return [name + suffix for name in names]


def _write(tables: list[Table]) -> tuple[str, bytes]:
    table = tables[0]
    if table.kind == "sheet":
        return ".xlsx", writing.workbook(tables)
    if table.kind in ("json", "chat"):
        return ".jsonl", writing.json_lines(i for t in tables for i in _json_items(t)).encode()
    rows = [table.keys, *table.rows] if table.keys else table.rows
    cells = ([formulas.disarm("" if c is None else str(c)) for c in row] for row in rows)
    return ".csv", writing.for_excel(
        writing.csv_text(cells, ";" if table.separator == ";" else ",")
    )


def _json_items(table: Table) -> Iterator[Any]:
    for row in table.rows:
        pairs = zip(table.keys or (), row, strict=False)
        yield {key: cell for key, cell in pairs if cell is not ABSENT} if table.keys else row
