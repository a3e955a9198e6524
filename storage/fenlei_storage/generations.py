"""A generation's life: created, kept alive while it is staged, and swept once nobody needs it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import delete, exists, insert, select, tuple_, update
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.tables import categories, counts, examples, generations, layers

_SWEPT_AT_ONCE = {examples: 1_000, counts: 20_000}


class Header(NamedTuple):
    recipe: dict[str, Any]
    state: bytes
    categories: dict[int, str]


async def create(connection: AsyncConnection, recipe: dict[str, Any], needed_until: int = 0) -> int:
    query = insert(generations).values(recipe=recipe, state=b"", needed_until=needed_until)
    return int((await connection.execute(query.returning(generations.c.id))).scalar_one())


async def keep(connection: AsyncConnection, generation: int, until: int) -> bool:
    """Renew a staged generation's lease, or end it with 0. False if it has ended already."""
    leased = (generations.c.id == generation) & (generations.c.needed_until > 0)
    result = await connection.execute(update(generations).where(leased).values(needed_until=until))
    return result.rowcount == 1


async def header(connection: AsyncConnection, generation: int) -> Header:
    query = select(generations.c.recipe, generations.c.state).where(generations.c.id == generation)
    recipe, state = (await connection.execute(query)).one()
    names = select(categories.c.id, categories.c.name).order_by(categories.c.id)
    rows = await connection.execute(names.where(categories.c.generation_id == generation))
    return Header(recipe, state, {row.id: row.name for row in rows})


async def set_state(connection: AsyncConnection, generation: int, state: bytes) -> None:
    query = update(generations).where(generations.c.id == generation)
    await connection.execute(query, {"state": state})


async def set_categories(
    connection: AsyncConnection, generation: int, names: Mapping[int, str]
) -> None:
    await connection.execute(delete(categories).where(categories.c.generation_id == generation))
    if rows := [{"generation_id": generation, "id": key, "name": names[key]} for key in names]:
        await connection.execute(insert(categories), rows)


async def abandoned(connection: AsyncConnection, now: int) -> int | None:
    """A generation that no layer shows and nobody is staging."""
    shown = exists().where(layers.c.generation_id == generations.c.id)
    query = select(generations.c.id).where(generations.c.needed_until < now, ~shown).limit(1)
    generation: int | None = await connection.scalar(query)
    return generation


async def sweep(connection: AsyncConnection, now: int) -> bool:
    """Delete one short stretch of an abandoned generation. False when there is none left."""
    generation = await abandoned(connection, now)
    if generation is None:
        return False
    await keep(connection, generation, until=0)
    for table, limit in _SWEPT_AT_ONCE.items():
        own = table.c.generation_id == generation
        key = list(table.primary_key)[1:]
        query = select(*key).where(own).order_by(*key).offset(limit).limit(1)
        if end := (await connection.execute(query)).first():
            await connection.execute(delete(table).where(own, tuple_(*key) < tuple(end)))
            return True
    await connection.execute(delete(generations).where(generations.c.id == generation))
    return True
