"""Bringing a database to this release's schema."""

from pathlib import Path

from sqlalchemy import Connection, func, inspect, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.backup import back_up
from fenlei_storage.database import Database
from fenlei_storage.engine import is_sqlite
from fenlei_storage.errors import NewerDatabase, as_unavailable

MIGRATIONS = Path(__file__).with_name("migrations")

_MIGRATION_LOCK = 0x66656E6C6569_01


async def migrate(database: Database, migrations: Path = MIGRATIONS) -> None:
    """Create or upgrade the schema. An older SQLite file is copied first."""
    known = _revisions(migrations)
    if database.path:
        _create_privately(database.path)
    async with database.read() as connection:
        found = await _version(connection)
        if found is not None and found not in known:
            raise NewerDatabase(found)
        if is_sqlite(connection):
            await connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    if found == known[-1]:
        return
    if found and database.path:
        await back_up(database, database.path.with_name(f"{database.path.name}.before-{known[-1]}"))
    async with database.transaction() as transaction:
        await transaction.connection.run_sync(_upgrade, migrations)


def _revisions(migrations: Path) -> list[str]:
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
