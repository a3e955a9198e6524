"""Text with one example a line: word lists, and fastText's `__label__` lines."""

import io
import re
from itertools import islice

from fenlei.files import limits
from fenlei.files.tables import Place, Table

_LABEL = re.compile(r"(?<!\S)__label__(\S+?),?(?:\s+,(?!\S))?(?:\s+|$)")


def split_lines(text: str, file: str) -> list[str]:
    """Lines with their endings. `str.splitlines` would also break at characters within texts."""
    # DOS tools end a file with Ctrl-Z. It can be dropped where it has a line to itself.
    stream = io.StringIO(text[:-1] if text.endswith("\n\x1a") else text, newline="")
    lines = list(islice(stream, limits.LINES + 1))
    limits.check_lines(len(lines), file)
    return lines


def read_list(lines: list[str], file: str) -> Table:
    rows = [(line.strip(),) for line in lines]
    return Table("list", Place(file), rows, range(1, len(rows) + 1), keys=["text"])


def is_fasttext(lines: list[str]) -> bool:
    sample = list(islice(filter(str.strip, lines), 50))
    labelled = sum(bool(_LABEL.search(line)) for line in sample)
    return labelled * 2 > len(sample)


def read_fasttext(lines: list[str], file: str) -> Table:
    """A line with several labels gives a row for each."""
    rows, numbers = [], []
    for number, line in enumerate(lines, 1):
        parts = _LABEL.split(line)
        text = "".join(parts[::2]).strip()
        for label in parts[1::2] or [""]:
            rows.append((label, text))
            numbers.append(number)
    return Table("list", Place(file), rows, numbers, keys=["category", "text"])
