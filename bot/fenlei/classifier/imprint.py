"""What is frozen into an example when it is taught, so that its share can be taken out again."""

import struct
from collections.abc import Sequence

import numpy as np

from fenlei.classifier.records import Example, Floats, Integers

NO_GUESS = 0

# The guessed category, then the features, then their values.
_GUESS = struct.Struct("<q")
_FEATURE, _VALUE = np.dtype("<i8"), np.dtype("<f2")
_MARGIN = np.dtype([("category", "<i4"), ("coefficient", "<f4")])


def pack(guess: int, features: Integers, values: Floats) -> bytes:
    return (
        _GUESS.pack(guess) + features.astype(_FEATURE).tobytes() + values.astype(_VALUE).tobytes()
    )


def guess(example: Example) -> int:
    """The category that the layer guessed just before it learned the example."""
    return int(_GUESS.unpack_from(example.imprint)[0])


def features(example: Example) -> Integers:
    return np.frombuffer(example.imprint, _FEATURE, _length(example), _GUESS.size)


def values(example: Example) -> Floats:
    start = _GUESS.size + _length(example) * _FEATURE.itemsize
    return np.frombuffer(example.imprint, _VALUE, offset=start).astype(np.float64)


def pack_margins(categories: Integers, coefficients: Floats) -> bytes:
    (held,) = coefficients.nonzero()
    margins = np.empty(len(held), _MARGIN)
    margins["category"], margins["coefficient"] = categories[held], coefficients[held]
    return margins.tobytes()


def coefficients(margins: Sequence[bytes], categories: Integers) -> Floats:
    """A row for each example and a column for each category. Dropped categories are left out."""
    entries = np.frombuffer(b"".join(margins), _MARGIN)
    rows = np.arange(len(margins)).repeat([len(each) // _MARGIN.itemsize for each in margins])
    columns = categories.searchsorted(entries["category"])
    live = np.append(categories, 0)[columns] == entries["category"]
    matrix = np.zeros((len(margins), len(categories)))
    matrix[rows[live], columns[live]] = entries["coefficient"][live]
    return matrix


def _length(example: Example) -> int:
    return (len(example.imprint) - _GUESS.size) // (_FEATURE.itemsize + _VALUE.itemsize)
