"""What `spam` and `ham` mean beyond other categories."""

import math

import numpy as np

from fenlei.classifier.blend import Blend
from fenlei.classifier.features import Kind
from fenlei.classifier.records import Floats, Integers
from fenlei.classifier.table import Block

# Log odds of 3 are 95%. A lead alone goes no further: text unlike anything taught can have one.
UNSUPPORTED_LOG_ODDS = 3.0
SUPPORTED_LEAD = 0.7
SUPPORT_WEIGHT = 1.0
# A pair of words is telling if it is this many times as common in spam as elsewhere.
TELLING_RATIO = 10
# Other talk in the same language has about this share of a text's pieces, or more.
SAME_LANGUAGE = 0.5

_BOUNDS = np.array([Kind.PIECE, Kind.WORD, Kind.PAIR], np.int64)


def support(blend: Blend, features: Integers, block: Block) -> float:
    """How much of a text is phrased as the spam was, in a language that other talk was seen in."""
    pieces, words, pairs = features.searchsorted(_BOUNDS).tolist()
    spam, size = block.counts[:, blend.spam], blend.sizes[blend.spam]
    others = block.counts.sum(axis=1) - spam
    odds = TELLING_RATIO * size / (blend.examples - size)
    telling = np.count_nonzero(spam[pairs:] > odds * others[pairs:])
    familiar = np.count_nonzero(others[pieces:words]) / max(words - pieces, 1)
    return int(telling) / math.sqrt(len(features) - pairs) * min(familiar / SAME_LANGUAGE, 1) ** 2


def with_support(chances: Floats, spam: int, lead: float, support: float) -> Floats:
    """The probabilities, with spam as sure as its lead and its support together allow."""
    log_odds = min(math.log(chances[spam] / (1 - chances[spam] + 1e-12)), UNSUPPORTED_LOG_ODDS)
    log_odds += SUPPORT_WEIGHT * support * max(lead - SUPPORTED_LEAD, 0)
    return with_chance(chances, spam, 1 / (1 + math.exp(-min(log_odds, 12))))


def with_chance(chances: Floats, column: int, chance: float) -> Floats:
    """The probabilities with one of them set, and the others sharing the rest as they did."""
    others = chances + 1e-300
    others[column] = 0
    others *= (1 - chance) / (others.sum() or 1)
    others[column] = chance
    return others


def without_ham(blend: Blend, logits: Floats, chances: Floats) -> Floats:
    """Where there are topics to choose from, whatever is not spam goes to the topics."""
    topics = np.ones(len(logits), np.bool_)
    topics[[column for column in (blend.spam, blend.ham) if column is not None]] = False
    if topics.sum() < 2:
        return chances
    odds = np.exp(logits[topics] - logits[topics].max())
    shared = chances.copy()
    shared[topics] += chances[blend.ham] * odds / odds.sum()
    shared[blend.ham] = 0
    return shared
