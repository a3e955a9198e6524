"""Excel and OpenDocument workbooks."""

import io
from collections import defaultdict
from typing import TYPE_CHECKING

from fenlei.catalogue import Refusal
from fenlei.files import limits
from fenlei.files.extents import check_extent, check_xls_extents, check_xml_extents
from fenlei.files.options import Unusable
from fenlei.files.sources import Source, is_zip, open_zip
from fenlei.files.tables import Place, Table

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def is_document(source: Source) -> bool:
    """Whether this is an office document, as opposed to a zip of files or plain text."""
    if not is_zip(source):
        return source.data.startswith(_OLD_OFFICE)
    with open_zip(source) as archive:
        return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())


def read_workbook(source: Source) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    _check(source)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(source.data)) as workbook:
            return _tables(workbook, source)
    except PasswordError as error:
        raise Refusal("file-password", file=source.name) from error
    except CalamineError as error:
        raise Refusal("file-damaged", file=source.name) from error


def _check(source: Source) -> None:
    if is_zip(source):
        with open_zip(source) as archive:
            names = archive.namelist()
            is_ods = "mimetype" in names and b"spreadsheet" in archive.read("mimetype")
        if not is_ods and "xl/workbook.xml" not in names:
            raise Unusable("file-not-text", file=source.name)
        check_xml_extents(source)
    elif _ENCRYPTED in source.data:
        raise Refusal("file-password", file=source.name)
    elif source.suffix in (".doc", ".ppt", ".wps"):
        raise Unusable("file-not-text", file=source.name)
    else:
        check_xls_extents(source)


def _tables(workbook: "CalamineWorkbook", source: Source) -> list[Table]:
    from python_calamine import MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

    tables, cells = [], 0
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            try:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
                merged = _merged_rows(sheet)
            except MergedCellsNotSupported:
                sheet, merged = workbook.get_sheet_by_name(about.name, load_merged_cells=False), {}
            height, width = (end + 1 for end in sheet.end or (-1, -1))
            check_extent(height, width, source.name)
            cells += height * width
            limits.check_cells(cells, source.name)
            rows = sheet.to_python(skip_empty_area=False)
            origin = Place(source.name, about.name, unit="row")
            hidden = about.visible != SheetVisibleEnum.Visible
            numbers = range(1, len(rows) + 1)
            tables.append(Table("sheet", origin, rows, numbers, hidden=hidden, merged=merged))
    return tables


def _merged_rows(sheet: "CalamineSheet") -> dict[int, list[range]]:
    runs = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        runs[left].append(range(top, bottom + 1))
    return runs
