from dataclasses import replace

import pytest

from fenlei.moderation import Action, Case, Decision, Outcome, Post, Reason, Rule, Rules, Sender
from fenlei.moderation.followup import on_confirming, reopens

OFF, TAG, REACT, REVIEW, WARN, DELETE, MUTE, BAN = Action
POST = Post(chat_id=-1, message_id=1, sender_id=2, sender_name="Seller", text="buy", date=0)


def case_of(action, category="spam", dry_run=False):
    decision = Decision(action, Reason.LABEL, category, dry_run=dry_run)
    return Case.about(POST, decision, (), now=0).enforced(decision, Rules(), now=0)


@pytest.mark.parametrize(
    ("case", "rule", "due"),
    [
        (case_of(TAG), TAG, DELETE),
        (case_of(WARN), WARN, DELETE),
        (case_of(REVIEW), BAN, BAN),
        (case_of(DELETE), BAN, OFF),
        (case_of(BAN, dry_run=True), BAN, OFF),
        (case_of(TAG, "news"), TAG, OFF),
        (case_of(REVIEW, "news"), REVIEW, OFF),
        (case_of(REVIEW, "news"), WARN, WARN),
        (case_of(WARN, "news"), WARN, OFF),
        (case_of(REVIEW, None), OFF, DELETE),
        (case_of(WARN, None), OFF, OFF),
    ],
)
def test_confirming_does_only_what_is_still_due(case, rule, due):
    rules = Rules().with_rule("spam", Rule(rule)).with_rule("news", Rule(rule))
    assert on_confirming(case, Sender(), rules, may_sanction=True).action is due


@pytest.mark.parametrize(
    ("sender", "dry_run", "may_sanction"),
    [(Sender(exempt=True), False, True), (Sender(), True, True), (Sender(), False, False)],
)
def test_confirming_can_stop_short_of_a_sanction(sender, dry_run, may_sanction):
    rules = Rules(dry_run=dry_run).with_rule("spam", Rule(BAN))
    assert on_confirming(case_of(REVIEW), sender, rules, may_sanction).action is DELETE


@pytest.mark.parametrize(
    ("case", "text", "action", "expected"),
    [
        (case_of(TAG), "buy now", TAG, False),
        (case_of(TAG), "buy", DELETE, True),
        (case_of(WARN), "buy now", WARN, False),
        (case_of(REVIEW), "buy", REVIEW, False),
        (case_of(REVIEW), "buy now", REVIEW, True),
        (case_of(DELETE, dry_run=True), "buy", DELETE, True),
        (case_of(REVIEW).closed(Outcome.DISMISSED, 3), "buy", DELETE, False),
        (case_of(REVIEW).closed(Outcome.DISMISSED, 3), "buy now", TAG, True),
    ],
)
def test_when_an_edit_reopens_a_case(case, text, action, expected):
    edit = replace(POST, text=text, edited=True)
    assert reopens(edit, Decision(action, Reason.LABEL, "spam"), case) is expected
