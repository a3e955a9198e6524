"""Command menus and help, each listing what its audience can use."""

from collections.abc import Collection, Iterator

from fenlei.catalogue import LANGUAGES, Phrase
from fenlei.service.people import Person
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.request import Access, Route
from fenlei.telegram.runtime import Feature, Runtime

_EVERYONE = frozenset({Access.PERSONAL, Access.ANYONE})
_ADMINS = _EVERYONE | {Access.TEACHERS, Access.ADMINS}
_ONLY_IN_GROUPS = ("spam", "ham", "remove", "report")
_ONLY_IN_PRIVATE = ("start", "disconnect")
_NOT_FOR_MEMBERS = ("language", "connect")


def general_menus(runtime: Runtime) -> Iterator[Call]:
    if Feature.MENUS not in runtime.features:
        return
    audiences = {
        "all_private_chats": (_EVERYONE, True),
        "all_group_chats": (_EVERYONE, False),
        "all_chat_administrators": (_ADMINS, False),
    }
    for scope, (accesses, private) in audiences.items():
        yield from _menus(runtime, 0, {"type": scope}, _usable(runtime, accesses, private), None)
    for owner in runtime.service.people.owners():
        yield from personal_menu(runtime, owner, runtime.service.people.get(owner))


def personal_menu(runtime: Runtime, user_id: int, person: Person) -> list[Call]:
    if Feature.MENUS not in runtime.features or user_id < 0:
        return []
    accesses = set(_ADMINS if person.connected else _EVERYONE)
    if runtime.service.people.is_owner(user_id, person):
        accesses |= {Access.TEACHERS, Access.OWNERS}
    elif person.role:
        accesses |= {Access.TEACHERS}
    routes, scope = _usable(runtime, accesses, private=True), {"type": "chat", "chat_id": user_id}
    return list(_menus(runtime, user_id, scope, routes, person.language))


def help_lines(runtime: Runtime, accesses: Collection[Access], private: bool) -> list[Phrase]:
    return [
        Phrase("help-line", command=name, description=Phrase(f"command-{route.name}"))
        for name, route in _usable(runtime, accesses, private).items()
    ]


def _usable(runtime: Runtime, accesses: Collection[Access], private: bool) -> dict[str, Route]:
    hidden = {*(_ONLY_IN_GROUPS if private else _ONLY_IN_PRIVATE)}
    hidden |= set() if private or Access.ADMINS in accesses else {*_NOT_FOR_MEMBERS}
    return {
        name: route
        for name, route in runtime.commands.items()
        if route.access in accesses and route.name not in hidden
    }


def _menus(
    runtime: Runtime, chat_id: int, scope: object, routes: dict[str, Route], chosen: str | None
) -> Iterator[Call]:
    """One menu for each language that a client can have. A chosen language fills them all."""
    for language in LANGUAGES:
        voice = runtime.voice(chosen or language)
        commands = [
            (name, voice.plain(Phrase(f"command-{each.name}"))) for name, each in routes.items()
        ]
        code = None if language == "en" else language
        yield Call(
            "set_my_commands",
            chat_id,
            {"commands": commands, "scope": scope, "language_code": code},
        )
