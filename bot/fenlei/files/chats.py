"""Telegram Desktop's `result.json`, for one chat or a whole account."""

import re
from typing import Any

from fenlei.catalogue import Refusal
from fenlei.files.tables import Place, Table
from fenlei.naming import SPAM

_COMMAND = re.compile(r"/[A-Za-z][A-Za-z0-9_@]*(\s|$)")
_SPAM_TAG = f"#{SPAM}"


def without_entities(item: dict[str, Any]) -> dict[str, Any]:
    """Drop a message's second copy of its text, which takes most of an export's memory."""
    if "date_unixtime" in item:
        item.pop("text_entities", None)
    return item


def is_export(document: Any) -> bool:
    match document:
        case {"messages": list(), "type": str()} | {"chats": {"list": list()}}:
            return True
    return False


def read_export(document: dict[str, Any], file: str) -> list[Table]:
    try:
        if "messages" in document:
            return [_table(document, Place(file, unit="message"))]
        groups = (document.get(group, {}).get("list", []) for group in ("chats", "left_chats"))
        chats = [chat for group in groups for chat in group]
        return [
            _table(chat, Place(file, str(chat.get("name") or ""), unit="message")) for chat in chats
        ]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Refusal("file-damaged", file=file) from error


def _table(chat: dict[str, Any], origin: Place) -> Table:
    """What people wrote. Joins, pins and pictures without a caption are left out."""
    rows, numbers, commands, answers = [], [], set(), set()
    for message in chat.get("messages", []):
        if message.get("type") != "service" and (text := _text(message.get("text") or "")):
            number = int(message.get("id", 0))
            rows.append((number, message.get("date"), message.get("from"), text))
            numbers.append(number)
            if _COMMAND.match(text):
                commands.add(number)
            elif message.get("reply_to_message_id") in commands or text == _SPAM_TAG:
                answers.add(number)
    keys = ["id", "date", "from", "text"]
    return Table("chat", origin, rows, numbers, keys, bot_talk=frozenset(commands | answers))


def _text(text: Any) -> str:
    if isinstance(text, str):
        return text
    return "".join(part if isinstance(part, str) else part["text"] for part in text)
