"""`/start` and `/help`."""

from fenlei.catalogue import Phrase, paragraphs
from fenlei.telegram.commands.teachers import accept_invitation
from fenlei.telegram.menus import accesses_of, help_sections, personal_menu
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command
from fenlei.telegram.rights import seems_teacher
from fenlei.telegram.runtime import LINK_PREFIX, Feature


@command("start", Access.PERSONAL, Feature.HELP)
async def start(request: Request) -> Reply:
    people = request.service.people
    if not request.is_private:
        return Reply(Phrase("start-in-group"))
    if request.argument.startswith(LINK_PREFIX):
        return await accept_invitation(request, request.argument.removeprefix(LINK_PREFIX))
    if not await seems_teacher(request):
        return Reply(Phrase("start" if people.private_labels else "labels-closed"))
    # Telegram takes no menu for a chat that has not been started.
    menu = personal_menu(request.runtime, request.author, people.get(request.author))
    return Reply(Phrase("start-teacher"), calls=menu)


@command("help", Access.PERSONAL, Feature.HELP)
async def help_(request: Request) -> Reply:
    accesses = accesses_of(
        teacher=await seems_teacher(request),
        of_group=request.group is not None,
        owner=request.is_private and request.service.people.is_owner(request.author),
    )
    opening = Phrase("help" if request.is_private else "help-in-group")
    return Reply(paragraphs(opening, *help_sections(request.runtime, accesses, request.is_private)))


ROUTES = (start, help_)
