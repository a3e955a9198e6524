import math

import pytest

from fenlei.classifier import explain


@pytest.fixture
def layer(taught, talk):
    return taught(talk(20, "sport", "food") | {"红烧排骨": "food", "足球比赛": "sport"})


def test_words_are_quoted_as_written_and_strongest_first(layer):
    explanation = explain(
        [layer], "GO\u200bAL by the ｓｔｒｉｋｅｒ, t.e.n.n.i.s, 比賽, then Garlic"
    )
    towards, weights = zip(*explanation.towards, strict=True)
    assert {"GO\u200bAL", "ｓｔｒｉｋｅｒ", "t.e.n.n.i.s", "比賽"} <= set(towards)
    assert list(weights) == sorted(weights, reverse=True)
    assert explanation.against[0][0] == "Garlic"


def test_weights_account_for_the_log_odds(layer):
    explanation = explain([layer], "the striker and the referee roast a trophy")
    odds = explanation.verdict.scores["sport"] / explanation.verdict.scores["food"]
    total = sum(weight for _, weight in explanation.towards + explanation.against)
    assert total == pytest.approx(math.log(odds), rel=0.2)


def test_another_category_can_be_asked_about(layer):
    explanation = explain([layer], "goal striker garlic", category="FOOD")
    assert explanation.verdict.label == "sport"
    assert [word for word, _ in explanation.towards] == ["garlic"]
    assert explain([layer], "goal", category="absent").towards == []
