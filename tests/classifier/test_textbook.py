import math

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from fenlei.catalogue import Refusal
from fenlei.classifier.segmenter import Segmenter
from fenlei.classifier.textbook import Textbook

EXAMPLES = [
    ("spam", "Win win win a free prize now"),
    ("spam", "免费领取大奖，马上点击"),
    ("ham", "Are you free for lunch?"),
    ("ham", "明天中午一起吃饭"),
    ("ham", "lunch is at noon, see you"),
    ("news", "央行今天宣布降息"),
    ("news", "!!!"),
]
QUESTIONS = ["free lunch", "win win a prize today", "今天中午免费吃饭", "qwerty", "win " * 2000]
METHODS = ["multinomial", "tfidf", "gaussian"]


class Letters:
    """An encoder that counts the Latin letters."""

    identity = "letters"

    def encode(self, texts):
        rows = np.array([[text.count(chr(97 + i)) for i in range(26)] for text in texts], "f4")
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)


def taught(method, examples=EXAMPLES, alpha=None):
    model = Textbook(method, Segmenter(), alpha, Letters())
    for category, text in examples:
        model.teach(category, text)
    return model


@pytest.mark.parametrize("alpha", [1, 0.1])
@pytest.mark.parametrize(
    ("method", "vectorizer"), [("multinomial", CountVectorizer), ("tfidf", TfidfVectorizer)]
)
def test_probabilities_equal_scikit_learns(method, vectorizer, alpha):
    categories, texts = zip(*EXAMPLES, strict=True)
    peer = make_pipeline(vectorizer(analyzer=Segmenter().words), MultinomialNB(alpha=alpha))
    peer.fit(texts, categories)
    model = taught(method, alpha=alpha)
    for question, row in zip(QUESTIONS, peer.predict_proba(QUESTIONS), strict=True):
        expected = dict(zip(peer.classes_, row, strict=True))
        assert model.scores(question) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_repeating_moving_and_forgetting_leave_only_what_stands(method):
    model = taught(method, [("gone", "free zebra"), ("ham", EXAMPLES[0][1])])
    model.scores("free")
    model.teach_many(EXAMPLES + EXAMPLES[:2])
    assert model.forget("free zebra")
    assert not model.forget("free zebra")
    for question in [*QUESTIONS, "zebra"]:
        assert model.scores(question) == pytest.approx(taught(method).scores(question))


@pytest.mark.parametrize("method", METHODS)
def test_scores_come_best_first(method):
    scores = taught(method).scores("win a prize")
    assert next(iter(scores)) == "spam"
    assert list(scores.values()) == sorted(scores.values(), reverse=True)


@pytest.mark.parametrize("method", METHODS)
def test_only_text_with_something_familiar_is_known(method):
    assert taught(method).knows("lunch")
    assert not taught(method).knows("привет")


@pytest.mark.parametrize("method", METHODS)
def test_nothing_taught_gives_no_scores(method):
    assert taught(method, []).scores("lunch") == {}
    assert not taught(method, []).knows("lunch")


@pytest.mark.parametrize("method", ["multinomial", "tfidf"])
def test_contributions_and_prior_add_up_to_the_log_odds(method):
    model, text = taught(method, EXAMPLES[:5]), "win a prize at qwerty"
    scores, words = model.scores(text), dict(model.contributions(text))
    assert words["win"] > 0 > words["at"]
    log_odds = math.log(scores["spam"] / scores["ham"])
    assert sum(words.values()) + math.log(2 / 3) == pytest.approx(log_odds)


def test_gaussian_without_vectors_says_how_to_give_some():
    with pytest.raises(Refusal, match="--vectors"):
        Textbook("gaussian", Segmenter())
