"""Keeping a spreadsheet from running a CSV cell as a formula."""

import re

_ESCAPABLE = re.compile(r"'*[=+\-@]")
_FORMULA = re.compile(r"\s*[=+\-@](?<![+-](?=[\d.,]*\Z))")


def escape(text: str) -> str:
    """Add an apostrophe in a way that `unescape` reverses exactly.

    >>> escape("=1+1"), escape("'=1+1"), escape("'tis")
    ("'=1+1", "''=1+1", "'tis")
    """
    return "'" + text if _ESCAPABLE.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _ESCAPABLE.match(text) else text


def disarm(cell: str) -> str:
    """Add an apostrophe to a user's own cell only where it would run. Numbers stay numbers.

    >>> disarm("=1+1"), disarm("-1+1"), disarm("-1.5")
    ("'=1+1", "'-1+1", '-1.5')
    """
    return "'" + cell if _FORMULA.match(cell) else cell
