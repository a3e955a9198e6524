"""How much one import may hold, over all its files. Anything past these is refused."""

from fenlei.catalogue import Refusal
from fenlei.limits import LAYER_EXAMPLES

MEGABYTE = 1024 * 1024

FILE_BYTES = 100 * MEGABYTE
UNPACKED_BYTES = 200 * MEGABYTE
FILES = 2_000
ROWS = LAYER_EXAMPLES  # So that any export can come back.
TITLE_ROWS = 20  # A header is looked for this far down.
LINES = 1_000_000  # Empty ones too, and those within a quoted text.
CELLS = 5_000_000


def check_size(size_bytes: int, file: str) -> None:
    if size_bytes > FILE_BYTES:
        raise Refusal("file-too-large", file=file, limit=FILE_BYTES // MEGABYTE)


def check_unpacked_size(size_bytes: int, file: str) -> None:
    if size_bytes > UNPACKED_BYTES:
        raise Refusal("file-unpacks-too-large", file=file, limit=UNPACKED_BYTES // MEGABYTE)


def check_files(count: int, file: str) -> None:
    if count > FILES:
        raise Refusal("file-too-many-files", file=file, limit=FILES)


def check_rows(count: int, file: str) -> None:
    if count > ROWS:
        raise Refusal("file-too-many-rows", file=file, limit=ROWS)


def check_cells(count: int, file: str) -> None:
    if count > CELLS:
        raise Refusal("file-too-many-cells", file=file, limit=CELLS)


def check_lines(count: int, file: str) -> None:
    if count > LINES:
        raise Refusal("file-too-many-rows", file=file, limit=ROWS)
