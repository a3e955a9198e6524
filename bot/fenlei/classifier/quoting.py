"""Finding folded words again in the text as it was written."""

from collections.abc import Sequence

import regex

from fenlei import limits
from fenlei.classifier.folding import plain

_GRAPHEME = regex.compile(r"\X")


def as_written(text: str, words: Sequence[str]) -> list[str]:
    """The stretch of text behind each of its folded words, or "" where there is none.

    Folding replaces letters and digits one for one, and drops only what lies between them. So
    the nth letter of the words comes from the nth letter of the text.
    """
    graphemes = _GRAPHEME.finditer(text[: limits.TEXT_CHARACTERS])
    spans = [each.span() for each in graphemes for _ in range(_letters(plain(each[0]).casefold()))]
    quotes, start = [], 0
    for word in words:
        own = spans[start : start + _letters(word)]
        start += len(own)
        quotes.append(text[own[0][0] : own[-1][1]] if own else _sign(text, word))
    return quotes


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _sign(text: str, sign: str) -> str:
    """A punctuation mark or an emoji, which may have been typed in its full-width form."""
    forms = sign, "".join(chr(ord(each) + 0xFEE0) for each in sign if each.isascii())
    return next((form for form in forms if form in text), "")
