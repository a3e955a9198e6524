"""Several layers read as one model: counts and vectors add up, and margins are averaged."""

from collections.abc import Sequence
from functools import reduce
from operator import add

import numpy as np

from fenlei.classifier.calibration import Calibration
from fenlei.classifier.memory import Memory
from fenlei.classifier.records import Floats, Integers, Matrix, Vector
from fenlei.classifier.rows import Block
from fenlei.classifier.scoring import Scorer
from fenlei.classifier.state import State
from fenlei.naming import HAM, SPAM, category_key


class Blend:
    """Holds for as long as none of its layers changes. It keeps none of them alive."""

    def __init__(self, memories: Sequence[Memory], alpha: float) -> None:
        self._revisions = [memory.revision for memory in memories]
        spellings = [name for memory in memories for name in memory.categories.values()]
        keys = dict.fromkeys(map(category_key, spellings))
        self.columns = {key: column for column, key in enumerate(keys)}
        first = {category_key(name): name for name in reversed(spellings)}
        self.names = [first[key] for key in keys]
        self.spam, self.ham = self.columns.get(SPAM), self.columns.get(HAM)
        self.topics = len(keys.keys() - {SPAM, HAM})
        self._layouts = [self._layout(memory) for memory in memories]
        tallies = self._tallies(memories)
        self.sizes: list[float] = tallies[0].sum(axis=0).tolist()
        self.examples = sum(self.sizes)
        self._shares = _shares(tallies[0])
        self.scorer = Scorer(tallies.sum(axis=1), alpha)
        self.least_confidence = _least_confidence(self.examples, len(self.names))
        fit = sum((State.unpack(memory.state).calibration for memory in memories), Calibration())
        self.sharpness = fit.sharpness()
        self.sharpness_with_meaning, self._say = fit.blend()

    def is_current(self, memories: Sequence[Memory]) -> bool:
        return self._revisions == [memory.revision for memory in memories]

    def column(self, name: str) -> int:
        return self.columns[category_key(name)]

    def read(self, memories: Sequence[Memory], features: Integers) -> Block:
        width = len(self.names)
        if len(memories) == 1:
            return memories[0].table.read(features, width)
        # Built with a row for each category, which are quicker to add than columns.
        counts, weights = np.zeros((2, width, len(features)), np.float32)
        for memory, layout, shares in zip(memories, self._layouts, self._shares, strict=True):
            own = memory.table.read(features, len(layout))
            counts[layout] += own.counts.T
            weights[layout] += own.weights.T * shares[layout, None]
        return Block(counts.T, weights.T)

    def meaning(self, memories: Sequence[Memory], vector: Vector) -> Floats | None:
        """What a vector adds to each category's score, if anything."""
        gaussian, keys = memories[0].gaussian, list(memories[0].categories)
        if len(memories) > 1:
            layers = zip(memories, self._layouts, strict=True)
            renamed = (
                memory.gaussian.renamed(dict(zip(memory.categories, layout.tolist(), strict=True)))
                for memory, layout in layers
            )
            gaussian, keys = reduce(add, renamed), list(range(len(self.names)))
        scores = gaussian.scores(keys, vector)
        return None if scores is None else self._say * (scores - scores.max())

    def _layout(self, memory: Memory) -> Integers:
        return np.array([self.column(name) for name in memory.categories.values()])

    def _tallies(self, memories: Sequence[Memory]) -> Floats:
        tallies = np.zeros((3, len(memories), len(self.names)))
        for place, memory in enumerate(memories):
            tallies[:, place, self._layouts[place]] = memory.tallies(memory.categories)
        return tallies


def _least_confidence(examples: float, categories: int) -> float:
    """Below this the label is withheld. A young model may guess, though never blindly."""
    return max(float(np.interp(np.log10(examples), (2, 3.5), (0.4, 0.6))), 1 / categories + 0.08)


def _shares(sizes: Floats) -> Matrix:
    """Each layer's share of each category's margin. A margin rests on examples on both sides."""
    everything = sizes.sum(axis=1, keepdims=True)
    evidence = sizes * (everything - sizes + 0.01) / everything
    return np.asarray(evidence / evidence.sum(axis=0), np.float32)
