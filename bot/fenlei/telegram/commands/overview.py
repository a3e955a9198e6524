"""A group's rules in words."""

from fenlei.catalogue import Phrase, lines, shortened
from fenlei.moderation import BLOCKLIST, FLOOD, Rules, is_category
from fenlei.naming import SPAM
from fenlei.service.groups import Group
from fenlei.telegram import wording

_RULES_SHOWN = 20


def rules(rules: Rules) -> Phrase:
    names = list(filter(is_category, dict.fromkeys([SPAM, *rules.by_key])))
    listed = [wording.rule(name, rules.rule(name)) for name in names[:_RULES_SHOWN]]
    return lines(Phrase("rules"), shortened(listed, len(names)))


def strikes(rules: Rules) -> Phrase:
    steps = [
        Phrase("strike-step", count=count, action=wording.action(step.action, step.mute_seconds))
        for count, step in sorted(rules.escalation.items())
    ]
    heading = Phrase("strikes", duration=wording.duration(rules.strike_seconds))
    return lines(heading, *steps) if steps else lines(heading, Phrase("strikes-none"))


def floods(rules: Rules) -> Phrase:
    flood, repeats, rule = rules.flood, rules.repeats, rules.rule(FLOOD)
    if not (flood or repeats):
        return Phrase("floods-off")
    parts = [Phrase("floods", action=wording.action(rule.action, rule.mute_seconds))]
    if flood:
        within = wording.duration(flood.seconds)
        parts.append(Phrase("flood-limit", count=flood.messages, duration=within))
    if repeats:
        parts.append(Phrase("repeat-limit", count=repeats))
    return lines(*parts)


def lists(rules: Rules) -> Phrase:
    rule = rules.rule(BLOCKLIST)
    action = wording.action(rule.action, rule.mute_seconds)
    return Phrase("lists", blocked=len(rules.blocked), allowed=len(rules.allowed), action=action)


def cards(group: Group) -> Phrase:
    if group.log_chat:
        return Phrase("cards-to-chat", id=group.log_chat)
    return Phrase("cards-to-admins")
