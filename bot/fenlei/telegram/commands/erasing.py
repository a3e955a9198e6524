"""`/erase`: all of a group's data, or all that is kept about one user."""

from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal
from fenlei.moderation import Rules
from fenlei.telegram.commands.arguments import parse_id
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature


@dataclass(frozen=True)
class Erasure:
    user_id: int | None


@command("erase", Access.TEACHERS, Feature.TEACHING)
async def erase(request: Request) -> Reply:
    if user_id := parse_id(request.argument):
        _need_owner(request)
        question = Phrase("erase-user-ask", id=user_id)
    elif request.group and not request.argument:
        question = Phrase("erase-group-ask")
    else:
        raise Refusal("usage-erase")
    return await request.ask_first(question, Phrase("button-erase"), "erase", Erasure(user_id))


@pressed("erase", Access.TEACHERS)
async def confirm(request: Request) -> Reply:
    service, erasure = request.service, await request.spend_offer(Erasure)
    if erasure.user_id is not None:
        _need_owner(request)
        await service.erase_user(erasure.user_id)
        return Reply(Phrase("erased-user", id=erasure.user_id))
    if request.the_group.rules.differs_in_sanctions(Rules()):
        request.need_restrict_right()
    await service.erase_group(request.the_group)
    return Reply(Phrase("erased-group"))


def _need_owner(request: Request) -> None:
    if not request.service.people.is_owner(request.author):
        raise Refusal("owners-only")


ROUTES = (erase, confirm)
