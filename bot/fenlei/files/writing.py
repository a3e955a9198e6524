"""Rows to CSV, JSON Lines and Excel."""

import io
import json
import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Any

from fenlei.files.tables import Cells, Table

# Any of these may be the separator for whoever opens the file. `csv` would quote only its own.
_NEEDS_QUOTES = re.compile('[",;\t\r\n]')
_NEEDS_EXCEL_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4})|[\0-\x08\x0b-\x1f\ufffe\uffff]")
_SHEET_NAME = re.compile(r"(?!')[^][:*?/\\]{1,31}(?<!')")
_COLUMN_WIDTH = 20
_TIME_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def csv_text(rows: Iterable[Iterable[str]], separator: str = ",") -> str:
    return "".join(separator.join(map(_quoted, row)) + "\n" for row in rows)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def for_excel(text: str) -> bytes:
    """Excel takes CSV for UTF-8 only after a byte-order mark."""
    return text.encode("utf-8-sig", "replace")


def json_lines(items: Iterable[Any]) -> str:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    text = "".join(encode(item) + "\n" for item in items)
    # Some readers break lines at the first three, and UTF-8 cannot hold a lone surrogate.
    return re.sub("[\x85\u2028\u2029\ud800-\udfff]", lambda m: f"\\u{ord(m[0]):04x}", text)


def workbook(tables: Iterable[Table]) -> bytes:
    import xlsxwriter

    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"constant_memory": True}) as book:
        formats = {kind: book.add_format({"num_format": f}) for kind, f in _TIME_FORMATS.items()}
        for table in tables:
            _write_rows(_add_sheet(book, table), table.rows, formats)
        next(sheet for sheet in book.worksheets() if not sheet.hidden).activate()
    return output.getvalue()


def _add_sheet(book: Any, table: Table) -> Any:
    name = table.origin.sheet or ""
    sheet = book.add_worksheet(name if _SHEET_NAME.fullmatch(name) else None)
    sheet.set_column(0, max(map(len, table.rows), default=1) - 1, _COLUMN_WIDTH)
    # XlsxWriter's own escaping garbles look-alikes that overlap, such as `_x0041_x0042_`.
    sheet._escape_control_characters = _excel_escape
    if table.hidden:
        sheet.hide()
    return sheet


def _excel_escape(value: object) -> str:
    return _NEEDS_EXCEL_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value))


def _write_rows(sheet: Any, rows: Iterable[Cells], formats: dict[type, Any]) -> None:
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if not isinstance(cell, str):
                sheet.write(row, column, cell, formats.get(type(cell)))
            elif cell:
                sheet.write_string(row, column, cell)
