"""The classifier for Python programs: one layer, in memory."""

from collections.abc import Iterable

from fenlei.classifier.layer import Layer
from fenlei.classifier.segmenter import Segmenter
from fenlei.classifier.verdict import Explanation, Verdict, classify, explain
from fenlei.naming import category_name, example_text


class Classifier:
    def __init__(
        self,
        method: str = "default",
        alpha: float | None = None,
        vectors: object = None,
        words: Iterable[str] = (),
    ) -> None:
        self._layer = Layer(Segmenter(words))

    def teach(self, category: str, text: str) -> None:
        self._layer.apply(self._layer.plan(example_text(text), category_name(category)))

    def teach_many(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._layer.learn({example_text(text): category_name(name) for name, text in pairs})

    def forget(self, text: str) -> None:
        self._layer.apply(self._layer.plan(example_text(text), None))

    def classify(self, text: str) -> Verdict:
        return classify([self._layer], text)

    def explain(self, text: str, category: str | None = None) -> Explanation:
        return explain([self._layer], text, category=category)
