"""What a handler answers, and the calls that say it in the right place and language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from fenlei.catalogue import Phrase, excerpt, lines, without_markup
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call, Keyboard

if TYPE_CHECKING:
    from fenlei.telegram.delivery.jobs import Job

T = TypeVar("T")

BUTTON_PREFIX = "fenlei:"


class Button(NamedTuple):
    label: Phrase | str
    data: str


def button(label: Phrase | str, verb: str, layer: int, *arguments: object) -> Button:
    """Its data names the layer, in which the presser's rights are checked at every press."""
    return Button(label, BUTTON_PREFIX + ":".join(map(str, (verb, layer, *arguments))))


def confirmation(label: Phrase, verb: str, layer: int, token: str) -> list[list[Button]]:
    cancel = button(Phrase("button-cancel"), "cancel", layer, token)
    return [[button(label, verb, layer, token), cancel]]


def page_buttons(
    page: int, has_more: bool, verb: str, layer: int, *arguments: object
) -> list[Button]:
    """The page's number goes last in their data."""
    previous = button(Phrase("button-previous"), verb, layer, *arguments, page - 1)
    following = button(Phrase("button-next"), verb, layer, *arguments, page + 1)
    return [each for each, is_due in ((previous, page > 0), (following, has_more)) if is_due]


def in_rows(buttons: Sequence[Button], width: int) -> list[list[Button]]:
    return [list(buttons[start : start + width]) for start in range(0, len(buttons), width)]


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    start: int  # The first item's index in the whole list.
    has_more: bool

    @classmethod
    def of(cls, items: Sequence[T], wanted: int, size: int) -> "Page[T]":
        """The nearest page that there is, since a list may have shrunk under its buttons."""
        number = max(min(wanted, (len(items) - 1) // size), 0)
        start, end = number * size, (number + 1) * size
        return cls(items[start:end], number, start, end < len(items))

    def buttons(self, verb: str, layer: int, *arguments: object) -> list[Button]:
        return page_buttons(self.number, self.has_more, verb, layer, *arguments)


@dataclass(frozen=True, slots=True)
class Reply:
    """An answer to a press replaces the pressed message, unless it is `separate`."""

    phrase: Phrase | None = None
    buttons: Sequence[Sequence[Button]] = ()
    private: bool = False
    separate: bool = False
    names_group: bool = True  # When it is about a group, and is given elsewhere.
    reply_to: int | None = None
    language: str | None = None  # For the answer that confirms a change of language.
    file: tuple[str, bytes] | None = None  # Only a job can send one.
    calls: Sequence[Call] = ()
    job: "Job | None" = None


@dataclass(frozen=True, slots=True)
class Voice:
    language: str
    renamed: Mapping[str, str]

    def say(self, phrase: Phrase) -> str:
        return phrase.html(self.language, self.renamed)

    def plain(self, phrase: Phrase) -> str:
        return without_markup(self.say(phrase))

    def keyboard(self, buttons: Sequence[Sequence[Button]]) -> Keyboard:
        return [[self._key(each) for each in row] for row in buttons if row]

    def _key(self, button: Button) -> dict[str, str]:
        label = self.plain(button.label) if isinstance(button.label, Phrase) else button.label
        return {"text": excerpt(label, 40), "callback_data": button.data}


@dataclass(frozen=True, slots=True)
class Place:
    """Where a request came from, and so where its answers go."""

    chat_id: int
    user_id: int  # The group's own id, for an anonymous admin.
    language: str
    private_language: str
    message_id: int | None = None
    thread_id: int | None = None
    pressed: bool = False
    layer: int = 0
    group_title: str | None = None

    def answer(self, reply: Reply, renamed: Mapping[str, str]) -> list[Call]:
        if reply.phrase is None:
            return []
        if reply.private and self.chat_id != self.user_id:
            return self._answer_privately(reply, renamed)
        voice, phrase = Voice(reply.language or self.language, renamed), reply.phrase
        if reply.names_group and self.group_title is not None and self.chat_id != self.layer:
            phrase = lines(Phrase("in-group", group=self.group_title), phrase)
        text, keyboard = voice.say(phrase), voice.keyboard(reply.buttons)
        if reply.file:
            upload = calls.upload(self.chat_id, *reply.file, text, self.thread_id)
            return [self._or_else(upload, Phrase("file-not-sent"), renamed)]
        if self.pressed and self.message_id and not reply.separate:
            return [calls.edit(self.chat_id, self.message_id, text, keyboard)]
        where = {"reply_to": reply.reply_to or self.message_id, "thread_id": self.thread_id}
        return calls.send(self.chat_id, text, keyboard=keyboard, **where)

    def privately(self) -> "Place":
        if self.chat_id == self.user_id:
            return self
        private = replace(self, chat_id=self.user_id, language=self.private_language)
        return replace(private, message_id=None, thread_id=None, pressed=False)

    def _answer_privately(self, reply: Reply, renamed: Mapping[str, str]) -> list[Call]:
        first, *rest = self.privately().answer(replace(reply, reply_to=None), renamed)
        return [self._or_else(first, Phrase("start-me-privately"), renamed), *rest]

    def _or_else(self, call: Call, excuse: Phrase, renamed: Mapping[str, str]) -> Call:
        """The call, with what to say here if Telegram refuses it."""
        [fallback] = self.answer(Reply(excuse, separate=True), renamed)
        return replace(call, if_refused=fallback)
