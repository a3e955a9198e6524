"""Who administers a chat, and with which rights."""

from collections.abc import Callable
from dataclasses import dataclass

from cachetools import LRUCache
from telegram import Bot, ChatMember, User
from telegram.error import BadRequest, ChatMigrated, Forbidden

RECENT_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Admin:
    user: User
    deletes: bool
    restricts: bool
    anonymous: bool

    @classmethod
    def of(cls, member: ChatMember) -> "Admin":
        creator = member.status == ChatMember.OWNER
        return cls(
            member.user,
            deletes=creator or getattr(member, "can_delete_messages", False),
            restricts=creator or getattr(member, "can_restrict_members", False),
            anonymous=getattr(member, "is_anonymous", False),
        )


class Admins:
    def __init__(self, bot: Bot, clock: Callable[[], float]) -> None:
        self._bot = bot
        self._clock = clock
        self._known: LRUCache[int, tuple[float, dict[int, Admin]]] = LRUCache(2_000)

    async def of(self, chat_id: int, max_age_seconds: float = 0) -> dict[int, Admin]:
        """By user id. A privileged action leaves the age at 0, and so asks Telegram."""
        known = self._known.get(chat_id)
        if known and 0 <= self._clock() - known[0] < max_age_seconds:
            return known[1]
        try:
            members = await self._bot.get_chat_administrators(chat_id)
        except (BadRequest, Forbidden, ChatMigrated):
            members = ()
        admins = {member.user.id: Admin.of(member) for member in members}
        self._known[chat_id] = self._clock(), admins
        return admins

    def name(self, chat_id: int, user_id: int | None) -> str:
        """Names are not stored, so a former admin goes by their id."""
        _, admins = self._known.get(chat_id, (0, {}))
        return admins[user_id].user.full_name if user_id in admins else str(user_id or "?")

    def forget(self, chat_id: int) -> None:
        self._known.pop(chat_id, None)
