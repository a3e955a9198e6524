"""Bringing a database to this release's schema."""

import os
from pathlib import Path

from sqlalchemy import Connection, func, inspect, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.backup import back_up
from fenlei_storage.database import Database
from fenlei_storage.errors import NewerDatabase, Unavailable, as_unavailable

MIGRATIONS = Path(__file__).with_name("migrations")

_MIGRATION_LOCK = 0x66656E6C6569_01


async def migrate(database: Database, migrations: Path = MIGRATIONS) -> None:
    """Create or upgrade the schema. An older SQLite file is copied first."""
    found, latest = await revision(database, migrations), revisions(migrations)[-1]
    if database.path:
        _create_privately(database.path)
        async with database.read() as connection:
            await connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    if found == latest:
        return
    if found and database.path:
        await back_up(database, database.path.with_name(f"{database.path.name}.before-{latest}"))
    async with database.transaction() as transaction:
        await transaction.connection.run_sync(_upgrade, migrations)


async def revision(database: Database, migrations: Path = MIGRATIONS) -> str | None:
    """The schema's revision, or None if there is no schema yet. Nothing is created or changed."""
    with as_unavailable():
        if database.path and not database.path.exists():
            return None
        # When it cannot open a file, aiosqlite leaves a thread behind that prints a traceback.
        if database.path and not (database.path.is_file() and os.access(database.path, os.R_OK)):
            raise Unavailable("it is not a file that can be read")
    async with database.read() as connection:
        found = await _version(connection)
    if found is not None and found not in revisions(migrations):
        raise NewerDatabase(found)
    return found


def revisions(migrations: Path = MIGRATIONS) -> list[str]:
    # Files are named after their revisions, so that an up-to-date start need not import Alembic.
    return sorted(file.name.split("_")[0] for file in migrations.glob("versions/[0-9]*.py"))


def _create_privately(path: Path) -> None:
    with as_unavailable():
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)


async def _version(connection: AsyncConnection) -> str | None:
    if not await connection.run_sync(lambda sync: inspect(sync).has_table("alembic_version")):
        return None
    version: str | None = await connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def _upgrade(connection: Connection, migrations: Path) -> None:
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    command.upgrade(config, "head")
