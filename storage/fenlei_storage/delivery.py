"""Which updates have taken effect, and the calls and jobs that they still owe."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.engine import upsert
from fenlei_storage.tables import handled, pending


async def claim(
    connection: AsyncConnection, bot_id: int, update_id: int, step: int, now: int
) -> bool:
    """Note that a step of an update is taking effect. False if it has already."""
    row = {"bot_id": bot_id, "update_id": update_id, "step": step, "created": now}
    result = await connection.execute(upsert(connection, handled).on_conflict_do_nothing(), row)
    return result.rowcount == 1


async def is_claimed(connection: AsyncConnection, bot_id: int, update_id: int, step: int) -> bool:
    query = select(handled).filter_by(bot_id=bot_id, update_id=update_id, step=step)
    return (await connection.execute(query)).first() is not None


async def claimed(
    connection: AsyncConnection, bot_id: int, step: int, limit: int
) -> dict[int, int]:
    """When the latest updates took a step, oldest first."""
    query = select(handled).where(handled.c.bot_id == bot_id, handled.c.step == int(step))
    rows = await connection.execute(query.order_by(handled.c.created.desc()).limit(limit))
    return {row.update_id: row.created for row in reversed(rows.all())}


async def owe(connection: AsyncConnection, bot_id: int, queue: str, content: dict[str, Any]) -> int:
    row = {"bot_id": bot_id, "queue": queue, "content": content}
    return int(
        (await connection.execute(insert(pending).returning(pending.c.id), row)).scalar_one()
    )


async def owed(connection: AsyncConnection, bot_id: int, queue: str) -> dict[int, dict[str, Any]]:
    query = select(pending).where(pending.c.bot_id == bot_id, pending.c.queue == queue)
    return {row.id: row.content for row in await connection.execute(query.order_by(pending.c.id))}


async def settle(connection: AsyncConnection, ids: Collection[int]) -> int:
    """Strike out what is done, and say how much of it was still owed."""
    return (await connection.execute(delete(pending).where(pending.c.id.in_(ids)))).rowcount
