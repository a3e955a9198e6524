"""Splitting examples so that no text is tested on a model that was taught a copy of it."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from fenlei.classifier import Segmenter, fold

# The Jaccard similarity of two near-copies' words and word pairs. One word in eight may differ.
SIMILARITY = 0.7


class _Families:
    """Disjoint sets of texts, each known by one of its members."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))

    def of(self, member: int) -> int:
        while (parent := self._parents[member]) != member:
            self._parents[member] = member = self._parents[parent]
        return member

    def join(self, family: int, member: int) -> None:
        self._parents[self.of(member)] = self.of(family)


def families(texts: Iterable[str], segmenter: Segmenter) -> list[int]:
    """A number for each text, shared by its copies and near-copies, and by theirs in turn."""
    prints = _fingerprints(texts, segmenter)
    found = _Families(len(prints))
    # Two similar sets must share one of their rarest members, so only those are indexed.
    index: dict[int, dict[int, list[int]]] = defaultdict(dict)
    for text in sorted(range(len(prints)), key=lambda text: len(prints[text])):
        own = set(prints[text])
        for token in _rarest(prints[text], SIMILARITY):
            for family, members in index[token].items():
                if found.of(family) != found.of(text) and any(
                    _similar(own, prints[member]) for member in members
                ):
                    found.join(family, text)
        # The texts still to come are no shorter, which asks a larger share of this one.
        for token in _rarest(prints[text], 2 * SIMILARITY / (1 + SIMILARITY)):
            index[token].setdefault(found.of(text), []).append(text)
    return [found.of(text) for text in range(len(prints))]


def folds(categories: Sequence[str], family_of: Sequence[int], count: int) -> list[int]:
    """Each example's fold. Families stay whole, and each category is spread evenly."""
    members: dict[int, Counter[str]] = defaultdict(Counter)
    for family, category in zip(family_of, categories, strict=True):
        members[family][category] += 1
    order = random.Random(0).sample(list(members), len(members))
    held: list[Counter[str]] = [Counter() for _ in range(count)]
    fold_of = {}
    for family in sorted(order, key=lambda family: -members[family].total()):
        category = members[family].most_common(1)[0][0]
        fold_of[family] = min((has[category], has.total(), n) for n, has in enumerate(held))[2]
        held[fold_of[family]].update(members[family])
    return [fold_of[family] for family in family_of]


def _fingerprints(texts: Iterable[str], segmenter: Segmenter) -> list[list[int]]:
    """Each text's words and word pairs as ranks, the rarest first."""
    bags = []
    for text in texts:
        words = segmenter.words(text) or [fold(text)]
        bags.append(list(dict.fromkeys(map(hash, [*words, *pairwise(["", *words, ""])]))))
    counts = Counter(token for bag in bags for token in bag)
    ranks = {token: rank for rank, token in enumerate(sorted(counts, key=counts.__getitem__))}
    return [sorted(ranks[token] for token in bag) for bag in bags]


def _rarest(tokens: list[int], share: float) -> list[int]:
    """Enough tokens that a set holding this share of all of them must hold one of these."""
    return tokens[: len(tokens) - math.ceil(share * len(tokens) - 1e-9) + 1]


def _similar(first: set[int], second: list[int]) -> bool:
    shared = len(first.intersection(second))
    return shared / (len(first) + len(second) - shared) >= SIMILARITY
