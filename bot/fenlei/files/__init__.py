"""Files in and out: examples to import, exports, and sheets to label.

Every format is first read into tables (`formats`). `headers` and `columns` then find the texts
and categories in a table, whatever it came from.
"""

from fenlei.files.exporting import FORMATS, Format, export, export_text
from fenlei.files.importing import Reading, Row, read_examples, read_texts
from fenlei.files.labelling import Sheet, read_sheet
from fenlei.files.options import Ambiguous, Options
from fenlei.files.sources import Source, open_sources, unpacked_bytes
from fenlei.files.tables import Place, Skipped

__all__ = [
    "FORMATS",
    "Ambiguous",
    "Format",
    "Options",
    "Place",
    "Reading",
    "Row",
    "Sheet",
    "Skipped",
    "Source",
    "export",
    "export_text",
    "open_sources",
    "read_examples",
    "read_sheet",
    "read_texts",
    "unpacked_bytes",
]
