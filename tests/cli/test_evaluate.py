import json
from pathlib import Path

import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

from fenlei.cli.evaluate import evaluate
from fenlei.cli.texts import teach
from tests.vectors.extras import needs_extras

SPAM = [f"cheap pills {word}" for word in ("here", "today", "online", "now", "fast", "again")]
HAM = [f"team lunch {word}" for word in ("soon", "later", "outside", "early", "moved", "booked")]


def fenlei(*arguments, **environment):
    app = typer.Typer()
    app.command()(evaluate)
    app.command()(teach)
    return CliRunner().invoke(app, arguments, env={"LC_ALL": "C"} | environment)


def report(*arguments):
    return json.loads(fenlei("evaluate", "--json", *arguments).stdout)


def write(name, **categories):
    rows = (f"{category}\t{text}\n" for category, texts in categories.items() for text in texts)
    Path(name).write_text("category\ttext\n" + "".join(rows), encoding="utf-8")
    return name


@pytest.fixture
def examples():
    return write("examples.tsv", spam=SPAM, ham=HAM)


def test_a_file_is_cross_validated_with_the_methods_side_by_side(examples):
    output = fenlei("evaluate", examples, "--folds", "3").stdout
    comparison = output.partition("12 examples in 2 categories, cross-validated in 3 folds")[2]
    rows = [line.split()[:2] for line in comparison.splitlines() if "±" in line]
    assert rows == [["default", "100.0%"], ["multinomial", "100.0%"], ["tfidf", "100.0%"]]


def test_a_test_file_is_scored_without_its_copies(examples):
    tests = write("tests.tsv", spam=[SPAM[0], "pills", "lunch"], ham=["team"])
    scored = report(examples, "--test", tests, "--method", "multinomial")
    assert (scored["tested"], scored["left_out"], list(scored["methods"])) == (
        3,
        1,
        ["multinomial"],
    )
    score = scored["methods"]["multinomial"]
    assert score["categories"]["spam"] == {"examples": 2, "precision": 1, "recall": 0.5}
    assert score["confusions"] == [{"category": "spam", "guess": "ham", "count": 1}]


def test_without_a_file_the_stored_examples_are_used():
    for category, text in [("spam", SPAM[0]), ("spam", SPAM[1]), ("ham", HAM[0])]:
        fenlei("teach", category, text)
    assert report()["examples"] == 3


def test_with_nothing_stored_it_says_what_to_do():
    assert "Teach more, or name a file" in str(fenlei("evaluate").exception)


def test_a_categorys_name_stays_text():
    file = write("odd.tsv", **{"[/b]:cat:": SPAM, "<i>&": HAM})
    output = fenlei("evaluate", file).stdout
    assert "[/b]:cat:" in output and "<i>&" in output


def test_skipped_rows_are_reported_apart_from_the_json():
    result = fenlei("evaluate", "--json", write("gaps.tsv", spam=[*SPAM, ""], ham=HAM))
    assert json.loads(result.stdout)["examples"] == 12
    assert "One row was skipped" in result.stderr


def test_a_chinese_locale_gets_a_chinese_report(examples):
    assert "5 折交叉验证" in fenlei("evaluate", examples, LC_ALL="zh_CN.UTF-8").stdout


def test_the_picture_is_saved(examples):
    fenlei("evaluate", examples, "--picture", "curve.png")
    with Image.open("curve.png") as image:
        assert image.format == "PNG"


def test_gaussian_without_vectors_says_how_to_give_some(examples):
    assert "--vectors" in str(fenlei("evaluate", examples, "--method", "gaussian").exception)


@needs_extras
def test_configured_vectors_are_compared_with_and_without(examples, monkeypatch):
    Path("words.txt").write_text("2 2\npills 1 0\nlunch 0 1\n")
    monkeypatch.setenv("FENLEI_VECTORS", "words.txt")
    methods = report(examples)["methods"]
    assert {"default+vectors", "default"} < set(methods)
    assert methods["gaussian"]["accuracy"] == 1
    assert "gaussian" not in report(examples, "--vectors", "")["methods"]
