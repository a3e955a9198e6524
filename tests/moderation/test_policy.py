from dataclasses import replace

import pytest

from fenlei.classifier import Verdict
from fenlei.moderation import BLOCKLIST, FLOOD, Action, Doubt, Findings, Reason, Rule, Rules, Sender
from fenlei.moderation import decide as decide_for

OFF, TAG, REACT, REVIEW, WARN, DELETE, MUTE, BAN = Action
STRANGER = Sender()
UNKNOWN = Verdict(None, 0.5, {})


def verdict(label="spam", confidence=0.995, *, copy=False, seasoned=True):
    return Verdict(label, confidence, {label: confidence}, copy=copy, seasoned=seasoned)


def ruling(action, name="spam", threshold=None):
    return Rules().with_rule(name, Rule(action, threshold))


def decide(rules, said=UNKNOWN, sender=STRANGER, **findings):
    return decide_for(Findings(said, **findings), sender, rules)


def outcome(decision):
    return decision and (decision.action, decision.doubt)


@pytest.mark.parametrize(
    ("action", "threshold", "confidence", "expected"),
    [
        (OFF, None, 0.999, None),
        (TAG, None, 0.7, (TAG, None)),
        (TAG, None, 0.69, None),
        (REACT, 0.9, 0.89, None),
        (REVIEW, None, 0.6, (REVIEW, None)),
        (REVIEW, 0.9, 0.8, None),
        (WARN, None, 0.98, (REVIEW, Doubt.UNSURE)),
        (DELETE, None, 0.99, (DELETE, None)),
        (DELETE, None, 0.989, (REVIEW, Doubt.UNSURE)),
        (DELETE, None, 0.59, None),
        (DELETE, 0.55, 0.56, (DELETE, None)),
        (MUTE, None, 0.99, (MUTE, None)),
        (BAN, None, 0.989, (REVIEW, Doubt.UNSURE)),
        (BAN, 0.999, 0.995, (REVIEW, Doubt.UNSURE)),
    ],
)
def test_a_rule_acts_from_its_threshold(action, threshold, confidence, expected):
    rules = ruling(action, threshold=threshold)
    assert outcome(decide(rules, verdict(confidence=confidence))) == expected


@pytest.mark.parametrize(
    ("label", "expected"), [("spam", (TAG, None)), ("news", None), (None, None)]
)
def test_by_default_only_spam_is_tagged(label, expected):
    assert outcome(decide(Rules(), verdict(label))) == expected


@pytest.mark.parametrize(
    ("action", "copy", "expected"),
    [
        (TAG, False, (TAG, None)),
        (DELETE, False, (REVIEW, Doubt.UNSEASONED)),
        (DELETE, True, (DELETE, None)),
    ],
)
def test_an_unseasoned_model_punishes_only_copies(action, copy, expected):
    assert outcome(decide(ruling(action), verdict(copy=copy, seasoned=False))) == expected


@pytest.mark.parametrize(
    ("sender", "label", "action", "expected"),
    [
        (Sender(exempt=True), "spam", BAN, None),
        (Sender(exempt=True), "spam", TAG, None),
        (Sender(exempt=True), "news", REVIEW, None),
        (Sender(exempt=True), "news", TAG, (TAG, None)),
        (Sender(established=True), "spam", TAG, (TAG, None)),
        (Sender(established=True), "spam", DELETE, (REVIEW, Doubt.STANDING)),
        (Sender(established=True, strikes=5), "news", BAN, (REVIEW, Doubt.STANDING)),
        (Sender(is_channel=True), "spam", MUTE, (BAN, None)),
    ],
)
def test_the_sender_matters(sender, label, action, expected):
    assert outcome(decide(ruling(action, label), verdict(label), sender)) == expected


@pytest.mark.parametrize(
    ("action", "strikes", "expected"),
    [
        (WARN, 0, (WARN, 3600)),
        (WARN, 1, (MUTE, 600)),
        (WARN, 2, (MUTE, 600)),
        (WARN, 3, (BAN, 3600)),
        (WARN, 9, (BAN, 3600)),
        (MUTE, 1, (MUTE, 3600)),
        (BAN, 1, (BAN, 3600)),
        (TAG, 9, (TAG, 3600)),
        (REVIEW, 9, (REVIEW, 3600)),
    ],
)
def test_strikes_only_ever_make_a_punishment_harder(action, strikes, expected):
    rules = ruling(action).with_step(2, Rule(MUTE, mute_seconds=600)).with_step(4, Rule(BAN))
    decision = decide(rules, verdict(), Sender(strikes=strikes))
    assert (decision.action, decision.mute_seconds) == expected


@pytest.mark.parametrize(
    ("name", "findings", "reason", "for_established"),
    [
        (BLOCKLIST, {"blocked": "casino"}, Reason.BLOCKED, DELETE),
        (FLOOD, {"excess": Reason.REPEAT}, Reason.REPEAT, DELETE),
        ("spam", {"marked_media": True}, Reason.MEDIA, REVIEW),
    ],
)
def test_other_findings_go_through_the_same_policy(name, findings, reason, for_established):
    rules = ruling(BAN, name)
    decision = decide(rules, **findings)
    assert (decision.action, decision.reason) == (BAN, reason)
    assert decide(rules, sender=Sender(established=True), **findings).action is for_established
    assert decide(rules, sender=Sender(exempt=True), **findings) is None
    assert decide(ruling(OFF, name), **findings) is None


def test_the_hardest_finding_decides():
    assert decide(ruling(WARN), verdict(), blocked="casino").reason is Reason.BLOCKED
    assert decide(ruling(BAN), verdict(), blocked="casino").reason is Reason.LABEL


@pytest.mark.parametrize(
    ("action", "said", "expected"),
    [
        (BAN, UNKNOWN, (REVIEW, Reason.NAME)),
        (BAN, verdict("news"), (REVIEW, Reason.NAME)),
        (TAG, verdict("spam"), (TAG, Reason.LABEL)),
        (OFF, UNKNOWN, None),
    ],
)
def test_a_name_alone_goes_no_further_than_review(action, said, expected):
    decision = decide(ruling(action).with_rule("news", Rule(TAG)), said, name_verdict=verdict())
    assert (decision and (decision.action, decision.reason)) == expected


def test_a_dry_run_decides_the_same_to_no_effect():
    decision = decide(replace(ruling(BAN), dry_run=True), verdict())
    assert (decision.action, decision.effect) == (BAN, OFF)
