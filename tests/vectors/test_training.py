import pytest

from fenlei.catalogue import Refusal
from fenlei.vectors import load_encoder
from fenlei.vectors.training import train_word2vec
from tests.vectors.extras import FRUIT, corpus, needs_extras

pytestmark = needs_extras


@pytest.mark.parametrize("name", ["words.txt", "words.bin", "words.bin.gz"])
@pytest.mark.parametrize("cbow", [False, True])
def test_words_that_keep_the_same_company_end_up_close(tmp_path, name, cbow):
    train_word2vec(corpus(), tmp_path / name, cbow=cbow)
    apple, banana, beijing, shanghai = load_encoder(tmp_path / name).encode(
        [*FRUIT[:2], "北京", "上海"]
    )
    assert min(apple @ banana, beijing @ shanghai) > apple @ beijing + 0.2
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_progress_counts_the_epochs(tmp_path):
    calls = []
    train_word2vec(
        corpus(), tmp_path / "words", epochs=3, progress=lambda *call: calls.append(call)
    )
    assert sorted(set(calls)) == [(0, 3), (1, 3), (2, 3), (3, 3)]


@pytest.mark.parametrize("texts", [[], ["!!!"], ["every word differs"], ["one copy"] * 9])
def test_too_little_text_is_refused(tmp_path, texts):
    with pytest.raises(Refusal, match="too little text"):
        train_word2vec(texts, tmp_path / "words")


def test_an_unwritable_output_is_refused_before_the_long_part(tmp_path):
    calls = []
    with pytest.raises(Refusal, match="could not write"):
        train_word2vec(corpus(), tmp_path / "no" / "words", progress=lambda *_: calls.append(1))
    assert not calls
