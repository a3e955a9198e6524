"""The three textbook kinds of Naive Bayes, to compare the default method with."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from fenlei.catalogue import Refusal
from fenlei.classifier.chances import softmax
from fenlei.classifier.gaussian import Gaussian
from fenlei.classifier.segmenter import Segmenter
from fenlei.vectors.encoder import Encoder, Vectors


class Multinomial:
    """Bayes on word counts, with `alpha` added to each: Laplace's smoothing at 1."""

    def __init__(self, segmenter: Segmenter, alpha: float) -> None:
        self._segmenter = segmenter
        self._alpha = alpha
        self._bags: dict[str, tuple[str, Counter[str]]] = {}
        self._table = WordTable()

    def add(self, examples: Mapping[str, str]) -> None:
        for text, category in examples.items():
            self._bags[text] = category, Counter(self._segmenter.words(text))
            self._table.add(*self._bags[text], sign=1)

    def remove(self, category: str, text: str) -> None:
        self._table.add(*self._bags.pop(text), sign=-1)

    def knows(self, text: str) -> bool:
        return bool(self._weights(text))

    def log_likelihoods(self, text: str) -> dict[str, float]:
        return self._counts().log_likelihoods(self._weights(text), self._alpha)

    def contributions(self, text: str, category: str, rival: str) -> dict[str, float]:
        shares = {}
        for word, weight in self._weights(text).items():
            scores = self._counts().log_likelihoods({word: weight}, self._alpha)
            shares[word] = scores[category] - scores[rival]
        return shares

    def _counts(self) -> "WordTable":
        return self._table

    def _weights(self, text: str) -> Mapping[str, float]:
        return Counter(word for word in self._segmenter.words(text) if word in self._table.words)


class TfIdf(Multinomial):
    """Bayes on TF-IDF weights, scaled to length one in each text.

    Each example shifts the weights of all the others, so they are summed afresh at the first
    question after a change.
    """

    def __init__(self, segmenter: Segmenter, alpha: float) -> None:
        super().__init__(segmenter, alpha)
        self._holders: Counter[str] = Counter()
        self._weighted: WordTable | None = None

    def add(self, examples: Mapping[str, str]) -> None:
        super().add(examples)
        self._holders.update(word for text in examples for word in self._bags[text][1])
        self._weighted = None

    def remove(self, category: str, text: str) -> None:
        self._holders.subtract(self._bags[text][1].keys())
        super().remove(category, text)
        self._weighted = None

    def _counts(self) -> "WordTable":
        if self._weighted is None:
            table = WordTable()
            for category, bag in self._bags.values():
                table.add(category, self._weigh(bag), sign=1)
            self._weighted = table
        return self._weighted

    def _weights(self, text: str) -> Mapping[str, float]:
        return self._weigh(super()._weights(text))

    def _weigh(self, bag: Mapping[str, float]) -> dict[str, float]:
        texts = len(self._bags)
        weights = {
            word: count * (1 + math.log((1 + texts) / (1 + self._holders[word])))
            for word, count in bag.items()
        }
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}


class WordTable:
    """How much of each word each category holds."""

    def __init__(self) -> None:
        self.words: dict[str, dict[str, float]] = {}
        self._totals: dict[str, float] = defaultdict(float)

    def add(self, category: str, bag: Mapping[str, float], sign: int) -> None:
        self._totals[category] += sign * sum(bag.values())
        for word, weight in bag.items():
            row = self.words.setdefault(word, {})
            row[category] = row.get(category, 0) + sign * weight
            if not any(row.values()):
                del self.words[word]

    def log_likelihoods(self, bag: Mapping[str, float], alpha: float) -> dict[str, float]:
        if not bag:
            return {}
        # Start as if no category had seen any of the words, then credit those that have.
        length, smoothing = sum(bag.values()), alpha * len(self.words)
        scores = {
            category: length * math.log(alpha / (total + smoothing))
            for category, total in self._totals.items()
        }
        for word, weight in bag.items():
            for category, count in self.words[word].items():
                scores[category] += weight * math.log1p(count / alpha)
        return scores


