"""Writing and deleting whole generations in short transactions, so that other writers get turns."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei.classifier import count_features
from fenlei.service import codec
from fenlei.service.aside import Progress
from fenlei.service.layers import Loaded
from fenlei_storage import Database, Unavailable, counts, examples, generations

LEASE_SECONDS = 300
_EXAMPLES_AT_ONCE = 500
_COUNTS_AT_ONCE = 20_000
# Another process waits for SQLite's lock by polling, and needs a gap to find.
_GAP_SECONDS = 0.002


class Staging:
    def __init__(self, database: Database, now: Callable[[], int]) -> None:
        self._database = database
        self._now = now

    async def stage(self, draft: Loaded, progress: Progress) -> int:
        """Store a draft as a generation that no layer shows yet."""
        stored = list(draft.layer.examples())
        columns = await asyncio.to_thread(count_features, stored)
        async with self._database.transaction() as transaction:
            recipe, until = codec.dump(draft.recipe), self._now() + LEASE_SECONDS
            generation = await generations.create(transaction.connection, recipe, until)
            await generations.set_categories(
                transaction.connection, generation, draft.layer.categories
            )
        for start in range(0, len(stored), _EXAMPLES_AT_ONCE):
            async with self._turn(generation) as connection:
                await examples.add(
                    connection, generation, 1, stored[start : start + _EXAMPLES_AT_ONCE]
                )
            progress(start, 2 * len(stored))
        for start in range(0, total := len(columns.feature), _COUNTS_AT_ONCE):
            async with self._turn(generation) as connection:
                stretch = (column[start : start + _COUNTS_AT_ONCE] for column in columns)
                await counts.add(connection, generation, *stretch)
            progress(total + start, 2 * total)
        return generation

    async def finish(self, connection: AsyncConnection, generation: int) -> None:
        """End the lease, in the transaction that publishes the generation."""
        await _keep(connection, generation, until=0)

    async def sweep(self) -> None:
        """Delete the generations that were replaced, or whose staging was cut short."""
        async with self._database.read() as connection:
            more = await generations.abandoned(connection, self._now()) is not None
        while more:
            async with self._database.transaction() as transaction:
                more = await generations.sweep(transaction.connection, self._now())
                transaction.erases = not more
            await asyncio.sleep(_GAP_SECONDS)

    @asynccontextmanager
    async def _turn(self, generation: int) -> AsyncIterator[AsyncConnection]:
        await asyncio.sleep(_GAP_SECONDS)
        async with self._database.transaction() as transaction:
            await _keep(transaction.connection, generation, self._now() + LEASE_SECONDS)
            yield transaction.connection


async def _keep(connection: AsyncConnection, generation: int, until: int) -> None:
    if not await generations.keep(connection, generation, until):
        raise Unavailable("the work stood still for so long that its staged rows were swept")
