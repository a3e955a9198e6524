"""The little that a layer must store beside its examples and counts."""

import struct
from dataclasses import dataclass, field

import numpy as np

from fenlei.classifier.calibration import SHARPNESSES, Calibration

_HEAD = struct.Struct("<qqqdd")


@dataclass(frozen=True, slots=True)
class State:
    next_number: int = 1
    next_category: int = 1
    last_category: int = 0
    calibration: Calibration = field(default_factory=Calibration)

    @classmethod
    def unpack(cls, packed: bytes) -> "State":
        if not packed:
            return cls()
        number, category, last, hits, trials = _HEAD.unpack_from(packed)
        losses = np.frombuffer(packed, "<f8", offset=_HEAD.size).reshape(-1, len(SHARPNESSES))
        return cls(number, category, last, Calibration(hits, trials, losses[0], losses[1:]))

    def pack(self) -> bytes:
        fit = self.calibration
        ids = self.next_number, self.next_category, self.last_category
        losses = np.concatenate([fit.words, fit.blended.ravel()], dtype="<f8")
        return _HEAD.pack(*ids, fit.hits, fit.trials) + losses.tobytes()
