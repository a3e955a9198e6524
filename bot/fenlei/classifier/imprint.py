"""What is frozen into an example when it is taught, so that its share can be taken out again.

An example's share of the weights is its values times its coefficients. Both lie on grids coarse
enough for float32 to add their products without rounding, so the weights do not depend on the
order of teaching, and forgetting leaves no residue.
"""

import struct
from collections.abc import Sequence

import numpy as np

from fenlei.classifier.records import Example, Integers, Matrix, Vector

VALUE_STEPS = 1024
COEFFICIENT_STEPS = 64
NO_GUESS = 0

# An imprint is the guessed category, then the features, then their values.
_GUESS = struct.Struct("<q")
_FEATURE, _VALUE = np.dtype("<i8"), np.dtype("<u2")
_MARGIN = np.dtype([("category", "<i4"), ("coefficient", "<f4")])


def pack(guess: int, features: Integers, values: Matrix) -> bytes:
    steps = np.rint(values * VALUE_STEPS).astype(_VALUE)
    return _GUESS.pack(guess) + features.astype(_FEATURE).tobytes() + steps.tobytes()


def guess(example: Example) -> int:
    """The category that the layer guessed just before it learned the example."""
    return int(_GUESS.unpack_from(example.imprint)[0])


def length(example: Example) -> int:
    return (len(example.imprint) - _GUESS.size) // 10


def features(example: Example) -> Integers:
    return np.frombuffer(example.imprint, _FEATURE, length(example), _GUESS.size)


def values(examples: Sequence[Example]) -> Matrix:
    """The values of these examples' features, end to end."""
    packed = b"".join([each.imprint[-length(each) * _VALUE.itemsize :] for each in examples])
    return np.asarray(np.frombuffer(packed, _VALUE) / np.float32(VALUE_STEPS), np.float32)


def vector(example: Example) -> Vector | None:
    return np.frombuffer(example.vector, "<f4") if example.vector else None


def strain(example: Example) -> float:
    """An example's coefficient for its own category: how far the others left it short."""
    held: dict[int, float] = dict(struct.iter_unpack("<if", example.margins))
    return held.get(example.category, 0.0)


def pack_margins(categories: Integers, coefficients: Matrix) -> list[bytes]:
    """Margins from a row of coefficients for each example."""
    rows, columns = coefficients.nonzero()
    entries = np.empty(len(rows), _MARGIN)
    entries["category"], entries["coefficient"] = categories[columns], coefficients[rows, columns]
    packed = entries.tobytes()
    ends = (rows.searchsorted(np.arange(len(coefficients) + 1)) * _MARGIN.itemsize).tolist()
    return [packed[ends[row] : ends[row + 1]] for row in range(len(coefficients))]


def coefficients(margins: Sequence[bytes], categories: Integers) -> Matrix:
    """A row for each example and a column for each category. Dropped categories are left out."""
    entries = np.frombuffer(b"".join(margins), _MARGIN)
    rows = np.arange(len(margins)).repeat([len(each) // _MARGIN.itemsize for each in margins])
    columns = categories.searchsorted(entries["category"])
    live = np.append(categories, NO_GUESS)[columns] == entries["category"]
    matrix = np.zeros((len(margins), len(categories)), np.float32)
    matrix[rows[live], columns[live]] = entries["coefficient"][live]
    return matrix
