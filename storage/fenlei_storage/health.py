"""Asking a database whether it is in order, without changing it."""

from sqlalchemy import delete, false, select

from fenlei_storage.database import Database
from fenlei_storage.tables import layers


async def try_reading(database: Database) -> None:
    async with database.read() as connection:
        await connection.execute(select(layers.c.id).limit(1))


async def try_writing(database: Database) -> None:
    async with database.transaction() as transaction:
        await transaction.connection.execute(delete(layers).where(false()))


async def damage(database: Database) -> str | None:
    """The first flaw in a SQLite file. A PostgreSQL server looks after its own files."""
    if database.path is None:
        return None
    async with database.snapshot() as connection:
        verdict: str = (await connection.exec_driver_sql("PRAGMA integrity_check(1)")).scalar_one()
        orphan = (await connection.exec_driver_sql("PRAGMA foreign_key_check")).first()
    if verdict != "ok":
        return verdict.splitlines()[-1]
    return f"a row of {orphan.table} has no row in {orphan.parent}" if orphan else None
