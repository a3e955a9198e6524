"""`/settings`: a group's whole set-up, shown and changed with buttons."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from fenlei.catalogue import Phrase, Refusal, lines, paragraphs
from fenlei.moderation import BLOCKLIST, FLOOD, Action, FloodLimit, Rule, is_category
from fenlei.naming import SPAM, category_key
from fenlei.service.cases import TRUSTED
from fenlei.service.groups import Group
from fenlei.telegram import wording
from fenlei.telegram.commands import overview
from fenlei.telegram.commands.owners import owner_settings
from fenlei.telegram.commands.rules import change_rules, rule_caveats
from fenlei.telegram.replies import Button, Page, Reply, button, in_rows
from fenlei.telegram.request import Access, Request, command, number, pressed
from fenlei.telegram.runtime import Feature

_HOUR, _DAY = 3600, 86_400
_PAGE = 18


class _Choice(NamedTuple):
    """A value for a field. A button names it by its position, so forged data can set no other."""

    field: str
    value: Any


def _choices(**values_by_field: Sequence[object]) -> list[_Choice]:
    return [_Choice(field, value) for field, values in values_by_field.items() for value in values]


_GROUP_CHOICES = _choices(
    shared=(True, False), cards_for_marks=(True, False), language=("en", "zh"), log_chat=(None,)
)
_RULE_CHOICES = _choices(
    action=tuple(Action),
    chosen_threshold=(0.7, 0.9, 0.99, 0.999),
    mute_seconds=(600, _HOUR, _DAY, 7 * _DAY),
)
_LIMIT_CHOICES = _choices(
    escalation=(
        {},
        {3: Rule(Action.MUTE, mute_seconds=_DAY)},
        {2: Rule(Action.MUTE, mute_seconds=_HOUR), 3: Rule(Action.BAN)},
    ),
    strike_seconds=(_DAY, 7 * _DAY, 30 * _DAY),
    flood=(None, FloodLimit(5, 10), FloodLimit(20, 60)),
    repeats=(None, 2, 4),
)


@command("settings", Access.TEACHERS, Feature.MODERATION)
async def settings(request: Request) -> Reply:
    if request.group is None and request.service.people.is_owner(request.author):
        return owner_settings(request.service.people.private_labels)
    return _home(request.the_group)


@pressed("home", Access.ADMINS)
async def home(request: Request) -> Reply:
    group = request.the_group
    if changes := _chosen(_GROUP_CHOICES, request.argument):
        group = await request.service.groups.amend(group, **changes)
    return replace(_home(group), language=changes.get("language"))


@pressed("dry", Access.ADMINS)
async def dry_run(request: Request) -> Reply:
    rules = await change_rules(request, lambda now: replace(now, dry_run=request.argument == "on"))
    return _home(replace(request.the_group, rules=rules))


@pressed("rules", Access.ADMINS)
async def rules_page(request: Request) -> Reply:
    layer = request.layer
    page = Page.of(await _rule_names(request), number(request.argument), _PAGE)
    keys = [button(name, "rule", layer, wording.fingerprint(name), "") for name in page.items]
    phrase = paragraphs(overview.rules(request.the_group.rules), Phrase("settings-pick-rule"))
    return Reply(phrase, [*in_rows(keys, 3), page.buttons("rules", layer), _back(request)])


@pressed("rule", Access.ADMINS)
async def rule_page(request: Request) -> Reply:
    mark, position = request.fields(2)
    name = wording.by_fingerprint(await _rule_names(request), mark)
    rule = _amended(request.the_group.rules.rule(name), _chosen(_RULE_CHOICES, position))
    caveats = await rule_caveats(request, name, rule.action)
    if position:
        await change_rules(request, lambda rules: rules.with_rule(name, rule))
    keys = [
        button(_rule_label(choice, rule), "rule", request.layer, mark, index)
        for index, choice in enumerate(_RULE_CHOICES)
        if _applies(choice, name, rule)
    ]
    return Reply(lines(wording.rule(name, rule), *caveats), [*in_rows(keys, 4), _back(request)])


@pressed("limits", Access.ADMINS)
async def limits_page(request: Request) -> Reply:
    rules, keys = request.the_group.rules, []
    if changes := _chosen(_LIMIT_CHOICES, request.argument):
        rules = await change_rules(request, lambda now: replace(now, **changes))
    for position, (field, value) in enumerate(_LIMIT_CHOICES):
        label = _ticked(Phrase(f"limit-choice-{position}"), getattr(rules, field) == value)
        keys.append(button(label, "limits", request.layer, position))
    phrase = paragraphs(overview.strikes(rules), overview.floods(rules), Phrase("settings-limits"))
    return Reply(phrase, [*in_rows(keys[:3], 1), *in_rows(keys[3:], 3), _back(request)])


@pressed("lists", Access.ADMINS, private=True)
async def lists_page(request: Request) -> Reply:
    mark, wanted = request.fields(2)
    rules, layer = request.the_group.rules, request.layer
    if mark:
        unwanted = wording.by_fingerprint([*rules.blocked, *rules.allowed], mark)
        rules = await change_rules(request, lambda now: now.without_listed([unwanted]))
    signs = dict.fromkeys(rules.blocked, "⛔") | dict.fromkeys(rules.allowed, "✅")
    page = Page.of(list(signs), number(wanted), _PAGE)
    keys = [
        button(f"{signs[entry]} {entry}", "lists", layer, wording.fingerprint(entry), page.number)
        for entry in page.items
    ]
    phrase = paragraphs(overview.lists(rules), Phrase("settings-lists"))
    return Reply(phrase, [*in_rows(keys, 2), page.buttons("lists", layer, ""), _back(request)])


@pressed("trusted", Access.ADMINS, private=True)
async def trusted_page(request: Request) -> Reply:
    unwanted, wanted = request.fields(2)
    cases, layer = request.service.cases, request.layer
    trusted = sorted(await cases.holders(layer, TRUSTED))
    if unwanted and number(unwanted) in trusted:
        await cases.set_standing(layer, number(unwanted), TRUSTED, False)
        trusted.remove(number(unwanted))
    page = Page.of(trusted, number(wanted), _PAGE)
    keys = [button(f"✕ {member}", "trusted", layer, member, page.number) for member in page.items]
    phrase = Phrase("settings-trusted", count=len(trusted))
    return Reply(phrase, [*in_rows(keys, 2), page.buttons("trusted", layer, ""), _back(request)])


def _home(group: Group) -> Reply:
    rules, layer = group.rules, group.chat_id
    parts = (overview.rules, overview.strikes, overview.floods, overview.lists)
    phrase = paragraphs(Phrase("settings"), *(part(rules) for part in parts), overview.cards(group))
    pages = [
        button(Phrase("button-rules"), "rules", layer, 0),
        button(Phrase("button-limits"), "limits", layer),
        button(Phrase("button-lists"), "lists", layer, "", 0),
        button(Phrase("button-trusted"), "trusted", layer, "", 0),
    ]
    return Reply(phrase, [*in_rows(pages, 2), *in_rows(_switches(group), 1)])


def _switches(group: Group) -> list[Button]:
    def switch(key: str, field: str, value: object) -> Button:
        label = Phrase(key, state=wording.switch(bool(getattr(group, field))))
        return button(label, "home", group.chat_id, _GROUP_CHOICES.index(_Choice(field, value)))

    dry_run = Phrase("button-dry-run", state=wording.switch(group.rules.dry_run))
    other_language = "en" if group.language == "zh" else "zh"
    switches = [
        button(dry_run, "dry", group.chat_id, "off" if group.rules.dry_run else "on"),
        switch("button-shared", "shared", not group.shared),
        switch("button-mark-cards", "cards_for_marks", not group.cards_for_marks),
        switch(f"button-speak-{other_language}", "language", other_language),
    ]
    if group.log_chat:
        switches.append(switch("button-no-log-chat", "log_chat", None))
    return switches


def _chosen(choices: list[_Choice], position: str) -> dict[str, Any]:
    if not position:
        return {}
    if not 0 <= number(position) < len(choices):
        raise Refusal("offer-gone")
    field, value = choices[number(position)]
    return {field: value}


def _amended(rule: Rule, changes: dict[str, Any]) -> Rule:
    # A threshold that suited a tag must not carry over to a ban.
    if changes.get("action", rule.action) is not rule.action:
        rule = replace(rule, chosen_threshold=None)
    return replace(rule, **changes)


async def _rule_names(request: Request) -> list[str]:
    layers = await request.service.layers_behind(request.layer)
    taught = [name for layer in layers for name in layer.categories.values()]
    names = [SPAM, BLOCKLIST, FLOOD, *request.the_group.rules.by_key, *taught]
    return list({category_key(name): name for name in names}.values())


def _applies(choice: _Choice, name: str, rule: Rule) -> bool:
    if choice.field == "chosen_threshold":
        return rule.action is not Action.OFF and is_category(name)
    return choice.field == "action" or rule.action is Action.MUTE


def _rule_label(choice: _Choice, rule: Rule) -> Phrase:
    field, value = choice
    if field == "action":
        return _ticked(Phrase(f"word-{value}"), value is rule.action)
    if field == "chosen_threshold":
        return _ticked(Phrase("plain", text=f"≥ {value * 100:g}%"), value == rule.threshold)
    return _ticked(wording.duration(value), value == rule.mute_seconds)


def _ticked(label: Phrase, chosen: bool) -> Phrase:
    return Phrase("ticked", label=label) if chosen else label


def _back(request: Request) -> list[Button]:
    return [button(Phrase("button-back"), "home", request.layer)]


ROUTES = (settings, home, dry_run, rules_page, rule_page, limits_page, lists_page, trusted_page)
