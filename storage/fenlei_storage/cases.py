"""Cases: one for each post that was flagged. `evidence` is the part that quotes the sender."""

from typing import Any

from sqlalchemy import ColumnElement, RowMapping, and_, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.layers import id_of
from fenlei_storage.tables import cases, layers


async def add(connection: AsyncConnection, chat_id: int, row: dict[str, Any]) -> int:
    query = insert(cases).values(layer_id=id_of(chat_id)).returning(cases.c.id)
    return int((await connection.execute(query, row)).scalar_one())


async def replace(connection: AsyncConnection, case_id: int, row: dict[str, Any]) -> None:
    await connection.execute(update(cases).where(cases.c.id == case_id), row)


async def by_id(connection: AsyncConnection, case_id: int) -> RowMapping | None:
    return next(iter(await _matching(connection, cases.c.id == case_id)), None)


async def by_post(connection: AsyncConnection, chat_id: int, post: str) -> RowMapping | None:
    own = (layers.c.chat_id == chat_id) & (cases.c.post == post)
    return next(iter(await _matching(connection, own)), None)


async def recent(
    connection: AsyncConnection, chat_id: int, limit: int, offset: int = 0, **columns: int
) -> list[RowMapping]:
    """A group's latest cases, or its latest with a certain value in some columns."""
    others = (cases.c[name] == value for name, value in columns.items())
    return await _matching(connection, and_(layers.c.chat_id == chat_id, *others), offset, limit)


async def strikes(
    connection: AsyncConnection, chat_id: int, sender_id: int, now: int, except_post: str
) -> int:
    query = select(func.count()).where(
        cases.c.sender_id == sender_id,
        cases.c.layer_id == id_of(chat_id),
        cases.c.strike_until > now,
        cases.c.post != except_post,
    )
    return await connection.scalar(query) or 0


async def _matching(
    connection: AsyncConnection, wanted: ColumnElement[bool], offset: int = 0, limit: int = 1
) -> list[RowMapping]:
    query = select(cases, layers.c.chat_id).join_from(cases, layers).where(wanted)
    result = await connection.execute(query.order_by(cases.c.id.desc()).offset(offset).limit(limit))
    return list(result.mappings())
