import json

import pytest

from fenlei.files import Ambiguous, Options, Source, read_examples, read_texts


def reading(name, text, **fields):
    return read_examples([Source(name, text.encode())], Options(**fields))


def outcomes(read, name, content, question):
    return [read(name, content, options) for _, options in question.choices]


def test_a_list_takes_the_given_category_or_else_its_name(read):
    assert read("lists/品种 (1).txt", "线材") == [("品种", "线材")]
    assert read("品种.txt", "线材", category="#Steel") == [("Steel", "线材")]


def test_rows_are_normalised_and_repeats_are_kept(read):
    text = "category,text\n广告, cafe\u0301 \nSPAM,café\nham,café\n"
    assert read("a.csv", text) == [("spam", "café"), ("spam", "café"), ("ham", "café")]


def test_skipped_rows_have_their_line_and_reason():
    text = f'Title\n\ncategory,text\nham,"two\nlines"\n,orphan\nspam,\nspam,{"x" * 10_001}\n/x,y\n'
    result = reading("a.csv", text)
    assert [row.place.phrase.plain() for row in result.rows] == ["a.csv, line 4"]
    assert [(skipped.place.number, skipped.reason.key) for skipped in result.skipped] == [
        (6, "file-skip-no-category"),
        (7, "file-skip-no-text"),
        (8, "text-too-long"),
        (9, "category-unusable"),
    ]


def test_a_place_in_a_workbook_names_its_sheet_and_row(xlsx):
    (row,) = read_examples([Source("a.xlsx", xlsx(产地=[[], [], [None, "唐山"]]))]).rows
    assert row.place.phrase.plain() == "a.xlsx, 产地, row 3"
    assert row.place.phrase.plain("zh") == "a.xlsx 的 产地 第 3 行"


def test_a_broken_json_line_is_skipped():
    result = reading(
        "a.jsonl", '{"label": 1, "text": "a"}\n{"label": 0, "te\n{"label": 0, "text": 2}'
    )
    assert [row[:2] for row in result.rows] == [("1", "a"), ("0", "2")]
    assert [skipped.place.number for skipped in result.skipped] == [2]


def test_a_row_whose_cells_have_shifted_is_skipped():
    result = reading("a.csv", "text,label\nhello, world,ham\nbuy,spam\n")
    assert [row[:2] for row in result.rows] == [("spam", "buy")]
    assert [skipped.reason.key for skipped in result.skipped] == ["file-skip-too-wide"]


def test_a_guessed_header_is_reported():
    result = reading("a.csv", "v1,v2\n0,see you\n1,buy now\n0,at noon\n")
    assert len(result.rows) == 3
    assert [skipped.place.number for skipped in result.skipped] == [1]


def test_a_category_called_text_is_not_a_header(read):
    rows = [
        ("text", "message mum"),
        ("alarm", "wake me"),
        ("text", "tell dad"),
        ("alarm", "at six"),
    ]
    assert read("a.tsv", "".join(f"{c}\t{text}\n" for c, text in rows)) == rows


def test_a_given_category_fills_the_gaps_in_a_table(read):
    text = "category,text\nspam,buy\n,hello\n"
    assert read("a.csv", text, category="ham") == [("spam", "buy"), ("ham", "hello")]


def test_a_given_category_serves_a_table_without_its_own(read):
    text = "名称,仓库,单价\n线材,一号,3500\n盘螺,一号,3600\n"
    assert read("a.csv", text, category="品种") == [("品种", "线材"), ("品种", "盘螺")]


def test_a_given_category_that_no_row_needs_is_put_to_the_user(read, refusal):
    text = "category,text\nspam,buy\nham,hello\n"
    assert outcomes(read, "a.csv", text, refusal("a.csv", text, category="news")) == [
        [("spam", "buy"), ("ham", "hello")],
        [("news", "buy"), ("news", "hello")],
    ]


def test_unclear_columns_are_put_to_the_user(read, refusal):
    text = "城市,北京\n水果,苹果\n"
    question = refusal("a.csv", text)
    assert "--columns" in str(question)
    assert outcomes(read, "a.csv", text, question) == [
        [("城市", "北京"), ("水果", "苹果")],
        [("北京", "城市"), ("苹果", "水果")],
        [("城市", "水果"), ("北京", "苹果")],
    ]


