"""Who administers a chat, and with which rights."""

from collections.abc import Callable
from dataclasses import dataclass

from cachetools import LRUCache, TTLCache
from telegram import Bot, ChatMember, User
from telegram.error import BadRequest, ChatMigrated, Forbidden, NetworkError, RetryAfter

from fenlei.catalogue import Phrase
from fenlei.moderation import Action

RECENT_SECONDS = 5

_CHATS = 2_000
_SLOW_TO_CHANGE_SECONDS = 60
_OUT_OF_REACH = (BadRequest, Forbidden, ChatMigrated)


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
        self._known: LRUCache[int, tuple[float, dict[int, Admin]]] = LRUCache(_CHATS)
        self._channels: TTLCache[int, int] = TTLCache(_CHATS, _SLOW_TO_CHANGE_SECONDS, clock)

    async def of(self, chat_id: int, max_age_seconds: float = 0) -> dict[int, Admin]:
        """By user id. A privileged action leaves the age at 0, and so asks Telegram."""
        known = self._known.get(chat_id)
        if known and 0 <= self._clock() - known[0] < max_age_seconds:
            return known[1]
        try:
            admins = await self._ask(chat_id)
        except (NetworkError, RetryAfter):
            if not (known and max_age_seconds):
                raise
            admins = known[1]  # Spam should not stay up while Telegram recovers.
        self._known[chat_id] = self._clock(), admins
        return admins

    async def me(self, chat_id: int) -> Admin | None:
        """The bot's own rights, of whose every change Telegram sends word."""
        return (await self.of(chat_id, _SLOW_TO_CHANGE_SECONDS)).get(self._bot.id)

    async def channel(self, chat_id: int) -> int:
        """The id of a group's linked channel, or 0."""
        if (channel := self._channels.get(chat_id)) is None:
            try:
                channel = (await self._bot.get_chat(chat_id)).linked_chat_id or 0
            except _OUT_OF_REACH:
                channel = 0
            self._channels[chat_id] = channel
        return channel

    def name(self, chat_id: int, user_id: int | None) -> str:
        """Names are not stored, so a former admin goes by their id."""
        _, admins = self._known.get(chat_id, (0, {}))
        return admins[user_id].user.full_name if user_id in admins else str(user_id)

    def forget(self, chat_id: int) -> None:
        self._known.pop(chat_id, None)

    async def _ask(self, chat_id: int) -> dict[int, Admin]:
        try:
            members = await self._bot.get_chat_administrators(chat_id, return_bots=True)
        except _OUT_OF_REACH:
            return {}
        return {member.user.id: Admin.of(member) for member in members}


def rights_lacking(me: Admin | None, action: Action) -> list[Phrase]:
    """What the bot would have to be granted for an action."""
    lacking = []
    if action.removes and not (me and me.deletes):
        lacking.append(Phrase("lacks-delete-right"))
    if action.sanctions and not (me and me.restricts):
        lacking.append(Phrase("lacks-restrict-right"))
    return lacking
