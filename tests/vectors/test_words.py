import numpy as np
import pytest

from fenlei.classifier import Segmenter
from fenlei.vectors.encoder import unit_rows
from fenlei.vectors.words import WordEncoder, WordVectors

VECTORS = {
    "the": [0, 0, 1],
    "Refund": [1, 0, 0],
    "退款": [9, 1, 0],
    "refund": [0, 1, 0],
    "天氣": [0, 1, 0],
    "酸洗卷板": [1, 1, 1],
}


def encoder(segmenter=None):
    vectors = unit_rows(np.array(list(VECTORS.values()), dtype=np.float32))
    return WordEncoder(WordVectors(list(VECTORS), vectors, "test"), segmenter)


def test_rows_have_length_one_or_zero_where_no_word_is_known():
    rows = encoder().encode(["我要退款 refund", "qwerty", ""])
    assert rows.dtype == np.float32
    assert np.linalg.norm(rows, axis=1) == pytest.approx([1, 0, 0])


def test_no_texts_give_no_rows():
    assert encoder().encode([]).shape == (0, 3)


def test_words_are_folded_like_texts_and_the_commoner_spelling_stands():
    assert encoder().encode(["REFUND", "天气"]).tolist() == [[1, 0, 0], [0, 1, 0]]


def test_a_text_lies_midway_between_its_words():
    assert encoder().encode(["the 天气"])[0] == pytest.approx([0, 0.5**0.5, 0.5**0.5])


def test_the_users_own_terms_are_looked_up_whole():
    assert not encoder().encode(["酸洗卷板"]).any()
    assert encoder(Segmenter(["酸洗卷板"])).encode(["酸洗卷板"]).any()


def test_neighbours_come_nearest_first_without_the_word_itself():
    assert [word for word, _ in encoder().neighbours("退款", 2)] == ["Refund", "酸洗卷板"]
    assert encoder().neighbours("qwerty") == []
