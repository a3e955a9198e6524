"""A group's rules in words."""

from fenlei.catalogue import Phrase, lines
from fenlei.moderation import BLOCKLIST, FLOOD, Rules
from fenlei.naming import SPAM
from fenlei.telegram import wording

_RULES_SHOWN = 20


def rules(rules: Rules) -> Phrase:
    names = [name for name in dict.fromkeys([SPAM, *rules.by_key]) if not name.startswith("/")]
    hidden = len(names) - _RULES_SHOWN
    listed = (wording.rule(name, rules.rule(name)) for name in names[:_RULES_SHOWN])
    return lines(Phrase("rules"), *listed, Phrase("and-more", count=hidden) if hidden > 0 else None)


def strikes(rules: Rules) -> Phrase:
    steps = [
        Phrase("strike-step", count=count, action=wording.action(step.action, step.mute_seconds))
        for count, step in sorted(rules.escalation.items())
    ]
    heading = Phrase("strikes", duration=wording.duration(rules.strike_seconds))
    return lines(heading, *steps or [Phrase("strikes-none")])


def floods(rules: Rules) -> Phrase:
    flood, repeats, rule = rules.flood, rules.repeats, rules.rule(FLOOD)
    if not (flood or repeats):
        return Phrase("floods-off")
    parts = [Phrase("floods", action=wording.action(rule.action, rule.mute_seconds))]
    if flood:
        parts.append(
            Phrase("flood-limit", count=flood.messages, duration=wording.duration(flood.seconds))
        )
    return lines(*parts, Phrase("repeat-limit", count=repeats) if repeats else None)


def lists(rules: Rules) -> Phrase:
    rule = rules.rule(BLOCKLIST)
    action = wording.action(rule.action, rule.mute_seconds)
    return Phrase("lists", blocked=len(rules.blocked), allowed=len(rules.allowed), action=action)
