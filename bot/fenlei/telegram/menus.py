"""Command menus and help, each listing what its audience can use."""

from collections import defaultdict
from collections.abc import Iterator

from fenlei.catalogue import LANGUAGES, Phrase, lines
from fenlei.service.people import Person, Role
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.request import Access, Route
from fenlei.telegram.runtime import Feature, Runtime

_ONLY_IN_GROUPS = frozenset({"spam", "ham", "remove", "report"})
_ONLY_IN_PRIVATE = frozenset({"start", "disconnect"})
_NOT_FOR_MEMBERS = frozenset({"language", "connect"})


def accesses_of(teacher: bool = False, of_group: bool = False, owner: bool = False) -> set[Access]:
    held = {Access.TEACHERS: teacher, Access.ADMINS: teacher and of_group, Access.OWNERS: owner}
    return {access for access in Access if held.get(access, True)}


def general_menus(runtime: Runtime) -> Iterator[Call]:
    if Feature.MENUS not in runtime.features:
        return
    admins = accesses_of(teacher=True, of_group=True)
    audiences = {
        "all_private_chats": _usable(runtime, accesses_of(), private=True),
        "all_group_chats": _usable(runtime, accesses_of(), private=False),
        "all_chat_administrators": _usable(runtime, admins, private=False),
    }
    for scope, routes in audiences.items():
        yield from _menus(runtime, 0, {"type": scope}, routes, chosen=None)
    for owner in runtime.service.people.owners():
        yield from personal_menu(runtime, owner, runtime.service.people.get(owner))


def personal_menu(runtime: Runtime, user_id: int, person: Person) -> list[Call]:
    """`person` is passed in, since a change to them may not be committed yet."""
    if Feature.MENUS not in runtime.features or user_id < 0:
        return []
    owner, connected = runtime.service.people.is_owner(user_id, person), bool(person.connected)
    teacher = owner or connected or person.role is Role.TEACHER
    routes = _usable(runtime, accesses_of(teacher, connected, owner), private=True)
    scope = {"type": "chat", "chat_id": user_id}
    return list(_menus(runtime, user_id, scope, routes, person.language))


def help_sections(runtime: Runtime, accesses: set[Access], private: bool) -> list[Phrase]:
    """Teachers have enough commands to need headings."""
    sections = defaultdict(list)
    for name, route in _usable(runtime, accesses, private).items():
        sections[route.section].append(Phrase("help-line", command=name, description=_about(route)))
    if Access.TEACHERS not in accesses:
        return [lines(*(line for listed in sections.values() for line in listed))]
    return [lines(Phrase(f"help-{section}"), *listed) for section, listed in sections.items()]


def _usable(runtime: Runtime, accesses: set[Access], private: bool) -> dict[str, Route]:
    hidden = _ONLY_IN_GROUPS if private else _ONLY_IN_PRIVATE
    if not private and Access.ADMINS not in accesses:
        hidden |= _NOT_FOR_MEMBERS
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
        commands = [(name, voice.plain(_about(route))) for name, route in routes.items()]
        code = None if language == "en" else language
        parameters = {"commands": commands, "scope": scope, "language_code": code}
        yield Call("set_my_commands", chat_id, parameters)


def _about(route: Route) -> Phrase:
    return Phrase(f"command-{route.name}")
