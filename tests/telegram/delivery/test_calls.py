"""Splitting long messages, and counting against a limit."""

import pytest

from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.pacing import Window
from tests.fake_telegram.entities import utf16_length
from tests.fake_telegram.markup import formatted


@pytest.mark.parametrize(
    "line",
    ["plain words " * 20, "😀" * 300, "<code>a\n&lt;b&gt;</code>"],
    ids=["text", "emoji", "markup"],
)
def test_a_long_text_is_split_between_lines_with_its_buttons_last(line):
    keyboard = [[{"text": "Next", "callback_data": "next"}]]
    sent = [call.parameters for call in calls.send(1, "\n".join([line] * 200), keyboard=keyboard)]
    assert sum(message["text"].count(line.strip()) for message in sent) == 200
    assert ["reply_markup" in message for message in sent] == [False] * (len(sent) - 1) + [True]
    for message in sent:
        text, entities = formatted(message["text"], "HTML", ())
        assert utf16_length(text) <= 4096
        assert len(entities) <= 100


def test_a_window_slides_and_counts_each_key_apart():
    now = 0
    window = Window(2, 10, lambda: now)
    assert window.admits("a")
    now = 4
    assert [window.admits(key) for key in "aab"] == [True, False, True]
    assert window.wait_seconds("a") == 6
    now = 10
    assert [window.admits(key) for key in "aa"] == [True, False]
