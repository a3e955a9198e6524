"""Moving everything between a SQLite file and a database of either kind."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Table, func, insert, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.backup import back_up
from fenlei_storage.database import Database
from fenlei_storage.engine import file_url, is_sqlite
from fenlei_storage.errors import NoDatabase, NotEmpty, as_unavailable
from fenlei_storage.schema import MIGRATIONS, migrate, revision, revisions
from fenlei_storage.tables import metadata

Progress = Callable[[int, int], None]

_ROWS_AT_ONCE = 5_000


async def save(database: Database, target: Path, progress: Progress) -> None:
    """Write one moment of a database that may be in use to a SQLite file."""
    if await revision(database) is None:
        raise NoDatabase
    if database.path:
        return await back_up(database, target)
    await migrate(database)
    async with _scratch(target.parent) as scratch:
        await _copy(database, scratch, progress)
        return await back_up(scratch, target)


async def restore(
    source: Database, database: Database, progress: Progress, migrations: Path = MIGRATIONS
) -> None:
    """Fill an empty database from a SQLite one, whole or not at all. The source is only read."""
    found = await revision(source, migrations)
    if found is None:
        raise NoDatabase
    if found == revisions(migrations)[-1]:
        return await _copy(source, database, progress, migrations)
    async with _scratch(None) as scratch:
        assert scratch.path
        await back_up(source, scratch.path)
        await migrate(scratch, migrations)
        return await _copy(scratch, database, progress, migrations)


@asynccontextmanager
async def _scratch(parent: Path | None) -> AsyncIterator[Database]:
    with as_unavailable(), TemporaryDirectory(dir=parent) as folder:
        async with Database(file_url(Path(folder, "scratch.db"))) as database:
            yield database


async def _copy(
    source: Database, target: Database, progress: Progress, migrations: Path = MIGRATIONS
) -> None:
    await migrate(target, migrations)
    async with source.snapshot() as reader, target.transaction() as transaction:
        writer = transaction.connection
        if await _rows(writer):
            raise NotEmpty
        done, total = 0, await _rows(reader)
        for table in metadata.sorted_tables:
            async with reader.stream(select(table)) as rows:
                async for page in rows.partitions(_ROWS_AT_ONCE):
                    await writer.execute(insert(table), [row._asdict() for row in page])
                    progress(done := done + len(page), total)
            if table.autoincrement_column is not None and (last := await _last_id(reader, table)):
                await _count_from(writer, table, last)


async def _rows(connection: AsyncConnection) -> int:
    queries = [select(func.count()).select_from(table) for table in metadata.sorted_tables]
    return sum([await connection.scalar(query) or 0 for query in queries])


async def _last_id(connection: AsyncConnection, table: Table) -> int | None:
    """The last id handed out. Its row may be gone, while a button in some chat still names it."""
    query = (
        "SELECT seq FROM sqlite_sequence WHERE name = :name"
        if is_sqlite(connection)
        else "SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence(:name, 'id') AS regclass))"
    )
    last: int | None = await connection.scalar(text(query), {"name": table.name})
    return last


async def _count_from(connection: AsyncConnection, table: Table, last: int) -> None:
    statements = (
        [
            "DELETE FROM sqlite_sequence WHERE name = :name",
            "INSERT INTO sqlite_sequence VALUES (:name, :last)",
        ]
        if is_sqlite(connection)
        else ["SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"]
    )
    for statement in statements:
        await connection.execute(text(statement), {"name": table.name, "last": last})
