"""Which of a text's words pushed for a category, and which against it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fenlei.classifier.features import read_text
from fenlei.classifier.layer import Layer
from fenlei.classifier.quoting import as_written
from fenlei.classifier.records import Floats, Vector
from fenlei.classifier.tokens import Token, paired
from fenlei.classifier.verdict import Hearing, Verdict, hear
from fenlei.naming import category_key

_LEAST_WEIGHT = 0.005


@dataclass(frozen=True, slots=True)
class Explanation:
    """Weights are log odds against the strongest rival, and negative in `against`."""

    verdict: Verdict
    towards: list[tuple[str, float]]
    against: list[tuple[str, float]]
    by_meaning: bool = False  # The vector did more for the category than the words did.

    @classmethod
    def of(
        cls, verdict: Verdict, text: str, weights: Sequence[tuple[str, float]], by_meaning: bool
    ) -> "Explanation":
        """From the weights of a text's folded words, which must come in the text's order."""
        spellings: dict[str, str] = {}
        totals: dict[str, float] = defaultdict(float)
        quotes = as_written(text, [word for word, _ in weights])
        for (word, weight), quote in zip(weights, quotes, strict=True):
            if quote:
                totals[spellings.setdefault(word, quote)] += weight
        ranked = sorted(totals.items(), key=lambda pair: -abs(pair[1]))
        towards = [pair for pair in ranked if pair[1] > _LEAST_WEIGHT]
        return cls(verdict, towards, [p for p in ranked if p[1] < -_LEAST_WEIGHT], by_meaning)


def explain(
    layers: Sequence[Layer], text: str, vector: Vector | None = None, category: str | None = None
) -> Explanation:
    """A verdict, with the reasons for a category: the top one unless another is named."""
    taught = [layer for layer in layers if len(layer)]
    if not taught:
        return Explanation(Verdict(None, 0.0, {}), [], [])
    hearing = hear(taught, text, vector)
    verdict = hearing.verdict()
    column = hearing.blend.columns.get(category_key(category or next(iter(verdict.scores))))
    if column is None:
        return Explanation(verdict, [], [])
    contrast = _contrast(hearing, verdict, column)
    shares = hearing.blend.scorer.shares(hearing.block) @ contrast * hearing.sharpness
    by_feature = dict(zip(hearing.features.tolist(), shares.tolist(), strict=True))
    tokens, _ = read_text(taught[0].segmenter, hearing.text)
    by_meaning = not verdict.copy and _meaning_decided(hearing, contrast)
    return Explanation.of(verdict, text, _by_token(tokens, by_feature), by_meaning)


def _contrast(hearing: Hearing, verdict: Verdict, column: int) -> Floats:
    """One for the category, and minus one for its strongest rival if it has any."""
    contrast = np.zeros(len(verdict.scores))
    rivals = [each for each in map(hearing.blend.column, verdict.scores) if each != column]
    contrast[column], contrast[rivals[:1]] = 1, -1
    return contrast


def _meaning_decided(hearing: Hearing, contrast: Floats) -> bool:
    words = max(np.dot(hearing.words.scores, contrast), 0)
    return hearing.meaning is not None and bool(hearing.meaning @ contrast > words)


def _by_token(tokens: list[Token], shares: dict[int, float]) -> list[tuple[str, float]]:
    """Each feature's share, split evenly among the tokens that gave rise to it."""
    sources = list(_sources(tokens))
    claims = Counter(feature for _, feature in sources)
    weights = [0.0] * len(tokens)
    for place, feature in sources:
        weights[place] += shares[feature] / claims[feature]
    return [(token[0], weight) for token, weight in zip(tokens, weights, strict=True)][1:-1]


def _sources(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Each token's place, with every feature that it has a part in."""
    for place in range(1, len(tokens) - 1):
        (*_, before), (_, inside, heads, tails), (_, _, after, _) = tokens[place - 1 : place + 2]
        packed = paired(before, heads) + inside + paired(tails, after)
        yield from ((place, feature) for feature in np.frombuffer(packed, "<i8").tolist())
