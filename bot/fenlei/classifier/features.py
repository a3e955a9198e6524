"""What the classifier sees in a text: a set of stable 64-bit hashes."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np
import regex
from xxhash import xxh3_64_digest

from fenlei import limits
from fenlei.classifier.folding import fold
from fenlei.classifier.records import Integers
from fenlei.classifier.segmenter import Segmenter

FEATURES_VERSION = 1

_TOKEN = regex.compile(r"(\p{Han}+)|([^\W\p{Han}]+|\S)")
_NUMBER = regex.compile(r"\d+")


def features_of(segmenter: Segmenter, text: str) -> Integers:
    """A text's features, sorted, each once."""
    text = fold(text[: limits.TEXT_CHARACTERS])
    tokens, parts, names = ["^"], [], [f"l {len(text).bit_length()}"]
    for run, token in _TOKEN.findall(text):
        if run:
            words = segmenter.cut(run)
            tokens += words
            names += [f"w {word}" for word in words]
            names += [f"t {segmenter.part_of_speech(word)}" for word in words]
            names += [f"c {character}" for character in run]
            names += [f"c {first}{second}" for first, second in pairwise(f"<{run}>")]
        else:
            tokens.append(token)
            parts.append(_inside(token))
    names += [f"p {first} {second}" for first, second in pairwise([*tokens, "$"])]
    return np.unique(np.frombuffer(b"".join([*parts, _hashed(names)]), "<i8"))


@lru_cache(maxsize=20_000)
def _inside(word: str) -> bytes:
    names = [f"w {word}", *(f"n {len(number)}" for number in _NUMBER.findall(word))]
    marked = f"<{word[:40]}>"
    names += [marked[i : i + size] for size in (3, 4, 5) for i in range(len(marked) - size + 1)]
    return _hashed(names)


def _hashed(names: Iterable[str]) -> bytes:
    return b"".join([xxh3_64_digest(name.encode(errors="replace")) for name in names])
