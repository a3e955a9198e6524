"""Fixtures for conversation tests: the fake Bot API, a database, the real bot and its users."""

import os
import uuid
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.fake_telegram import FakeTelegram, Person
from tests.fake_telegram.process import is_personal
from tests.fake_telegram.running import ErrorLog, RunningBot
from tests.fake_telegram.spec import Specification

POSTGRESQL = os.environ.get("FENLEI_TEST_POSTGRESQL")


def pytest_addoption(parser):
    parser.addoption(
        "--botapi",
        metavar="PATH",
        type=lambda path: Path(path).resolve(),
        help="check all Bot API traffic against this botapi.json (write it as --botapi=PATH)",
    )


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """Keep every test from the developer's settings, proxies, .env file and data folder."""
    for variable in list(filter(is_personal, os.environ)):
        monkeypatch.delenv(variable)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def botapi(pytestconfig):
    path = pytestconfig.getoption("botapi")
    return path and Specification(path)


@pytest.fixture
async def telegram(botapi):
    async with FakeTelegram() as telegram:
        yield telegram
    if botapi and (violations := botapi.violations(telegram)):
        pytest.fail("\n".join(["Traffic breaks the Bot API:", *violations]), pytrace=False)


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRESQL else ["sqlite"])
async def database_url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'fenlei.db'}"
    else:
        async with _fresh_database(POSTGRESQL) as url:
            yield url


@pytest.fixture
def no_progress(monkeypatch):
    """On a slow machine, a job's progress would turn up among the replies."""
    monkeypatch.setattr("fenlei.telegram.delivery.meter.QUIET_SECONDS", 3600)


@pytest.fixture
def owner(bot):
    return bot.owner


@pytest.fixture
def stranger(bot, telegram):
    return Person(telegram, "Stranger")


@pytest.fixture
async def bot(telegram, database_url, no_progress):
    bot = RunningBot(telegram, Person(telegram, "Owner", started=True), database_url=database_url)
    with ErrorLog(bot.errors):
        try:
            await bot.start()
            yield bot
        finally:
            await bot.stop()
    if bot.errors and not bot.errors_expected:
        pytest.fail("\n".join(["Errors were logged:", *bot.errors]), pytrace=False)


@pytest.fixture
async def group(bot):
    return await bot.new_group("Group")


@pytest.fixture
async def other_group(bot):
    return await bot.new_group("Other group")


@asynccontextmanager
async def _fresh_database(server_url):
    name = f"fenlei_test_{uuid.uuid4().hex}"
    await _execute(server_url, f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
    server = urlsplit(server_url)
    try:
        yield f"{server.scheme}://{server.netloc}/{name}?{server.query}".removesuffix("?")
    finally:
        await _execute(server_url, f"DROP DATABASE {name} WITH (FORCE)")


async def _execute(server_url, statement):
    import asyncpg  # It comes with an extra.

    # A connection for each statement, since a test may restart the server.
    connection = await asyncpg.connect(server_url)
    try:
        await connection.execute(statement)
    finally:
        await connection.close()
