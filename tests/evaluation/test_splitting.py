from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fenlei.classifier import Segmenter
from fenlei.evaluation.splitting import SIMILARITY, families, folds

WORDS = ["one", "two", "three", "four"]
ADVERT = "Earn 500 dollars a day from home, write to me for details"


@pytest.mark.parametrize(
    ("first", "second", "copies"),
    [
        (ADVERT, ADVERT.upper() + "!!!", True),
        (ADVERT, ADVERT.replace("500", "900"), True),
        (
            "在家兼职每天轻松赚五百元，有意者请加我微信详聊",
            "在家兼职每天轻松赚八百元，有意者请加我微信详聊",
            True,
        ),
        ("ＦＲＥＥ", "free", True),
        ("turn the light on", "turn the light off", False),
        ("Φ12*9", "Φ14*9", False),
        ("👍", "🎉", False),
    ],
)
def test_copies_and_near_copies_are_one_family(first, second, copies):
    one, other = families([first, second], Segmenter())
    assert (one == other) == copies


@settings(deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12), max_size=30))
def test_the_index_finds_what_comparing_every_pair_finds(texts):
    bags = [{*words, *pairwise(["", *words, ""])} for words in texts]
    expected = list(range(len(texts)))
    for a, b in combinations(range(len(texts)), 2):
        if len(bags[a] & bags[b]) / len(bags[a] | bags[b]) >= SIMILARITY:
            expected = [expected[a] if family == expected[b] else family for family in expected]
    found = families(map(" ".join, texts), Segmenter())
    assert list(map(found.index, found)) == list(map(expected.index, expected))


def test_each_category_is_spread_evenly_over_the_folds():
    categories = ["common"] * 50 + ["rare"] * 5
    counts = Counter(zip(categories, folds(categories, range(55), 5), strict=True))
    assert [(counts["common", fold], counts["rare", fold]) for fold in range(5)] == [(10, 1)] * 5


def test_a_family_stays_in_one_fold_whatever_its_categories():
    fold_of = folds(list("abab" * 5), [n // 4 for n in range(20)], 5)
    assert sorted(fold_of[::4]) == list(range(5))
    assert fold_of == [fold for fold in fold_of[::4] for _ in range(4)]
