"""What an admin makes of a case, by a press or by a command: upholding it, or overturning it.

`stored` is the case as the admin saw it, or None if their command has just made it.
"""

from dataclasses import dataclass, replace

from fenlei.catalogue import Phrase, Refusal
from fenlei.moderation import Action, Case, Outcome, Reason
from fenlei.moderation.followup import on_confirming
from fenlei.naming import HAM, SPAM
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.groups import enforcement
from fenlei.telegram.groups.screening import sender_of
from fenlei.telegram.request import Request

_BURST_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Ruling:
    case: Case
    calls: list[Call]
    not_learned: Phrase | None = None  # Why the layer could not take the text.
    not_lifted: Phrase | None = None  # Why the sanction stays.


async def uphold(request: Request, case: Case, stored: Case | None) -> Ruling:
    """Teach the case's category, and do whatever the rule was waiting to do."""
    rules, sender = request.the_group.rules, await sender_of(request.runtime, case)
    due = on_confirming(case, sender, rules, may_sanction=request.restricts)
    if case.decision.reason is Reason.ADMIN:
        case = replace(case, decision=due)
    category, text = case.decision.category, case.flagged_text
    # Too short a text would turn everyday words into signs of spam.
    if category == SPAM and not case.is_learnable:
        text = ""
    taught, not_learned = await _teach(request, category, text)
    if category == SPAM:
        await request.service.cases.discredit(case.chat_id, case.sender_id)
        if case.media_id and not text:
            await request.service.cases.set_marked(case.chat_id, case.media_id, True)
    case = case.enforced(due, rules, request.service.now())
    case = await _close(request, case, stored, Outcome.CONFIRMED, taught)
    return Ruling(case, _enforced(request, case, due.action), not_learned)


async def remove(request: Request, case: Case, stored: Case | None) -> Ruling:
    """Delete the post, with no lesson and no strike."""
    case = await _close(request, replace(case, removed=True), stored, Outcome.REMOVED, None)
    return Ruling(case, _enforced(request, case, Action.DELETE))


async def overturn(request: Request, case: Case, category: str | None, text: str = "") -> Ruling:
    """Lift the sanction, restore the post and withdraw the strike.

    With a category, also teach the flagged text, or `text` where the admin has that before them.
    """
    if case.sanction:
        request.need_restrict_right()
    taught, not_learned = await _teach(request, category, text or case.flagged_text)
    if case.media_id and (category or case.outcome is Outcome.CONFIRMED):
        await request.service.cases.set_marked(case.chat_id, case.media_id, False)
    outcome = Outcome.CORRECTED if category else Outcome.DISMISSED
    closed = await _close(request, case.reversed(), case, outcome, taught)
    stays = await _is_upheld_elsewhere(request, case)
    undone = replace(case, sanction=None) if stays else case
    calls = [*enforcement.reverse(request.runtime, request.the_group, undone)]
    return Ruling(closed, calls, not_learned, Phrase("sanction-stays") if stays else None)


async def recategorise(request: Request, case: Case, category: str) -> Ruling:
    """A post stays removed, or is removed now, if that is what its true category calls for."""
    if category == case.decision.category:
        return await uphold(request, case, case)
    removes = category == SPAM or request.the_group.rules.rule(category).action.removes
    if category == HAM or not removes:
        return await overturn(request, case, category)
    decision = replace(case.decision, category=category, confidence=None)
    return await uphold(request, replace(case, decision=decision), case)


async def _is_upheld_elsewhere(request: Request, case: Case) -> bool:
    """Whether an admin confirmed the same sanction for another post of the same burst."""
    return case.sanction is not None and any(
        other.id != case.id
        and (other.outcome, other.sanction) == (Outcome.CONFIRMED, case.sanction)
        and other.created >= case.created - _BURST_SECONDS
        for other in await request.service.cases.of_sender(case.chat_id, case.sender_id)
    )


async def _teach(
    request: Request, category: str | None, text: str
) -> tuple[str | None, Phrase | None]:
    """The category taught, or why none was. A full layer must not keep spam from being removed."""
    if not (category and text):
        return None, None
    try:
        await request.service.teach(category, text, request.layer, author=request.author)
    except Refusal as refusal:
        return None, refusal.phrase
    return category, None


async def _close(
    request: Request, case: Case, stored: Case | None, outcome: Outcome, taught: str | None
) -> Case:
    closed = case.closed(outcome, request.author, taught)
    return await request.service.cases.save(closed, replacing=stored)


def _enforced(request: Request, case: Case, action: Action) -> list[Call]:
    return [*enforcement.enforce(request.runtime, request.the_group, case, action)]
