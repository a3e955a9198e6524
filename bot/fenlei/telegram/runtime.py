"""What handlers share while a bot is running."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from cachetools import TTLCache
from telegram import Bot, User

from fenlei.catalogue import Phrase
from fenlei.classifier import Verdict
from fenlei.moderation import Decision, Post
from fenlei.service import Service
from fenlei.service.groups import Group
from fenlei.telegram.admins import Admins
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.delivery.jobs import Jobs
from fenlei.telegram.delivery.outbox import Outbox
from fenlei.telegram.replies import Voice

if TYPE_CHECKING:
    from fenlei.telegram.request import Route

LINK_PREFIX = "fenlei_"

DecisionHook = Callable[[Post, Verdict, Decision], Awaitable[Decision | None]]


class Feature(StrEnum):
    PRIVATE = "private"  # Labelling whatever is sent in private.
    LABELS = "labels"
    TEACHING = "teaching"
    FILES = "files"
    MODERATION = "moderation"
    HELP = "help"
    MENUS = "menus"


@dataclass(frozen=True, slots=True)
class Runtime:
    bot: Bot
    service: Service
    admins: Admins
    outbox: Outbox
    jobs: Jobs
    features: frozenset[Feature]
    commands: Mapping[str, "Route"]  # Those that are on, by the names that they go by here.
    renamed: Mapping[str, str]
    hook: DecisionHook | None
    events: Counter[str] = field(default_factory=Counter)
    # Texts that buttons refer to. They are ordinary messages, so they are never stored.
    in_mind: MutableMapping[tuple[int, str], tuple[str, ...]] = field(
        default_factory=lambda: TTLCache(1_000, ttl=3600)
    )
    # Chats that lately refused a card.
    unreachable: MutableMapping[int, bool] = field(
        default_factory=lambda: TTLCache(10_000, ttl=600)
    )

    def voice(self, language: str) -> Voice:
        return Voice(language, self.renamed)

    def language_of(self, user: User, default: str = "en") -> str:
        return self.service.people.get(user.id).language or client_language(user) or default

    def notice(
        self,
        group: Group,
        phrase: Phrase,
        reply_to: int | None = None,
        thread_id: int | None = None,
    ) -> list[Call]:
        text = self.voice(group.language).say(phrase)
        return calls.send(group.chat_id, text, reply_to=reply_to, thread_id=thread_id)

    def start_link(self, token: str) -> str:
        return f"https://t.me/{self.bot.username}?start={LINK_PREFIX}{token}"


def client_language(user: User) -> str | None:
    """The nearest that Fenlei has to the language of a user's Telegram, if that is known."""
    if not user.language_code:
        return None
    return "zh" if user.language_code.lower().startswith("zh") else "en"
