"""Cutting text into words, with jieba for Chinese."""

import re
import threading
import warnings
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from fenlei.classifier.folding import fold

FIRST_HAN, LAST_HAN = "\u3400", "\u9fff"
HAN = f"[{FIRST_HAN}-{LAST_HAN}]+"

# A word of any other script. Python's \w leaves out the vowel signs of Hebrew, Arabic and the
# scripts of South and Southeast Asia. The bounds keep a word short enough to cache.
LETTER = rf"[^\W{FIRST_HAN}-{LAST_HAN}]"
_SIGNS = "[\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0980-\u1049\u1780-\u17d3]"
WORD = f"{LETTER}{{1,32}}(?:{_SIGNS}{{1,32}})?"

_WORD = re.compile(f"({HAN})|({WORD})")
_LOADING = threading.Lock()


class Segmenter:
    """Cuts text into words. `words` are Chinese terms to keep whole. Threads may share one."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._terms = tuple(words)
        self._tokenizer: Any = None

    def words(self, text: str) -> list[str]:
        """The folded words of a text, without punctuation."""
        found = _WORD.findall(fold(text))
        return [word for run, other in found for word in (self.cut(run) if run else [other])]

    def cut(self, run: str) -> list[str]:
        """The words of a run of Han characters."""
        if self._tokenizer is None:
            self.warm()
        route: dict[int, tuple[float, int]] = {}
        # Tokenizer.cut does this too, but then looks for Latin letters in every word.
        self._tokenizer.calc(run, self._tokenizer.get_DAG(run), route)
        words, start = [], 0
        while start < len(run):
            end = route[start][1] + 1
            words.append(run[start:end])
            start = end
        return words

    def part_of_speech(self, word: str) -> str:
        """The dictionary's tag for a word that `cut` gave, or "" if it has none."""
        return getattr(self._tokenizer.FREQ.get(word), "tag", "")

    def warm(self) -> None:
        """Load the dictionary now, rather than at the first Chinese text."""
        if self._tokenizer is None:
            with _LOADING:
                self._tokenizer = self._tokenizer or _tokenizer(self._terms)


class _Entry(int):
    """A word's frequency, which is all jieba keeps, carrying its part of speech as well."""

    tag: str


def _tokenizer(terms: tuple[str, ...]) -> Any:
    with warnings.catch_warnings(action="ignore"):
        import jieba

    tokenizer = jieba.Tokenizer()
    # Left to itself, jieba would log, and trust a cache file in the shared temporary folder.
    entries, tokenizer.total = _dictionary()
    tokenizer.FREQ = dict(entries) if terms else entries
    tokenizer.initialized = True
    for term in terms:
        for run, _ in _WORD.findall(fold(term)):
            if run:
                tokenizer.add_word(run)
    return tokenizer


@cache
def _dictionary() -> tuple[dict[str, int], int]:
    """jieba's words and their prefixes, which count zero, and the sum of the frequencies."""
    entries: dict[str, int] = {}
    entry = cache(_entry)
    with (files("jieba") / "dict.txt").open(encoding="utf-8") as lines:
        for line in lines:
            word, _, rest = line.partition(" ")
            entries[word] = entry(rest)
            while (word := word[:-1]) and word not in entries:
                entries[word] = 0
    return entries, sum(entries.values())


def _entry(line_end: str) -> _Entry:
    frequency, tag = line_end.split()
    entry = _Entry(frequency)
    entry.tag = tag[:2]  # Longer tags only subdivide names of people.
    return entry
