import pytest

from tests.fake_telegram.entities import covered_text
from tests.fake_telegram.errors import ApiError
from tests.fake_telegram.markup import formatted


def marks(html):
    text, entities = formatted(html, "HTML")
    return [(entity["type"], covered_text(text, entity)) for entity in entities]


def test_html_becomes_trimmed_text_with_utf16_offsets():
    text, entities = formatted(" 😀 <b>a &lt; b</b> &nbsp;\n", "HTML")
    assert text == "😀 a < b &nbsp;"
    assert entities == [{"type": "bold", "offset": 3, "length": 5}]


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("城市 <category>", 'Unsupported start tag "category" at byte offset 7'),
        ("1 < 2", 'Unsupported start tag ""'),
        ("<b>open", 'Can\'t find end tag corresponding to start tag "b"'),
        ("shut</b>", "Unexpected end tag"),
        ("<b><i>crossed</b></i>", "Unmatched end tag"),
        ("<b", "Unclosed start tag"),
        ("<span>plain</span>", "must have class"),
    ],
)
def test_broken_html_is_refused(html, reason):
    with pytest.raises(ApiError, match=reason):
        formatted(html, "HTML")


def test_mentions_and_links_are_detected_outside_code_only():
    assert marks("<code>@hidden t.me/x</code> @someone 看example.com, /help #spam a.json") == [
        ("code", "@hidden t.me/x"),
        ("mention", "@someone"),
        ("url", "example.com"),
        ("bot_command", "/help"),
        ("hashtag", "#spam"),
    ]


def test_a_link_to_a_user_is_a_mention():
    assert marks('<a href="tg://user?id=5">you</a>') == [("text_mention", "you")]
