"""`/settings`: a group's whole set-up, shown and changed with buttons."""

from dataclasses import replace
from typing import Any

from fenlei.catalogue import Phrase, Refusal, lines, paragraphs
from fenlei.moderation import BLOCKLIST, FLOOD, Action, FloodLimit, Rule
from fenlei.naming import SPAM, category_key
from fenlei.service.groups import Group
from fenlei.telegram import wording
from fenlei.telegram.commands import overview
from fenlei.telegram.commands.owners import owner_settings
from fenlei.telegram.commands.rules import change_rules, rule_caveats
from fenlei.telegram.replies import Button, Reply, button, in_rows, page_buttons
from fenlei.telegram.request import Access, Request, command, number, pressed
from fenlei.telegram.runtime import Feature

_HOUR, _DAY = 3600, 86_400
_PAGE = 18

# A button names one of these by its position, so forged data can choose nothing else.
_SWITCHES: list[dict[str, Any]] = [
    {"shared": True},
    {"shared": False},
    {"cards_for_marks": True},
    {"cards_for_marks": False},
    {"language": "en"},
    {"language": "zh"},
    {"log_chat": None},
]
_RULE_CHOICES: list[dict[str, Any]] = [
    *({"action": action} for action in Action),
    *({"chosen_threshold": threshold} for threshold in (0.7, 0.9, 0.99, 0.999)),
    *({"mute_seconds": seconds} for seconds in (600, _HOUR, _DAY, 7 * _DAY)),
]
_LIMIT_CHOICES: list[dict[str, Any]] = [
    {"escalation": {}},
    {"escalation": {3: Rule(Action.MUTE, mute_seconds=_DAY)}},
    {"escalation": {2: Rule(Action.MUTE, mute_seconds=_HOUR), 3: Rule(Action.BAN)}},
    *({"strike_seconds": days * _DAY} for days in (1, 7, 30)),
    *({"flood": limit} for limit in (None, FloodLimit(5, 10), FloodLimit(20, 60))),
    *({"repeats": times} for times in (None, 2, 4)),
]


@command("settings", Access.TEACHERS, Feature.MODERATION)
async def settings(request: Request) -> Reply:
    if request.group is None and request.service.people.is_owner(request.author):
        return owner_settings(request.service.people.private_labels)
    return _home(request.the_group)


@pressed("home", Access.ADMINS)
async def home(request: Request) -> Reply:
    group = request.the_group
    if changes := _chosen(_SWITCHES, request.argument):
        group = await request.service.groups.change(group, lambda now: replace(now, **changes))
    return _home(group)


@pressed("dry", Access.ADMINS)
async def dry_run(request: Request) -> Reply:
    rules = await change_rules(request, lambda now: replace(now, dry_run=request.argument == "on"))
    return _home(replace(request.the_group, rules=rules))


@pressed("rules", Access.ADMINS)
async def rules_page(request: Request) -> Reply:
    names, page = await _rule_names(request), max(number(request.argument), 0)
    shown = names[page * _PAGE : (page + 1) * _PAGE]
    keys = [button(name, "rule", request.layer, wording.fingerprint(name), "") for name in shown]
    pages = page_buttons(page, (page + 1) * _PAGE < len(names), "rules", request.layer)
    phrase = paragraphs(overview.rules(request.the_group.rules), Phrase("settings-pick-rule"))
    return Reply(phrase, [*in_rows(keys, 3), pages, _back(request)])


@pressed("rule", Access.ADMINS)
async def rule_page(request: Request) -> Reply:
    mark, choice = request.fields(2)
    name = wording.by_fingerprint(await _rule_names(request), mark)
    changes = _chosen(_RULE_CHOICES, choice)
    # A threshold that suited a tag must not carry over to a ban.
    changes = {"chosen_threshold": None} | changes if "action" in changes else changes
    rule = replace(request.the_group.rules.rule(name), **changes)
    caveats = await rule_caveats(request, name, rule.action)
    if changes:
        await change_rules(request, lambda rules: rules.with_rule(name, rule))
    keys = [
        button(
            _ticked(label, label == _rule_label(rule, field)), "rule", request.layer, mark, index
        )
        for index, [(field, value)] in enumerate(map(dict.items, _RULE_CHOICES))
        if _applies(field, name, rule)
        for label in [_rule_label(replace(rule, **{field: value}), field)]
    ]
    return Reply(lines(wording.rule(name, rule), *caveats), [*in_rows(keys, 4), _back(request)])


