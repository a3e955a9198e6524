"""What a button or a one-time link will do, kept until it is used or expires."""

from collections.abc import Callable
from typing import TypeVar

from fenlei.catalogue import Refusal
from fenlei.service import codec
from fenlei_storage import Database, offers

T = TypeVar("T")

_LIFE_SECONDS = 2 * 86_400


class Offers:
    def __init__(self, database: Database, now: Callable[[], int]) -> None:
        self._database = database
        self._now = now

    async def make(self, chat: int, user_id: int, offer: object) -> str:
        """Store a frozen value, and give the token that names it."""
        content = {type(offer).__name__: codec.dump(offer)}
        async with self._database.write() as transaction:
            expires = self._now() + _LIFE_SECONDS
            return await offers.add(transaction.connection, chat, user_id, content, expires)

    async def read(self, chat: int, token: str, kind: type[T]) -> T:
        async with self._database.read() as connection:
            content = await offers.get(connection, chat, token, self._now()) or {}
        if kind.__name__ not in content:
            raise Refusal("offer-gone")
        return codec.load(kind, content[kind.__name__])

    async def take(self, chat: int, token: str, kind: type[T]) -> T:
        """Read an offer and spend it."""
        offer = await self.read(chat, token, kind)
        await self.spend(chat, token)
        return offer

    async def spend(self, chat: int, token: str) -> None:
        """Of two presses at once, only one gets past this."""
        async with self._database.write() as transaction:
            if not await offers.remove(transaction.connection, chat, token):
                raise Refusal("offer-gone")
