"""A text's vector as the mean of its words' vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fenlei.classifier import Segmenter, fold
from fenlei.vectors.encoder import Vectors, unit_rows


@dataclass(frozen=True, slots=True)
class WordVectors:
    """Words, commonest first, and their vectors. Telling words tend to have the longer ones."""

    words: Sequence[str]
    vectors: Vectors
    identity: str


class WordEncoder:
    def __init__(self, table: WordVectors, segmenter: Segmenter | None = None) -> None:
        self.identity = table.identity
        self._table = table
        self._segmenter = segmenter or Segmenter()
        # Texts are folded, so the words must be. Of Apple and apple, the commoner one stands.
        self._rows: dict[str, int] = {}
        for row, word in enumerate(table.words):
            self._rows.setdefault(fold(word), row)

    def encode(self, texts: Sequence[str]) -> Vectors:
        sums = np.zeros((len(texts), self._table.vectors.shape[1]), dtype=np.float32)
        for index, text in enumerate(texts):
            sums[index] = self._table.vectors[self._known(text)].sum(axis=0)
        return unit_rows(sums)

    def neighbours(self, text: str, count: int = 10) -> list[tuple[str, float]]:
        """The words nearest to a word or phrase, with their cosines. An unknown one has none."""
        own = self._known(text)
        if not own:
            return []
        cosines = unit_rows(self._table.vectors) @ self.encode([text])[0]
        nearest = [row for row in np.argsort(-cosines)[: count + len(own)] if row not in own]
        return [(self._table.words[row], float(cosines[row])) for row in nearest[:count]]

    def _known(self, text: str) -> list[int]:
        words = self._segmenter.words(text)
        return [self._rows[word] for word in words if word in self._rows]
