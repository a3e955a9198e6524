import pytest

from fenlei.files import Ambiguous


def texts(pairs):
    return [text for _, text in pairs]


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *(
            (["螺纹钢", "线材", "Φ12*9"], encoding)
            for encoding in ("utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be")
        ),
        (["唐山"], "gbk"),
        (["螺纹钢", "线材"], "gbk"),
        (["螺紋鋼", "線材", "盤螺"], "gbk"),
        (["螺紋鋼", "線材", "盤螺"], "big5"),
        (["台北", "高雄", "台中"], "big5"),
        (["今天天气不错😀", "明天见"], "gb18030"),
        (["rebar", "wire rod"], "utf-16-le"),
        (["it’s only £5", "that’s fine"], "cp1252"),
        (["café crème", "Größe", "São Paulo"], "cp1252"),
        (["Привет всем", "купи слона"], "cp1251"),
        (["café"], "utf-8"),
        (["🙂", "🎉"], "utf-8"),
    ],
)
def test_short_lists_are_decoded_without_asking(read, words, encoding):
    assert texts(read("a.txt", "\r\n".join(words).encode(encoding))) == words


def test_chinese_far_below_plain_lines_is_decoded(read):
    words = [f"HRB{number}" for number in range(5000)] + ["螺纹钢", "线材"]
    assert texts(read("a.txt", "\n".join(words).encode("gbk"))) == words


@pytest.mark.parametrize("encoding", ["gbk", "big5"])
def test_a_close_call_is_put_to_the_user(read, refusal, encoding):
    data = "Φ12*9\n12米\n".encode("gbk") if encoding == "gbk" else "朴12*9\n".encode("big5")
    question = refusal("sizes.txt", data)
    assert isinstance(question, Ambiguous)
    assert "--encoding" in str(question)
    readings = [texts(read("sizes.txt", data, options)) for _, options in question.choices]
    assert data.decode(encoding).split() in readings


def test_a_simplified_file_name_rules_out_big5(read):
    assert read("规格.txt", "Φ12*9\n".encode("gbk")) == [("规格", "Φ12*9")]


def test_gbk_that_happens_to_be_valid_utf8_is_not_taken_for_it(read, refusal):
    data = "平台".encode("gbk")
    assert isinstance(refusal("a.txt", data), Ambiguous)
    assert read("a.txt", data, encoding="gbk") == [("a", "平台")]


def test_any_encoding_can_be_named(read):
    assert read("a.txt", "こんにちは".encode("shift_jis"), encoding="shift_jis") == [
        ("a", "こんにちは")
    ]


def test_a_named_encoding_leaves_utf8_files_alone(read, zipped):
    data = zipped({"a.txt": "唐山".encode("gbk"), "b.txt": "邯郸"})
    assert read("lists.zip", data, encoding="gbk") == [("a", "唐山"), ("b", "邯郸")]


@pytest.mark.parametrize(
    ("encoding", "key"),
    [
        ("klingon", "file-encoding-unknown"),
        ("zip", "file-encoding-unknown"),
        ("utf-8", "file-encoding-wrong"),
    ],
)
def test_a_bad_encoding_is_refused(refusal, encoding, key):
    assert refusal("a.txt", "唐山".encode("gbk"), encoding=encoding).phrase.key == key
