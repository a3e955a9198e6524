"""Cards: a case as the admins see it, with its buttons."""

from datetime import UTC, datetime

from fenlei.catalogue import Phrase, excerpt, lines, one_line, paragraphs
from fenlei.moderation import Action, Case, Decision, Outcome, Sender
from fenlei.moderation.followup import on_confirming
from fenlei.moderation.lists import ANY_LINK
from fenlei.naming import HAM, SPAM
from fenlei.service.groups import Group
from fenlei.telegram import wording
from fenlei.telegram.replies import Button, Reply, button
from fenlei.telegram.runtime import Runtime

_CARD_CHARACTERS = 1_200
_LOG_CHARACTERS = 60


def card(runtime: Runtime, group: Group, case: Case) -> Reply:
    buttons = _closed_buttons(case) if case.outcome else _open_buttons(group, case)
    return Reply(paragraphs(_facts(case), _text(case), _aftermath(runtime, case)), buttons)


def log_entry(runtime: Runtime, case: Case) -> Phrase:
    time = f"{datetime.fromtimestamp(case.created, UTC):%m-%d %H:%M}"
    text = one_line(case.evidence.text, _LOG_CHARACTERS) if case.evidence else ""
    return lines(
        Phrase("log-entry", number=case.id, time=time, what=_what_was_done(case)),
        *_refusals(case),
        _label(case.decision),
        _reason(case.decision),
        Phrase("quoted", text=text) if text else None,
        _aftermath(runtime, case),
    )


def _facts(case: Case) -> Phrase:
    decision, evidence = case.decision, case.evidence
    words = wording.word_list(evidence.words) if evidence else ""
    return lines(
        Phrase("card-title", number=case.id, what=_what_was_done(case)),
        *_refusals(case),
        Phrase("card-sender", name=evidence.sender_name if evidence else "…", id=case.sender_id),
        _label(decision),
        _reason(decision),
        Phrase(f"doubt-{decision.doubt}") if decision.doubt else None,
        Phrase("card-words", words=words) if words else None,
    )


def _what_was_done(case: Case) -> Phrase:
    decision = case.decision
    if case.waiting:
        return Phrase("needs-review")
    if decision.dry_run:
        return Phrase("did-dry-run", action=wording.action(decision.action, decision.mute_seconds))
    return Phrase(f"did-{decision.action}", duration=wording.duration(decision.mute_seconds))


def _refusals(case: Case) -> list[Phrase]:
    """What Telegram would not do, unless it has been done since."""
    in_force = {case.sanction, Action.DELETE if case.removed else None}
    return [Phrase(f"refused-{action}") for action in sorted(case.refused - in_force)]


def _label(decision: Decision) -> Phrase | None:
    if decision.category is None or decision.confidence is None:
        return None
    confidence = wording.percent(decision.confidence)
    return Phrase("card-label", category=decision.category, confidence=confidence)


def _reason(decision: Decision) -> Phrase:
    key = f"reason-{decision.reason}"
    if decision.copy:
        key = "reason-copy"
    elif decision.blocked == ANY_LINK:
        key = "reason-link"
    return Phrase("card-reason", reason=Phrase(key, entry=decision.blocked or ""))


def _text(case: Case) -> Phrase:
    if case.evidence is None:
        return Phrase("card-text-erased")
    text = excerpt(case.evidence.text, _CARD_CHARACTERS)
    return Phrase("quoted", text=text) if text else Phrase("card-no-text")


def _aftermath(runtime: Runtime, case: Case) -> Phrase | None:
    if case.outcome is None:
        return None
    return lines(
        Phrase(f"outcome-{case.outcome}", admin=_admin(runtime, case)),
        _added_by_admin(case),
        Phrase("case-taught", category=case.taught) if case.taught else None,
    )


def _admin(runtime: Runtime, case: Case) -> Phrase:
    if case.admin_id in (None, case.chat_id):
        return Phrase("an-admin")
    return Phrase("quoted", text=runtime.admins.name(case.chat_id, case.admin_id))


def _added_by_admin(case: Case) -> Phrase | None:
    """What confirming did, beyond what the card's title says."""
    if case.outcome is not Outcome.CONFIRMED or case.decision.effect.removes:
        return None
    if case.sanction:
        return Phrase(f"did-{case.sanction}", duration=wording.duration(case.mute_seconds))
    return Phrase("did-delete") if case.removed else None


def _open_buttons(group: Group, case: Case) -> list[list[Button]]:
    confirm, category = _confirm_button(group, case), case.decision.category
    has_effect = case.in_force or case.decision.effect.marks
    aside = _button("button-undo" if has_effect else "button-dismiss", "lift", case)
    if category is None:
        return [[confirm, aside]]
    wrong = [wrong_button(case)] if category != HAM else []
    remove = [] if case.removed else [_button("button-remove", "remove", case)]
    return [[confirm], [*wrong, _button("button-other-category", "else", case)], [*remove, aside]]


def _closed_buttons(case: Case) -> list[list[Button]]:
    if case.outcome is Outcome.CONFIRMED and case.taught not in (None, HAM):
        return [[wrong_button(case)]]
    return [[_button("button-undo", "lift", case)]] if case.in_force else []


def _confirm_button(group: Group, case: Case) -> Button:
    due = on_confirming(case, Sender(is_channel=case.sender_id < 0), group.rules, may_sanction=True)
    if due.action is Action.OFF:
        return _button("button-confirm", "yes", case)
    label = Phrase("button-confirm-and", action=wording.action(due.action, due.mute_seconds))
    return button(label, "yes", case.chat_id, case.id, case.edition)


def wrong_button(case: Case) -> Button:
    is_spam = case.decision.category == SPAM
    return _button("button-not-spam" if is_spam else "button-ordinary", "wrong", case)


def _button(key: str, verb: str, case: Case) -> Button:
    return button(Phrase(key), verb, case.chat_id, case.id, case.edition)
