"""What follows when Telegram refuses a call: another way for a card, or one word to the admins."""

from telegram.error import TelegramError

from fenlei.catalogue import Phrase
from fenlei.moderation import Action
from fenlei.telegram.delivery.calls import Call, Lane
from fenlei.telegram.groups.audience import Audience
from fenlei.telegram.runtime import Runtime

RIGHTS_NOTICES = frozenset({"cannot-delete", "cannot-restrict", "cannot-mute", "cannot-react"})

_SIGNS_OF_NO_RIGHT = ("rights", "be deleted", "admin_required")


async def explain_refusal(runtime: Runtime, call: Call, error: TelegramError) -> None:
    if call.card_of:
        await _redirect_card(runtime, call.chat_id, call.card_of)
    elif notice := _cure(call, error.message.lower()):
        if call.enforces:
            await runtime.service.cases.note_refused(call.enforces, _action_of(call))
        group = await runtime.service.groups.get(call.chat_id)
        if group and await runtime.service.groups.tell_once(group, notice):
            runtime.outbox.send(runtime.notice(group, Phrase(notice)))


async def _redirect_card(runtime: Runtime, chat_id: int, case_id: int) -> None:
    """From the log chat to the admins, and from the last of those to a word in the group."""
    runtime.unreachable[chat_id] = True
    case = await runtime.service.cases.get(case_id)
    if case and (group := await runtime.service.groups.get(case.chat_id)):
        audience = await Audience.of(runtime, group)
        if chat_id == group.log_chat or not audience.languages:
            runtime.outbox.send(await audience.show(case))


def _action_of(call: Call) -> Action:
    if call.lane is Lane.DELETION:
        return Action.DELETE
    return Action.MUTE if call.method == "restrict_chat_member" else Action.BAN


def _cure(call: Call, description: str) -> str | None:
    lacks_right = any(sign in description for sign in _SIGNS_OF_NO_RIGHT)
    if call.method == "set_message_reaction" and "reaction_invalid" in description:
        return "cannot-react"
    if call.method == "restrict_chat_member" and "supergroup" in description:
        return "cannot-mute"
    if call.lane is Lane.DELETION and lacks_right:
        return "cannot-delete"
    if call.lane is Lane.SANCTION and lacks_right:
        return "cannot-restrict"
    return None
