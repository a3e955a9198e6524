import csv
import io
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fenlei import naming
from fenlei.catalogue import Refusal
from fenlei.files import FORMATS, Source, export, export_text, read_examples

AWKWARD = [
    *"'\"=+-@,;|\t\r\n \x1a\x1f\x85\ufeff\uffff<&>\\，",
    *("_x000D_", "_x005F_", "_x0041", "<r>", "</r>", "__label__", "text", "category", "007", "1e5"),
]
STRINGS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=6).map("".join)


def valid(normalise):
    def attempt(string):
        try:
            return normalise(normalise(string))
        except Refusal:
            return "plain"

    return STRINGS.map(attempt)


@pytest.mark.parametrize("format", FORMATS)
@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.tuples(valid(naming.category_name), valid(naming.example_text)), min_size=1))
@example([("category", "text"), ("a", "<r>b</r>"), ("a", "_x0041_x0042_"), ("a", "b\r\nc\rd")])
@example([("-1", "=" + "长" * 9_999)])
def test_importing_an_export_gives_the_same_examples(format, examples):
    reading = read_examples([Source(f"examples.{format}", export(examples, format))])
    assert [row[:2] for row in reading.rows] == examples
    assert reading.skipped == []


def test_csv_is_marked_as_utf8_for_excel_but_not_for_a_pipe(read):
    examples = [("城市", "北京")]
    assert export(examples, "csv") == "\ufeffcategory,text\n城市,北京\n".encode()
    assert export_text(examples) == "category,text\n城市,北京\n"
    assert read("a.csv", export_text(examples)) == examples


@pytest.mark.parametrize("text", ["=1+1", "+86 10", "-5", "@name"])
def test_a_formula_stays_text(text):
    assert list(csv.reader(io.StringIO(export_text([(text, text)]))))[1] == [f"'{text}"] * 2
    sheet = zipfile.ZipFile(io.BytesIO(export([("a", text)], "xlsx"))).read(
        "xl/worksheets/sheet1.xml"
    )
    assert f"<t>{text}</t>".encode() in sheet


def test_an_unknown_format_is_refused():
    with pytest.raises(Refusal, match="jsonl"):
        export([], "pdf")
