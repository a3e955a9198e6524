"""`/groups`: the owners' list of groups, where they approve and revoke."""

from dataclasses import replace

from fenlei.catalogue import Phrase, Refusal, lines
from fenlei.service.groups import Group, Status
from fenlei.telegram.groups.admission import approval_button, welcome
from fenlei.telegram.replies import Button, Page, Reply
from fenlei.telegram.request import Access, Request, command, number, pressed

_PAGE = 10
_CHOICES = {Status.APPROVED: "button-approve-group", Status.REVOKED: "button-revoke-group"}


@command("groups", Access.OWNERS)
async def groups(request: Request) -> Reply:
    return await _page(request, 0)


@pressed("groups", Access.OWNERS)
async def turn_page(request: Request) -> Reply:
    return await _page(request, number(request.argument))


@pressed("serve", Access.OWNERS)
async def serve(request: Request) -> Reply:
    groups, runtime = request.service.groups, request.runtime
    chat_id, choice = request.fields(2)
    group = await groups.find(number(chat_id))
    if group is None or choice not in _CHOICES:
        raise Refusal("offer-gone")
    begins = choice == Status.APPROVED and not groups.serves(group)
    me = (await runtime.admins.of(group.chat_id)).get(runtime.bot.id)
    group = await groups.change(group, lambda now: replace(now, status=Status(choice)))
    greeting = welcome(runtime, group, me) if begins else []
    return Reply(_line(request, group), [_buttons(group)], calls=greeting)


async def _page(request: Request, wanted: int) -> Reply:
    present = [group for group in await request.service.groups.all() if group.present]
    if not present:
        return Reply(Phrase("groups-none"))
    present.sort(key=lambda group: group.status is not Status.PENDING)
    page = Page.of(present, wanted, _PAGE)
    listed = [_line(request, group) for group in page.items]
    rows = [*map(_buttons, page.items), page.buttons("groups", request.layer)]
    return Reply(lines(Phrase("groups", count=len(present)), *listed), rows)


def _line(request: Request, group: Group) -> Phrase:
    is_guest = group.status is Status.PENDING and request.service.groups.serves(group)
    key = "group-guest" if is_guest else f"group-{group.status}"
    return Phrase(key, group=group.title, id=group.chat_id)


def _buttons(group: Group) -> list[Button]:
    return [
        approval_button(group, status, Phrase(key, group=group.title))
        for status, key in _CHOICES.items()
        if status is not group.status
    ]


ROUTES = (groups, turn_page, serve)
