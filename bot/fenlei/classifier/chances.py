"""Probabilities as plain lists, which beat arrays at the usual handful of categories."""

from collections.abc import Sequence
from math import exp


def softmax(scores: Sequence[float], sharpness: float = 1) -> list[float]:
    best = max(scores, default=0)
    odds = [exp(sharpness * (score - best)) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]


def with_chance(chances: Sequence[float], place: int, chance: float) -> list[float]:
    """The probabilities with one of them set, and the others sharing the rest as they did.

    >>> with_chance([0.5, 0.375, 0.125], 0, 0.0)
    [0.0, 0.75, 0.25]
    """
    others = [0 if at == place else each + 1e-300 for at, each in enumerate(chances)]
    scale = (1 - chance) / (sum(others) or 1)
    return [chance if at == place else each * scale for at, each in enumerate(others)]
