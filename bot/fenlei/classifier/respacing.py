"""Putting back the breaks between words, where spreading the letters out has lost them."""

import math
import re
from collections.abc import Callable

import numpy as np

from fenlei.classifier.folding import unmask
from fenlei.classifier.records import Integers, Matrix
from fenlei.classifier.segmenter import LETTER
from fenlei.classifier.tokens import word_feature

_RUN = re.compile(f"{LETTER}{{4,}}")
_LONGEST_WORD = 14
_MOST_CHARACTERS = 600  # Each costs as much as a short text, and this many settle the label.
# A taught word costs a little, plus the log of its rarity. Any other costs more for each letter.
_WORD_COST = 2
_UNKNOWN_COST = 6
_LETTER_COST = 3


def respaced(written: str, frequencies: Callable[[Integers], Matrix]) -> str:
    """A text unmasked, with the runs of letters that this closed up cut into words.

    `frequencies` says what share of the examples has each feature.
    """
    text = unmask(written)
    start, rest = text[:_MOST_CHARACTERS], text[_MOST_CHARACTERS:]
    runs = {run for run in _RUN.findall(start) if run not in written}
    words = [*{word.casefold() for run in runs for _, _, word in _stretches(run)}]
    found = frequencies(np.array([word_feature(word) for word in words], np.int64)).tolist()
    known = zip(words, found, strict=True)
    costs = {word: _WORD_COST - math.log(share) for word, share in known if share}
    cut = {run: _cheapest(run, costs) for run in runs}
    return _RUN.sub(lambda run: cut.get(run[0], run[0]), start) + rest


def _stretches(run: str) -> list[tuple[int, int, str]]:
    """Where each possible word starts and ends, and its letters, in the order of their ends."""
    return [
        (start, end, run[start:end])
        for end in range(1, len(run) + 1)
        for start in range(max(end - _LONGEST_WORD, 0), end)
    ]


def _cheapest(run: str, costs: dict[str, float]) -> str:
    """The likeliest words that spell a run, by Viterbi's algorithm.

    >>> _cheapest("Freemoney4you", {"free": 3, "money": 4, "one": 3, "you": 2})
    'Free money 4 you'
    """
    best = {0: (0.0, "")}
    for start, end, word in _stretches(run):
        cost, before = best[start]
        path = cost + costs.get(word.casefold(), _unknown_cost(word)), f"{before} {word}"
        best[end] = min(best.get(end, path), path)
    return best[len(run)][1].lstrip()


def _unknown_cost(word: str) -> float:
    if word.isdigit():
        return _UNKNOWN_COST
    return _UNKNOWN_COST + _LETTER_COST * len(word) * (1 if word.isalpha() else 2)
