"""Labelling a text by what some layers have learned."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from fenlei import limits
from fenlei.classifier import imprint, spam
from fenlei.classifier.chances import softmax, with_chance
from fenlei.classifier.copies import bands, similarity
from fenlei.classifier.features import features_of
from fenlei.classifier.folding import looks_spread
from fenlei.classifier.layer import Layer
from fenlei.classifier.records import Example, Integers, Matrix, Vector
from fenlei.classifier.respacing import respaced
from fenlei.classifier.tokens import PIECE

# The label is withheld when less than this share of the text's wording was ever taught.
LEAST_FAMILIARITY = 0.02
# Text that is this familiar has kept its word breaks, or was taught without them.
AMPLE_FAMILIARITY = 0.6
SEASONING_EXAMPLES = 20

COPY_CONFIDENCE = 0.999
# Texts this similar are copies. So are long ones with a word changed, which are less similar,
# unless the model disagrees and the example was not taught to correct it.
COPY_SIMILARITY = 0.8
EDIT_SIMILARITY = 0.6
EDIT_FEATURES = 45

_CHANCE = itemgetter(1)
_WORDING = np.int64(PIECE)


@dataclass(frozen=True, slots=True)
class Verdict:
    label: str | None  # None for "unknown".
    confidence: float  # The top category's probability.
    scores: dict[str, float]  # Best first.
    copy: bool = False  # A copy or near-copy of a taught example decided it.
    seasoned: bool = False  # Enough other talk was taught to act on a text that is no copy.


def classify(layers: Sequence[Layer], text: str, vector: Vector | None = None) -> Verdict:
    """A text's label. The layers come most specific first, which wins on a text taught twice."""
    taught = [layer for layer in layers if layer.memory.examples]
    return hear(taught, text, vector).verdict() if taught else Verdict(None, 0.0, {})


def hear(layers: Sequence[Layer], text: str, vector: Vector | None) -> "Hearing":
    """Spread-out letters are also read with word breaks put back, if that is more familiar."""
    hearing = Hearing(layers, text, vector)
    if hearing.familiarity >= AMPLE_FAMILIARITY or not looks_spread(hearing.text):
        return hearing
    other = Hearing(layers, respaced(hearing.text, hearing.frequencies), vector)
    return other if other.familiarity > hearing.familiarity else hearing


class Hearing:
    """The evidence on one text, from layers that are not empty."""

    def __init__(self, layers: Sequence[Layer], text: str, vector: Vector | None) -> None:
        self._memories = memories = [layer.memory for layer in layers]
        self.text = text[: limits.TEXT_CHARACTERS]
        self.blend = blend = layers[0].over(layers[1:])
        self.features = features_of(layers[0].segmenter, text)
        self.block = blend.read(memories, self.features)
        self.words = blend.scorer.read(self.block)
        known = self.words.known[self.features.searchsorted(_WORDING) :]
        self.familiarity = float(known.dot(known)) / self.words.length**2
        self.meaning = None if vector is None else blend.meaning(memories, vector)
        self.scores, self.sharpness = self.words.scores, blend.sharpness
        if self.meaning is not None:
            self.scores = (self.meaning + self.scores).tolist()
            self.sharpness = blend.sharpness_with_meaning

    def verdict(self) -> Verdict:
        best = self.scores.index(max(self.scores))
        chances, copied = self._chances(best), self._copied(best)
        if copied is not None:
            chances = with_chance(chances, copied, max(chances[copied], COPY_CONFIDENCE))
        blend, confidence = self.blend, max(chances)
        top = chances.index(confidence)
        labelled = copied is not None or (
            confidence >= blend.least_confidence and self._is_familiar()
        )
        scores = dict(sorted(zip(blend.names, chances, strict=True), key=_CHANCE, reverse=True))
        seasoned = blend.examples - blend.sizes[top] >= SEASONING_EXAMPLES
        label = blend.names[top] if labelled else None
        return Verdict(label, confidence, scores, copied is not None, seasoned)

    def frequencies(self, features: Integers) -> Matrix:
        """The share of the examples that has each feature."""
        counts = self.blend.read(self._memories, features).counts
        return np.asarray(counts.sum(axis=1) / self.blend.examples)

    def _chances(self, best: int) -> list[float]:
        if len(self.scores) == 1:
            return [0.5]  # With nothing to tell it from, only a copy is evidence.
        blend, chances = self.blend, softmax(self.scores, self.sharpness)
        if best == blend.spam:
            lead = min(_lead(self.scores, best), _lead(self.words.scores, best))
            support = spam.support(blend, best, self.features, self.block)
            chances = spam.with_support(chances, best, lead, support)
        # A lone topic needs ham as its rival, or it would get everything that is not spam.
        if blend.ham is None or blend.topics < 2:
            return chances
        topical = spam.without_ham(blend, self.scores, self.sharpness, chances)
        return topical if max(topical) >= blend.least_confidence else chances

    def _is_familiar(self) -> bool:
        return self.meaning is not None or self.familiarity >= LEAST_FAMILIARITY

    def _copied(self, best: int) -> int | None:
        """The column of the example that the text copies most closely."""
        text, asked = unicodedata.normalize("NFC", self.text).strip(), bands(self.features)
        closest, most = None, 0.0
        for memory in self._memories:
            same = memory.by_text.get(text)
            for number in [same] if same else memory.copies.candidates(asked):
                example = memory.examples[number]
                column = self.blend.column(memory.categories[example.category])
                likeness = 2.0 if same else self._likeness(example, column == best)
                if likeness > most:
                    closest, most = column, likeness
        return closest

    def _likeness(self, example: Example, agreed: bool) -> float:
        """An example's similarity to the text, or zero if the text is no copy of it."""
        corrected = imprint.guess(example) != example.category
        edits_count = (agreed or corrected) and len(self.features) >= EDIT_FEATURES
        found = similarity(self.features, imprint.features(example))
        return found if found >= (EDIT_SIMILARITY if edits_count else COPY_SIMILARITY) else 0


def _lead(scores: list[float], column: int) -> float:
    return scores[column] - max(scores[:column] + scores[column + 1 :])
