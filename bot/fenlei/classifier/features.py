"""What the classifier sees in a text: a set of stable 64-bit hashes."""

import re

import numpy as np

from fenlei import limits
from fenlei.classifier.folding import unmask
from fenlei.classifier.records import Integers
from fenlei.classifier.segmenter import FIRST_HAN, HAN, LAST_HAN, WORD, Segmenter
from fenlei.classifier.tokens import FORM, Token, form, han_token, pack, paired, token

FEATURES_VERSION = 1

_TOKEN = re.compile(rf"{WORD}|{HAN}|\S")
_FEATURE = np.dtype("<i8")
_LOWEST = pack(FORM)


def features_of(segmenter: Segmenter, text: str) -> Integers:
    """A text's features, sorted, each once."""
    tokens, forms = read_text(segmenter, text)
    _, insides, heads, tails = zip(*tokens, strict=True)
    pairs = paired(b"".join(tails[:-1]), b"".join(heads[1:]))
    found = np.frombuffer(bytearray().join((_LOWEST, pairs, *insides, *forms)), _FEATURE)
    found.sort()
    rest = found[1:]
    distinct: Integers = rest[rest != found[:-1]]
    return distinct


def read_text(segmenter: Segmenter, text: str) -> tuple[list[Token], list[bytes]]:
    """A text's tokens, between two empty ones, and the features of its overall form."""
    text = unmask(text[: limits.TEXT_CHARACTERS])[: limits.TEXT_CHARACTERS]
    lowered = text.casefold()
    forms = [form("text", 0), form("length", len(text).bit_length())]
    forms.append(form("capitals", 0 if text == lowered else _fifths_in_capitals(text)))
    found = ["", *_TOKEN.findall(lowered), ""]
    if max(found) < FIRST_HAN:
        return [*map(token, found)], forms
    tokens: list[Token] = []
    for each in found:
        if FIRST_HAN <= each[:1] <= LAST_HAN:
            words = segmenter.cut(each)
            tokens += map(han_token, words, map(segmenter.part_of_speech, words))
            forms.append(form("run", min(len(each), 12)))
        else:
            tokens.append(token(each))
    return tokens, forms


def _fifths_in_capitals(text: str) -> int:
    return int(5 * len([*filter(str.isupper, text)]) / len(text) + 0.7)
