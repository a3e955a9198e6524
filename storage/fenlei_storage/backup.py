"""A consistent copy of a SQLite database, taken while it is in use."""

import asyncio
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import text

from fenlei_storage.database import Database
from fenlei_storage.errors import as_unavailable


async def back_up(database: Database, target: Path) -> None:
    """The target appears whole or not at all, and only its owner can read it."""
    with as_unavailable(), TemporaryDirectory(dir=target.parent) as folder:
        partial = Path(folder, target.name)
        async with database.read() as connection:
            await connection.execute(text("VACUUM INTO :path"), {"path": str(partial)})
        await asyncio.to_thread(_publish, partial, target)


def _publish(partial: Path, target: Path) -> None:
    partial.chmod(0o600)
    with partial.open("rb+") as file:
        os.fsync(file.fileno())
    partial.replace(target)
