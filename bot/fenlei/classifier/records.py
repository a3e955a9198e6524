"""The values that pass between a layer and its storage."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Vector = NDArray[np.float32]
Matrix = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Example:
    """One taught text, as it is stored. Only the classifier reads the bytes."""

    number: int  # Unique in its layer, rising, never reused.
    text: str
    category: int
    imprint: bytes  # Written once.
    margins: bytes  # Rewritten by later teachings.
    vector: bytes

    def with_margins(self, margins: bytes) -> "Example":
        return Example(self.number, self.text, self.category, self.imprint, margins, self.vector)


@dataclass(frozen=True, slots=True)
class Change:
    """What teaching, moving, forgetting or renaming does to a layer."""

    removed: tuple[Example, ...]
    added: tuple[Example, ...]
    adjusted: Mapping[int, bytes]  # New margins, by the example's number.
    categories: Mapping[int, str]  # The whole table afterwards.
    state: bytes


class Counts(NamedTuple):
    """How many examples of a category have a feature, sorted by category and then feature."""

    category: Integers
    feature: Integers
    count: Integers  # type: ignore[assignment]
