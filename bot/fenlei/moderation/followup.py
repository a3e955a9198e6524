"""What becomes of a case once it is open: after an edit, and after an admin confirms it."""

from dataclasses import replace

from fenlei.moderation.cases import Case
from fenlei.moderation.policy import Decision, Sender, sentence
from fenlei.moderation.posts import Post
from fenlei.moderation.rules import Action, Rule, Rules
from fenlei.naming import SPAM


def reopens(post: Post, decision: Decision, case: Case) -> bool:
    """Whether an edit, or an album's next item, is worth another look."""
    is_changed = post.edited and not case.quotes(post)
    if case.outcome and not case.removed:
        return is_changed
    # A card must never let a post stay on the strength of words that are no longer in it.
    is_outdated = is_changed and (case.waiting or decision.category != case.decision.category)
    return _force(decision) > _force(case.decision) or (is_outdated and not case.removed)


def on_confirming(case: Case, sender: Sender, rules: Rules, may_sanction: bool) -> Decision:
    """What is still to be done when an admin says that a case is right."""
    rule = _rule_due(case, rules)
    due = replace(case.decision, action=rule.action, mute_seconds=rule.mute_seconds)
    if not due.action.punishes:
        return replace(due, action=Action.OFF)
    due = sentence(due, sender, rules)
    if due.action.sanctions and (sender.exempt or rules.dry_run or not may_sanction):
        return replace(due, action=Action.DELETE)
    return due


def _rule_due(case: Case, rules: Rules) -> Rule:
    category = case.decision.category
    if case.decision.dry_run or case.removed:
        return Rule(Action.OFF)
    if category is None:
        return Rule(Action.DELETE if case.waiting else Action.OFF)
    rule = rules.rule(category)
    if category == SPAM:
        return rule if rule.action.removes else Rule(Action.DELETE)
    return Rule(Action.OFF) if case.in_force or rules.dry_run else rule


def _force(decision: Decision) -> tuple[int, int]:
    return decision.effect.severity, decision.action.severity
