"""The stored record of what a bot still owes: calls to make, or jobs to do."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NoReturn

from fenlei.service.retrying import repeat
from fenlei_storage import Database, delivery

_SETTLED_AT_ONCE = 10_000


class Repeat(Exception):
    """This update or job has taken effect already."""


class Ledger:
    def __init__(self, database: Database, bot_id: int, queue: str) -> None:
        self._database = database
        self._bot_id = bot_id
        self._queue = queue
        self._claimed: set[int] = set()  # The rows that this process has in hand.
        self._done: set[int] = set()
        self._due = asyncio.Event()

    async def owe(self, content: dict[str, Any], start: Callable[[int], None]) -> None:
        """Add a row in the current unit of work. `start` gets its id after the commit."""
        async with self._database.write() as transaction:
            row = await delivery.owe(transaction.connection, self._bot_id, self._queue, content)
            transaction.after_commit.append(lambda: start(row) if self._claim(row) else None)

    async def unclaimed(self) -> dict[int, dict[str, Any]]:
        """The rows that an earlier process left, or whose commit this one never heard of."""
        in_hand = set(self._claimed)
        async with self._database.read() as connection:
            owed = await delivery.owed(connection, self._bot_id, self._queue)
        return {row: owed[row] for row in owed if row not in in_hand and self._claim(row)}

    async def settle(self, row: int) -> None:
        """Strike out a row in the current unit of work."""
        async with self._database.write() as transaction:
            if not await delivery.settle(transaction.connection, [row]):
                raise Repeat
            transaction.after_commit.append(lambda: self._claimed.discard(row))

    def settle_soon(self, rows: Iterable[int]) -> None:
        self._done.update(rows)
        if self._done:
            self._due.set()

    async def flush(self) -> None:
        if done := set(islice(self._done, _SETTLED_AT_ONCE)):
            async with self._database.transaction() as transaction:
                await delivery.settle(transaction.connection, done)
            self._done -= done
            self._claimed -= done

    async def keep_flushing(self) -> NoReturn:
        async def when_due() -> None:
            if not self._done:
                self._due.clear()
                await self._due.wait()
            await self.flush()

        await repeat(when_due, every_seconds=0.05)

    def _claim(self, row: int) -> bool:
        fresh = row not in self._claimed
        self._claimed.add(row)
        return fresh
