import json
import sys
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from fenlei.cli.texts import teach
from fenlei.cli.vectors import vectors
from tests.vectors.extras import CITIES, corpus, needs_extras


def fenlei(*arguments):
    app = typer.Typer()
    app.command()(vectors)
    app.command()(teach)
    return CliRunner().invoke(app, arguments, env={"LC_ALL": "C"})


@pytest.fixture
def texts():
    Path("texts.txt").write_text("\n".join(corpus()), encoding="gbk")
    return "texts.txt"


def test_without_the_extra_it_gives_the_install_command(texts, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    assert 'pip install ".[word2vec]"' in str(fenlei("vectors", texts).exception)


def test_the_text_trained_on_is_never_overwritten(texts):
    assert "overwritten" in str(fenlei("vectors", texts, "--output", texts).exception)


def test_a_file_to_look_in_is_not_mistaken_for_the_output(texts):
    assert "use --output" in str(fenlei("vectors", texts, "--vectors", "words.bin").exception)


def test_looking_up_before_training_says_how_to_train():
    assert "Train one" in str(fenlei("vectors", "--near", "北京").exception)


@needs_extras
def test_training_says_how_to_switch_on_and_a_later_call_shows_neighbours(texts):
    assert "FENLEI_VECTORS=" in fenlei("vectors", texts).stdout
    heading, *neighbours = fenlei("vectors", "--near", "北京").stdout.splitlines()
    assert heading == "Nearest to 北京:"
    assert set(CITIES[1:]) < {line.split()[1] for line in neighbours}
    assert "has no vector" in str(fenlei("vectors", "--near", "qwerty").exception)


@needs_extras
def test_a_chat_export_is_trained_on():
    messages = [{"id": n, "type": "message", "text": text} for n, text in enumerate(corpus())]
    Path("result.json").write_text(json.dumps({"type": "private_group", "messages": messages}))
    result = fenlei("vectors", "result.json", "--cbow", "--epochs", "2", "--near", "苹果")
    assert "in 320 texts" in result.stdout and "Nearest to 苹果" in result.stdout


@needs_extras
def test_without_files_the_stored_examples_are_trained_on():
    fenlei("teach", "spam", "cheap pills here")
    fenlei("teach", "spam", "cheap pills there")
    fenlei("vectors", "--output", "words.txt", "--dimensions", "8")
    assert Path("words.txt").read_text().startswith("2 8\n")
