"""Groups: their profiles, their members' standing and the media that they have marked."""

from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.engine import upsert
from fenlei_storage.layers import id_of, lock
from fenlei_storage.tables import groups, layers, media, members


async def profiles(
    connection: AsyncConnection, chat_id: int | None = None
) -> dict[int, dict[str, Any]]:
    """Every group's profile, or one's, by chat id."""
    query = select(layers.c.chat_id, groups.c.profile).join_from(layers, groups)
    if chat_id is not None:
        query = query.where(layers.c.chat_id == chat_id)
    rows = await connection.execute(query.order_by(layers.c.id))
    return {row.chat_id: row.profile for row in rows}


async def save(connection: AsyncConnection, chat_id: int, profile: dict[str, Any]) -> None:
    await lock(connection, chat_id)
    query = upsert(connection, groups).values(layer_id=id_of(chat_id), profile=profile)
    await connection.execute(
        query.on_conflict_do_update(index_elements=["layer_id"], set_={"profile": profile})
    )


async def standings(connection: AsyncConnection, chat_id: int, sender_id: int) -> set[str]:
    own = (members.c.layer_id == id_of(chat_id)) & (members.c.sender_id == sender_id)
    return set(await connection.scalars(select(members.c.standing).where(own)))


async def holders(connection: AsyncConnection, chat_id: int, standing: str) -> list[int]:
    own = (members.c.layer_id == id_of(chat_id)) & (members.c.standing == standing)
    return list(await connection.scalars(select(members.c.sender_id).where(own)))


async def grant(connection: AsyncConnection, chat_id: int, sender_id: int, standing: str) -> None:
    row = {"layer_id": id_of(chat_id), "sender_id": sender_id, "standing": standing}
    await connection.execute(upsert(connection, members).values(row).on_conflict_do_nothing())


async def withdraw(
    connection: AsyncConnection, chat_id: int, sender_id: int, standing: str
) -> None:
    own = (members.c.layer_id == id_of(chat_id)) & (members.c.sender_id == sender_id)
    await connection.execute(delete(members).where(own, members.c.standing == standing))


async def marked(connection: AsyncConnection, chat_id: int) -> frozenset[str]:
    query = select(media.c.file_unique_id).where(media.c.layer_id == id_of(chat_id))
    return frozenset(await connection.scalars(query))


async def mark(connection: AsyncConnection, chat_id: int, file_unique_id: str) -> None:
    row = {"layer_id": id_of(chat_id), "file_unique_id": file_unique_id}
    await connection.execute(upsert(connection, media).values(row).on_conflict_do_nothing())


async def unmark(connection: AsyncConnection, chat_id: int, file_unique_id: str) -> None:
    own = media.c.layer_id == id_of(chat_id)
    await connection.execute(delete(media).where(own, media.c.file_unique_id == file_unique_id))
