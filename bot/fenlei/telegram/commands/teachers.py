"""Appointing teachers and the first owner by a one-time link, and removing teachers."""

from fenlei.catalogue import Phrase, Refusal, lines, paragraphs
from fenlei.service.people import Invitation, Role
from fenlei.telegram.menus import personal_menu
from fenlei.telegram.replies import Reply, button
from fenlei.telegram.request import Access, Request, command, number, pressed
from fenlei.telegram.runtime import Feature
from fenlei_storage import SHARED

_MOST_BUTTONS = 90  # Telegram takes a hundred under one message.


@command("teachers", Access.OWNERS, Feature.TEACHING)
async def teachers(request: Request) -> Reply:
    appointed = request.service.people.having(Role.TEACHER)
    listed = [Phrase("teacher-line", name=each.name, id=user) for user, each in appointed.items()]
    dismissals = [
        [button(Phrase("button-dismiss-teacher", name=each.name), "dismiss", SHARED, user)]
        for user, each in appointed.items()
    ]
    phrase = lines(Phrase("teachers"), *listed) if listed else Phrase("teachers-none")
    invitation = button(Phrase("button-invite"), "invite", SHARED)
    return Reply(phrase, [*dismissals[:_MOST_BUTTONS], [invitation]])


@pressed("invite", Access.OWNERS)
async def invite(request: Request) -> Reply:
    token = await request.make_offer(Invitation(Role.TEACHER))
    return Reply(Phrase("invitation", link=request.runtime.start_link(token)), separate=True)


@pressed("dismiss", Access.OWNERS)
async def dismiss(request: Request) -> Reply:
    user_id, people = number(request.argument), request.service.people
    if (teacher := people.get(user_id)).role is not Role.TEACHER:
        raise Refusal("offer-gone")
    person = await people.change(user_id, role=None, name="")
    menu = personal_menu(request.runtime, user_id, person)
    return Reply(Phrase("teacher-dismissed", name=teacher.name), calls=menu)


async def accept_invitation(request: Request, token: str) -> Reply:
    """The link is spent first, which settles a race. A refusal takes the spending back."""
    people, role = request.service.people, await _spend(request, token)
    if role is Role.OWNER and people.owners():
        raise Refusal("invitation-gone")
    if people.is_owner(request.author):
        raise Refusal("invitation-own")
    name = request.user.full_name if request.user else ""
    person = await people.change(request.author, role=role, name=name)
    # The introduction points to /help, which in a host's bot is the host's.
    introduction = Phrase("start-teacher") if Feature.HELP in request.runtime.features else None
    phrase = paragraphs(Phrase(f"now-{role}"), introduction)
    return Reply(phrase, calls=personal_menu(request.runtime, request.author, person))


async def _spend(request: Request, token: str) -> Role:
    try:
        return (await request.service.offers.take(SHARED, token, Invitation)).role
    except Refusal:
        raise Refusal("invitation-gone") from None


ROUTES = (teachers, invite, dismiss)
