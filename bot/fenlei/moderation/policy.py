"""From what was found in a post, its sender and the group's rules to a decision."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from fenlei.classifier import Verdict
from fenlei.moderation.rules import (
    BLOCKLIST,
    CONFIDENT,
    FLOOD,
    LIKELY,
    MUTE_SECONDS,
    Action,
    Rule,
    Rules,
)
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
    is_channel: bool = False


@dataclass(frozen=True, slots=True)
class Decision:
    action: Action
    reason: Reason
    category: str | None = None
    confidence: float | None = None
    mute_seconds: int = MUTE_SECONDS
    blocked: str | None = None
    copy: bool = False  # The label is that of a taught example which the text repeats.
    doubt: Doubt | None = None
    dry_run: bool = False

    @property
    def effect(self) -> Action:
        return Action.OFF if self.dry_run else self.action

    @property
    def is_topic_mark(self) -> bool:
        """A tag or a reaction that accuses nobody."""
        return self.action.marks and self.category not in (SPAM, None)


def decide(findings: Findings, sender: Sender, rules: Rules) -> Decision | None:
    """The hardest action that any finding calls for, or None to leave the post alone."""
    decisions = [
        _for_sender(decision, sender, rules)
        for decision in _candidates(findings, rules)
        if decision.action is not Action.OFF and (decision.is_topic_mark or not sender.exempt)
    ]
    if not decisions:
        return None
    hardest = max(decisions, key=lambda decision: decision.action.severity)
    return replace(hardest, dry_run=rules.dry_run)


def sentence(decision: Decision, sender: Sender, rules: Rules) -> Decision:
    """A punishment as it falls on this sender, with their earlier strikes."""
    step = rules.step(sender.strikes + 1)
    if step and _harshness(step) > _harshness(decision):
        decision = replace(decision, action=step.action, mute_seconds=step.mute_seconds)
    # Telegram cannot silence a channel for a while, only until it is unbanned.
    if sender.is_channel and decision.action is Action.MUTE:
        return replace(decision, action=Action.BAN)
    return decision


def _candidates(findings: Findings, rules: Rules) -> Iterator[Decision]:
    if by_label := _by_label(findings.verdict, rules):
        yield by_label
    is_spam = by_label is not None and by_label.category == SPAM
    if not is_spam and (by_name := _by_name(findings.name_verdict, rules)):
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
    decision = Decision(rule.action, Reason.LABEL, verdict.label, verdict.confidence)
    decision = replace(decision, mute_seconds=rule.mute_seconds, copy=verdict.copy)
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
        return sentence(decision, sender, rules)
    if decision.category:
        return _held(decision, Doubt.STANDING)
    # A list or a limit is no guess, so it holds for everyone, short of a sanction.
    return replace(decision, action=Action.DELETE) if decision.action.sanctions else decision


def _held(decision: Decision, doubt: Doubt) -> Decision:
    return replace(decision, action=Action.REVIEW, doubt=doubt)


def _harshness(measure: Decision | Rule) -> tuple[int, int]:
    return measure.action.severity, measure.mute_seconds
