"""How far a workbook's cells reach, measured before it is loaded.

calamine allocates a sheet's whole rectangle, and aborts the process when it cannot: one stray
value in the last cell would ask for half a terabyte.
"""

import re
from functools import lru_cache
from xml.parsers import expat

from fenlei.catalogue import Refusal
from fenlei.files import limits
from fenlei.files.sources import Source, open_zip

# Any cell but one that is plainly within A1:T199999.
_FAR_CELL = re.compile(rb'[<:](?:c(?=[\s>])(?! r="[A-T]1?\d{1,5}")[^>]*>|table-cell)')
# An .xls sheet's DIMENSIONS record: its type and length, then the first and last row and column.
_DIMENSIONS = re.compile(rb"\0\x02\x0e\0..\0\0(..[\0\x01]\0).\0(.[\0\x01])\0\0", re.DOTALL)


def check_xls_extents(source: Source) -> None:
    for height, width in _DIMENSIONS.findall(source.data):
        check_extent(int.from_bytes(height, "little"), int.from_bytes(width, "little"), source.name)


def check_xml_extents(source: Source) -> None:
    with open_zip(source) as archive:
        for name in archive.namelist():
            if name.lower().endswith(".xml") and _may_reach_far(xml := archive.read(name)):
                parser = expat.ParserCreate()
                parser.StartElementHandler = _Cursor(source.name).enter
                try:
                    parser.Parse(xml, True)
                except (expat.ExpatError, LookupError) as error:
                    raise Refusal("file-damaged", file=source.name) from error


def _may_reach_far(xml: bytes) -> bool:
    """A quick look that spares most sheets the parse. Other threads run between its steps."""
    step = limits.MEGABYTE
    return any(_FAR_CELL.search(xml, at, at + step + 1000) for at in range(0, len(xml), step))


def check_extent(height: int, width: int, file: str) -> None:
    if height > limits.ROWS + limits.TITLE_ROWS or height * width > limits.CELLS:
        raise Refusal(
            "file-sheet-too-large",
            file=file,
            row=height,
            column=width,
            rows=limits.ROWS,
            cells=limits.CELLS,
        )


@lru_cache(maxsize=1024)
def column_number(letters: str) -> int:
    """
    >>> column_number("A"), column_number("ab")
    (1, 28)
    """
    return sum((int(letter, 36) - 9) * 26**power for power, letter in enumerate(letters[::-1]))


class _Cursor:
    """Follows the cells of a sheet in Excel's or OpenDocument's XML."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.row = self.column = self.height = self.width = 0

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c" if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                self.row, self.column = int(reference[len(letters) :]), column_number(letters[:4])
            case "c":
                self.column += 1
            case "v" | "is":
                self._fill()
            case "row":
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            case "table":
                self.row = self.height = self.width = 0
            case "table-row":
                self.row += int(attributes.get("table:number-rows-repeated", 1))
                self.column = 0
            case "table-cell" | "covered-table-cell":
                self.column += int(attributes.get("table:number-columns-repeated", 1))
                if any(name.startswith("office:") for name in attributes):
                    self._fill()

    def _fill(self) -> None:
        if self.row > self.height or self.column > self.width:
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            check_extent(self.height, self.width, self.file)
