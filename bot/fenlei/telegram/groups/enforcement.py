"""The calls that carry a case out, and those that take it back."""

import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import wrap

from telegram import ChatPermissions

from fenlei.catalogue import Phrase, lines
from fenlei.moderation import Action, Case
from fenlei.naming import SPAM
from fenlei.service.groups import Group
from fenlei.telegram import wording
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.runtime import Runtime

_NOTICE_SECONDS = 60
_QUOTE_CHARACTERS = 1_800


def enforce(runtime: Runtime, group: Group, case: Case, action: Action) -> Iterator[Call]:
    """Public notices name neither the sender nor the text, which would advertise them."""
    if action.removes:
        yield from (calls.delete(case.posted_in, message_id) for message_id in case.message_ids)
    if action.sanctions:
        yield _sanction(case, action)
    if action is Action.REACT:
        yield _reaction(case, "👎" if case.decision.category in (SPAM, None) else "👀")
    elif action is Action.TAG:
        name = re.sub(r"\W", "_", case.decision.category or case.decision.reason)
        yield _notice(runtime, group, case, Phrase("tag", category=name), as_reply=True)
    elif action is Action.WARN:
        yield _notice(runtime, group, case, Phrase("notice-warn"), as_reply=True)
    elif action.sanctions:
        phrase = Phrase(f"notice-{action}", duration=wording.duration(case.mute_seconds))
        yield _notice(runtime, group, case, phrase, as_reply=False)


def reverse(runtime: Runtime, group: Group, case: Case) -> Iterator[Call]:
    yield from lift(case)
    if case.decision.action is Action.REACT and not case.decision.dry_run:
        yield _reaction(case, None)
    if case.removed and case.evidence and case.evidence.text:
        heading = Phrase("restored", name=case.evidence.sender_name)
        pieces = wrap(
            case.evidence.text, _QUOTE_CHARACTERS, expand_tabs=False, replace_whitespace=False
        )
        phrase = lines(heading, *(Phrase("quoted", text=piece) for piece in pieces))
        yield from runtime.notice(group, phrase, thread_id=case.thread_id)


def lift(case: Case) -> Iterator[Call]:
    chat_id, sender_id = case.chat_id, case.sender_id
    if case.sanction and sender_id < 0:
        yield Call("unban_chat_sender_chat", chat_id, {"sender_chat_id": sender_id})
    elif case.sanction is Action.BAN:
        # Without `only_if_banned`, this would remove someone who has come back.
        yield Call("unban_chat_member", chat_id, {"user_id": sender_id, "only_if_banned": True})
    elif case.sanction is Action.MUTE:
        allowed = ChatPermissions.all_permissions().to_dict()
        yield Call("restrict_chat_member", chat_id, {"user_id": sender_id, "permissions": allowed})


def _sanction(case: Case, action: Action) -> Call:
    if case.sender_id < 0:
        return Call("ban_chat_sender_chat", case.chat_id, {"sender_chat_id": case.sender_id})
    if action is Action.BAN:
        return Call("ban_chat_member", case.chat_id, {"user_id": case.sender_id})
    silence = ChatPermissions.no_permissions().to_dict()
    parameters = {
        "user_id": case.sender_id,
        "for_seconds": case.mute_seconds,
        "permissions": silence,
    }
    return Call("restrict_chat_member", case.chat_id, parameters)


def _reaction(case: Case, emoji: str | None) -> Call:
    parameters = {"message_id": case.message_ids[0], "reaction": emoji or ()}
    return Call("set_message_reaction", case.posted_in, parameters)


def _notice(runtime: Runtime, group: Group, case: Case, phrase: Phrase, as_reply: bool) -> Call:
    reply_to = case.message_ids[0] if as_reply and case.posted_in == group.chat_id else None
    [call] = runtime.notice(group, phrase, reply_to, case.thread_id)
    expires = runtime.service.now() + _NOTICE_SECONDS
    return replace(call, expires=expires, digest=call.parameters["text"])
