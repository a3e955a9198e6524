"""Managing a group's layer and rules from a private chat."""

import re

from fenlei.catalogue import Phrase, Refusal
from fenlei.service.groups import Group
from fenlei.telegram.menus import personal_menu
from fenlei.telegram.replies import Reply, button
from fenlei.telegram.request import Access, Request, Unidentified, command, pressed
from fenlei.telegram.rights import as_teacher
from fenlei.telegram.runtime import Feature

_GROUPS_OFFERED = 20


async def connect(request: Request) -> Reply:
    if request.is_anonymous:
        raise Unidentified
    if request.is_private and not request.argument:
        return await _offer_groups(request)
    if request.is_private:
        request = request.about(await _named_group(request))
    await as_teacher(request)
    return await _connect_to(request, request.the_group)


@command("disconnect", Access.PERSONAL, Feature.TEACHING)
async def disconnect(request: Request) -> Reply:
    if request.service.people.get(request.author).connected is None:
        return Reply(Phrase("not-connected"))
    return await _connect_to(request, None)


async def _connect_to(request: Request, group: Group | None) -> Reply:
    chat_id = group.chat_id if group else None
    person = await request.service.people.change(request.author, connected=chat_id)
    phrase = Phrase("connected", group=group.title) if group else Phrase("disconnected")
    menu = personal_menu(request.runtime, request.author, person)
    return Reply(phrase, private=True, names_group=False, calls=menu)


async def _named_group(request: Request) -> Group:
    if not re.fullmatch(r"-[0-9]{1,17}", request.argument):
        raise Refusal("usage-connect")
    group = await request.service.groups.find(int(request.argument))
    if group is None or not request.service.groups.serves(group):
        # The same answer as for another's group, so that nobody learns where the bot is.
        raise Refusal("admins-only")
    return group


async def _offer_groups(request: Request) -> Reply:
    """Owners may manage any group. Anyone else starts from the group that they administer."""
    groups = request.service.groups
    listed = await groups.all() if request.service.people.is_owner(request.author) else []
    served = [group for group in listed if group.present and groups.serves(group)]
    keys = [[button(each.title, "connect", 0, each.chat_id)] for each in served[:_GROUPS_OFFERED]]
    return Reply(Phrase("connect-pick" if keys else "usage-connect"), keys)


ROUTES = (
    command("connect", Access.PERSONAL, Feature.TEACHING)(connect),
    pressed("connect", Access.PERSONAL)(connect),
    disconnect,
)
