"""Transactions, and the unit of work that joins several callers' writes into one."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    nullcontext,
    suppress,
)
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from fenlei_storage.engine import async_url, create_engine, is_sqlite
from fenlei_storage.errors import Unavailable, as_unavailable


@dataclass(slots=True)
class Transaction:
    connection: AsyncConnection
    # Called in order once the commit has succeeded: the place to bring memory up to date.
    after_commit: list[Callable[[], object]] = field(default_factory=list)
    erases: bool = False


OnBegin = Callable[[Transaction], Awaitable[None]]


@dataclass(slots=True)
class Unit:
    """Work that has no transaction until its first write, and exactly one after that."""

    stack: AsyncExitStack
    on_begin: OnBegin | None
    transaction: Transaction | None = None


class Database:
    def __init__(self, url: str) -> None:
        self.url = async_url(url)
        self.engine = engine = create_engine(self.url)
        self._writer = engine.execution_options(sqlite_begin="BEGIN IMMEDIATE")
        self._snapshots = (
            engine.execution_options(sqlite_begin="BEGIN")
            if is_sqlite(engine)
            else engine.execution_options(isolation_level="REPEATABLE READ")
        )
        self._turn = asyncio.Lock()
        self._units: dict[asyncio.Task[Any] | None, Unit] = {}
        # Connections on their way back to the pool, which outlast a cancelled user.
        self._returning: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def path(self) -> Path | None:
        """The SQLite file, if that is what this is."""
        return Path(self.url.database or "") if is_sqlite(self.engine) else None

    async def close(self) -> None:
        await asyncio.gather(*self._returning, return_exceptions=True)
        await self.engine.dispose()

    def read(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """A connection that sees what is committed."""
        return self._connect(self.engine)

    def snapshot(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """A connection that sees one moment throughout."""
        return self._connect(self._snapshots)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """A transaction of its own. Inside a unit, it must come before the unit's first write."""
        async with self._turn, self._connect(self._writer) as connection:
            transaction = Transaction(connection)
            yield transaction
            await connection.commit()
            for effect in transaction.after_commit:
                effect()
            if transaction.erases and is_sqlite(connection):
                # The commit stands, whatever becomes of this.
                with suppress(Unavailable):
                    await self._empty_log()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Transaction]:
        """The transaction of this task's unit. Outside a unit, the block is one."""
        current = self._units.get(asyncio.current_task())
        async with nullcontext(current) if current else self.unit() as unit:
            if unit.transaction is None:
                unit.transaction = await unit.stack.enter_async_context(self.transaction())
                if unit.on_begin:
                    await unit.on_begin(unit.transaction)
            yield unit.transaction

    @asynccontextmanager
    async def unit(self, on_begin: OnBegin | None = None) -> AsyncIterator[Unit]:
        """Commit every `write` that this task makes in the block together, at its end."""
        task = asyncio.current_task()
        async with AsyncExitStack() as stack:
            self._units[task] = unit = Unit(stack, on_begin)
            try:
                yield unit
            finally:
                del self._units[task]

    @asynccontextmanager
    async def _connect(self, engine: AsyncEngine) -> AsyncIterator[AsyncConnection]:
        with as_unavailable():
            try:
                connection = await engine.connect()
            except Exception as error:
                # asyncpg's own errors, like "the database system is starting up", come unwrapped.
                raise Unavailable(str(getattr(error, "orig", error)) or repr(error)) from error
            try:
                yield connection
            finally:
                self._returning.add(returning := asyncio.create_task(connection.close()))
                returning.add_done_callback(self._returning.discard)
                await asyncio.shield(returning)

    async def _empty_log(self) -> None:
        """Erased text lingers in SQLite's write-ahead log until that is truncated."""
        async with self.read() as connection:
            wait = await connection.exec_driver_sql("PRAGMA busy_timeout")
            await connection.exec_driver_sql("PRAGMA busy_timeout = 100")
            try:
                await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                # A cancellation leaves the connection invalid, and must not be masked by using it.
                if not connection.invalidated:
                    await connection.exec_driver_sql(f"PRAGMA busy_timeout = {wait.scalar_one()}")
