"""A command or a press on its way to a handler, and how handlers declare who may use them."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeVar

from telegram import Message, User

from fenlei.catalogue import Phrase, Refusal
from fenlei.moderation import Post
from fenlei.service import Service
from fenlei.service.groups import Group
from fenlei.telegram.reading import read_post, replied_to
from fenlei.telegram.replies import Place, Reply, confirmation
from fenlei.telegram.runtime import Feature, Runtime

T = TypeVar("T")

_QUOTED = re.compile(r'["“「]([^"”」\n]+)["”」](?:\s+(.*))?', re.DOTALL)


class Access(Enum):
    PERSONAL = auto()  # Anyone, about themselves: no layer is involved.
    ANYONE = auto()  # Whoever may ask for a label here.
    TEACHERS = auto()
    ADMINS = auto()  # Teachers of a group's layer.
    OWNERS = auto()  # In private.


class Unidentified(Exception):
    """An anonymous admin has to show who they are by pressing a button."""


@dataclass(frozen=True, slots=True)
class Request:
    runtime: Runtime
    place: Place
    message: Message | None  # The command, or the message that has the pressed button.
    argument: str = ""
    group: Group | None = None  # The group in question, also when it is managed from elsewhere.
    user: User | None = None  # None for a chat that posts in its own name.
    restricts: bool = False  # Whether the sender may mute and ban there.

    @property
    def service(self) -> Service:
        return self.runtime.service

    @property
    def layer(self) -> int:
        return self.place.layer

    @property
    def author(self) -> int:
        return self.place.user_id

    @property
    def is_private(self) -> bool:
        return self.place.chat_id > 0

    @property
    def is_anonymous(self) -> bool:
        return self.author == self.place.chat_id < 0

    @property
    def the_group(self) -> Group:
        if self.group is None:
            raise Refusal("group-needed")
        return self.group

    def about(self, group: Group | None) -> "Request":
        layer, title = (group.chat_id, group.title) if group else (0, None)
        return replace(self, group=group, place=replace(self.place, layer=layer, group_title=title))

    def first_word_and_rest(self) -> tuple[str, str]:
        if quoted := _QUOTED.fullmatch(self.argument):
            return quoted[1], quoted[2] or ""
        first, *rest = self.argument.split(maxsplit=1) or [""]
        return first, "".join(rest)

    def fields(self, count: int) -> list[str]:
        """A button's arguments. A client can send any data at all."""
        fields = self.argument.split(":")
        if len(fields) != count:
            raise Refusal("offer-gone")
        return fields

    async def make_offer(self, offer: object) -> str:
        return await self.service.offers.make(self.layer, self.author, offer)

    async def offer(self, token: str, kind: type[T]) -> T:
        return await self.service.offers.read(self.layer, token, kind)

    async def spend_offer(self, kind: type[T]) -> T:
        """The offer that the pressed button names, which no later press will find."""
        return await self.service.offers.take(self.layer, self.argument, kind)

    async def ask_first(self, question: Phrase, label: Phrase, verb: str, offer: object) -> Reply:
        return Reply(question, confirmation(label, verb, self.layer, await self.make_offer(offer)))

    def replied_post(self) -> Post | None:
        replied = replied_to(self.message) if self.message else None
        if replied and replied.from_user and replied.from_user.id == self.runtime.bot.id:
            raise Refusal("reply-to-original")
        return read_post(replied) if replied else None

    def subject(self, given: str, usage: str) -> str:
        """The text that a command is about: the one given, or else the message it replies to."""
        if given:
            return given
        if (post := self.replied_post()) is None:
            raise Refusal(usage)
        if not post.text:
            raise Refusal("message-has-no-text")
        return post.text

    def need_restrict_right(self) -> None:
        if not self.restricts:
            raise Unidentified if self.is_anonymous else Refusal("restrict-right-needed")


Handler = Callable[[Request], Awaitable[Reply]]


@dataclass(frozen=True, slots=True)
class Route:
    name: str
    handler: Handler
    access: Access
    feature: Feature | None = None
    private: bool = False  # The answer holds stored text or statistics.
    is_button: bool = False
    section: str = ""  # Of the help.


def command(
    name: str, access: Access, feature: Feature | None = None, *, private: bool = False
) -> Callable[[Handler], Route]:
    return lambda handler: Route(name, handler, access, feature, private)


def pressed(verb: str, access: Access, *, private: bool = False) -> Callable[[Handler], Route]:
    return lambda handler: Route(verb, handler, access, private=private, is_button=True)


def number(field: str, base: int = 10) -> int:
    """A whole number from a button's data."""
    try:
        value = int(field, base)
    except ValueError:
        raise Refusal("offer-gone") from None
    if abs(value) >= 2**63:
        raise Refusal("offer-gone")
    return value
