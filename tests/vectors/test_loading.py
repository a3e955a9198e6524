import subprocess
import sys

import pytest

from fenlei.catalogue import Refusal
from fenlei.vectors import SENTENCE_MODEL, load_encoder


def test_importing_loads_no_heavy_library():
    code = "import sys, fenlei.vectors, fenlei.vectors.training; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "gensim", "sentence_transformers", "huggingface_hub"} & set(modules)


@pytest.mark.parametrize(
    "name", ["words.bin", "data/words.txt", "./model", "/no/model", "向量", ""]
)
def test_a_missing_file_is_not_taken_for_a_models_name(name):
    with pytest.raises(Refusal, match="no file or folder"):
        load_encoder(name)


def test_a_model_without_its_extra_gets_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(Refusal, match=r'pip install "\.\[semantic\]"'):
        load_encoder(SENTENCE_MODEL)


def test_a_word2vec_file_without_its_extra_gets_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(Refusal, match=r'pip install "\.\[word2vec\]"'):
        load_encoder(__file__)
