"""Clean and untidy copies of the same examples, in every format."""

import csv
import io
import json
import random
from datetime import date, datetime

import pytest

from fenlei.files import Options, Source, read_examples, read_texts

EXAMPLES = [
    ("品种", "螺纹钢"),
    ("品种", "热轧 卷板"),
    ("品种", "线材"),
    ("spam", 'Win a prize, call "now"'),
    ("spam", "cheap loans; no checks"),
    ("spam", "followers for sale"),
    ("规格", "Φ12*9"),
    ("规格", "12.5"),
    ("规格", "20"),
]
HEADER = ("category", "text")
TABLES = {
    "clean": [HEADER, *EXAMPLES],
    "no header": EXAMPLES,
    "text first": [row[::-1] for row in (HEADER, *EXAMPLES)],
    "text first, no header": [row[::-1] for row in EXAMPLES],
    "Chinese header": [("类别", "内容（必填）"), *EXAMPLES],
    "untidy header": [(" LABEL ", "Message Text"), *EXAMPLES],
    "unknown header": [("v1", "v2"), *EXAMPLES],
    "half-known header": [("栏目", "文本"), *EXAMPLES],
    "title": [("Terms for May",), (), HEADER, *EXAMPLES],
    "title, no header": [("Terms for May", ""), *EXAMPLES],
    "notes above": [("Exported", "Monday"), HEADER, *EXAMPLES],
    "empty rows": [(), HEADER, ("", ""), *EXAMPLES[:4], (), (" ",), *EXAMPLES[4:], ()],
    "offset": [(), *(("", *row, "") for row in (HEADER, *EXAMPLES))],
    "other columns": [
        ("id", *HEADER, "note"),
        *((i, *row, "ok") for i, row in enumerate(EXAMPLES)),
    ],
    "numbered, no header": [(i, *row) for i, row in enumerate(EXAMPLES)],
    "padded": [HEADER, *((f" {category} ", f"{text} ") for category, text in EXAMPLES)],
}
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in EXAMPLES]
GROUPED = {name: [text for c, text in EXAMPLES if c == name] for name, _ in EXAMPLES}


def delimited(rows, **dialect):
    output = io.StringIO()
    csv.writer(output, **dialect).writerows(rows)
    return output.getvalue()


@pytest.mark.parametrize("layout", TABLES)
@pytest.mark.parametrize("separator", ",;\t|")
def test_untidy_tables_read_like_clean_ones(read, layout, separator):
    assert read("a.csv", delimited(TABLES[layout], delimiter=separator)) == EXAMPLES


@pytest.mark.parametrize("layout", TABLES)
def test_untidy_sheets_read_like_clean_ones(read, xlsx, layout):
    assert read("a.xlsx", xlsx(Sheet1=TABLES[layout])) == EXAMPLES


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("name", ["a.CSV", "a.txt"])
def test_encodings_and_line_endings_change_nothing(read, name, encoding, ending):
    rows = [*EXAMPLES, ("spam", "two\nlines")]
    text = delimited([HEADER, *rows], lineterminator="\n").replace("\n", ending)
    assert read(name, text.encode(encoding)) == rows


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n" + delimited([HEADER, *EXAMPLES], delimiter=";"),
        delimited(EXAMPLES, quoting=csv.QUOTE_ALL),
        delimited([HEADER, *EXAMPLES], quoting=csv.QUOTE_ALL).replace('","', '", "'),
        delimited([HEADER, *EXAMPLES]).replace("\r\n", " \n"),
        "".join(f"{category},{text}\n" for category, text in EXAMPLES),
        "".join(f"{category}，{text}\n" for category, text in EXAMPLES),
    ],
)
def test_csv_typed_by_hand_reads_the_same(read, text):
    assert read("a.csv", text) == EXAMPLES


