"""Starting, getting help, choosing a language and connecting a private chat to a group."""

from dataclasses import replace

from fenlei.catalogue import LANGUAGES, Phrase, Refusal, lines, paragraphs
from fenlei.service.people import Invitation, Role
from fenlei.telegram.menus import help_lines, personal_menu
from fenlei.telegram.reading import name_of
from fenlei.telegram.replies import Reply, button
from fenlei.telegram.request import Access, Request, Unidentified, command, pressed
from fenlei.telegram.rights import as_teacher, seems_teacher
from fenlei.telegram.runtime import LINK_PREFIX, Feature
from fenlei_storage import SHARED

_LANGUAGE_NAMES = {"english": "en", "chinese": "zh", "cn": "zh", "中文": "zh", "英文": "en"}


@command("start", Access.PERSONAL, Feature.HELP)
async def start(request: Request) -> Reply:
    if not request.is_private:
        return Reply(Phrase("start-in-group"))
    if request.argument.startswith(LINK_PREFIX):
        return await _accept_invitation(request)
    people = request.service.people
    if not people.teaches_shared(request.author):
        return Reply(Phrase("start"))
    menu = personal_menu(request.runtime, request.author, people.get(request.author))
    return Reply(Phrase("start-teacher"), calls=menu)


@command("help", Access.PERSONAL, Feature.HELP)
async def help_(request: Request) -> Reply:
    teaches, is_owner = (
        await seems_teacher(request),
        request.service.people.is_owner(request.author),
    )
    accesses = {Access.PERSONAL, Access.ANYONE}
    accesses |= {Access.TEACHERS} if teaches else set()
    accesses |= {Access.ADMINS} if teaches and request.group else set()
    accesses |= {Access.OWNERS} if is_owner and request.is_private else set()
    listed = help_lines(request.runtime, accesses, request.is_private)
    return Reply(
        paragraphs(Phrase("help" if request.is_private else "help-in-group"), lines(*listed))
    )


@command("language", Access.PERSONAL, Feature.TEACHING)
async def language(request: Request) -> Reply:
    asked = request.argument.lower()
    chosen = _LANGUAGE_NAMES.get(asked, asked.partition("-")[0])
    if not request.is_private:
        request = await as_teacher(request)
    if chosen not in (*LANGUAGES, "auto"):
        codes = [*LANGUAGES, "auto"] if request.is_private else LANGUAGES
        layer = 0 if request.is_private else request.layer
        choices = [button(Phrase(f"language-{code}"), "language", layer, code) for code in codes]
        return Reply(Phrase("language-pick"), [choices])
    return await _set_language(request, None if chosen == "auto" else chosen)


language_pressed = pressed("language", Access.PERSONAL)(language.handler)


@command("connect", Access.PERSONAL, Feature.TEACHING)
async def connect(request: Request) -> Reply:
    if request.is_private and not request.argument:
        return await _offer_groups(request)
    if request.is_private:
        found = request.argument.removeprefix("-").isdecimal() and len(request.argument) < 18
        group = await request.service.groups.find(int(request.argument)) if found else None
        if group is None or not request.service.groups.serves(group):
            raise Refusal("admins-only")
        request = request.about(group)
    if request.is_anonymous:
        raise Unidentified
    await as_teacher(request)
    person = await request.service.people.change(request.author, connected=request.layer)
    menu = personal_menu(request.runtime, request.author, person)
    return Reply(Phrase("connected", group=request.the_group.title), private=True, calls=menu)


connect_pressed = pressed("connect", Access.PERSONAL)(connect.handler)


@command("disconnect", Access.PERSONAL, Feature.TEACHING)
async def disconnect(request: Request) -> Reply:
    if request.service.people.get(request.author).connected is None:
        return Reply(Phrase("not-connected"))
    person = await request.service.people.change(request.author, connected=None)
    return Reply(
        Phrase("disconnected"), calls=personal_menu(request.runtime, request.author, person)
    )


async def _accept_invitation(request: Request) -> Reply:
    people, offers = request.service.people, request.service.offers
    token = request.argument.removeprefix(LINK_PREFIX)
    try:
        role = (await offers.read(SHARED, token, Invitation)).role
    except Refusal:
        raise Refusal("invitation-gone") from None
    if role is Role.OWNER and people.owners():
        raise Refusal("invitation-gone")
    if people.is_owner(request.author):
        raise Refusal("invitation-own")
    await offers.spend(SHARED, token)
    if role is Role.OWNER and people.owners():  # Another start-up's link was opened just now.
        raise Refusal("invitation-gone")
    name = name_of(request.message.chat) if request.message else ""
    person = await people.change(request.author, role=role, name=name)
    phrase = paragraphs(Phrase(f"now-{role}"), Phrase("start-teacher"))
    return Reply(phrase, calls=personal_menu(request.runtime, request.author, person))


async def _set_language(request: Request, chosen: str | None) -> Reply:
    if not request.is_private:
        await request.service.groups.change(
            request.the_group, lambda now: replace(now, language=chosen or "en")
        )
        return Reply(Phrase("language-set"), language=chosen or "en")
    person = await request.service.people.change(request.author, language=chosen)
    menu = personal_menu(request.runtime, request.author, person)
    return Reply(
        Phrase("language-set" if chosen else "language-follows"), calls=menu, language=chosen
    )


async def _offer_groups(request: Request) -> Reply:
    """Owners may manage any group. Anyone else starts from the group that they administer."""
    groups = request.service.groups
    listed = await groups.all() if request.service.people.is_owner(request.author) else []
    served = [group for group in listed if group.present and groups.serves(group)]
    choices = [[button(group.title, "connect", 0, group.chat_id)] for group in served[:20]]
    return Reply(Phrase("usage-connect"), choices)


ROUTES = (start, help_, language, language_pressed, connect, connect_pressed, disconnect)
