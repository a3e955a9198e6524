"""The PostgreSQL advisory lock that chooses one process among several."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import NoReturn

from sqlalchemy import func, select, text

from fenlei_storage.database import Database
from fenlei_storage.engine import is_sqlite

_CHECK_SECONDS = 0.25
# A holder that is cut off gives up well before the server takes the lock from it.
_PATIENCE_SECONDS = 5
_SILENCE_SECONDS = 15


@asynccontextmanager
async def leadership(
    database: Database, key: int
) -> AsyncIterator[Callable[[], Awaitable[NoReturn]] | None]:
    """Try for the lock. Gives None if it is taken, or else a watch that raises once it is lost."""
    if is_sqlite(database.engine):
        yield asyncio.Future
        return
    async with database.read() as connection:

        async def watch() -> NoReturn:
            while True:
                await asyncio.sleep(_CHECK_SECONDS)
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await connection.execute(select(1))

        await connection.execution_options(isolation_level="AUTOCOMMIT")
        if not await connection.scalar(select(func.pg_try_advisory_lock(key))):
            yield None
            return
        try:
            await connection.execute(text(f"SET idle_session_timeout = '{_SILENCE_SECONDS}s'"))
            yield watch
        finally:
            # Closing the session frees the lock. In the pool, it would keep it.
            await connection.invalidate()