class Meaning:
    """Gaussian Bayes on the vectors of an encoder."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._vectors: dict[str, Vectors] = {}
        self._gaussian = Gaussian[str]()
        self._asked: tuple[str, Vectors] | None = None

    def add(self, examples: Mapping[str, str]) -> None:
        for text, vector in zip(examples, self._encoder.encode(list(examples)), strict=True):
            self._vectors[text] = vector
            self._gaussian.add(examples[text], vector)

    def remove(self, category: str, text: str) -> None:
        self._gaussian.remove(category, self._vectors.pop(text))

    def knows(self, text: str) -> bool:
        return bool(self.log_likelihoods(text))

    def log_likelihoods(self, text: str) -> dict[str, float]:
        # Encoding is slow, and one verdict asks about its text more than once.
        asked = self._asked
        if asked is None or asked[0] != text:
            asked = self._asked = text, self._encoder.encode([text])[0]
        return self._gaussian.evidence(asked[1])

    def contributions(self, text: str, category: str, rival: str) -> dict[str, float]:
        return {}


class Textbook:
    """One textbook method, with each category's share of the examples as its prior.

    Names and texts are taken as given. After `x x y` and `y`, Laplace's smoothing makes `x`
    3/5 of the first category's words and 1/3 of the second's:

    >>> model = Textbook("multinomial", Segmenter())
    >>> model.teach_many([("first", "x x y"), ("second", "y")])
    >>> round(model.scores("x")["first"], 3), round(3 / 5 / (3 / 5 + 1 / 3), 3)
    (0.643, 0.643)
    """

    def __init__(
        self,
        method: str,
        segmenter: Segmenter,
        alpha: float | None = None,
        encoder: Encoder | None = None,
    ) -> None:
        self._model = _model(method, segmenter, alpha, encoder)
        self._examples: dict[str, str] = {}
        self._sizes: Counter[str] = Counter()

    def teach(self, category: str, text: str) -> None:
        """Learn an example. A repeat counts once, and another category moves it."""
        self.teach_many([(category, text)])

    def teach_many(self, pairs: Iterable[tuple[str, str]]) -> None:
        examples = {text: category for category, text in pairs}
        for text in examples:
            self.forget(text)
        self._model.add(examples)
        self._examples.update(examples)
        self._sizes.update(examples.values())

    def forget(self, text: str) -> bool:
        """Take an example out, and say whether there was one."""
        category = self._examples.pop(text, None)
        if category is not None:
            self._model.remove(category, text)
            self._sizes -= Counter([category])
        return category is not None

    def knows(self, text: str) -> bool:
        """Whether anything in the text bears on its scores."""
        return self._model.knows(text)

    def scores(self, text: str) -> dict[str, float]:
        """Each category's probability, best first."""
        likelihoods = self._model.log_likelihoods(text)
        # A category whose examples gave no evidence does no better than the worst that did.
        worst = min(likelihoods.values(), default=0)
        logs = [math.log(size) + likelihoods.get(name, worst) for name, size in self._sizes.items()]
        scores = zip(self._sizes, softmax(logs), strict=True)
        return dict(sorted(scores, key=lambda score: (-score[1], score[0])))

    def contributions(self, text: str, category: str | None = None) -> list[tuple[str, float]]:
        """The log odds that each word gives a category over its best rival, strongest first.

        The category is the top one unless named. Vectors have no words, and give none.
        """
        ranked = list(self.scores(text))
        if len(ranked) < 2 or category not in (None, *ranked):
            return []
        category = category or ranked[0]
        rival = next(name for name in ranked if name != category)
        shares = self._model.contributions(text, category, rival)
        return sorted(shares.items(), key=lambda share: -abs(share[1]))


def _model(
    method: str, segmenter: Segmenter, alpha: float | None, encoder: Encoder | None
) -> Multinomial | Meaning:
    if method == "gaussian":
        if encoder is None:
            raise Refusal("vectors-needed")
        return Meaning(encoder)
    kind, default_alpha = {"multinomial": (Multinomial, 1.0), "tfidf": (TfIdf, 0.1)}[method]
    return kind(segmenter, default_alpha if alpha is None else alpha)
