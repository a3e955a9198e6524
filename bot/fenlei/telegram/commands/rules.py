"""Setting a group's rules, strikes, lists and limits by command."""

from collections.abc import Callable
from dataclasses import replace

from fenlei import limits
from fenlei.catalogue import Phrase, Refusal, lines
from fenlei.moderation import BLOCKLIST, FLOOD, Action, FloodLimit, Rules
from fenlei.moderation.lists import list_entry
from fenlei.moderation.watch import MOST_COUNTED
from fenlei.naming import SPAM, category_key, category_name
from fenlei.service.groups import Group
from fenlei.telegram import wording
from fenlei.telegram.commands import overview
from fenlei.telegram.commands.arguments import parse_count, parse_duration, parse_rule, words_of
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command
from fenlei.telegram.runtime import Feature

SEASONING_EXAMPLES = 30
_MOST_STRIKES = 20
_OFF = (["off"], ["关闭"])


async def change_rules(request: Request, change: Callable[[Rules], Rules]) -> Rules:
    """Every change of rules comes through here, where the right to sanction is checked."""

    def checked(group: Group) -> Group:
        rules = change(group.rules)
        if rules.differs_in_sanctions(group.rules):
            request.need_restrict_right()
        return replace(group, rules=rules)

    return (await request.service.groups.change(request.the_group, checked)).rules


@command("rule", Access.ADMINS, Feature.MODERATION)
async def rule(request: Request) -> Reply:
    if not request.argument:
        return Reply(lines(overview.rules(request.the_group.rules), Phrase("usage-rule")))
    name, *rest = request.argument.split(maxsplit=1)
    name = name.lower() if name.lower() in (BLOCKLIST, FLOOD) else category_name(name)
    new = parse_rule(words_of("".join(rest)), "usage-rule")
    if len(request.the_group.rules.by_key) >= limits.CATEGORIES and new.action is not Action.OFF:
        raise Refusal("categories-too-many", limit=limits.CATEGORIES)
    keep = new.action is not Action.OFF or name in (SPAM, BLOCKLIST, FLOOD)
    caveats = await rule_caveats(request, name, new.action)
    await change_rules(request, lambda rules: rules.with_rule(name, new if keep else None))
    return Reply(lines(Phrase("rule-set", rule=wording.rule(name, new)), *caveats))


async def rule_caveats(request: Request, name: str, action: Action) -> list[Phrase]:
    """What would keep a rule from doing what its admin expects."""
    if action is Action.OFF:
        return []
    admins = await request.runtime.admins.of(request.layer, max_age_seconds=60)
    me = admins.get(request.runtime.bot.id)
    layers = await request.service.layers_behind(request.layer)
    sizes = [(category_key(each), size) for layer in layers for each, size in layer.sizes().items()]
    own = sum(size for key, size in sizes if key == category_key(name))
    missing = SEASONING_EXAMPLES - (sum(size for _, size in sizes) - own)
    learned = not name.startswith("/")
    caveats = [
        learned and not own and Phrase("rule-untaught", category=name),
        learned and action.punishes and missing > 0 and Phrase("rule-unseasoned", count=missing),
        action.removes and not (me and me.deletes) and Phrase("welcome-cannot-delete"),
        action.sanctions and not (me and me.restricts) and Phrase("welcome-cannot-restrict"),
        request.the_group.rules.dry_run and Phrase("dry-run-on"),
    ]
    return [caveat for caveat in caveats if caveat]


@command("dryrun", Access.ADMINS, Feature.MODERATION)
async def dry_run(request: Request) -> Reply:
    words = words_of(request.argument)
    if words not in (["on"], ["开启"], *_OFF):
        raise Refusal("usage-dryrun")
    rules = await change_rules(request, lambda rules: replace(rules, dry_run=words not in _OFF))
    return Reply(Phrase("dry-run-on" if rules.dry_run else "dry-run-off"))


@command("strikes", Access.ADMINS, Feature.MODERATION)
async def strikes(request: Request) -> Reply:
    match words := words_of(request.argument):
        case []:
            return Reply(lines(overview.strikes(request.the_group.rules), Phrase("usage-strikes")))
        case _ if words in _OFF:
            rules = await change_rules(request, lambda rules: replace(rules, escalation={}))
        case ["expire" | "过期", after]:
            seconds = parse_duration(after)
            rules = await change_rules(
                request, lambda rules: replace(rules, strike_seconds=seconds)
            )
        case _:
            count, step = (
                parse_count(words[0], _MOST_STRIKES),
                parse_rule(words[1:], "usage-strikes"),
            )
            if step.chosen_threshold or not (step.action.removes or step.action is Action.OFF):
                raise Refusal("usage-strikes")
            rules = await change_rules(request, lambda rules: rules.with_step(count, step))
    return Reply(overview.strikes(rules))


@command("flood", Access.ADMINS, Feature.MODERATION)
async def flood(request: Request) -> Reply:
    match words := words_of(request.argument):
        case _ if words in _OFF:
            rules = await change_rules(
                request, lambda rules: replace(rules, flood=None, repeats=None)
            )
        case ["repeats" | "重复", times]:
            most = None if [times] in _OFF else parse_count(times, MOST_COUNTED)
            rules = await change_rules(request, lambda rules: replace(rules, repeats=most))
        case [messages, within]:
            seconds = parse_duration(within + "s" if within.isdecimal() else within)
            limit = FloodLimit(parse_count(messages, MOST_COUNTED), seconds)
            rules = await change_rules(request, lambda rules: replace(rules, flood=limit))
        case _:
            return Reply(lines(overview.floods(request.the_group.rules), Phrase("usage-flood")))
    return Reply(overview.floods(rules))


@command("block", Access.ADMINS, Feature.MODERATION)
async def block(request: Request) -> Reply:
    entries = _entries(request, "usage-block")
    rules = await change_rules(request, lambda rules: rules.with_listed(entries, blocked=True))
    action = rules.rule(BLOCKLIST)
    return Reply(
        Phrase(
            "blocked", count=len(entries), action=wording.action(action.action, action.mute_seconds)
        )
    )


@command("allow", Access.ADMINS, Feature.MODERATION)
async def allow(request: Request) -> Reply:
    entries = _entries(request, "usage-allow")
    await change_rules(request, lambda rules: rules.with_listed(entries, allowed=True))
    return Reply(Phrase("allowed", count=len(entries)))


@command("unlist", Access.ADMINS, Feature.MODERATION)
async def unlist(request: Request) -> Reply:
    entries, before = _entries(request, "usage-unlist"), request.the_group.rules
    await change_rules(request, lambda rules: rules.with_listed(entries))
    return Reply(Phrase("unlisted", count=len({*before.blocked, *before.allowed} & {*entries})))


def _entries(request: Request, usage: str) -> list[str]:
    given = request.argument.replace("，", ",").replace("\n", ",").split(",")
    if not (entries := [list_entry(entry) for entry in given if entry.strip()]):
        raise Refusal(usage)
    return list(dict.fromkeys(entries))


ROUTES = (rule, dry_run, strikes, flood, block, allow, unlist)
