"""Several layers read as one model: counts and vectors add up, and margins are averaged."""

from collections.abc import Sequence
from functools import reduce
from operator import add

import numpy as np

from fenlei.classifier.calibration import Calibration
from fenlei.classifier.memory import Memory
from fenlei.classifier.records import Floats, Integers, Matrix, Vector
from fenlei.classifier.scoring import Scorer
from fenlei.classifier.state import State
from fenlei.classifier.table import Block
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
        self._layouts = [self._layout(memory) for memory in memories]
        sizes, totals = self._tallies(memories)
        self.sizes: Floats = sizes.sum(axis=0)
        self.examples = int(self.sizes.sum())
        self._shares = _shares(sizes)
        self.scorer = Scorer(self.sizes, totals.sum(axis=0), alpha)
        fit = sum((State.unpack(memory.state).calibration for memory in memories), Calibration())
        self.sharpness = fit.sharpness()
        self.sharpness_with_meaning, self._say = fit.blend()

    def is_current(self, memories: Sequence[Memory]) -> bool:
        return self._revisions == [memory.revision for memory in memories]

    def column(self, name: str) -> int:
        return self.columns[category_key(name)]

    def read(self, memories: Sequence[Memory], features: Integers) -> Block:
        width = len(self.names)
        counts, weights = memories[0].table.read(features, width)
        if len(memories) > 1:
            weights *= self._shares[0]
            for place in range(1, len(memories)):
                more = memories[place].table.read(features, width, self._layouts[place])
                counts += more.counts
                weights += more.weights * self._shares[place]
        return Block(counts, weights)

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
        tallies = np.zeros((2, len(memories), len(self.names)))
        for place, memory in enumerate(memories):
            tallies[:, place, self._layouts[place]] = memory.tallies(memory.categories)
        return tallies


def _shares(sizes: Floats) -> Matrix:
    """Each layer's share of each category's margin. A margin rests on examples on both sides."""
    everything = sizes.sum(axis=1, keepdims=True)
    evidence = sizes * (everything - sizes + 0.01) / everything
    return np.asarray(evidence / evidence.sum(axis=0), np.float32)