@pressed("limits", Access.ADMINS)
async def limits_page(request: Request) -> Reply:
    rules = request.the_group.rules
    if changes := _chosen(_LIMIT_CHOICES, request.argument):
        rules = await change_rules(request, lambda now: replace(now, **changes))
    keys = [
        button(
            _ticked(Phrase(f"limit-choice-{index}"), replace(rules, **choice) == rules),
            "limits",
            request.layer,
            index,
        )
        for index, choice in enumerate(_LIMIT_CHOICES)
    ]
    phrase = paragraphs(overview.strikes(rules), overview.floods(rules), Phrase("settings-limits"))
    return Reply(phrase, [*in_rows(keys[:3], 1), *in_rows(keys[3:], 3), _back(request)])


@pressed("lists", Access.ADMINS, private=True)
async def lists_page(request: Request) -> Reply:
    mark, page_field = request.fields(2)
    rules, page = request.the_group.rules, max(number(page_field), 0)
    if mark:
        entry = wording.by_fingerprint([*rules.blocked, *rules.allowed], mark)
        rules = await change_rules(request, lambda now: now.with_listed([entry]))
    entries = [*(("⛔", e) for e in rules.blocked), *(("✅", e) for e in rules.allowed)]
    keys = [
        button(f"{sign} {entry}", "lists", request.layer, wording.fingerprint(entry), page)
        for sign, entry in entries[page * _PAGE : (page + 1) * _PAGE]
    ]
    pages = page_buttons(page, (page + 1) * _PAGE < len(entries), "lists", request.layer, "")
    phrase = paragraphs(overview.lists(rules), Phrase("settings-lists"))
    return Reply(phrase, [*in_rows(keys, 2), pages, _back(request)])


def _home(group: Group) -> Reply:
    def switch(label: Phrase, **changes: object) -> Button:
        return button(label, "home", group.chat_id, _SWITCHES.index(changes))

    rules, layer, marks = group.rules, group.chat_id, group.cards_for_marks
    cards = (
        Phrase("cards-to-chat", id=group.log_chat) if group.log_chat else Phrase("cards-to-admins")
    )
    parts = (
        overview.rules(rules),
        overview.strikes(rules),
        overview.floods(rules),
        overview.lists(rules),
    )
    dry = Phrase("button-dry-run", state=wording.switch(rules.dry_run))
    buttons = [
        [
            button(Phrase("button-rules"), "rules", layer, 0),
            button(Phrase("button-limits"), "limits", layer),
            button(Phrase("button-lists"), "lists", layer, "", 0),
        ],
        [button(dry, "dry", layer, "off" if rules.dry_run else "on")],
        [
            switch(
                Phrase("button-shared", state=wording.switch(group.shared)), shared=not group.shared
            )
        ],
        [
            switch(
                Phrase("button-mark-cards", state=wording.switch(marks)), cards_for_marks=not marks
            )
        ],
        [
            switch(
                Phrase("button-other-language"), language="en" if group.language == "zh" else "zh"
            )
        ],
        [switch(Phrase("button-no-log-chat"), log_chat=None)] if group.log_chat else [],
    ]
    return Reply(paragraphs(Phrase("settings"), *parts, cards), buttons)


def _chosen(choices: list[dict[str, Any]], field: str) -> dict[str, Any]:
    if field and not 0 <= number(field) < len(choices):
        raise Refusal("offer-gone")
    return choices[int(field)] if field else {}


async def _rule_names(request: Request) -> list[str]:
    layers = await request.service.layers_behind(request.layer)
    taught = [name for layer in layers for name in layer.categories.values()]
    names = [SPAM, BLOCKLIST, FLOOD, *request.the_group.rules.by_key, *taught]
    return list({category_key(name): name for name in names}.values())


def _applies(field: str, name: str, rule: Rule) -> bool:
    if field == "chosen_threshold":
        return rule.action is not Action.OFF and not name.startswith("/")
    return field == "action" or rule.action is Action.MUTE


def _rule_label(rule: Rule, field: str) -> Phrase:
    if field == "chosen_threshold":
        return Phrase("plain", text=f"≥ {rule.threshold * 100:g}%")
    return (
        Phrase(f"word-{rule.action}") if field == "action" else wording.duration(rule.mute_seconds)
    )


def _ticked(label: Phrase, chosen: bool) -> Phrase:
    return Phrase("ticked", label=label) if chosen else label


def _back(request: Request) -> list[Button]:
    return [button(Phrase("button-back"), "home", request.layer)]


ROUTES = (settings, home, dry_run, rules_page, rule_page, limits_page, lists_page)
