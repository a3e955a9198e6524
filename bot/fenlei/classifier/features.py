"""What the classifier sees in a text: a set of stable 64-bit hashes."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from xxhash import xxh3_64_intdigest

from fenlei import limits
from fenlei.classifier.folding import unmask, without_accents
from fenlei.classifier.records import Integers
from fenlei.classifier.segmenter import Segmenter

FEATURES_VERSION = 2


class Kind(IntEnum):
    """A feature's top two bits, so that sorted features lie kind by kind from these values on."""

    FORM = -2 << 62  # Lengths, capitals, and the shapes of words and of pairs.
    PIECE = -1 << 62  # Characters within a word, and its part of speech.
    WORD = 0
    PAIR = 1 << 62


class Token(NamedTuple):
    """A word or a sign. A pair's features are its first token's `tail` XOR its second's `head`."""

    text: str
    inside: bytes
    head: bytes
    tail: bytes


_TOKEN = regex.compile(r"(\p{Han}+)|([^\W\p{Han}]+|\S)")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_NUMBER = re.compile(r"\d+")
_LONGEST_CACHED = 24
_LOWEST = int(Kind.FORM).to_bytes(8, "little", signed=True)


def features_of(segmenter: Segmenter, text: str) -> Integers:
    """A text's features, sorted, each once."""
    tokens, forms = read_text(segmenter, text)
    _, insides, heads, tails = zip(*tokens, strict=True)
    pairs = paired(b"".join(tails[:-1]), b"".join(heads[1:]))
    found = np.frombuffer(bytearray().join([_LOWEST, pairs, *insides, *forms]), "<i8")
    found.sort()
    rest = found[1:]
    distinct: Integers = rest[rest != found[:-1]]
    return distinct


def read_text(segmenter: Segmenter, text: str) -> tuple[list[Token], list[bytes]]:
    """A text's tokens, between two empty ones, and the features of its overall form."""
    text = unmask(text[: limits.TEXT_CHARACTERS])[: limits.TEXT_CHARACTERS]
    capitals = (10 * sum(map(str.isupper, text)) + 1.4 * len(text)) // (2 * len(text) + 1)
    forms = [
        _form("text", 0),
        _form("length", len(text).bit_length()),
        _form("caps", int(capitals)),
    ]
    tokens = [_token("")]
    for run, other in _TOKEN.findall(text.casefold()):
        if run:
            words = segmenter.cut(run)
            tokens += map(_han_token, words, map(segmenter.part_of_speech, words))
            forms.append(_form("run", min(len(run), 12)))
        else:
            tokens.append(_token(other) if len(other) <= _LONGEST_CACHED else _new_token(other))
    tokens.append(tokens[0])
    return tokens, forms


def paired(tails: bytes, heads: bytes) -> bytes:
    return (int.from_bytes(tails) ^ int.from_bytes(heads)).to_bytes(len(tails))


def word_feature(word: str) -> int:
    return _hash(Kind.WORD, word)


def _new_token(word: str) -> Token:
    shape = _LETTERS.sub("a", _NUMBER.sub("0", word))
    inside = [_hash(Kind.FORM, f"shape {shape}")]
    inside += [_hash(Kind.FORM, f"digits {len(number)}") for number in _NUMBER.findall(word)]
    if word:
        inside.append(word_feature(word))
    if len(word) > 1:
        marked = f"<{word if word.isascii() else without_accents(word)}>"
        pieces = (marked[at : at + size] for size in (3, 4) for at in range(len(marked) - size + 1))
        inside += [_hash(Kind.PIECE, piece) for piece in pieces]
    return _linked(word, inside, shape, shape, shape)


_token = lru_cache(maxsize=12_000)(_new_token)


@lru_cache(maxsize=16_000)
def _han_token(word: str, tag: str) -> Token:
    inside = [word_feature(word), _hash(Kind.PIECE, f"tag {tag}")]
    inside += [_hash(Kind.PIECE, character) for character in word]
    # The same features as two characters give when a cut falls between them.
    inside += [_tail(first) ^ _head(Kind.PAIR, second) for first, second in pairwise(word)]
    return _linked(word, inside, f"tag {tag}", word[0], word[-1])


def _linked(word: str, inside: list[int], shape: str, first: str, last: str) -> Token:
    """Neighbours pair by word, by shape, and by the Han characters that touch."""
    touching = Kind.FORM if first == shape else Kind.PAIR
    head = _head(Kind.PAIR, f"word {word}"), _head(Kind.FORM, shape), _head(touching, first)
    tail = _tail(f"word {word}"), _tail(shape), _tail(last)
    return Token(word, _packed(inside), _packed(head), _packed(tail))


@lru_cache(maxsize=64)
def _form(name: str, size: int) -> bytes:
    return _packed([_hash(Kind.FORM, f"{name} {size}")])


def _head(kind: Kind, name: str) -> int:
    return _hash(kind, f"then {name}")


def _tail(name: str) -> int:
    return _hash(Kind.WORD, f"{name} then")  # With its top bits clear, the head sets the kind.


def _hash(kind: Kind, name: str) -> int:
    return kind + (xxh3_64_intdigest(name.encode("utf-8", "surrogatepass")) >> 2)


def _packed(features: Iterable[int]) -> bytes:
    return np.array(features, "<i8").tobytes()
