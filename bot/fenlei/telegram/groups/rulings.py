"""What an admin makes of a case, by a press or by a command: upholding it, or overturning it.

`stored` is the case as the admin saw it, or None if their command has just made it.
"""

from dataclasses import dataclass, replace

from fenlei.catalogue import Phrase, Refusal
from fenlei.moderation import Action, Case, Outcome, Reason, is_learnable
from fenlei.moderation.followup import on_confirming
from fenlei.naming import HAM, SPAM
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.groups import enforcement
from fenlei.telegram.groups.screening import sender_of
from fenlei.telegram.request import Request


@dataclass(frozen=True, slots=True)
class Ruling:
    case: Case
    calls: list[Call]
    not_learned: Phrase | None = None  # Why the layer could not take the text.


async def uphold(request: Request, case: Case, stored: Case | None) -> Ruling:
    """Teach the case's category, and do whatever the rule was waiting to do."""
    group, sender = request.the_group, await sender_of(request.runtime, case)
    due = on_confirming(case, sender, group.rules, may_sanction=request.restricts)
    if case.decision.reason is Reason.ADMIN:
        case = replace(case, decision=due)
    case = case.enforced(due, group.rules, request.service.now())
    calls = [*enforcement.enforce(request.runtime, group, case, due.action)]
    text = case.flagged_text
    if case.decision.category == SPAM:
        await request.service.cases.discredit(case.chat_id, case.sender_id)
        # Too short a text would turn everyday words into signs of spam.
        text = text if is_learnable(text) else ""
        if case.media_id and not text:
            await request.service.cases.set_marked(case.chat_id, case.media_id, True)
    closed = case.closed(Outcome.CONFIRMED, request.author, case.decision.category)
    return await _conclude(request, Ruling(closed, calls), stored, text)


async def remove(request: Request, case: Case, stored: Case | None) -> Ruling:
    """Delete the post, with no lesson and no strike."""
    closed = replace(case, removed=True).closed(Outcome.REMOVED, request.author)
    calls = [*enforcement.enforce(request.runtime, request.the_group, closed, Action.DELETE)]
    return await _conclude(request, Ruling(closed, calls), stored, text="")


async def overturn(request: Request, case: Case, category: str | None, text: str = "") -> Ruling:
    """Lift the sanction, restore the post and withdraw the strike.

    With a category, also teach the flagged text, or `text` where the admin has that before them.
    """
    if case.sanction:
        request.need_restrict_right()
    if case.media_id and (category or case.outcome is Outcome.CONFIRMED):
        await request.service.cases.set_marked(case.chat_id, case.media_id, False)
    calls = [*enforcement.reverse(request.runtime, request.the_group, case)]
    outcome = Outcome.CORRECTED if category else Outcome.DISMISSED
    closed = case.reversed().closed(outcome, request.author, category)
    return await _conclude(request, Ruling(closed, calls), case, text or case.flagged_text)


async def recategorise(request: Request, case: Case, category: str) -> Ruling:
    """A post stays removed, or is removed now, if that is what its true category calls for."""
    if category == case.decision.category:
        return await uphold(request, case, case)
    removes = category == SPAM or request.the_group.rules.rule(category).action.removes
    if category == HAM or not removes:
        return await overturn(request, case, category)
    decision = replace(case.decision, category=category, confidence=None)
    return await uphold(request, replace(case, decision=decision), case)


async def _conclude(request: Request, ruling: Ruling, stored: Case | None, text: str) -> Ruling:
    """Teach and store. A layer that is full must not keep a post from being removed."""
    case, not_learned = ruling.case, None
    if case.taught and text:
        try:
            await request.service.teach(case.taught, text, request.layer, author=request.author)
        except Refusal as refusal:
            not_learned = refusal.phrase
    if not_learned or not text:
        case = replace(case, taught=None)
    case = await request.service.cases.save(case, replacing=stored)
    return replace(ruling, case=case, not_learned=not_learned)
