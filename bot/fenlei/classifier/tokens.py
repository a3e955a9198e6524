"""The features that a single word or sign gives, alone and towards its neighbours."""

import re
import struct
from functools import lru_cache
from operator import xor

from xxhash import xxh3_64_intdigest

from fenlei.classifier.folding import without_accents

# A feature's top two bits are its kind, so sorted features lie kind by kind from these values on.
FORM = -2 << 62  # Lengths, capitals, and the shapes of words and of pairs.
PIECE = -1 << 62  # Characters within a word, and its part of speech.
WORD = 0
PAIR = 1 << 62

# A token's text, the features inside it, its heads and its tails. The features of two neighbours
# are the first one's tails XOR the second one's heads, so a pair costs no hashing.
Token = tuple[str, bytes, bytes, bytes]
# Something's feature by itself, its head and its tail.
_Link = tuple[int, int, int]

_three = struct.Struct("<3q").pack
_NUMBER = re.compile(r"\d+")
_LETTERS = re.compile(r"(?:[^\W\d_]\W*)+")
_FIRST_SYLLABLE = "\u3040"  # Kana and Hangul say in two characters what letters say in four.


@lru_cache(maxsize=16_000)
def token(word: str) -> Token:
    """Neighbours pair by word and by shape, and with the Han character that they touch."""
    own, head, tail = _link(word, WORD, PAIR)
    if word.isalpha():
        shape, numbers = "a", []
    else:
        shape = _LETTERS.sub("a", _NUMBER.sub("0", word))
        numbers = [_shape(f"{len(number)} digits")[0] for number in _NUMBER.findall(word)]
    own_shape, shape_head, shape_tail = _shape(shape)
    inside = pack(own, own_shape, *numbers, *_pieces(word)) if word else b""
    heads, tails = _three(head, shape_head, shape_head), _three(tail, shape_tail, shape_tail)
    return word, inside, heads, tails


@lru_cache(maxsize=24_000)
def han_token(word: str, part_of_speech: str) -> Token:
    own, head, tail = _link(word, WORD, PAIR)
    tag, tag_head, tag_tail = _tag(part_of_speech)
    characters, heads, tails = zip(*map(_character, word), strict=True)
    # Two characters give the same feature whether or not a cut falls between them.
    inside = pack(own, tag, *characters, *map(xor, tails, heads[1:]))
    return word, inside, _three(head, tag_head, heads[0]), _three(tail, tag_tail, tails[-1])


@lru_cache(maxsize=64)
def form(name: str, size: int) -> bytes:
    return pack(_shape(f"{name} {size}")[0])


def paired(tails: bytes, heads: bytes) -> bytes:
    return (int.from_bytes(tails) ^ int.from_bytes(heads)).to_bytes(len(tails))


def word_feature(word: str) -> int:
    return _link(word, WORD, PAIR)[0]


def pack(*features: int) -> bytes:
    return struct.pack(f"<{len(features)}q", *features)


def _pieces(word: str) -> list[int]:
    """The runs of four characters in a word, counting its two ends, and without its accents."""
    if len(word) < 2:
        return []
    marked = f"<{word if word.isascii() else without_accents(word)}>".encode("utf-32-le", "replace")
    size = 16 if word < _FIRST_SYLLABLE else 8
    starts = range(0, len(marked) - size + 1, 4)
    return [PIECE + (xxh3_64_intdigest(marked[at : at + size]) >> 2) for at in starts]


@lru_cache(maxsize=1000)
def _shape(name: str) -> _Link:
    return _link(f"shape {name}", FORM, FORM)


@lru_cache(maxsize=100)
def _tag(name: str) -> _Link:
    return _link(f"tag {name}", PIECE, FORM)


@lru_cache(maxsize=8000)
def _character(character: str) -> _Link:
    return _link(f"character {character}", PIECE, PAIR)


def _link(name: str, alone: int, in_pairs: int) -> _Link:
    data = name.encode("utf-8", "replace")
    return (
        alone + (xxh3_64_intdigest(data) >> 2),
        in_pairs + (xxh3_64_intdigest(data, 1) >> 2),
        xxh3_64_intdigest(data, 2) >> 2,  # With these top bits clear, the head sets the kind.
    )
