"""Examples to a file that imports as exactly the same examples."""

from collections.abc import Iterable
from itertools import chain
from typing import Literal, TypeAlias, get_args

from fenlei.catalogue import Refusal
from fenlei.files import formulas, writing
from fenlei.files.tables import Place, Table

Format: TypeAlias = Literal["csv", "jsonl", "xlsx"]
FORMATS: tuple[Format, ...] = get_args(Format)

HEADER = ("category", "text")


def export(examples: Iterable[tuple[str, str]], format: Format = "csv") -> bytes:
    match format:
        case "csv":
            return writing.for_excel(export_text(examples, format))
        case "jsonl":
            return export_text(examples, format).encode()
        case "xlsx":
            rows = [HEADER, *examples]
            return writing.workbook([Table("sheet", Place("", "examples"), rows, ())])
    raise Refusal("file-format-unknown", format=format)


def export_text(
    examples: Iterable[tuple[str, str]], format: Literal["csv", "jsonl"] = "csv"
) -> str:
    """An export for standard output, with no byte-order mark.

    >>> print(export_text([("城市", "北京"), ("sum", "=1+1")]), end="")
    category,text
    城市,北京
    sum,'=1+1
    """
    if format == "jsonl":
        return writing.json_lines(dict(zip(HEADER, pair, strict=True)) for pair in examples)
    return writing.csv_text(map(formulas.escape, pair) for pair in chain([HEADER], examples))
