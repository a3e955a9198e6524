"""The groups that the bot is in: whether it serves them, and how they are set up."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from cachetools import LRUCache

from fenlei import limits
from fenlei.moderation import Action, Rule, Rules
from fenlei.naming import HAM, category_key
from fenlei.service import codec
from fenlei.service.layers import Layers
from fenlei.service.lessons import FormerRule
from fenlei.service.profiles import ProfileRevision
from fenlei_storage import SHARED, Database, groups, layers

_FIRST_SUPERGROUP_ID = -(10**12)  # Basic groups' ids lie above it.


class Status(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REVOKED = "revoked"


@dataclass(frozen=True, slots=True)
class Group:
    chat_id: int
    title: str
    status: Status = Status.PENDING
    present: bool = True
    shared: bool = False
    language: str = "en"
    log_chat: int | None = None
    cards_for_marks: bool = True
    rules: Rules = field(default_factory=Rules)
    former_id: int | None = None  # From before it became a supergroup.
    told: frozenset[str] = frozenset()  # Notices that are given once, and have been.

    def can_be_upgraded(self) -> bool:
        return self.present and self.chat_id > _FIRST_SUPERGROUP_ID


class Groups:
    def __init__(
        self, database: Database, cache: Layers, revision: ProfileRevision, is_open: bool
    ) -> None:
        self._database = database
        self._layers = cache
        self._revision = revision
        self._is_open = is_open
        self._known: LRUCache[int, Group | None] = LRUCache(5_000)

    def serves(self, group: Group) -> bool:
        return group.status is Status.APPROVED or (self._is_open and group.status is Status.PENDING)

    async def is_guest(self, chat: int) -> bool:
        """Whether a layer is a group's that no owner has approved, and so has quotas."""
        group = await self.get(chat) if chat != SHARED else None
        return group is not None and group.status is not Status.APPROVED

    async def get(self, chat: int) -> Group | None:
        if chat not in self._known:
            self._known.setdefault(chat, next(iter(await self.all(chat)), None))
        return self._known[chat]

    async def find(self, chat: int) -> Group | None:
        """A group by its id, or by the one that it had."""
        if group := await self.get(chat):
            return group
        return next((group for group in await self.all() if group.former_id == chat), None)

    async def all(self, chat: int | None = None) -> list[Group]:
        async with self._database.read() as connection:
            return _loaded(await groups.profiles(connection, chat))

    async def make_room_for_guest(self) -> bool:
        """At the quota, a group that was never approved and has removed the bot gives way."""
        guests = [group for group in await self.all() if group.status is not Status.APPROVED]
        if len(guests) < limits.GUEST_GROUPS:
            return True
        gone = [group for group in guests if group.status is Status.PENDING and not group.present]
        if gone:
            await self._delete(gone[0].chat_id)
        return bool(gone)

    async def save(self, group: Group) -> Group:
        async with self._database.write() as transaction:
            await groups.save(transaction.connection, group.chat_id, codec.dump(group))
            await self._revision.advance()
            transaction.after_commit.append(lambda: self._known.update({group.chat_id: group}))
        return group

    async def change(self, group: Group, change: Callable[[Group], Group]) -> Group:
        """Apply a change to the group as it is now, which another admin may have changed."""
        async with self._database.write():
            return await self.save(change(await self._locked(group.chat_id) or group))

    async def amend(self, group: Group, **changes: Any) -> Group:
        return await self.change(group, lambda now: replace(now, **changes))

    async def tell_once(self, group: Group, notice: str) -> bool:
        """Whether a notice is still to be given. It counts as given from here on."""
        if notice in group.told:
            return False
        async with self._database.write():
            stored = await self._locked(group.chat_id)
            if stored is None or notice in stored.told:
                return False
            await self.save(replace(stored, told=stored.told | {notice}))
        return True

    async def carry_rules(self, chat: int, old: str, new: str | None) -> list[FormerRule]:
        """Let rules follow a category that was renamed, merged or dropped. Gives the old ones."""
        if new and category_key(new) == category_key(old):
            return []
        former = []
        for group in await self.all(None if chat == SHARED else chat):
            rule = group.rules.rule(old)
            if rule.action is Action.OFF or (chat == SHARED and not group.shared):
                continue
            if new and await self._can_pass(group, chat, rule, new):
                former.append(await self._set_rule(group, new, rule))
            elif chat == SHARED:
                continue  # Only the group's own admins may end a rule.
            if not await self._is_taught_elsewhere(group, chat, old):
                former.append(await self._set_rule(group, old, None))
        return former

    async def restore_rules(self, former: Iterable[FormerRule]) -> None:
        """Put rules back, but for those that an admin has set since."""
        for chat, category, rule, replaced_by in former:
            group = await self.find(chat)
            if group and group.rules.by_key.get(category_key(category)) == replaced_by:
                await self._set_rule(group, category, rule)

    async def migrate(self, old: int, new: int) -> None:
        """Everything follows a group to its new id, in place of what was noted there first."""
        async with self._database.write() as transaction:
            if (group := await self._locked(old)) is None:
                return
            await layers.erase(transaction.connection, new)
            await layers.move(transaction.connection, old, new)
            transaction.after_commit.append(lambda: self._drop(old, new))
            await self.save(replace(group, chat_id=new, former_id=old))
            for logging_here in (each for each in await self.all() if each.log_chat == old):
                await self.amend(logging_here, log_chat=new)

    async def erase(self, group: Group) -> None:
        """Delete all that is stored about a group, but for whether and how it is served."""
        async with self._database.write():
            await self._delete(group.chat_id)
            await self.save(replace(group, rules=Rules(), log_chat=None, cards_for_marks=True))

    def refresh(self) -> None:
        """Read groups afresh, since another process may have changed them."""
        self._known.clear()

    async def _delete(self, chat: int) -> None:
        async with self._database.write() as transaction:
            await layers.erase(transaction.connection, chat)
            transaction.after_commit.append(lambda: self._drop(chat))
            transaction.erases = True

    async def _locked(self, chat: int) -> Group | None:
        """The group as the current transaction sees it."""
        async with self._database.write() as transaction:
            stored = _loaded(await groups.profiles(transaction.connection, chat))
        return stored[0] if stored else None

    async def _set_rule(self, group: Group, category: str, rule: Rule | None) -> FormerRule:
        def ruled(now: Group) -> Group:
            return replace(now, rules=now.rules.with_rule(category, rule))

        await self.change(group, ruled)
        former = group.rules.by_key.get(category_key(category))
        return FormerRule(group.chat_id, category, former, rule)

    async def _can_pass(self, group: Group, chat: int, rule: Rule, heir: str) -> bool:
        """A punishment never passes to ordinary talk, nor to more posts unless the group asked."""
        if heir == HAM or category_key(heir) in group.rules.by_key:
            return False
        if chat != SHARED or not rule.action.punishes:
            return True
        return not (await self._has(SHARED, heir) or await self._has(group.chat_id, heir))

    async def _is_taught_elsewhere(self, group: Group, chat: int, category: str) -> bool:
        other = group.chat_id if chat == SHARED else SHARED
        in_use = other != SHARED or group.shared
        return in_use and await self._has(other, category)

    async def _has(self, chat: int, category: str) -> bool:
        return (await self._layers.get(chat)).layer.named(category) is not None

    def _drop(self, *chats: int) -> None:
        for chat in chats:
            self._known.pop(chat, None)
            self._layers.loaded.pop(chat, None)


def _loaded(profiles: dict[int, dict[str, object]]) -> list[Group]:
    return [codec.load(Group, profile | {"chat_id": chat}) for chat, profile in profiles.items()]
