"""Setting a group's rules, strikes, lists and limits by command."""

from collections.abc import Callable
from dataclasses import replace

from fenlei.catalogue import Phrase, Refusal, excerpt, lines, paragraphs
from fenlei.classifier.verdict import SEASONING_EXAMPLES
from fenlei.moderation import BLOCKLIST, FLOOD, Action, FloodLimit, Rules, is_category
from fenlei.moderation.floods import MOST_COUNTED
from fenlei.moderation.lists import ANY_LINK
from fenlei.naming import SPAM, category_name
from fenlei.service.groups import Group
from fenlei.service.teaching import closest_name
from fenlei.telegram import wording
from fenlei.telegram.admins import rights_lacking
from fenlei.telegram.commands import overview
from fenlei.telegram.commands.arguments import (
    is_off,
    parse_count,
    parse_duration,
    parse_entries,
    parse_rule,
    words_of,
)
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command
from fenlei.telegram.runtime import Feature

_MOST_STRIKES = 20
_ECHOED_CHARACTERS = 500

_Change = Callable[[Rules], Rules]


async def change_rules(request: Request, change: _Change) -> Rules:
    """Changing who is muted or banned takes the right to do that oneself."""

    def checked(group: Group) -> Group:
        rules = change(group.rules)
        if rules.differs_in_sanctions(group.rules):
            request.need_restrict_right()
        return replace(group, rules=rules)

    return (await request.service.groups.change(request.the_group, checked)).rules


async def rule_caveats(request: Request, name: str, action: Action) -> list[Phrase]:
    """What would keep a rule from doing what its admin expects."""
    if action is Action.OFF:
        return []
    caveats = await _examples_lacking(request, name, action) if is_category(name) else []
    caveats += rights_lacking(await request.runtime.admins.me(request.layer), action)
    return [*caveats, Phrase("dry-run-on")] if request.the_group.rules.dry_run else caveats


@command("rule", Access.ADMINS, Feature.MODERATION)
async def rule(request: Request) -> Reply:
    if not request.argument:
        return Reply(paragraphs(overview.rules(request.the_group.rules), Phrase("usage-rule")))
    given, rest = request.first_word_and_rest()
    name = _rule_name(request, given)
    new = parse_rule(words_of(rest), "usage-rule")
    caveats = await rule_caveats(request, name, new.action)
    await change_rules(request, lambda rules: rules.with_rule(name, new))
    return Reply(lines(Phrase("rule-set", rule=wording.rule(name, new)), *caveats))


@command("dryrun", Access.ADMINS, Feature.MODERATION)
async def dry_run(request: Request) -> Reply:
    words = words_of(request.argument)
    is_on = words in (["on"], ["开启"], ["开"])
    if not (is_on or is_off(words)):
        raise Refusal("usage-dryrun")
    await change_rules(request, lambda rules: replace(rules, dry_run=is_on))
    return Reply(Phrase("dry-run-on" if is_on else "dry-run-off"))


@command("strikes", Access.ADMINS, Feature.MODERATION)
async def strikes(request: Request) -> Reply:
    if words := words_of(request.argument):
        return Reply(overview.strikes(await change_rules(request, _strikes_change(words))))
    return Reply(paragraphs(overview.strikes(request.the_group.rules), Phrase("usage-strikes")))


@command("flood", Access.ADMINS, Feature.MODERATION)
async def flood(request: Request) -> Reply:
    if words := words_of(request.argument):
        return Reply(overview.floods(await change_rules(request, _flood_change(words))))
    return Reply(paragraphs(overview.floods(request.the_group.rules), Phrase("usage-flood")))


@command("block", Access.ADMINS, Feature.MODERATION)
async def block(request: Request) -> Reply:
    entries = parse_entries(request.argument, "usage-block")
    rule = request.the_group.rules.rule(BLOCKLIST)
    caveats = await rule_caveats(request, BLOCKLIST, rule.action)
    await change_rules(request, lambda rules: rules.with_blocked(entries))
    action = wording.action(rule.action, rule.mute_seconds)
    links = Phrase("blocked-links") if ANY_LINK in entries else None
    return Reply(lines(Phrase("blocked", entries=_echo(entries), action=action), links, *caveats))


@command("allow", Access.ADMINS, Feature.MODERATION)
async def allow(request: Request) -> Reply:
    entries = parse_entries(request.argument, "usage-allow")
    await change_rules(request, lambda rules: rules.with_allowed(entries))
    return Reply(Phrase("allowed", entries=_echo(entries)))


@command("unlist", Access.ADMINS, Feature.MODERATION)
async def unlist(request: Request) -> Reply:
    listed = {*request.the_group.rules.blocked, *request.the_group.rules.allowed}
    entries = [each for each in parse_entries(request.argument, "usage-unlist") if each in listed]
    if not entries:
        raise Refusal("unlisted-nothing")
    await change_rules(request, lambda rules: rules.without_listed(entries))
    return Reply(Phrase("unlisted", entries=_echo(entries)))


def _rule_name(request: Request, given: str) -> str:
    """A category, or the command whose rule is meant, by whatever name a host gave it."""
    route = request.runtime.commands.get(given[1:].lower()) if given.startswith("/") else None
    name = f"/{route.name}" if route else given.lower()
    return category_name(given) if is_category(name) else name


def _strikes_change(words: list[str]) -> _Change:
    match words:
        case _ if is_off(words):
            return lambda rules: replace(rules, escalation={})
        case ["expire" | "过期", after]:
            return lambda rules: replace(rules, strike_seconds=parse_duration(after))
    step = parse_rule(words[1:], "usage-strikes")
    if step.chosen_threshold or not (step.action.removes or step.action is Action.OFF):
        raise Refusal("usage-strikes")
    return lambda rules: rules.with_step(parse_count(words[0], _MOST_STRIKES), step)


def _flood_change(words: list[str]) -> _Change:
    match words:
        case _ if is_off(words):
            return lambda rules: replace(rules, flood=None, repeats=None)
        case ["repeats" | "重复", times]:
            most = None if is_off([times]) else parse_count(times, MOST_COUNTED)
            return lambda rules: replace(rules, repeats=most)
        case [messages, within]:
            seconds = parse_duration(within + "s" if within.isdecimal() else within)
            limit = FloodLimit(parse_count(messages, MOST_COUNTED), seconds)
            return lambda rules: replace(rules, flood=limit)
    raise Refusal("usage-flood")


async def _examples_lacking(request: Request, category: str, action: Action) -> list[Phrase]:
    own = others = 0
    for layer in await request.service.layers_behind(request.layer):
        size = layer.sizes().get(layer.named(category) or "", 0)
        own, others = own + size, others + len(layer) - size
    lacking = [] if own else [await _untaught(request, category)]
    if action.punishes and others < SEASONING_EXAMPLES:
        lacking.append(Phrase("rule-unseasoned", count=SEASONING_EXAMPLES - others))
    return lacking


async def _untaught(request: Request, category: str) -> Phrase:
    untaught = Phrase("rule-untaught", category=category)
    known = await request.service.known_categories(request.layer)
    closest = closest_name(category, [SPAM, BLOCKLIST, FLOOD, *known])
    if closest is None or closest == category:
        return untaught
    return lines(untaught, Phrase("rule-typo", category=category, closest=closest))


def _echo(entries: list[str]) -> str:
    return excerpt(", ".join(entries), _ECHOED_CHARACTERS)


ROUTES = (rule, dry_run, strikes, flood, block, allow, unlist)
