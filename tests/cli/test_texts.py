import asyncio
import json
import re
import signal
import subprocess
import sys

import pytest

FENLEI = [sys.executable, "-m", "fenlei"]


def labels(outcome):
    return [line.partition("\t")[0] for line in outcome.out.splitlines()]


def test_teach_says_what_happened(cli):
    assert cli("teach", "fruit", "red", "apple").out.startswith("Learned. fruit has 1 example.")
    assert "counts once" in cli("teach", "#Fruit", "red apple").out
    assert "run fenlei undo" in cli("teach", "friut", "pear").out
    assert cli("teach", "fruit", "pear").out == "Moved from friut to fruit.\n"
    assert cli("categories").out == "fruit\t2\n"


def test_classify_prints_a_label_and_a_confidence(cli, taught):
    assert re.fullmatch(r"fruit\t[01]\.\d{3}\n", cli("classify", "yellow", "apple").out)
    assert labels(cli("classify", "ЩЖЮ")) == ["unknown"]


def test_json_has_the_verdicts_three_fields(cli, taught):
    lines = cli("classify", "--json", piped="北京\nЩЖЮ\n".encode()).out.splitlines()
    known, unknown = map(json.loads, lines)
    assert list(known) == ["label", "confidence", "scores"]
    assert (known["label"], unknown["label"]) == ("城市", None)
    assert list(known["scores"]) == ["城市", "fruit"]
    assert known["confidence"] == known["scores"]["城市"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_each_line_of_input_gets_one_line_of_output(cli, taught, ending):
    lines = ending.join(["\ufeff北京", "", "red apple"]).encode()
    for outcome in (cli("classify", piped=lines), cli("classify", redirected=lines)):
        assert labels(outcome) == ["城市", "unknown", "fruit"]
        assert outcome.out.splitlines()[1] == "unknown\t0.000"


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
def test_other_encodings_are_told_in_a_file_and_named_for_a_pipe(cli, refusal, taught, encoding):
    lines = "red apple\n北京\n我在上海等你\n".encode(encoding)
    expected = ["fruit", "城市", "城市"]
    assert labels(cli("classify", redirected=lines)) == expected
    assert "--encoding" in refusal("classify", piped=lines)
    assert labels(cli("classify", "--encoding", encoding, piped=lines)) == expected


def test_empty_input_prints_nothing(cli, taught):
    assert cli("classify") == cli("classify", redirected=b"") == ("", "", 0)


def test_with_nothing_taught_the_hint_stays_out_of_the_output(cli):
    outcome = cli("classify", "--json", "hello")
    assert json.loads(outcome.out) == {"label": None, "confidence": 0.0, "scores": {}}
    assert "fenlei teach" in outcome.err


def test_forget_and_undo(cli, refusal, taught):
    assert "no longer an example of 城市" in cli("forget", "北京").out
    assert "nothing to forget" in refusal("forget", "北京")
    assert "cannot bring it back" in cli("undo").out
    assert "3 examples of that import" in cli("undo").out
    assert "nothing to undo" in refusal("undo")


def test_chat_option_keeps_to_a_groups_layer(cli, taught):
    cli("teach", "tool", "saw", "--chat", "-1001")
    assert cli("categories", "--chat=-1001").out == "tool\t1\n"
    assert labels(cli("classify", "saw", "--chat", "-1001")) == ["tool"]
    assert "tool" not in cli("export").out


def test_text_may_start_with_a_dash(cli):
    cli("teach", "offer", "-50% off")
    assert labels(cli("classify", "-50% off")) == ["offer"]


def test_arguments_that_the_locale_cannot_decode_are_not_stored_as_question_marks(cli, refusal):
    def undecoded(text, encoding):
        return text.encode(encoding).decode("ascii", "surrogateescape")

    cli("teach", undecoded("城市", "utf-8"), undecoded("北京", "utf-8"))
    assert "not UTF-8" in refusal("teach", "城市", undecoded("上海", "gbk"))
    assert cli("export").out == "category,text\n城市,北京\n"


def test_bad_command_lines_each_name_the_cause_and_teach_nothing(cli, refusal):
    assert "no text" in refusal("teach", "fruit", " ")
    assert "no name" in refusal("teach", "", "apple")
    assert "10,000" in refusal("teach", "fruit", "x" * 10_001)
    assert "no option --chta" in refusal("teach", "fruit", "apple", "--chta", "-1001")
    assert "no option --jsno" in refusal("classify", "--jsno")
    assert "negative" in refusal("teach", "fruit", "apple", "--chat", "1001")
    assert "either TEXT or --file" in refusal("classify", "apple", "--file", "list.txt")
    assert cli("categories").out == ""


def test_messages_follow_the_locale(cli, monkeypatch):
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert cli("teach", "城市", "北京").out.startswith("学会了")


def test_classify_answers_each_line_as_it_comes_and_stops_at_one_interrupt(taught):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*FENLEI, "classify"], text=True, **pipes) as process:
        print("red apple", file=process.stdin, flush=True)
        assert process.stdout.readline().startswith("fruit")
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) != 0
        assert "Traceback" not in process.stderr.read()


async def test_running_bot_notices_the_command_line_and_its_owner_can_undo(
    bot, owner, database_url, monkeypatch
):
    monkeypatch.setenv("FENLEI_DATABASE_URL", database_url)
    await owner.says("/teach city London")
    await asyncio.to_thread(subprocess.run, [*FENLEI, "teach", "fruit", "apple"], check=True)
    assert (await owner.says("apple")).text.startswith("fruit")
    await owner.says("/undo")
    assert await bot.examples() == [("city", "London")]


def test_help_loads_no_heavy_library():
    script = "import sys, fenlei.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"numpy", "sqlalchemy", "telegram", "pydantic"}.isdisjoint(loaded)
