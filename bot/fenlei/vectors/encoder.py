"""What every kind of vectors offers."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


@runtime_checkable
class Encoder(Protocol):
    """Turns texts into vectors that lie close when the meanings do. Threads may share one."""

    @property
    def identity(self) -> str:
        """Changes whenever the model does, so that stored vectors can be told to be stale."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A row of length one for each text, or of zeros where the model knows none of it."""


def unit_rows(rows: Vectors) -> Vectors:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 0, lengths, 1), dtype=np.float32)
