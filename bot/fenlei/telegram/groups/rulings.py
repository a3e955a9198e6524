"""What an admin makes of a case, by a press or by a command: upholding it, or overturning it."""

from dataclasses import dataclass, replace

from fenlei.moderation import Action, Case, Outcome, Reason, is_learnable
from fenlei.moderation.policy import escalated
from fenlei.naming import HAM, SPAM
from fenlei.service.cases import ESTABLISHED
from fenlei.telegram.admins import RECENT_SECONDS
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.groups import enforcement
from fenlei.telegram.request import Request


@dataclass(frozen=True, slots=True)
class Ruling:
    case: Case
    calls: list[Call]
    marked_media: bool = False


async def uphold(request: Request, case: Case, stored: Case | None) -> Ruling:
    """Teach the case's category, and do whatever the rule was waiting to do."""
    cases, group = request.service.cases, request.the_group
    category, text = case.decision.category, case.flagged_text
    action, mute_seconds = await _action_due(request, case)
    # Too short a text would turn everyday words into signs of spam.
    learns = bool(text) and (category != SPAM or is_learnable(text))
    if case.decision.reason is Reason.ADMIN:
        case = replace(
            case, decision=replace(case.decision, action=action, mute_seconds=mute_seconds)
        )
    strike_until = request.service.now() + group.rules.strike_seconds if category else 0
    case = case.enforced(action, mute_seconds, strike_until)
    case = await _close(
        request, case, stored, Outcome.CONFIRMED, category if learns else None, text
    )
    media_id = case.evidence.media_id if case.evidence and category == SPAM and not learns else None
    if media_id:
        await cases.set_marked(group.chat_id, media_id, True)
    if category == SPAM:
        await cases.set_standing(group.chat_id, case.sender_id, ESTABLISHED, False)
        cases.watch.forget(group.chat_id, case.sender_id)
    return Ruling(
        case, [*enforcement.enforce(request.runtime, group, case, action)], bool(media_id)
    )


async def overturn(request: Request, case: Case, category: str | None, text: str = "") -> Ruling:
    """Lift the sanction, restore the post and withdraw the strike.

    With a category, also teach the flagged text, or `text` where the admin has that before them.
    """
    if case.sanction:
        request.need_restrict_right()
    calls = [*enforcement.reverse(request.runtime, request.the_group, case)]
    outcome = Outcome.CORRECTED if category else Outcome.DISMISSED
    text = text or case.flagged_text
    closed = await _close(request, case.reversed(), case, outcome, category if text else None, text)
    if category and case.evidence and case.evidence.media_id:
        await request.service.cases.set_marked(case.chat_id, case.evidence.media_id, False)
    return Ruling(closed, calls)


async def recategorise(request: Request, case: Case, category: str) -> Ruling:
    if category == case.decision.category:
        return await uphold(request, case, case)
    if category != HAM and request.the_group.rules.rule(category).action.removes:
        decision = replace(case.decision, category=category, confidence=None)
        return await uphold(request, replace(case, decision=decision), case)
    return await overturn(request, case, category)


async def _close(
    request: Request,
    case: Case,
    stored: Case | None,
    outcome: Outcome,
    taught: str | None,
    text: str,
) -> Case:
    closed = case.closed(outcome, request.author, taught)
    closed = await request.service.cases.save(closed, replacing=stored)
    if taught:
        await request.service.teaching.teach(request.layer, taught, text, request.author)
    return closed


async def _action_due(request: Request, case: Case) -> tuple[Action, int]:
    decision, rules = case.decision, request.the_group.rules
    by_command = decision.reason is Reason.ADMIN
    if decision.category is None:
        return Action.DELETE if by_command or decision.action is Action.REVIEW else Action.OFF, 0
    if decision.dry_run or (decision.action.punishes and case.in_force and not by_command):
        return Action.OFF, 0
    rule = rules.rule(decision.category)
    at_least = Action.DELETE if decision.category == SPAM else Action.OFF
    action = max(rule.action, at_least, key=lambda each: each.severity)
    if not action.punishes:
        return Action.OFF, 0
    strikes = await request.service.cases.strikes(case)
    due = escalated(
        replace(decision, action=action, mute_seconds=rule.mute_seconds), strikes, rules
    )
    immune = {case.chat_id, *await request.runtime.admins.of(case.chat_id, RECENT_SECONDS)}
    if due.action.sanctions and (
        not request.restricts or case.sender_id in immune or case.official
    ):
        return Action.DELETE, due.mute_seconds
    return due.action, due.mute_seconds
