"""Things that befall a database, each for the length of a block."""

import asyncio
from contextlib import asynccontextmanager

from sqlalchemy import event

from fenlei_storage import Database

_REFUSE_EXAMPLES = (
    """CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE 'No space left on device' USING ERRCODE = 'disk_full'; END $$""",
    "CREATE TRIGGER no_room BEFORE INSERT ON examples EXECUTE FUNCTION no_room()",
)


@asynccontextmanager
async def locked(url):
    async with Database(url) as other, other.transaction() as transaction:
        lock = "DELETE FROM layers WHERE 0" if other.path else "LOCK TABLE layers IN EXCLUSIVE MODE"
        await transaction.connection.exec_driver_sql(lock)
        yield


def full(database):
    """Each kind of database reports what it would on a full disk."""
    return _capped_file(database) if database.path else _refusing_server(database)


async def execute(database, *statements):
    async with database.transaction() as transaction:
        for statement in statements:
            await transaction.connection.exec_driver_sql(statement)


async def scalar(database, query):
    async with database.read() as connection:
        return (await connection.exec_driver_sql(query)).scalar()


async def eventually(condition, patience_seconds=30):
    """Wait for something that the fake Bot API cannot see. `condition` is async."""
    async with asyncio.timeout(patience_seconds):
        while not (value := await condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return value


@asynccontextmanager
async def _capped_file(database):
    pages = 1  # SQLite raises this to the file's present size.

    def cap(connection, *_):
        connection.cursor().execute(f"PRAGMA max_page_count = {pages}")

    event.listen(database.engine.sync_engine, "checkout", cap)
    try:
        yield
    finally:
        pages = 2**30


@asynccontextmanager
async def _refusing_server(database):
    await execute(database, *_REFUSE_EXAMPLES)
    try:
        yield
    finally:
        await execute(database, "DROP FUNCTION no_room CASCADE")
