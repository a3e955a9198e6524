"""`/erase`: all of a group's data, or all that is kept about one user."""

from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal, lines
from fenlei.moderation import Rules
from fenlei.service.groups import Group
from fenlei.telegram.commands.arguments import parse_id
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature


@dataclass(frozen=True)
class Erasure:
    named_id: int | None  # A user's, or a group's. Without it, the group in question.


@command("erase", Access.TEACHERS, Feature.TEACHING)
async def erase(request: Request) -> Reply:
    if named_id := parse_id(request.argument):
        _need_owner(request)
        group = await request.service.groups.get(named_id)
        question = _ask_about(group) if group else Phrase("erase-user-ask", id=named_id)
    elif request.group and not request.argument:
        question = Phrase("erase-group-ask")
    else:
        raise Refusal("usage-erase")
    return await request.ask_first(question, Phrase("button-erase"), "erase", Erasure(named_id))


@pressed("erase", Access.TEACHERS)
async def confirm(request: Request) -> Reply:
    named_id = (await request.spend_offer(Erasure)).named_id
    if named_id is None:
        if request.the_group.rules.differs_in_sanctions(Rules()):
            request.need_restrict_right()
        return await _erase_group(request, request.the_group)
    _need_owner(request)
    if group := await request.service.groups.get(named_id):
        return await _erase_group(request, group)
    await request.service.erase_user(named_id)
    return Reply(Phrase("erased-user", id=named_id))


def _ask_about(group: Group) -> Phrase:
    return lines(Phrase("in-group", group=group.title), Phrase("erase-group-ask"))


async def _erase_group(request: Request, group: Group) -> Reply:
    if request.runtime.jobs.is_teaching(group.chat_id):  # Its examples would land afterwards.
        raise Refusal("erase-wait")
    await request.service.erase_group(group)
    return Reply(Phrase("erased-group"))


def _need_owner(request: Request) -> None:
    if not request.service.people.is_owner(request.author):
        raise Refusal("owners-only")


ROUTES = (erase, confirm)
