"""What `spam` and `ham` mean beyond other categories."""

import math

import numpy as np

from fenlei.classifier.blend import Blend
from fenlei.classifier.chances import softmax, with_chance
from fenlei.classifier.records import Integers
from fenlei.classifier.rows import Block
from fenlei.classifier.tokens import PAIR, PIECE, WORD

# Log odds of 3 are 95%. A lead alone goes no further: text unlike anything taught can have one.
UNSUPPORTED_LOG_ODDS = 3.0
# Beyond that, each telling pair adds this much for each unit of lead over the first.
SUPPORT_LOG_ODDS = 0.235
# A pair of words is telling if it is this many times as common in spam as elsewhere.
TELLING_RATIO = 5
# Other talk in the same language has about this share of a text's pieces, or more.
SAME_LANGUAGE = 0.35

_BOUNDS = np.array([PIECE, WORD, PAIR], np.int64)


def support(blend: Blend, spam: int, features: Integers, block: Block) -> float:
    """A text's telling pairs. They count for less if no other talk was seen in its language."""
    pieces, words, pairs = features.searchsorted(_BOUNDS).tolist()
    in_spam, size = block.counts[:, spam], blend.sizes[spam]
    elsewhere = block.counts.sum(axis=1) - in_spam
    odds = TELLING_RATIO * size / (blend.examples - size)
    telling = int(np.count_nonzero(in_spam[pairs:] > odds * elsewhere[pairs:]))
    familiar = int(np.count_nonzero(elsewhere[pieces:words])) / max(words - pieces, 1)
    return telling * min(familiar / SAME_LANGUAGE, 1) ** 2


def with_support(chances: list[float], spam: int, lead: float, support: float) -> list[float]:
    """The probabilities, with spam as sure as its lead and its support together allow."""
    log_odds = min(math.log(chances[spam] / (1 - chances[spam] + 1e-12)), UNSUPPORTED_LOG_ODDS)
    log_odds += SUPPORT_LOG_ODDS * support * max(lead - 1, 0)
    return with_chance(chances, spam, 1 / (1 + math.exp(-min(log_odds, 12))))


def without_ham(
    blend: Blend, scores: list[float], sharpness: float, chances: list[float]
) -> list[float]:
    """The probabilities, with ham's given to the topics."""
    special = blend.spam, blend.ham
    topics = [-math.inf if column in special else score for column, score in enumerate(scores)]
    shares = softmax(topics, sharpness)
    return shares if blend.spam is None else with_chance(shares, blend.spam, chances[blend.spam])
