import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fenlei.classifier import fold


@pytest.mark.parametrize(
    ("disguised", "plain"),
    [
        ("fr\u200bee mo\u2060ne\xady", "free money"),
        ("免\u3164费\u2800领取", "免费领取"),
        ("frее mоnеy", "free money"),
        ("Ι wіll саll а сор", "i will call a cop"),
        ("Зapaбoтoк в ceти oт 500 USD", "заработок в сети от 500 usd"),
        ("𝐅𝐫𝐞𝐞 ꜰʀᴇᴇ 🅵🆁🅴🅴 ⓕⓡⓔⓔ ｆｒｅｅ", "free free free free free"),
        ("f\u0336r\u0336e\u0336e\u0336", "free"),
        ("".join(f"{each}\u0301" for each in "quick твой"), "quick твой"),
        (" ".join("free money, now!"), "free money, now!"),
        (".".join("see t.me/offer!!"), "see t.me/offer!!"),
        ("get f*r.e-e m🔥o❤️n_e.y", "get free money"),
        ("加 微 信 领 红 包", "加微信领红包"),
        ("免费 领 取 红包*加*微信", "免费领取红包加微信"),
        ("免費領取紅包", "免费领取红包"),
    ],
)
def test_disguise_is_undone(disguised, plain):
    assert fold(disguised) == plain


@pytest.mark.parametrize(
    "honest",
    [
        "а я в сети, и у нас есть iphone и pc",
        "їжак і ґанок",
        "東京の電話は無料です",
        "그 수 안 돼 요",
        "café déjà vu, tiếng việt, ılık süt",
        "नमस्ते मैं हिंदी में हूँ",
        "καλημέρα κόσμε",
        "i'm a fan, 1.2.3.4 is mine",
        "你好,明天见。再说 吧",
    ],
)
def test_honest_text_is_left_alone(honest):
    assert fold(honest) == honest


@settings(derandomize=True, deadline=None)
@given(st.text(st.sampled_from("aоB中 .\u200b🔥1")))
def test_no_letter_is_lost(text):
    assert sum(map(str.isalnum, fold(text))) == sum(map(str.isalnum, text))
