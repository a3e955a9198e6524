"""Lessons: what each teacher did to a layer, kept for a while so that it can be undone."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, and_, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.layers import id_of
from fenlei_storage.tables import lessons

Stored = tuple[int, dict[str, Any]]


async def add(
    connection: AsyncConnection,
    chat_id: int,
    content: dict[str, Any],
    *,
    author: int,
    message_id: int | None,
    keeps_text: bool,
    now: int,
) -> int:
    query = insert(lessons).values(layer_id=id_of(chat_id)).returning(lessons.c.id)
    row = {"author": author, "message_id": message_id, "keeps_text": keeps_text}
    result = await connection.execute(query, row | {"created": now, "content": content})
    return int(result.scalar_one())


async def latest(
    connection: AsyncConnection,
    chat_id: int,
    authors: Collection[int],
    **columns: int,
) -> Stored | None:
    """The authors' last lesson, or their last with a certain `id` or `message_id`."""
    others = (lessons.c[name] == value for name, value in columns.items())
    wanted = and_(lessons.c.author.in_(authors), *others)
    return next(iter(await _matching(connection, chat_id, wanted, limit=1)), None)


async def keeping_text(connection: AsyncConnection, chat_id: int) -> list[Stored]:
    return await _matching(connection, chat_id, lessons.c.keeps_text, limit=None)


async def replace(connection: AsyncConnection, lesson_id: int, content: dict[str, Any]) -> None:
    await connection.execute(update(lessons).where(lessons.c.id == lesson_id), {"content": content})


async def remove(connection: AsyncConnection, lesson_id: int) -> bool:
    result = await connection.execute(delete(lessons).where(lessons.c.id == lesson_id))
    return result.rowcount == 1


async def _matching(
    connection: AsyncConnection, chat_id: int, wanted: ColumnElement[bool], limit: int | None
) -> list[Stored]:
    query = select(lessons.c.id, lessons.c.content).where(lessons.c.layer_id == id_of(chat_id))
    rows = await connection.execute(query.where(wanted).order_by(lessons.c.id.desc()).limit(limit))
    return [(row.id, row.content) for row in rows]
