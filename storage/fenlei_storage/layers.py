"""Layers: which generation each one shows, and the revision that other processes follow."""

from typing import NamedTuple

from sqlalchemy import ScalarSelect, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.engine import upsert
from fenlei_storage.tables import layers, offers


class Version(NamedTuple):
    generation: int | None = None
    revision: int = 0


def id_of(chat_id: int) -> ScalarSelect[int]:
    return select(layers.c.id).where(layers.c.chat_id == chat_id).scalar_subquery()


async def version(connection: AsyncConnection, chat_id: int) -> Version:
    query = select(layers.c.generation_id, layers.c.revision).where(layers.c.chat_id == chat_id)
    return Version(*(await connection.execute(query)).first() or ())


async def versions(connection: AsyncConnection) -> dict[int, Version]:
    query = select(layers.c.chat_id, layers.c.generation_id, layers.c.revision)
    return {chat_id: Version(*rest) for chat_id, *rest in await connection.execute(query)}


async def lock(connection: AsyncConnection, chat_id: int) -> Version:
    """Keep other writers from the layer until the transaction ends, creating it if need be."""
    query = select(layers.c.generation_id, layers.c.revision).where(layers.c.chat_id == chat_id)
    if row := (await connection.execute(query.with_for_update())).first():
        return Version(*row)
    create = upsert(connection, layers).values(chat_id=chat_id, revision=0)
    await connection.execute(create.on_conflict_do_nothing())
    return await lock(connection, chat_id)


async def publish(connection: AsyncConnection, chat_id: int, new: Version) -> None:
    values = {"generation_id": new.generation, "revision": new.revision}
    await connection.execute(update(layers).where(layers.c.chat_id == chat_id), values)


async def move(connection: AsyncConnection, old_chat_id: int, new_chat_id: int) -> None:
    query = update(layers).where(layers.c.chat_id == old_chat_id)
    await connection.execute(query.values(chat_id=new_chat_id))


async def erase(connection: AsyncConnection, chat_id: int) -> None:
    """Delete the layer and all that hangs on it. Its generation is left for the sweep."""
    await connection.execute(delete(layers).where(layers.c.chat_id == chat_id))
    await connection.execute(delete(offers).where(offers.c.chat_id == chat_id))
