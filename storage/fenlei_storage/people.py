"""People who have a role or a preference, and the options that owners set in chat."""

from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.engine import upsert
from fenlei_storage.tables import cases, lessons, members, offers, options, people


async def profiles(connection: AsyncConnection) -> dict[int, dict[str, Any]]:
    return {row.user_id: row.profile for row in await connection.execute(select(people))}


async def save(connection: AsyncConnection, user_id: int, profile: dict[str, Any]) -> None:
    query = upsert(connection, people).values(user_id=user_id, profile=profile)
    await connection.execute(
        query.on_conflict_do_update(index_elements=["user_id"], set_={"profile": profile})
    )


async def erase(connection: AsyncConnection, user_id: int) -> None:
    """Delete every row that is about one user."""
    columns = people.c.user_id, members.c.sender_id, cases.c.sender_id, offers.c.user_id
    for column in (*columns, lessons.c.author):
        await connection.execute(delete(column.table).where(column == user_id))
    await connection.execute(update(cases).where(cases.c.admin_id == user_id).values(admin_id=None))


async def option(connection: AsyncConnection, name: str) -> Any:
    return await connection.scalar(select(options.c.value).where(options.c.name == name))


async def set_option(connection: AsyncConnection, name: str, value: object) -> None:
    query = upsert(connection, options).values(name=name, value=value)
    await connection.execute(
        query.on_conflict_do_update(index_elements=["name"], set_={"value": value})
    )
