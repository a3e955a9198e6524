import asyncio

import pytest
from sqlalchemy.exc import DBAPIError

from fenlei_storage import Database, Unavailable, people
from fenlei_storage.schema import migrate
from tests.standalone.listeners import free_port
from tests.standalone.troubles import execute, scalar

OPTIONS = "SELECT count(*) FROM options"


@pytest.fixture
async def database(database):
    await migrate(database)
    return database


async def write(database, name, effects):
    async with database.write() as transaction:
        await people.set_option(transaction.connection, name, True)
        transaction.after_commit.append(lambda: effects.append(name))


async def test_unit_commits_its_writes_together_and_then_tells_memory(database):
    effects = []
    async with database.unit():
        await write(database, "first", effects)
        await write(database, "second", effects)
        assert (await scalar(database, OPTIONS), effects) == (0, [])
    assert (await scalar(database, OPTIONS), effects) == (2, ["first", "second"])


async def test_unit_that_fails_leaves_nothing(database):
    effects = []
    with pytest.raises(ZeroDivisionError):
        async with database.unit():
            await write(database, "first", effects)
            raise ZeroDivisionError
    assert (await scalar(database, OPTIONS), effects) == (0, [])


async def test_unit_that_writes_nothing_has_no_transaction(database):
    async with database.unit() as unit:
        await scalar(database, OPTIONS)
    assert unit.transaction is None


async def test_cancelling_a_writer_at_any_point_ends_it_and_frees_the_lock(database):
    async def keep_erasing():
        while True:
            async with database.transaction() as transaction:
                await people.set_option(transaction.connection, "busy", True)
                transaction.erases = True

    for step in range(60):
        writer = asyncio.create_task(keep_erasing())
        await asyncio.sleep(step / 4000)
        writer.cancel()
        await asyncio.wait([writer], timeout=10)
        assert writer.cancelled()
    await write(database, "busy", [])


async def test_snapshot_sees_one_moment(database):
    async with database.snapshot() as connection:
        assert await people.option(connection, "late") is None
        await write(database, "late", [])
        assert await people.option(connection, "late") is None


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT * FROM nowhere",
        "INSERT INTO options VALUES ('a', NULL)",
        "SELECT abs(CAST(-9223372036854775807 AS BIGINT) - 1)",
    ],
)
async def test_mistake_is_not_taken_for_an_outage(database, statement):
    with pytest.raises(DBAPIError):
        await execute(database, statement)


async def test_file_that_is_no_database_is_unavailable(tmp_path):
    (tmp_path / "notes.txt").write_text("These are not the pages of a database. " * 100)
    async with Database("sqlite:///notes.txt") as database:
        with pytest.raises(Unavailable, match="not a database"):
            await migrate(database)


async def test_server_that_is_down_is_unavailable():
    pytest.importorskip("asyncpg")
    async with Database(f"postgresql://fenlei@127.0.0.1:{free_port()}/fenlei") as database:
        with pytest.raises(Unavailable):
            await migrate(database)
