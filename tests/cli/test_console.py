"""`fenlei chat`, and the tutorial, whose transcript is a session of it."""

import re
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from fenlei.settings import Settings
from fenlei.standalone.console import Console

DOCS = Path(__file__).parents[2] / "docs"
FENLEI = [sys.executable, "-m", "fenlei"]

pytestmark = pytest.mark.usefixtures("no_progress")


@asynccontextmanager
async def session(language="en"):
    """Gives a function from a typed line to what the console prints."""
    shown = []
    console = Console(Settings(), shown.append, language)

    async def types(line):
        shown.clear()
        await console.say(line)
        return "\n".join(shown)

    async with console.opened():
        yield types


def transcript(page):
    blocks = re.findall(r"^```text\n(>.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    for turn in re.split(r"^> ", "".join(blocks), flags=re.MULTILINE)[1:]:
        typed, _, printed = turn.partition("\n")
        yield typed, printed


def without_figures(printed):
    """Confidences, the runners-up's order and the count of unknowns belong to the classifier."""
    return re.sub(r"^· .*|[\d.]+%|^(Rows:|I labelled) .*", "…", printed.strip(), flags=re.MULTILINE)


async def test_tutorial_is_what_the_console_prints(tmp_path):
    shutil.copytree(DOCS / "tutorial", tmp_path, dirs_exist_ok=True)
    turns = list(transcript(DOCS / "tutorial.md"))
    assert turns
    async with session() as types:
        for typed, printed in turns:
            assert without_figures(await types(typed)) == without_figures(printed), typed


@pytest.mark.parametrize(("page", "language"), [("../README.md", "en"), ("README.zh-CN.md", "zh")])
async def test_readme_shows_a_real_conversation(page, language):
    turns = list(transcript(DOCS / page))
    assert turns
    async with session(language) as types:
        for typed, printed in turns:
            assert without_figures(await types(typed)) == without_figures(printed), typed


def test_with_no_token_run_opens_the_console_which_ends_with_its_input(cli):
    typed = "/teach 城市 北京\r\n\r\n/teach 河流 长江\r\n北京"
    done = subprocess.run([*FENLEI, "run"], input=typed.encode(), capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "@BotFather" in done.stdout.decode()
    assert re.search(r"^城市 [\d.]+%$", done.stdout.decode(), re.MULTILINE)
    assert cli("categories").out == "城市\t1\n河流\t1\n"


async def test_session_can_undo_an_earlier_ones_lesson():
    async with session() as types:
        await types("/teach fruit apple")
    async with session("zh") as types:
        assert (await types("/undo")).startswith("已撤销")


async def test_path_may_be_quoted_or_escaped_and_a_caption_follows(tmp_path):
    (tmp_path / "my list.txt").write_text("apple\npear")
    async with session() as types:
        for path in ('"my list.txt"', "'my list.txt'", r"my\ list.txt"):
            assert "cook's: 2" in await types(f"/send {path} cook's")


async def test_files_are_saved_beside_earlier_ones():
    async with session() as types:
        await types("/teach fruit apple")
        assert (await types("/export")).endswith("Saved as examples.csv")
        assert (await types("/export")).endswith("Saved as examples-2.csv")


async def test_file_that_cannot_be_saved_is_reported(tmp_path):
    (tmp_path / "examples.csv").symlink_to("nowhere/examples.csv")
    async with session() as types:
        await types("/teach fruit apple")
        assert "Cannot write" in await types("/export")


async def test_closed_output_does_not_hold_the_console_up():
    def closed(_):
        raise BrokenPipeError

    console = Console(Settings(), closed, "en")
    async with console.opened():
        await console.say("/teach fruit apple")
    async with session() as types:
        assert "fruit: 1" in await types("/categories")


async def test_mistakes_each_name_the_cause():
    causes = {"/7": "no button", "/send": "/send FILE", "/send x": "no file", "/send .": "folder"}
    async with session() as types:
        for line, cause in causes.items():
            assert cause in await types(line)
