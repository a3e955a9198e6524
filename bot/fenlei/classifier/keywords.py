"""A category's most telling words."""

from collections import Counter

import numpy as np

from fenlei.classifier.memory import Memory
from fenlei.classifier.segmenter import Segmenter
from fenlei.classifier.tokens import word_feature

# The newest examples supply the candidates. The counts that rank them cover every example.
_SAMPLE_CHARACTERS = 30_000
_CANDIDATES = 1000


def keywords(memory: Memory, segmenter: Segmenter, category: int) -> list[str]:
    """Words by their share of this category's examples, times their rarity in the others'."""
    words = _candidates(memory, segmenter, category)
    features = np.array([word_feature(word) for word in words], np.int64)
    counts = memory.table.read(features, len(memory.categories)).counts
    inside, size = counts[:, list(memory.categories).index(category)], memory.sizes[category]
    outside, others = counts.sum(axis=1) - inside, len(memory.examples) - size
    frequency = inside / size
    scores = frequency * np.log1p(frequency * (others + 1) / (outside + 0.5)) ** 2
    return [words[place] for place in np.argsort(-scores, kind="stable") if inside[place]]


def _candidates(memory: Memory, segmenter: Segmenter, category: int) -> list[str]:
    words: Counter[str] = Counter()
    characters = 0
    for example in reversed(memory.examples.values()):
        if example.category == category:
            words.update(segmenter.words(example.text))
            characters += len(example.text)
            if characters > _SAMPLE_CHARACTERS:
                break
    return [word for word, _ in words.most_common(_CANDIDATES) if not word.isdigit()]
