"""The calls that carry a case out, and those that take it back."""

import re
from collections.abc import Iterator
from dataclasses import replace

from telegram import ChatPermissions

from fenlei.catalogue import Phrase, lines
from fenlei.moderation import Action, Case, Evidence
from fenlei.service.groups import Group
from fenlei.telegram import wording
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.runtime import Runtime

_NOTICE_SECONDS = 60

# At two UTF-16 units a character, a piece this long still fits in one message.
_QUOTE_PIECE = re.compile(r".{1,1800}", re.DOTALL)


def enforce(runtime: Runtime, group: Group, case: Case, action: Action) -> Iterator[Call]:
    """Public notices name neither the sender nor the text, which would advertise them."""
    if action.removes:
        for message_id in case.message_ids:
            yield replace(calls.delete(case.posted_in, message_id), enforces=case.id)
        yield from _retraction(runtime, case)
    if action.sanctions:
        phrase = Phrase(f"notice-{action}", duration=wording.duration(case.mute_seconds))
        notice = _notice(runtime, group, case, phrase)
        yield replace(_sanction(case, action), enforces=case.id, if_made=notice)
    elif action is Action.REACT:
        yield _reaction(case, "👀" if case.decision.is_topic_mark else "👎")
    elif action is Action.TAG:
        hashtag = re.sub(r"\W", "_", case.decision.category or case.decision.reason)
        yield _notice(runtime, group, case, Phrase("tag", category=hashtag))
    elif action is Action.WARN:
        yield _notice(runtime, group, case, Phrase("notice-warn"))


def reverse(runtime: Runtime, group: Group, case: Case) -> Iterator[Call]:
    yield from lift(case)
    yield from _retraction(runtime, case)
    if case.decision.effect is Action.REACT:
        yield _reaction(case, None)
    if case.removed and case.evidence and case.evidence.text:
        yield from runtime.notice(group, _restored(case.evidence), thread_id=case.thread_id)


def lift(case: Case) -> Iterator[Call]:
    if case.sanction and case.sender_id < 0:
        yield Call("unban_chat_sender_chat", case.chat_id, {"sender_chat_id": case.sender_id})
    elif case.sanction is Action.BAN:
        # Without `only_if_banned`, this would remove someone who has come back.
        parameters = {"user_id": case.sender_id, "only_if_banned": True}
        yield Call("unban_chat_member", case.chat_id, parameters)
    elif case.sanction is Action.MUTE:
        yield _restriction(case, ChatPermissions.all_permissions())


def _sanction(case: Case, action: Action) -> Call:
    if case.sender_id < 0:
        return Call("ban_chat_sender_chat", case.chat_id, {"sender_chat_id": case.sender_id})
    if action is Action.BAN:
        return Call("ban_chat_member", case.chat_id, {"user_id": case.sender_id})
    return _restriction(case, ChatPermissions.no_permissions(), for_seconds=case.mute_seconds)


def _restriction(case: Case, permissions: ChatPermissions, **more: int) -> Call:
    parameters = {"user_id": case.sender_id, "permissions": permissions.to_dict(), **more}
    return Call("restrict_chat_member", case.chat_id, parameters)


def _reaction(case: Case, emoji: str | None) -> Call:
    parameters = {"message_id": case.message_ids[0], "reaction": emoji or ()}
    return Call("set_message_reaction", case.posted_in, parameters)


def _notice(runtime: Runtime, group: Group, case: Case, phrase: Phrase) -> Call:
    is_there = not case.removed and case.posted_in == group.chat_id
    reply_to = case.message_ids[0] if is_there else None
    [call] = runtime.notice(group, phrase, reply_to, case.thread_id)
    expires = runtime.service.now() + _NOTICE_SECONDS
    return replace(call, expires=expires, digest=call.parameters["text"], notice_of=case.id)


def _retraction(runtime: Runtime, case: Case) -> Iterator[Call]:
    if retraction := runtime.outbox.retractions.get(case.id):
        yield retraction


def _restored(evidence: Evidence) -> Phrase:
    pieces = (Phrase("quoted", text=piece) for piece in _QUOTE_PIECE.findall(evidence.text))
    return lines(Phrase("post-restored", name=evidence.sender_name), *pieces)
