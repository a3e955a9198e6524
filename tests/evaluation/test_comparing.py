import random
from collections import Counter

import numpy as np
import pytest

from fenlei.catalogue import Refusal
from fenlei.classifier import Segmenter
from fenlei.evaluation.comparing import compare, cross_validation, held_out, replay
from fenlei.evaluation.methods import Encoded, methods

SEGMENTER = Segmenter()


def noise(count, seed=0):
    """Texts that say nothing of their category."""
    draw = random.Random(seed).choices
    words = (["".join(draw("klmnopqrstuvwxyz", k=6)) for _ in range(12)] for _ in range(count))
    return [("ab"[n % 2], " ".join(text)) for n, text in enumerate(words)]


def telling(count, seed=0):
    words = {"a": "cheap pills", "b": "team lunch"}
    return [(name, f"{words[name]} {text[:13]}") for name, text in noise(count, seed)]


class Oracle:
    """An encoder that knows each text's category, and counts what it is asked."""

    identity = "oracle"

    def __init__(self, pairs):
        self.categories = {text: category for category, text in pairs}
        self.asked = Counter()

    def encode(self, texts):
        self.asked.update(texts)
        return np.eye(2, dtype=np.float32)[["ab".index(self.categories[text]) for text in texts]]


def accuracies(report):
    return {name: score.accuracy for name, score in report.methods.items()}


def test_every_example_is_tested_once_and_never_taught_in_its_own_fold():
    plan = cross_validation(telling(23), 5, SEGMENTER)
    assert sorted(pair for split in plan.splits for pair in split.tested) == sorted(telling(23))
    assert all(sorted(split.taught + split.tested) == sorted(telling(23)) for split in plan.splits)


def test_methods_stand_side_by_side():
    report = compare(cross_validation(telling(40), 4, SEGMENTER), methods())
    assert accuracies(report) == {"default": 1, "multinomial": 1, "tfidf": 1}
    assert (report.examples, report.categories, report.tested, report.folds) == (40, 2, 40, 4)


def test_near_copies_cannot_flatter_the_score():
    pairs = [(name, f"{text} {ending}") for name, text in noise(60) for ending in "123"]
    plan = cross_validation(pairs, 5, SEGMENTER)
    report = compare(plan, methods())
    assert report.near_copies == 120
    assert max(accuracies(report).values()) < 0.7
    assert len(replay(plan, methods()[0])) == 60


def test_copies_of_taught_texts_are_left_out_of_a_test_file():
    copies = [(name, text.upper()) for name, text in telling(3)]
    report = compare(held_out(telling(20), copies + telling(6, seed=1), SEGMENTER), methods())
    assert (report.tested, report.left_out, report.folds) == (6, 3, None)


def test_a_categorys_spellings_are_one_category_in_both_files():
    tests = [(f"#{name.upper()}", text) for name, text in telling(6, seed=1)]
    assert set(
        accuracies(compare(held_out(telling(20), tests, SEGMENTER), methods())).values()
    ) == {1}


def test_vectors_are_compared_with_and_without_and_encode_each_text_once():
    oracle, plan = Oracle(noise(60)), cross_validation(noise(60), 3, SEGMENTER)
    chosen = methods(encoder=Encoded(oracle, plan.texts(), lambda done, total: None))
    scores = accuracies(compare(plan, chosen))
    assert list(scores) == ["default+vectors", "default", "multinomial", "tfidf", "gaussian"]
    assert min(scores["default+vectors"], scores["gaussian"]) > 0.9 > scores["default"]
    assert set(oracle.asked.values()) == {1}


def test_progress_runs_from_nothing_to_all():
    calls = []
    compare(cross_validation(telling(9), 2, SEGMENTER), methods(), lambda *call: calls.append(call))
    assert calls == [(done, 6) for done in range(7)]


def test_a_replay_guesses_before_it_learns():
    record = replay(cross_validation(telling(40), 2, SEGMENTER), methods()[0])
    assert record[0][1] is None
    assert all(category == guess for category, guess in record[-10:])


def test_there_are_never_more_folds_than_examples():
    assert compare(cross_validation(telling(3), 10, SEGMENTER), methods()).folds == 3


@pytest.mark.parametrize("pairs", [[], telling(2), telling(20)[::2]])
def test_too_little_to_evaluate_is_refused(pairs):
    with pytest.raises(Refusal, match="too little"):
        cross_validation(pairs, 5, SEGMENTER)


def test_a_test_file_of_copies_is_refused():
    with pytest.raises(Refusal, match="cross-validate"):
        held_out(telling(9), telling(9), SEGMENTER)
