"""Undoing disguises, so that what reads the same is the same."""

import unicodedata
from functools import cache
from typing import Any

import regex

HAN = regex.compile(r"\p{Han}")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\u2800]+")


def fold(text: str) -> str:
    """Text in lower case, without its disguises."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
        if HAN.search(text):
            text = _simplifier().convert(text.encode(errors="replace").decode())
    return text.casefold()


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
