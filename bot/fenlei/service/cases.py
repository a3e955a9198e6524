"""The stored side of moderation: cases, strikes, members' standing and marked media."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cachetools import LRUCache
from sqlalchemy import RowMapping

from fenlei.catalogue import Refusal
from fenlei.moderation import Case, Post, Sender
from fenlei.moderation.watch import Watch
from fenlei.service import codec
from fenlei_storage import Database, cases, groups, layers

TRUSTED = "trusted"
ESTABLISHED = "established"

_COLUMNS = ("post", "sender_id", "created", "strike_until", "admin_id", "evidence")


class Cases:
    def __init__(self, database: Database, now: Callable[[], int]) -> None:
        self.watch = Watch()
        self._database = database
        self._now = now
        self._media: LRUCache[int, frozenset[str]] = LRUCache(2_000)

    async def get(self, case_id: int) -> Case | None:
        async with self._database.read() as connection:
            row = await cases.by_id(connection, case_id)
        return _case(row) if row else None

    async def about(self, post: Post) -> Case | None:
        async with self._database.read() as connection:
            row = await cases.by_post(connection, post.chat_id, post.key)
        return _case(row) if row else None

    async def recent(
        self, chat: int, limit: int, offset: int = 0, sender_id: int | None = None
    ) -> list[Case]:
        async with self._database.read() as connection:
            rows = await cases.recent(
                connection, chat, offset=offset, limit=limit, sender_id=sender_id
            )
        return [_case(row) for row in rows]

    async def save(self, case: Case, replacing: Case | None) -> Case:
        """Store a case. Of two changes to the same state of it, only the first gets through."""
        async with self._database.write() as transaction:
            connection = transaction.connection
            if replacing is None:
                return replace(case, id=await cases.add(connection, case.chat_id, _row(case)))
            stored = await cases.by_id(connection, case.id)
            if stored is None or _case(stored).edition != replacing.edition:
                raise Refusal("case-changed")
            await cases.replace(connection, case.id, _row(case))
        return case

    async def sender(self, post: Post, is_admin: bool) -> Sender:
        chat, sender_id = post.chat_id, post.sender_id
        async with self._database.read() as connection:
            standings = await groups.standings(connection, chat, sender_id)
            strikes = await cases.strikes(connection, chat, sender_id, self._now(), post.key)
        established = ESTABLISHED in standings or self.watch.is_established(chat, sender_id)
        return Sender(is_admin or post.official or TRUSTED in standings, established, strikes)

    async def strikes(self, case: Case) -> int:
        """The sender's strikes, apart from this case."""
        async with self._database.read() as connection:
            return await cases.strikes(
                connection, case.chat_id, case.sender_id, self._now(), case.post
            )

    async def holders(self, chat: int, standing: str) -> list[int]:
        async with self._database.read() as connection:
            return await groups.holders(connection, chat, standing)

    async def set_standing(self, chat: int, sender_id: int, standing: str, held: bool) -> None:
        async with self._database.write() as transaction:
            change = groups.grant if held else groups.withdraw
            await change(transaction.connection, chat, sender_id, standing)

    async def store_standing(self) -> None:
        """Members earn standing in memory, so that their messages never wait for the disk."""
        earned = self.watch.newly_established
        if members := list(earned):
            async with self._database.write() as transaction:
                for chat, sender_id in members:
                    if self.watch.is_established(chat, sender_id):
                        await layers.lock(transaction.connection, chat)
                        await groups.grant(transaction.connection, chat, sender_id, ESTABLISHED)
            for _ in members:
                earned.popleft()

    async def is_marked(self, chat: int, media_id: str) -> bool:
        if chat not in self._media:
            async with self._database.read() as connection:
                self._media[chat] = await groups.marked(connection, chat)
        return media_id in self._media[chat]

    async def set_marked(self, chat: int, media_id: str, marked: bool) -> None:
        async with self._database.write() as transaction:
            await (groups.mark if marked else groups.unmark)(transaction.connection, chat, media_id)
            transaction.after_commit.append(lambda: self._media.pop(chat, None))

    def refresh(self) -> None:
        self._media.clear()


def _row(case: Case) -> dict[str, Any]:
    content = codec.dump(case)
    return {name: content.pop(name) for name in _COLUMNS} | {"content": content}


def _case(row: RowMapping) -> Case:
    columns = {name: row[name] for name in ("id", "chat_id", *_COLUMNS)}
    return codec.load(Case, row["content"] | columns)
