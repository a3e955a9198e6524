"""A map from features to numbers, in a fifth of a dict's memory and read a text at a time."""

from dataclasses import dataclass

import numpy as np

from fenlei.classifier.records import Flags, Integers

_LAST = np.iinfo(np.int64).max
_MOVES_PER_READING = 3000  # Searching a second run takes as long as moving this many entries.


class Index:
    """A feature that is not there maps to zero.

    New features gather in a short sorted run, so that adding one does not move all the others.
    It joins the long one when it has grown, or when it has slowed enough readings.
    """

    def __init__(self, features: Integers, values: Integers) -> None:
        self._runs = [_Run.of(features, values)]
        self._readings = 0

    def __len__(self) -> int:
        return sum(map(len, self._runs))

    def get(self, features: Integers) -> Integers:
        settled, *recent = self._runs
        if not recent:
            return settled.get(features)
        self._readings += 1
        if self._readings * _MOVES_PER_READING > len(settled):
            self._settle()
        return settled.get(features) + recent[0].get(features)

    def set(self, features: Integers, values: Integers) -> None:
        """The features must be sorted."""
        for run in self._runs:
            missing = ~run.update(features, values)
            features, values = features[missing], values[missing]
        if len(self._runs) == 1:
            self._runs.append(_Run.of(features, values))
        else:
            self._runs[1] = self._runs[1].with_more(features, values)
        if len(self._runs[1]) ** 2 > 20 * len(features) * len(self._runs[0]):
            self._settle()

    def items(self) -> tuple[Integers, Integers]:
        """The features that map to anything, sorted, and what they map to."""
        run = self._settle()
        held = run.values != 0
        return run.features[held], run.values[held]

    def _settle(self) -> "_Run":
        settled, *recent = self._runs
        for run in recent:
            settled = settled.with_more(run.features[:-1], run.values[:-1])
        self._runs, self._readings = [settled], 0
        return settled


@dataclass(frozen=True, slots=True)
class _Run:
    """Ends with an entry that no feature sorts after, which keeps every search within bounds."""

    features: Integers
    values: Integers

    @classmethod
    def of(cls, features: Integers, values: Integers) -> "_Run":
        return cls(np.append(features, _LAST), np.append(values, np.zeros(1, values.dtype)))

    def __len__(self) -> int:
        return len(self.features) - 1

    def get(self, features: Integers) -> Integers:
        places = self.features.searchsorted(features)
        places[self.features[places] != features] = -1
        return self.values[places]

    def update(self, features: Integers, values: Integers) -> Flags:
        """Overwrite the features that are here, and say which those were."""
        places = self.features.searchsorted(features)
        here: Flags = self.features[places] == features
        self.values[places[here]] = values[here]
        return here

    def with_more(self, features: Integers, values: Integers) -> "_Run":
        places = self.features.searchsorted(features) + np.arange(len(features))
        old = np.ones(len(self.features) + len(features), np.bool_)
        old[places] = False
        run = _Run(np.empty(len(old), np.int64), np.empty(len(old), self.values.dtype))
        run.features[old], run.features[places] = self.features, features
        run.values[old], run.values[places] = self.values, values
        return run