def test_two_category_columns_are_put_to_the_user(refusal):
    question = refusal("a.csv", "label,class,text\na,b,hello\n")
    assert [o.columns for _, o in question.choices] == [("label", "text"), ("class", "text")]


def test_lists_side_by_side_can_be_read_as_categories(read):
    text = "钢材词表\n品种,产地\n线材,唐山\n盘螺,\n"
    expected = [("品种", "线材"), ("品种", "盘螺"), ("产地", "唐山")]
    assert read("a.csv", text, columns=("*", "*")) == expected


@pytest.mark.parametrize("columns", [("Team", "ask"), ("3", "2"), ("C", "B")])
def test_columns_are_chosen_by_name_number_or_letter(read, columns):
    text = "no,ask,team\n1,reset my password,it\n2,where is my pay,hr\n"
    assert read("a.csv", text, columns=columns) == [
        ("it", "reset my password"),
        ("hr", "where is my pay"),
    ]


@pytest.mark.parametrize(
    ("columns", "key"),
    [
        (("kind", "text"), "file-column-missing"),
        (("0", "2"), "file-column-missing"),
        (("1", "3"), "file-column-missing"),
        (("1", ""), "file-column-missing"),
        (("2", "text"), "file-columns-same"),
    ],
)
def test_wrong_columns_are_refused(refusal, columns, key):
    assert refusal("a.csv", "label,text\na,b\n", columns=columns).phrase.key == key


def test_texts_are_read_without_categories(xlsx):
    sources = [
        Source("a.txt", b"one\n\ntwo\n"),
        Source("b.csv", b"label,text\n,three\n"),
        Source("c.xlsx", xlsx(Sheet1=[["id", "内容"], [1, "four"]])),
        Source("d.pdf", b"%PDF-"),
    ]
    assert read_texts(sources) == ["one", "two", "three", "four"]


def test_texts_in_an_unclear_column_are_put_to_the_user():
    sources = [Source("a.csv", b"red,blue\ncat,dog\n")]
    with pytest.raises(Ambiguous) as caught:
        read_texts(sources)
    assert read_texts(sources, caught.value.choices[1][1]) == ["blue", "dog"]


def test_a_lone_category_column_is_not_silently_taken_for_texts(refusal):
    assert isinstance(refusal("a.csv", "category\nspam\nham\n"), Ambiguous)


def test_a_chats_commands_and_their_answers_are_not_its_talk():
    messages = [
        {"id": 1, "text": [{"type": "bot_command", "text": "/teach"}, " spam cheap pills"]},
        {"id": 2, "text": "Learned.", "reply_to_message_id": 1},
        {"id": 3, "text": "/etc/hosts was the cause"},
        {"id": 4, "text": "#spam", "reply_to_message_id": 0},
    ]
    export = json.dumps({"type": "private_group", "messages": messages})
    found = reading("result.json", export, category="ham")
    assert [row.text for row in found.rows] == ["/etc/hosts was the cause"]
    assert [each.place.number for each in found.skipped] == [1, 2, 4]


@pytest.mark.parametrize(
    "frame",
    [
        {"text": {"0": "apple", "1": "saw"}, "label": {"0": "fruit", "1": "tool"}},
        {"0": {"text": "apple", "label": "fruit"}, "1": {"text": "saw", "label": "tool"}},
    ],
)
def test_a_data_frame_in_json_reads_like_its_records(read, frame):
    assert read("frame.json", json.dumps(frame)) == [("fruit", "apple"), ("tool", "saw")]


def test_numbered_files_take_their_folders_names(read, zipped):
    corpus = zipped({"news/体育/101.txt": "国足获胜", "news/财经/201.txt": "股市上涨"})
    assert read("news.zip", corpus) == [("体育", "国足获胜"), ("财经", "股市上涨")]


def test_the_header_of_a_second_joined_file_is_no_example(read):
    joined = "类别,文本\n品种,线材\n类别,文本\n产地,唐山\n"
    assert read("all.csv", joined) == [("品种", "线材"), ("产地", "唐山")]
