"""What the tests of vectors share."""

import os

import pytest

needs_extras = pytest.mark.skipif(
    os.environ.get("FENLEI_TEST_EXTRAS") != "1",
    reason="needs the word2vec and semantic extras: set FENLEI_TEST_EXTRAS=1",
)

FRUIT = ("苹果", "香蕉", "葡萄", "西瓜")
CITIES = ("北京", "上海", "广州", "深圳")


def corpus():
    """Sentences in which fruit and cities keep different company."""
    fruit = [f"{word}很甜，多吃新鲜水果 {day}" for word in FRUIT for day in range(40)]
    cities = [f"坐火车去{word}出差开会 {day}" for word in CITIES for day in range(40, 80)]
    return fruit + cities
