"""The stored side of moderation: cases, strikes, members' standing and marked media."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cachetools import LRUCache
from sqlalchemy import RowMapping

from fenlei.catalogue import Refusal
from fenlei.moderation import Action, Case, Decision, Post, Sender
from fenlei.moderation.watch import Watch
from fenlei.service import codec
from fenlei_storage import Database, cases, groups, layers

TRUSTED = "trusted"
ESTABLISHED = "established"

_SENDER_CASES = 50
_COLUMNS = ("sender_id", "created", "strike_until", "admin_id", "evidence")


class Cases:
    def __init__(self, database: Database, now: Callable[[], int]) -> None:
        self.watch = Watch()
        self._database = database
        self._now = now
        self._media: LRUCache[int, frozenset[str]] = LRUCache(2_000)

    async def get(self, case_id: int) -> Case | None:
        async with self._database.read() as connection:
            row = await cases.by_id(connection, case_id)
        return _case(row).as_of(self._now()) if row else None

    async def about(self, post: Post) -> Case | None:
        async with self._database.read() as connection:
            row = await cases.by_post(connection, post.chat_id, post.key)
        return _case(row).as_of(self._now()) if row else None

    async def recent(self, chat: int, limit: int, offset: int = 0, **columns: int) -> list[Case]:
        """A group's latest cases, or its latest with a certain value in some columns."""
        async with self._database.read() as connection:
            rows = await cases.recent(connection, chat, limit, offset, **columns)
        return [_case(row).as_of(self._now()) for row in rows]

    async def of_sender(self, chat: int, sender_id: int) -> list[Case]:
        return await self.recent(chat, _SENDER_CASES, sender_id=sender_id)

    def draft(self, post: Post, decision: Decision, words: tuple[str, ...] = ()) -> Case:
        case = Case.about(post, decision, words, self._now())
        return case.joined(self.watch.album(post))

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

    async def note_refused(self, case_id: int, action: Action) -> None:
        async with self._database.write() as transaction:
            if stored := await cases.by_id(transaction.connection, case_id):
                case = _case(stored).without(action)
                await cases.replace(transaction.connection, case_id, _row(case))

    async def sender(self, post: Post | Case, is_admin: bool) -> Sender:
        """Who answers for a post, with their strikes for other posts."""
        member = post.chat_id, post.sender_id
        async with self._database.read() as connection:
            standings = await groups.standings(connection, *member)
            strikes = await cases.strikes(connection, *member, self._now(), post.key)
        return Sender(
            exempt=is_admin or post.official or TRUSTED in standings,
            established=ESTABLISHED in standings or self.watch.standing.is_established(member),
            strikes=strikes,
            is_channel=post.sender_id < 0,
        )

    async def holders(self, chat: int, standing: str) -> list[int]:
        async with self._database.read() as connection:
            return await groups.holders(connection, chat, standing)

    async def set_standing(self, chat: int, sender_id: int, standing: str, held: bool) -> None:
        async with self._database.write() as transaction:
            change = groups.grant if held else groups.withdraw
            await change(transaction.connection, chat, sender_id, standing)

    async def discredit(self, chat: int, sender_id: int) -> None:
        """Whoever is caught advertising has to earn their standing again."""
        await self.set_standing(chat, sender_id, ESTABLISHED, False)
        self.watch.standing.start_afresh((chat, sender_id), self._now())
        self.watch.talk.drop(chat, lambda post: post.sender_id == sender_id)

    async def store_standing(self) -> None:
        """Members earn standing in memory, so that their messages never wait for the disk."""
        standing = self.watch.standing
        if not (members := list(standing.newly_established)):
            return
        async with self._database.write() as transaction:
            for chat, sender_id in filter(standing.is_established, members):
                await layers.lock(transaction.connection, chat)
                await groups.grant(transaction.connection, chat, sender_id, ESTABLISHED)
        for _ in members:
            standing.newly_established.popleft()

    async def is_marked(self, chat: int, media_id: str) -> bool:
        if (marked := self._media.get(chat)) is None:
            async with self._database.read() as connection:
                marked = self._media[chat] = await groups.marked(connection, chat)
        return media_id in marked

    async def set_marked(self, chat: int, media_id: str, marked: bool) -> None:
        async with self._database.write() as transaction:
            change = groups.mark if marked else groups.unmark
            await change(transaction.connection, chat, media_id)
            transaction.after_commit.append(lambda: self._media.pop(chat, None))

    def refresh(self) -> None:
        self._media.clear()


def _row(case: Case) -> dict[str, Any]:
    content = codec.dump(case)
    columns = {name: content.pop(name) for name in _COLUMNS}
    return columns | {"post": case.key, "waiting": case.waiting, "content": content}


def _case(row: RowMapping) -> Case:
    columns = {name: row[name] for name in ("id", "chat_id", *_COLUMNS)}
    return codec.load(Case, row["content"] | columns)
