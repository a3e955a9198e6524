import numpy as np
import pytest

from fenlei import Classifier, Refusal

WORD_METHODS = ["default", "multinomial", "tfidf"]


class Compass:
    """An encoder that knows two directions, each in two languages."""

    identity = "compass"

    def encode(self, texts):
        north = np.array(["north" in text or "北" in text for text in texts])
        return np.column_stack([north, ~north]).astype(np.float32)


@pytest.mark.parametrize("method", WORD_METHODS)
def test_teach_classify_explain_and_forget(method):
    classifier = Classifier(method)
    assert classifier.classify("apple").confidence == 0.0
    classifier.teach_many([("#Fruit", "ripe red apple"), ("tool", "heavy steel hammer")])
    classifier.teach("fruit", " sweet pear ")
    assert classifier.classify("an Apple").label == "Fruit"
    assert classifier.classify("qwerty").label is None
    assert classifier.explain("an Apple").towards[0][0] == "Apple"
    assert classifier.forget("heavy steel hammer")
    assert not classifier.forget("heavy steel hammer")
    assert list(classifier.classify("hammer").scores) == ["Fruit"]


@pytest.mark.parametrize("method", ["default", "gaussian"])
def test_encoder_carries_meaning_across_languages(method):
    classifier = Classifier(method, vectors=Compass())
    classifier.teach_many([("up", "north"), ("up", "go north"), ("down", "south"), ("down", "go")])
    explanation = classifier.explain("北")
    assert (explanation.verdict.label, explanation.by_meaning) == ("up", True)


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"method": "svm"}, "multinomial"),
        ({"alpha": 0}, "above zero"),
        ({"alpha": float("nan")}, "above zero"),
        ({"method": "gaussian"}, "vectors="),
    ],
)
def test_bad_options_are_refused(options, cure):
    with pytest.raises(Refusal, match=cure):
        Classifier(**options)


def test_empty_text_cannot_be_taught():
    with pytest.raises(Refusal, match="no text"):
        Classifier().teach("spam", "  ")