@pytest.mark.parametrize(
    "texts",
    [
        ['"set a timer', "plain", 'six feet"', "plain too"],
        ['"wholly quoted"', '"say ""hi"" twice"', "plain", "plain too"],
        ['"a" and "b"', 'a 5" nail', "'=1", "form\x0cfeed\u2028within"],
    ],
)
def test_bare_tsv_keeps_its_quote_marks(read, texts):
    rows = [("ham", text) for text in texts]
    assert read("a.tsv", "".join(f"{c}\t{text}\n" for c, text in rows)) == rows


def test_an_unclosed_quote_does_not_swallow_the_rows_below(read):
    text = 'category,text\nham,"open\nspam,next\nham,"a, b"\n'
    assert read("a.csv", text) == [("ham", '"open'), ("spam", "next"), ("ham", "a, b")]


@pytest.mark.parametrize(
    "document",
    [
        OBJECTS,
        [{"id": 1, "Content": text, "LABEL": [category]} for category, text in EXAMPLES],
        EXAMPLES,
        [HEADER, *EXAMPLES],
        [row[::-1] for row in EXAMPLES],
        GROUPED,
        {"intents": [{"tag": name, "patterns": texts} for name, texts in GROUPED.items()]},
        {text: category for category, text in EXAMPLES},
        {"version": 1, "data": OBJECTS},
        dict(zip(HEADER, zip(*EXAMPLES, strict=True), strict=True)),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.txt"])
def test_json_shapes_read_the_same(read, name, document):
    assert read(name, json.dumps(document, indent=1)) == EXAMPLES


@pytest.mark.parametrize("items", [OBJECTS, EXAMPLES])
@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_json_lines_read_the_same(read, name, items):
    assert read(name, "\ufeff" + "\r\n\r\n".join(map(json.dumps, items))) == EXAMPLES


@pytest.mark.parametrize(
    "line", ["__label__{} {}", "__label__{}\t{}", "__label__{} , {}", "{1} __label__{0}"]
)
def test_fasttext_lines_read_the_same(read, line):
    assert read("train.txt", "\n\n".join(line.format(*row) for row in EXAMPLES)) == EXAMPLES


def test_a_fasttext_line_gives_an_example_for_each_label(read):
    assert read("a.train", "__label__a __label__b both") == [("a", "both"), ("b", "both")]


@pytest.mark.parametrize(
    "words",
    [
        ["Paris, France", "Lyon, France", "Rome, Italy"],
        ["text", "a;b", '"quoted"', "[1] note", "one\ttab"],
        ['["odd"] start', "唐山，河北", "name, type", "plain", "more"],
    ],
)
def test_a_list_stays_a_list_whatever_its_lines_hold(read, words):
    assert read("places.txt", " \r\n\r\n".join(words)) == [("places", word) for word in words]


def test_numbers_and_dates_in_cells_read_as_typed(read, xlsx):
    cells = [12, 12.5, 0.1 + 0.2, 13800138000, date(2024, 5, 1), datetime(2024, 5, 1, 8, 30)]
    texts = ["12", "12.5", "0.3", "13800138000", "2024-05-01", "2024-05-01 08:30:00"]
    data = xlsx(Sheet1=[HEADER, *((1, cell) for cell in cells)])
    assert read("a.xlsx", data) == [("1", text) for text in texts]


def test_a_merged_category_counts_for_each_of_its_rows(read, xlsx):
    rows = [HEADER, (None, "唐山"), (None, "邯郸")]
    data = xlsx(lambda sheet: sheet.merge_range("A2:A3", "产地"), Sheet1=rows)
    assert read("a.xlsx", data) == [("产地", "唐山"), ("产地", "邯郸")]


def test_sheets_of_lists_are_named_for_their_categories(read, xlsx):
    data = xlsx(产地=[["名称"], ["唐山"]], 品种=[["线材"]], Sheet3=[["other"]], Sheet4=[])
    assert read("misc.xlsx", data) == [("产地", "唐山"), ("品种", "线材"), ("misc", "other")]


def test_sheets_of_notes_and_hidden_sheets_are_skipped(xlsx):
    sheets = {"Notes": [["Fill in the next sheet"]], "May": TABLES["clean"], "Old": TABLES["clean"]}
    reading = read_examples([Source("a.xlsx", xlsx(lambda sheet: sheet.hide(), **sheets))])
    assert [row[:2] for row in reading.rows] == EXAMPLES
    assert {skipped.place.sheet for skipped in reading.skipped} == {"Notes", "Old"}


def ods(zipped, rows):
    names = ("office", "table", "text")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in names)
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="产地">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def test_opendocument_is_read_unless_a_value_lies_far_away(read, refusal, zipped):
    cell = '<table:table-cell office:value-type="string"><text:p>唐山</text:p></table:table-cell>'
    row = f"<table:table-row>{cell}</table:table-row>"
    gap = '<table:table-row table:number-rows-repeated="1000000"></table:table-row>'
    assert read("a.ods", ods(zipped, row + gap)) == [("产地", "唐山")]
    assert refusal("a.ods", ods(zipped, row + gap + row)).phrase.key == "file-sheet-too-large"


CHAT = {
    "name": "Steel",
    "type": "private_supergroup",
    "messages": [
        {"id": 1, "type": "service", "action": "pin_message", "text": ""},
        {"id": 2, "type": "message", "text": "早上好"},
        {"id": 3, "type": "message", "photo": "photos/1.jpg", "text": ""},
        {"id": 7, "type": "message", "text": ["see ", {"type": "link", "text": "example.org"}, ""]},
    ],
}


@pytest.mark.parametrize(
    "document", [CHAT, {"about": "", "chats": {"list": [CHAT, {"messages": []}]}}]
)
def test_a_chat_export_gives_what_people_wrote(document):
    source = Source("result.json", json.dumps(document).encode())
    rows = read_examples([source], Options("正常")).rows
    assert [(row.category, row.text, row.place.number) for row in rows] == [
        ("ham", "早上好", 2),
        ("ham", "see example.org", 7),
    ]
    assert read_texts([source]) == ["早上好", "see example.org"]


def test_a_chat_export_asks_for_its_category(refusal):
    question = refusal("result.json", json.dumps(CHAT))
    assert [options.category for _, options in question.choices] == ["ham", "spam"]


@pytest.mark.parametrize(
    ("name", "content", "key"),
    [
        ("a.txt", b"", "file-empty"),
        ("a.txt", "\ufeff \n\n", "file-empty"),
        ("a.csv", "category,text\n", "file-empty"),
        ("a.json", "[]", "file-empty"),
        ("a.csv", "category,text\nspam,\n", "file-no-rows"),
        ("a.pdf", b"%PDF-1.7\nplain enough", "file-not-text"),
        ("a.txt", b"\x89PNG\r\n\x1a\n", "file-not-text"),
        ("a.txt", random.Random(0).randbytes(3000), "file-not-text"),
        ("a.bin", bytes(500), "file-not-text"),
        ("a.rar", b"Rar!\x1a\x07\x00", "file-archive"),
        ("messages.html", "<!DOCTYPE html><html>", "file-markup"),
        ("a.xlsx", b"PK\x03\x04 cut short", "file-damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0 cut short", "file-damaged"),
        ("a.json", json.dumps(OBJECTS, indent=1)[:-9], "file-json-broken"),
        ("a.json", "42", "file-json-shape"),
        ("a.json", "[" * 100_000, "file-json-shape"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_other_files_are_refused_with_the_cause(refusal, name, content, key):
    assert refusal(name, content).phrase.key == key


def test_a_word_document_is_not_taken_for_a_zip_of_lists(refusal, zipped):
    data = zipped({"[Content_Types].xml": "<a/>", "word/document.xml": "<a/>"})
    assert refusal("a.docx", data).phrase.key == "file-not-text"
