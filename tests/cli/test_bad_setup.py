"""A wrong setting, token, server or database gets one line with the cause and the cure."""

from pathlib import Path

import pytest

from tests.fake_telegram import BotProcess


async def last_words(process):
    assert await process.run() == 1
    [line] = process.output.splitlines()
    return line


def test_malformed_token_is_named_but_never_quoted(refusal, monkeypatch):
    monkeypatch.setenv("FENLEI_TOKEN", "123 secret")
    line = refusal("run")
    assert line.startswith("FENLEI_TOKEN is malformed")
    assert "BotFather" in line
    assert "secret" not in line


async def test_unreachable_api_suggests_a_proxy(telegram):
    await telegram.server.stop()
    line = await last_words(BotProcess(telegram))
    assert telegram.url in line
    assert "FENLEI_PROXY" in line
    assert telegram.token not in line


async def test_bot_does_not_start_on_an_unusable_database(telegram, tmp_path):
    line = await last_words(BotProcess(telegram, database_url=f"sqlite:///{tmp_path}"))
    assert line.startswith(f"Cannot use the database {tmp_path}")


@pytest.mark.parametrize("path", ["notes.txt", "notes.txt/fenlei.db", "."])
def test_unusable_database_is_named_and_left_untouched(refusal, monkeypatch, path):
    Path("notes.txt").write_text(notes := "These are my notes. " * 50)
    monkeypatch.setenv("FENLEI_DATABASE_URL", f"sqlite:///{path}")
    line = refusal("teach", "fruit", "apple")
    assert line.startswith("Cannot use the database")
    assert "FENLEI_DATABASE_URL" in line
    assert Path("notes.txt").read_text() == notes
