"""A real host, outside the checkout, against the installed wheel."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fake_telegram import BotProcess, Person

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = ["hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run([sys.executable, "-m", *build], cwd=HERE.parents[1], check=True)
    install = ["pip", "install", "--no-deps", "--no-index", "--target", folder / "site"]
    subprocess.run([sys.executable, "-m", *install, *folder.glob("*.whl")], check=True)
    return folder / "site"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


async def hears(telegram, person, words):
    return await telegram.until(lambda: next((m for m in person.inbox if words in m.text), None))


def test_the_wheel_holds_two_typed_packages(installed):
    assert {path.parent.name for path in installed.glob("*/py.typed")} == {
        "fenlei",
        "fenlei_storage",
    }
    assert not (installed / "bot").exists()


@pytest.mark.parametrize("updates", ["sequential", "concurrent"])
@pytest.mark.parametrize("intake", ["polling", "webhook"])
async def test_host_and_guest_both_work(installed, telegram, tmp_path, intake, updates):
    shutil.copy(HERE / "bot.py", tmp_path)
    owner = Person(telegram, "Owner", started=True)
    env = {"PYTHONPATH": str(installed)}
    env |= {"HOST_WEBHOOK_PORT": str(free_port())} if intake == "webhook" else {}
    command = (sys.executable, "bot.py", updates)
    host = BotProcess(
        telegram, command, cwd=tmp_path, env=env, owners=[owner.id], send_limits=False
    )
    async with host:
        for text in (
            "/teach fruit a_ripe*apple",
            "/teach city London",
            "a_ripe*apple",
            "/fail",
            "/ping",
        ):
            owner.posts(text)
        await hears(telegram, owner, "host heard it")
        label = await telegram.until(
            lambda: next((m for m in owner.inbox if "Why?" in m.buttons), None)
        )
        owner.taps(label, "Why")
        await hears(telegram, owner, "It is a copy")
        owner.taps(await hears(telegram, owner, "pong 1"), "More")
        await telegram.until(lambda: len(telegram.called("answerCallbackQuery")) == 2)
        assert await host.terminate() == 0

    assert label.text.startswith("fruit")
    assert telegram.called("answerCallbackQuery")[1].parameters["text"] == "object"
    assert len(telegram.called("setMyCommands")) == 1
    assert (tmp_path / "host.pickle").exists()
    assert not telegram.refused
    assert f"host started with {installed}" in host.output
    assert host.output.count("host error handler") == 1
    assert "its jieba was loaded: False" in host.output
    assert "root handlers: 0" in host.output
    assert "Traceback" not in host.output
