"""A call to the Bot API as a value, which can be stored and made later."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

Keyboard = Sequence[Sequence[dict[str, str]]]

# Both spelled out, so that a host's `Defaults` cannot change them.
_TEXT_OPTIONS = {"parse_mode": "HTML", "link_preview_options": {"is_disabled": True}}
_REPLY = "reply_parameters"
_LINE = re.compile(r"(?:<code>.*?</code>|[^\n])*\n?", re.DOTALL)
_UNSEEN = re.compile(r"<[^>]*>|(?<=&)\w+;")
_MESSAGE_UNITS = 4096
_MESSAGE_TAGS = 180  # Telegram formats no more than 100 entities.


class Lane(Enum):
    """A chat's calls wait only behind calls in the same lane."""

    NOTICE = "notice"
    DELETION = "deletion"
    SANCTION = "sanction"
    OTHER = "other"

    @property
    def enforces(self) -> bool:
        return self in (Lane.DELETION, Lane.SANCTION)


@dataclass(frozen=True, slots=True)
class Call:
    method: str  # As python-telegram-bot names it.
    chat_id: int
    parameters: dict[str, Any] = field(default_factory=dict)
    expires: int | None = None
    # Where several calls with one digest are waiting, it is sent in their place.
    digest: str | None = None
    card_of: int | None = None  # The case that this call shows.
    notice_of: int | None = None  # The case that it announces in the group.
    enforces: int | None = None  # The case that it carries out.
    if_made: "Call | None" = None
    if_refused: "Call | None" = None

    @property
    def lane(self) -> Lane:
        if self.method.startswith(("send_", "edit_")):
            return Lane.NOTICE
        if self.method.startswith("delete_message"):
            return Lane.DELETION
        if self.method.startswith(("ban_", "unban_", "restrict_")):
            return Lane.SANCTION
        return Lane.OTHER

    @property
    def names_message(self) -> bool:
        """Whether it is about a message, whose id means nothing in any other chat."""
        return not self.parameters.keys().isdisjoint(("message_id", "message_ids"))

    def moved_to(self, chat_id: int) -> "Call":
        """The same call, for a group that has become a supergroup."""
        parameters = {key: each for key, each in self.parameters.items() if key != _REPLY}
        return replace(self, chat_id=chat_id, parameters=parameters)

    def arguments(self, now: int) -> dict[str, Any]:
        arguments = dict(self.parameters)
        if self.method not in ("answer_callback_query", "set_my_commands"):
            arguments["chat_id"] = self.chat_id
        # Telegram reads an end date under 30 seconds away as "forever", so it is set on sending.
        if seconds := arguments.pop("for_seconds", None):
            arguments["until_date"] = now + seconds
        return arguments


def send(
    chat_id: int,
    markup: str,
    *,
    keyboard: Keyboard = (),
    reply_to: int | None = None,
    thread_id: int | None = None,
) -> list[Call]:
    """One message, or several where the text is too long for one."""
    texts = list(_split(markup))
    place = _place(reply_to, thread_id)
    keys = [_keys(())] * (len(texts) - 1) + [_keys(keyboard)]
    return [
        Call("send_message", chat_id, {"text": text} | _TEXT_OPTIONS | place | buttons)
        for text, buttons in zip(texts, keys, strict=True)
    ]


def edit(chat_id: int, message_id: int, markup: str, keyboard: Keyboard = ()) -> Call:
    parameters = {"message_id": message_id, "text": next(_split(markup))} | _TEXT_OPTIONS
    return Call("edit_message_text", chat_id, parameters | _keys(keyboard))


def upload(chat_id: int, name: str, data: bytes, caption: str, thread_id: int | None) -> Call:
    kind = "photo" if name.endswith(".png") else "document"
    parameters = {kind: data, "filename": name, "caption": caption, "parse_mode": "HTML"}
    options = _place(None, thread_id) | {"write_timeout": 300}
    return Call(f"send_{kind}", chat_id, parameters | options)


def answer_press(user_id: int, query_id: str, alert: str | None, now: int) -> Call:
    parameters = {"callback_query_id": query_id, "text": alert, "show_alert": alert is not None}
    return Call("answer_callback_query", user_id, parameters, expires=now + 60)


def delete(chat_id: int, message_id: int) -> Call:
    return Call("delete_message", chat_id, {"message_id": message_id})


def _place(reply_to: int | None, thread_id: int | None) -> dict[str, Any]:
    reply = {"message_id": reply_to, "allow_sending_without_reply": True}
    return {"message_thread_id": thread_id, _REPLY: reply if reply_to else None}


def _keys(keyboard: Keyboard) -> dict[str, Any]:
    # A plain dict also stays clear of a host's arbitrary callback data.
    return {"reply_markup": {"inline_keyboard": keyboard}} if keyboard else {}


def _split(markup: str) -> Iterator[str]:
    page = ""
    for line in _LINE.findall(markup):
        if page.strip() and not _fits(page + line):
            yield page.strip()
            page = ""
        page += line
    yield page.strip()


def _fits(markup: str) -> bool:
    units = len(_UNSEEN.sub("", markup).encode("utf-16-le")) // 2
    return units <= _MESSAGE_UNITS and markup.count("<") <= _MESSAGE_TAGS
