"""Labelling a text by what some layers have learned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fenlei.classifier.features import features_of
from fenlei.classifier.layer import Layer
from fenlei.classifier.records import Vector
from fenlei.naming import category_key


@dataclass(frozen=True, slots=True)
class Verdict:
    label: str | None
    confidence: float
    scores: dict[str, float]
    copy: bool = False
    seasoned: bool = False


@dataclass(frozen=True, slots=True)
class Explanation:
    verdict: Verdict
    towards: list[tuple[str, float]]
    against: list[tuple[str, float]]
    by_meaning: bool = False


def classify(layers: Sequence[Layer], text: str, vector: Vector | None = None) -> Verdict:
    layers = [layer for layer in layers if len(layer)]
    if not layers:
        return Verdict(None, 0.0, {})
    features = features_of(layers[0].segmenter, text)
    names: dict[str, str] = {}
    sums: dict[str, float] = {}
    for layer in layers:
        scores = layer.scores(features)[0]
        for name, score in zip(layer.categories.values(), scores - scores.mean(), strict=True):
            name = names.setdefault(category_key(name), name)
            sums[name] = sums.get(name, 0) + score
    taught = next(filter(None, (layer.category_of(text.strip()) for layer in layers)), None)
    if taught:
        sums[names[category_key(taught)]] = max(sums.values()) + 3
    odds = np.exp(3.5 * np.array(list(sums.values())))
    ranked = sorted(zip(sums, (odds / odds.sum()).tolist(), strict=True), key=lambda x: -x[1])
    best, confidence = ranked[0]
    sure = taught or (len(sums) > 1 and confidence > 0.55)
    others = sum(len(layer) - layer.sizes().get(best, 0) for layer in layers)
    return Verdict(best if sure else None, confidence, dict(ranked), bool(taught), others >= 30)


def explain(
    layers: Sequence[Layer], text: str, vector: Vector | None = None, category: str | None = None
) -> Explanation:
    verdict, words = classify(layers, text, vector), text.split()[:50]
    name = category or next(iter(verdict.scores), "")
    without = (classify(layers, text.replace(word, ""), vector) for word in words)
    drops = (verdict.scores.get(name, 0) - each.scores.get(name, 0) for each in without)
    ranked = sorted(zip(words, drops, strict=True), key=lambda pair: -abs(pair[1]))
    return Explanation(verdict, [x for x in ranked if x[1] > 0], [x for x in ranked if x[1] < 0])
