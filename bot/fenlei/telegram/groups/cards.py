"""Cards: a case as the admins see it, with its buttons."""

from dataclasses import replace

from fenlei.catalogue import Phrase, excerpt, lines, paragraphs
from fenlei.moderation import Action, Case, Decision, Outcome, Reason
from fenlei.naming import SPAM
from fenlei.service.groups import Group
from fenlei.telegram import wording
from fenlei.telegram.admins import RECENT_SECONDS
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.replies import Button, Reply, button
from fenlei.telegram.runtime import Runtime

_TEXT_CHARACTERS = 1_200
_RECIPIENTS = 20


def card(runtime: Runtime, case: Case) -> Reply:
    evidence, decision = case.evidence, case.decision
    name = evidence.sender_name if evidence else "…"
    facts = lines(
        Phrase("card-title", number=case.id, what=what_was_done(decision)),
        Phrase("card-sender", name=name, id=case.sender_id),
        label(decision),
        Phrase("card-reason", reason=reason(decision)),
        Phrase(f"doubt-{decision.doubt}") if decision.doubt else None,
        Phrase("card-words", words=" · ".join(evidence.words))
        if evidence and evidence.words
        else None,
    )
    return Reply(paragraphs(facts, _text(case), _aftermath(runtime, case)), _buttons(case))


async def send_cards(runtime: Runtime, group: Group, case: Case) -> list[Call]:
    marks = case.decision.action.marks
    if marks and not group.cards_for_marks:
        return []
    reachable, reply, made = await recipients(runtime, group), card(runtime, case), []
    if not reachable and not marks:
        return await say_cases_wait(runtime, group)
    heading = Phrase("in-group", group=group.title)
    for chat_id, language in reachable.items():
        voice = runtime.voice(language)
        text, digest = (
            voice.say(lines(heading, reply.phrase)),
            Phrase("cards-merged", group=group.title),
        )
        made += [
            replace(call, digest=voice.say(digest), card_of=0 if marks else group.chat_id)
            for call in calls.send(chat_id, text, keyboard=voice.keyboard(reply.buttons))
        ]
    return made


async def recipients(runtime: Runtime, group: Group) -> dict[int, str]:
    """The chats that can take a group's cards, with their languages."""
    if group.log_chat and group.log_chat not in runtime.unreachable:
        return {group.log_chat: group.language}
    admins = (await runtime.admins.of(group.chat_id, RECENT_SECONDS)).values()
    users = [admin.user for admin in admins if admin.deletes and not admin.user.is_bot]
    reachable = [user for user in users if user.id not in runtime.unreachable][:_RECIPIENTS]
    return {user.id: runtime.language_of(user, group.language) for user in reachable}


async def say_cases_wait(runtime: Runtime, group: Group) -> list[Call]:
    due = await runtime.service.groups.tell_once(group, "cases-wait")
    return runtime.notice(group, Phrase("cases-wait")) if due else []


def what_was_done(decision: Decision) -> Phrase:
    if decision.dry_run:
        return Phrase("did-dry-run", action=wording.action(decision.action, decision.mute_seconds))
    return Phrase(f"did-{decision.action}", duration=wording.duration(decision.mute_seconds))


def reason(decision: Decision) -> Phrase:
    return Phrase(f"reason-{decision.reason}", entry=decision.blocked or "")


def outcome(runtime: Runtime, case: Case) -> Phrase:
    return Phrase(f"outcome-{case.outcome}", admin=runtime.admins.name(case.chat_id, case.admin_id))


def _aftermath(runtime: Runtime, case: Case) -> Phrase | None:
    if case.outcome is None:
        return None
    taught = Phrase("case-taught", category=case.taught) if case.taught else None
    done = case.sanction or (Action.DELETE if case.removed else None)
    duration = wording.duration(case.mute_seconds or 1)
    return lines(
        outcome(runtime, case),
        Phrase(f"did-{done}", duration=duration) if done else None,
        taught,
    )


def case_button(label: Phrase | str, verb: str, case: Case, *more: object) -> Button:
    return button(label, verb, case.chat_id, case.id, case.edition, *more)


def label(decision: Decision) -> Phrase | None:
    if decision.category is None or decision.confidence is None:
        return None
    confidence = wording.percent(decision.confidence)
    return Phrase("card-label", category=decision.category, confidence=confidence)


def _text(case: Case) -> Phrase:
    if case.evidence is None:
        return Phrase("card-text-erased")
    text = excerpt(case.evidence.text, _TEXT_CHARACTERS)
    return Phrase("quoted", text=text) if text else Phrase("card-no-text")


def _buttons(case: Case) -> list[list[Button]]:
    def offer(key: str, verb: str) -> Button:
        return case_button(Phrase(key), verb, case)

    category = case.decision.category
    is_spam, reported = category == SPAM, case.decision.reason is Reason.REPORT
    wrong = offer("button-not-spam" if is_spam else "button-wrong", "wrong")
    undo = offer("button-undo" if case.in_force else "button-dismiss", "lift")
    if case.outcome is Outcome.CONFIRMED:
        return [[wrong if case.taught else undo]] if case.in_force or case.taught else []
    if case.outcome:
        return []
    removes = (is_spam or reported) and not (case.removed or case.decision.dry_run)
    confirm = offer("button-spam-remove" if removes else "button-confirm", "yes")
    if category is None:
        return [[confirm, undo]]
    return [[confirm, wrong], [offer("button-other-category", "else"), undo]]
