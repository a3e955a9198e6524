"""A map from features to numbers, in a fifth of a dict's memory and read a text at a time."""

import numpy as np

from fenlei.classifier.records import Integers

_LAST = np.iinfo(np.int64).max
_CHEAP_TO_MOVE = 20_000


class Index:
    """A feature that is not there maps to zero.

    New features gather in a short sorted run, so that adding one does not move all the others.
    """

    def __init__(self, features: Integers, values: Integers) -> None:
        self._runs = [_Run(features, values)]

    def get(self, features: Integers) -> Integers:
        values = self._runs[0].get(features)
        return values + self._runs[1].get(features) if len(self._runs) > 1 else values

    def set(self, features: Integers, values: Integers) -> None:
        """The features must be sorted."""
        for run in self._runs:
            missing = ~run.update(features, values)
            features, values = features[missing], values[missing]
        if len(self._runs) == 1 and len(self._runs[0]) > _CHEAP_TO_MOVE:
            self._runs.append(_Run(features, values))
        else:
            self._runs[-1].insert(features, values)
        if len(self._runs) > 1 and len(self._runs[1]) ** 2 > 1000 * len(self._runs[0]):
            self._settle()

    def items(self) -> tuple[Integers, Integers]:
        """The features that map to anything, sorted, and what they map to."""
        self._settle()
        run = self._runs[0]
        held = run.values != 0
        return run.features[held], run.values[held]

    def _settle(self) -> None:
        if len(self._runs) > 1:
            recent = self._runs.pop()
            self._runs[0].insert(recent.features[:-1], recent.values[:-1])


class _Run:
    def __init__(self, features: Integers, values: Integers) -> None:
        # A last entry that no feature sorts after keeps every search within bounds.
        self.features = np.append(features, _LAST)
        self.values = np.append(values, 0)

    def __len__(self) -> int:
        return len(self.features) - 1

    def get(self, features: Integers) -> Integers:
        places = self.features.searchsorted(features)
        values: Integers = self.values[places]
        values[self.features[places] != features] = 0
        return values

    def update(self, features: Integers, values: Integers) -> np.typing.NDArray[np.bool_]:
        """Overwrite the features that are here, and say which those were."""
        places = self.features.searchsorted(features)
        here: np.typing.NDArray[np.bool_] = self.features[places] == features
        self.values[places[here]] = values[here]
        return here

    def insert(self, features: Integers, values: Integers) -> None:
        places = self.features.searchsorted(features) + np.arange(len(features))
        old = np.ones(len(self.features) + len(features), np.bool_)
        old[places] = False
        merged = np.empty(len(old), np.int64), np.empty(len(old), np.int64)
        merged[0][old], merged[0][places] = self.features, features
        merged[1][old], merged[1][places] = self.values, values
        self.features, self.values = merged
