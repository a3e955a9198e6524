"""One call in place of several that are waiting in a lane."""

from collections.abc import Sequence
from dataclasses import replace

from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call

DELETED_AT_ONCE = 100
MERGED_FROM = 4


def one_deletion(deletions: Sequence[Call]) -> Call:
    message_ids = sorted({call.parameters["message_id"] for call in deletions})
    if len(message_ids) == 1:
        return deletions[0]
    return Call("delete_messages", deletions[0].chat_id, {"message_ids": message_ids})


def are_alike(notice: Call, other: Call) -> bool:
    return notice.digest == other.digest and _thread(notice) == _thread(other)


def one_notice(alike: Sequence[Call]) -> Call:
    latest = alike[-1]
    text = f"{len(alike)} × {latest.digest}"
    [merged] = calls.send(latest.chat_id, text, thread_id=_thread(latest))
    return replace(merged, expires=latest.expires, card_of=latest.card_of)


def _thread(notice: Call) -> int | None:
    return notice.parameters.get("message_thread_id")
