"""Telling a group's admins, once, why Telegram refused a call and what to do about it."""

from telegram.error import Forbidden, TelegramError

from fenlei.catalogue import Phrase
from fenlei.telegram.delivery.calls import Call, Lane
from fenlei.telegram.groups.cards import recipients, say_cases_wait
from fenlei.telegram.runtime import Runtime


async def explain_refusal(runtime: Runtime, call: Call, error: TelegramError) -> None:
    groups = runtime.service.groups
    if call.card_of is not None:
        if isinstance(error, Forbidden) or "chat not found" in error.message.lower():
            runtime.unreachable[call.chat_id] = True
        group = await groups.get(call.card_of) if call.card_of else None
        if group and not await recipients(runtime, group):
            runtime.outbox.send(await say_cases_wait(runtime, group))
        return
    notice = _cure(call, error.message.lower())
    if (
        notice
        and (group := await groups.get(call.chat_id))
        and await groups.tell_once(group, notice)
    ):
        runtime.outbox.send(runtime.notice(group, Phrase(notice)))


def _cure(call: Call, description: str) -> str | None:
    if call.method == "set_message_reaction":
        return "cannot-react" if "reaction_invalid" in description else None
    if call.lane is not Lane.ENFORCEMENT:
        return None
    if "supergroup" in description:
        return "cannot-mute" if call.method == "restrict_chat_member" else None
    if not any(sign in description for sign in ("rights", "be deleted", "admin_required")):
        return None
    return "cannot-delete" if call.method.startswith("delete") else "cannot-restrict"
