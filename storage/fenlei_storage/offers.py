"""Offers: what a button or a one-time link will do, kept under a token that cannot be guessed."""

import secrets
from typing import Any

from sqlalchemy import ColumnElement, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.tables import offers


async def add(
    connection: AsyncConnection, chat_id: int, user_id: int, content: dict[str, Any], expires: int
) -> str:
    token = secrets.token_hex(12)
    row = {"chat_id": chat_id, "user_id": user_id, "content": content, "expires": expires}
    await connection.execute(insert(offers), row | {"token": token})
    return token


async def get(
    connection: AsyncConnection, chat_id: int, token: str, now: int
) -> dict[str, Any] | None:
    query = select(offers.c.content).where(_named(chat_id, token), offers.c.expires > now)
    content: dict[str, Any] | None = await connection.scalar(query)
    return content


async def remove(connection: AsyncConnection, chat_id: int, token: str) -> bool:
    result = await connection.execute(delete(offers).where(_named(chat_id, token)))
    return result.rowcount == 1


def _named(chat_id: int, token: str) -> ColumnElement[bool]:
    """An offer counts only in the layer that it was made for."""
    return (offers.c.chat_id == chat_id) & (offers.c.token == (token if token.isalnum() else ""))
