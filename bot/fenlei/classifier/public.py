"""The classifier for Python programs: in memory, with no bot and no database."""

import math
from collections.abc import Iterable
from os import PathLike, fspath

from fenlei import limits
from fenlei.catalogue import Refusal
from fenlei.classifier.explanation import Explanation, explain
from fenlei.classifier.layer import Layer
from fenlei.classifier.records import Vector
from fenlei.classifier.scoring import ALPHA
from fenlei.classifier.segmenter import Segmenter
from fenlei.classifier.textbook import Textbook
from fenlei.classifier.verdict import Verdict, classify
from fenlei.naming import category_key, category_name, example_text
from fenlei.vectors import Encoder, load_encoder

METHODS = ("default", "multinomial", "tfidf", "gaussian")


class Classifier:
    """Learns to label text, one example at a time.

    `alpha` is the smoothing added to each count. `vectors` is a sentence model's name, a path to
    one or to Word2vec vectors, or an encoder. `words` are Chinese terms to keep whole.

    >>> classifier = Classifier()
    >>> classifier.teach_many([("fruit", "ripe red apples"), ("tool", "a heavy steel hammer")])
    >>> classifier.classify("green apples").label
    'fruit'
    """

    def __init__(
        self,
        method: str = "default",
        alpha: float | None = None,
        vectors: str | PathLike[str] | Encoder | None = None,
        words: Iterable[str] = (),
    ) -> None:
        if method not in METHODS:
            raise Refusal("method-unknown", name=method, methods=", ".join(METHODS))
        if alpha is not None and not (alpha > 0 and math.isfinite(alpha)):
            raise Refusal("alpha-unusable", alpha=str(alpha))
        encoder = load_encoder(fspath(vectors)) if isinstance(vectors, str | PathLike) else vectors
        self._model: _Default | _Textbook
        if method == "default":
            self._model = _Default(Layer(Segmenter(words), alpha or ALPHA), encoder)
        else:
            self._model = _Textbook(method, Segmenter(words), alpha, encoder)

    def teach(self, category: str, text: str) -> None:
        """Learn an example. A repeat counts once, and another category moves it."""
        self.teach_many([(category, text)])

    def teach_many(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Learn many (category, text) pairs, faster than one by one and in any order."""
        self._model.teach({example_text(text): category_name(name) for name, text in pairs})

    def forget(self, text: str) -> bool:
        """Take an example out, and say whether there was one."""
        return self._model.forget(example_text(text))

    def classify(self, text: str) -> Verdict:
        return self._model.classify(text[: limits.TEXT_CHARACTERS])

    def explain(self, text: str, category: str | None = None) -> Explanation:
        """The words for and against a category: the top one unless another is named."""
        name = category and category_name(category)
        return self._model.explain(text[: limits.TEXT_CHARACTERS], name)


class _Default:
    def __init__(self, layer: Layer, encoder: Encoder | None) -> None:
        self._layer = layer
        self._encoder = encoder

    def teach(self, examples: dict[str, str]) -> None:
        vectors = self._encoder.encode([*examples]) if self._encoder and examples else ()
        self._layer.learn(examples, dict(zip(examples, vectors, strict=False)))

    def forget(self, text: str) -> bool:
        return bool(self._layer.learn({text: None}).removed)

    def classify(self, text: str) -> Verdict:
        return classify([self._layer], text, self._vector(text))

    def explain(self, text: str, category: str | None) -> Explanation:
        return explain([self._layer], text, self._vector(text), category)

    def _vector(self, text: str) -> Vector | None:
        return self._encoder.encode([text])[0] if self._encoder else None


class _Textbook:
    def __init__(
        self, method: str, segmenter: Segmenter, alpha: float | None, encoder: Encoder | None
    ) -> None:
        self._model = Textbook(method, segmenter, alpha, encoder)
        self._segmenter = segmenter
        self._by_meaning = method == "gaussian"
        self._spellings: dict[str, str] = {}

    def teach(self, examples: dict[str, str]) -> None:
        spelt = self._spellings.setdefault
        self._model.teach_many((spelt(category_key(n), n), text) for text, n in examples.items())

    def forget(self, text: str) -> bool:
        return self._model.forget(text)

    def classify(self, text: str) -> Verdict:
        scores = self._model.scores(text)
        top, confidence = next(iter(scores.items()), (None, 0.0))
        known = len(scores) > 1 and self._model.knows(text)
        return Verdict(top if known else None, confidence, scores)

    def explain(self, text: str, category: str | None) -> Explanation:
        name = category and self._spellings.get(category_key(category), category)
        shares = dict(self._model.contributions(text, name))
        weights = [(word, shares.pop(word, 0.0)) for word in self._segmenter.words(text)]
        return Explanation.of(self.classify(text), text, weights, self._by_meaning)
