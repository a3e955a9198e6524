"""CSV and TSV, as spreadsheets, programs and people write them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from fenlei.files import limits
from fenlei.files.headers import names_both_columns, text_columns
from fenlei.files.tables import Place, Table

# Of two that fit equally, the one that is rarer in ordinary text comes first.
_SEPARATORS = "\t;|,，"
_NO_SEPARATOR = "\x1f"
_SAMPLE_LINES = 200
_QUOTED_AMONG_TABS = re.compile(r'(?<![^\t\r\n])"(?:[^"]++|"")*+" *(?![^\t\r\n])')


def find_separator(lines: list[str], *, expected: bool) -> str | None:
    """Where no table is `expected`, it takes a header or tabs to make one of a list."""
    sample = [line[:2000] for line in lines[:_SAMPLE_LINES] if line.strip()]
    splits = {s: [row for _, row in _records(sample, s)] for s in _SEPARATORS}
    named = _separator_of_header(splits)
    if named and (expected or _fit(splits[named])[0] > 0.5):
        return named
    if not expected:
        return "\t" if sum("\t" in line.strip() for line in sample) * 2 > len(sample) else None
    if text_columns(sample[:1]):
        return None
    if len({row[0] for row in splits["，"]}) * 2 > len(sample):
        del splits["，"]  # It is only punctuation, unless what comes before it repeats.
    best = max(splits, key=lambda separator: _fit(splits[separator]))
    return best if _fit(splits[best])[0] > 0.5 else None


def _separator_of_header(splits: dict[str, list[list[str]]]) -> str | None:
    for index in range(limits.TITLE_ROWS):
        for separator, rows in splits.items():
            if index < len(rows) and names_both_columns(rows[index]):
                return separator
    return None


def _fit(rows: list[list[str]]) -> tuple[float, float]:
    """The share of rows that are split at all, and the share that have the usual width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    count = len(rows) or 1
    return round(widths.total() / count, 1), max(widths.values(), default=0) / count


def read_delimited(lines: list[str], separator: str | None, file: str) -> Table:
    """Without a separator, the table has one column, whose cells may still be quoted."""
    separator = separator or _NO_SEPARATOR
    limits.check_cells(sum(line.count(separator) for line in lines if '"' not in line), file)
    quoted = separator != "\t" or _tabs_are_quoted(lines)
    if lines[0].endswith(("\r\n", "\r")):
        lines = [line.rstrip("\r\n") + "\n" for line in lines]  # Within quoted texts too.
    records = _records(lines, separator) if quoted else _split(lines, separator)
    numbers, rows, cells = [], [], 0
    for number, row in records:
        numbers.append(number)
        rows.append(row)
        cells += len(row)
        limits.check_cells(cells, file)
    return Table("delimited", Place(file), rows, numbers, separator=separator, escaped=quoted)


def _split(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    return enumerate((line.rstrip("\r\n").split(separator) for line in lines), 1)


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Rows with their first line's number. A stray quote mark never swallows the rows below."""
    spaced = _is_spaced(lines, separator)
    done = 0
    while done < len(lines):
        start = done
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=spaced, strict=True)
        try:
            for row in reader:
                yield done + 1, row
                done = start + reader.line_num
        except csv.Error:
            yield done + 1, _loose_cells(lines[done], separator)
            done += 1


def _is_spaced(lines: list[str], separator: str) -> bool:
    """Whether a space follows each separator, as in `spam, "Buy now"`."""
    first = next((line for line in lines[:20] if separator in line), "")
    after = first.partition(separator)[2]
    return after.startswith(" ") and any(f'{separator} "' in line for line in lines)


def _loose_cells(line: str, separator: str) -> list[str]:
    """Split a line that breaks the rules. Quote marks are text unless they enclose a cell."""
    cell = rf' *"((?:[^"]|"")*+)" *(?:[{separator}]|$)|([^{separator}]*)[{separator}]?'
    found = re.findall(cell, line.rstrip("\r\n"))
    return [quoted.replace('""', '"') or bare for quoted, bare in found[:-1]]


def _tabs_are_quoted(lines: list[str]) -> bool:
    """TSV has no quoting by rights, but spreadsheets add it.

    It counts when every quote mark is where a spreadsheet would put one, and the file shows another
    sign: Windows line endings, a header, a text over several lines, or quotes around everything.
    """
    filled = [line for line in lines if line.strip()]
    marked = "".join(line for line in filled if '"' in line)
    if not marked or '"' in _QUOTED_AMONG_TABS.sub("", marked):
        return False
    top = (line.replace('"', "").split("\t") for line in filled[: limits.TITLE_ROWS])
    return (
        filled[0].endswith("\r\n")
        or any(map(names_both_columns, top))
        or len({line.count("\t") for line in filled}) > 1
        or all(line.startswith('"') for line in filled)
    )
