"""Commit, then confirm: an update's effects, the calls that it owes and a key against repeats go
into one transaction. Work that writes nothing has no transaction at all."""

from collections.abc import Awaitable, Callable
from enum import IntEnum

from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.delivery.ledger import Repeat
from fenlei.telegram.runtime import Runtime
from fenlei_storage import Transaction, delivery


class Step(IntEnum):
    ADMIT = 0
    SCREEN = 1
    ANSWER = 2


async def once(
    runtime: Runtime, update_id: int, step: Step, work: Callable[[], Awaitable[list[Call]]]
) -> list[Call]:
    """Do one step of an update unless it has taken effect. Gives the calls that it queued."""

    async def claim(transaction: Transaction) -> None:
        key, now = (runtime.bot.id, update_id, int(step)), runtime.service.now()
        if not await delivery.claim(transaction.connection, *key, now):
            raise Repeat

    try:
        async with runtime.service.database.unit(claim) as unit:
            calls = await work()
            if unit.transaction:
                await runtime.outbox.owe(calls)
            else:
                runtime.outbox.send(calls)
    except Repeat:
        await _catch_up(runtime)
        return []
    return calls


async def answered_after_all(runtime: Runtime, update_id: int) -> bool:
    """Whether a commit that seemed to fail went through, and only its answer was lost."""
    await _catch_up(runtime)
    async with runtime.service.database.read() as connection:
        return await delivery.is_claimed(connection, runtime.bot.id, update_id, int(Step.ANSWER))


async def _catch_up(runtime: Runtime) -> None:
    """Take up whatever was committed without memory hearing of it."""
    await runtime.service.refresh()
    await runtime.outbox.resume()
    await runtime.jobs.resume(runtime)
