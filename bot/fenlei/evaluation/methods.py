"""The classifiers that an evaluation sets side by side."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from fenlei.classifier import Classifier
from fenlei.vectors.encoder import Encoder, Vectors

Progress = Callable[[int, int], None]

BATCH_TEXTS = 64


@dataclass(frozen=True, slots=True)
class Method:
    name: str
    new_classifier: Callable[[], Classifier]


class Encoded:
    """An encoder for texts known beforehand, so that no fold or method encodes one again."""

    def __init__(self, encoder: Encoder, texts: Iterable[str], progress: Progress) -> None:
        self.identity = encoder.identity
        self._encoder = encoder
        self._rows: dict[str, Vectors] = {}
        # A batch is padded to its longest text, so like lengths go together.
        ordered = sorted(dict.fromkeys(texts), key=len)
        for start in range(0, len(ordered), BATCH_TEXTS):
            self.encode(ordered[start : start + BATCH_TEXTS])
            progress(len(self._rows), len(ordered))

    def encode(self, texts: Sequence[str]) -> Vectors:
        if new := [text for text in texts if text not in self._rows]:
            self._rows.update(zip(new, self._encoder.encode(new), strict=True))
        return np.array([self._rows[text] for text in texts], dtype=np.float32)


def methods(
    names: Sequence[str] = (),
    *,
    encoder: Encoder | None = None,
    alpha: float | None = None,
    words: Sequence[str] = (),
) -> list[Method]:
    """The named methods, or all that can run. With vectors, the default runs with and without."""

    def method(name: str, vectors: Encoder | None = None, suffix: str = "") -> Method:
        return Method(name + suffix, lambda: Classifier(name, alpha, vectors, words))

    names = names or ["default", "multinomial", "tfidf", *(["gaussian"] if encoder else [])]
    chosen = []
    for name in dict.fromkeys(names):
        if name == "default" and encoder:
            chosen.append(method(name, encoder, "+vectors"))
        chosen.append(method(name, encoder if name == "gaussian" else None))
    return chosen
