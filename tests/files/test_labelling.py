import io
import json
from datetime import date

import pytest
from python_calamine import CalamineWorkbook

from fenlei.catalogue import Refusal
from fenlei.files import Ambiguous, Options, Source, read_sheet


def labelled(name, content, language="en", **arguments):
    """Label each text with itself in capitals, which shows that rows and results line up."""
    data = content.encode() if isinstance(content, str) else content
    sheet = read_sheet(Source(name, data), **arguments)
    results = [(None if text == "?" else text.upper(), 0.87654) for text in sheet.texts]
    return sheet.labelled(results, language)


def lines(source):
    return source.data.decode("utf-8-sig").splitlines()


def sheets(source):
    book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    load = book.get_sheet_by_name
    return {name: load(name, load_merged_cells=False).to_python(False) for name in book.sheet_names}


def test_a_list_comes_back_as_csv():
    result = labelled("terms.txt", "a, b\n\n?\n")
    assert result.name == "terms-labelled.csv"
    assert lines(result) == ["text,label,confidence", '"a, b","A, B",0.8765', "", "?,,0.8765"]


def test_new_columns_are_named_in_the_users_language():
    assert lines(labelled("词.txt", "唐山", "zh"))[0] == "文本,标签,置信度"


def test_a_table_keeps_its_title_and_other_columns():
    text = "May\nid;text;label\n007; a ;old\n8;;none\n9;b\n"
    assert lines(labelled("a.csv", text)) == [
        "May",
        "id;text;label;label_2;confidence_2",
        "007; a ;old;A;0.8765",
        "8;;none",
        "9;b;;B;0.8765",
    ]


def test_formulas_are_disarmed_but_numbers_are_not():
    assert (
        lines(labelled("a.csv", "text,change,note\n=a1,-1.5,@x\n"))[1]
        == "'=a1,-1.5,'@x,'=A1,0.8765"
    )


def test_a_workbook_keeps_its_values_and_other_sheets(xlsx):
    rows = [["Orders"], ["day", "品名", "tonnes"], [date(2024, 5, 1), "a", 1.5], ["", "b", True]]
    data = xlsx(lambda sheet: sheet.write_string("A1", "=1+1"), May=rows, Notes=[[], ["", "x"]])
    result = labelled("a.xlsx", data)
    assert result.name == "a-labelled.xlsx"
    assert sheets(result) == {
        "May": [
            ["Orders", "", "", "", ""],
            ["day", "品名", "tonnes", "label", "confidence"],
            [date(2024, 5, 1), "a", 1.5, "A", 0.8765],
            ["", "b", True, "B", 0.8765],
        ],
        "Notes": [["=1+1", ""], ["", "x"]],
    }


def test_sheets_with_the_same_header_are_all_labelled(xlsx):
    result = sheets(labelled("a.xlsx", xlsx(May=[["text"], ["a"]], June=[["text"], ["b"]])))
    assert [rows[1] for rows in result.values()] == [["a", "A", 0.8765], ["b", "B", 0.8765]]


def test_a_hidden_sheet_is_kept_but_not_labelled(xlsx):
    data = xlsx(lambda sheet: sheet.hide(), May=[["x"]], Old=[["b"], ["c"]])
    result = labelled("a.xlsx", data)
    assert sheets(result) == {"May": [["x", "X", 0.8765]], "Old": [["b"], ["c"]]}
    assert read_sheet(result, Options(columns=("", "1"))).texts == ["x"]


def test_json_comes_back_as_json_lines():
    items = [{"text": "a", "tags": {"x": [1, None]}}, {"id": 2}, {"id": None, "text": "b"}]
    result = labelled("a.json", json.dumps(items))
    assert result.name == "a-labelled.jsonl"
    assert [json.loads(line) for line in lines(result)] == [
        items[0] | {"label": "A", "confidence": 0.8765},
        items[1],
        items[2] | {"label": "B", "confidence": 0.8765},
    ]


def test_an_unclear_text_column_is_put_to_the_user():
    source = Source("a.csv", "货物,仓库,吨\n线材,唐山,12\n盘螺,邯郸,30\n".encode())
    with pytest.raises(Ambiguous, match="--column") as caught:
        read_sheet(source)
    choices = [read_sheet(source, options).texts for _, options in caught.value.choices]
    assert choices == [["线材", "盘螺"], ["唐山", "邯郸"]]
    assert (
        read_sheet(source, Options(columns=("", "仓库"))).texts
        == read_sheet(source, Options(columns=("", "2"))).texts
    )


def test_files_that_cannot_come_back_whole_are_refused(zipped):
    with pytest.raises(Refusal, match="line 2"):
        labelled("a.jsonl", '{"text": "a"}\n{"te\n{"text": "b"}')
    with pytest.raises(Refusal, match="one file at a time"):
        labelled("a.zip", zipped({"a.txt": "a", "b.txt": "b"}))


def test_a_chats_commands_are_labelled_with_the_rest():
    messages = [{"id": 1, "text": "/help"}, {"id": 2, "text": "hello"}]
    export = json.dumps({"type": "private_group", "messages": messages}).encode()
    assert read_sheet(Source("result.json", export)).texts == ["/help", "hello"]
