"""From what was found in a post, its sender and the group's rules to a decision."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from fenlei.classifier import Verdict
from fenlei.moderation.rules import BLOCKLIST, CONFIDENT, FLOOD, LIKELY, Action, Rule, Rules
from fenlei.naming import SPAM


class Reason(StrEnum):
    LABEL = "label"
    NAME = "name"
    MEDIA = "media"
    BLOCKED = "blocked"
    FLOOD = "flood"
    REPEAT = "repeat"
    REPORT = "report"
    ADMIN = "admin"


class Doubt(StrEnum):
    """Why a rule's action was held back for review."""

    UNSURE = "unsure"
    UNSEASONED = "unseasoned"
    STANDING = "standing"


@dataclass(frozen=True, slots=True)
class Findings:
    verdict: Verdict
    name_verdict: Verdict | None = None
    blocked: str | None = None  # The list's entry that matched.
    excess: Reason | None = None  # FLOOD or REPEAT.
    marked_media: bool = False


@dataclass(frozen=True, slots=True)
class Sender:
    """The defaults describe a stranger. Whatever leaves a stranger alone leaves everyone alone."""

    exempt: bool = False  # An admin, the linked channel or a trusted member.
    established: bool = False
    strikes: int = 0


@dataclass(frozen=True, slots=True)
class Decision:
    action: Action
    reason: Reason
    category: str | None = None
    confidence: float | None = None
    mute_seconds: int = 3600
    blocked: str | None = None
    doubt: Doubt | None = None
    dry_run: bool = False


def decide(findings: Findings, sender: Sender, rules: Rules) -> Decision | None:
    """The hardest action that any finding calls for, or None to leave the post alone."""
    decisions = [
        _for_sender(decision, sender, rules)
        for decision in _candidates(findings, rules)
        if decision.action is not Action.OFF
        if not sender.exempt or _is_topic_mark(decision)
    ]
    if not decisions:
        return None
    hardest = max(decisions, key=lambda decision: decision.action.severity)
    return replace(hardest, dry_run=rules.dry_run)


def _candidates(findings: Findings, rules: Rules) -> Iterator[Decision]:
    if by_label := _by_label(findings.verdict, rules):
        yield by_label
    elif by_name := _by_name(findings.name_verdict, rules):
        yield by_name
    if findings.marked_media:
        yield replace(_by_rule(rules.rule(SPAM), Reason.MEDIA), category=SPAM)
    if findings.blocked:
        yield replace(_by_rule(rules.rule(BLOCKLIST), Reason.BLOCKED), blocked=findings.blocked)
    if findings.excess:
        yield _by_rule(rules.rule(FLOOD), findings.excess)


def _by_rule(rule: Rule, reason: Reason) -> Decision:
    return Decision(rule.action, reason, mute_seconds=rule.mute_seconds)


def _by_label(verdict: Verdict, rules: Rules) -> Decision | None:
    if verdict.label is None or (rule := rules.rule(verdict.label)).action is Action.OFF:
        return None
    sure = verdict.confidence >= rule.threshold
    if not sure and not (rule.action.punishes and verdict.confidence >= LIKELY):
        return None
    decision = _by_rule(rule, Reason.LABEL)
    decision = replace(decision, category=verdict.label, confidence=verdict.confidence)
    if rule.action.punishes and not (verdict.copy or verdict.seasoned):
        return _held(decision, Doubt.UNSEASONED)
    return decision if sure else _held(decision, Doubt.UNSURE)


def _by_name(verdict: Verdict | None, rules: Rules) -> Decision | None:
    if verdict is None or verdict.label != SPAM or verdict.confidence < CONFIDENT:
        return None
    action = Action.OFF if rules.rule(SPAM).action is Action.OFF else Action.REVIEW
    return Decision(action, Reason.NAME, SPAM, verdict.confidence)


def _for_sender(decision: Decision, sender: Sender, rules: Rules) -> Decision:
    if not decision.action.punishes:
        return decision
    if not sender.established:
        return escalated(decision, sender.strikes, rules)
    if decision.category:
        return _held(decision, Doubt.STANDING)
    # A list or a limit is no guess, so it holds for everyone, short of a sanction.
    return replace(decision, action=Action.DELETE) if decision.action.sanctions else decision


def escalated(decision: Decision, earlier_strikes: int, rules: Rules) -> Decision:
    """The decision, or the step that this strike reaches if that is harder."""
    strikes = earlier_strikes + 1
    reached = max((count for count in rules.escalation if count <= strikes), default=None)
    if reached is None:
        return decision
    step = rules.escalation[reached]
    if (step.action.severity, step.mute_seconds) <= (
        decision.action.severity,
        decision.mute_seconds,
    ):
        return decision
    return replace(decision, action=step.action, mute_seconds=step.mute_seconds)


def _held(decision: Decision, doubt: Doubt) -> Decision:
    return replace(decision, action=Action.REVIEW, doubt=doubt)


def _is_topic_mark(decision: Decision) -> bool:
    return decision.action.marks and decision.category not in (SPAM, None)
