"""The buttons on cards."""

from dataclasses import replace

from fenlei.catalogue import Phrase, Refusal, paragraphs
from fenlei.moderation import Case
from fenlei.naming import HAM
from fenlei.telegram.commands.labels import category_buttons, chosen_category
from fenlei.telegram.groups import rulings
from fenlei.telegram.groups.cards import card
from fenlei.telegram.replies import Reply, button
from fenlei.telegram.request import Access, Request, number, pressed


@pressed("yes", Access.ADMINS)
async def confirm(request: Request) -> Reply:
    case = await _pressed_case(request, *request.fields(2))
    return _answer(request, await rulings.uphold(request, case, case))


@pressed("remove", Access.ADMINS)
async def remove(request: Request) -> Reply:
    case = await _pressed_case(request, *request.fields(2))
    return _answer(request, await rulings.remove(request, case, case))


@pressed("wrong", Access.ADMINS)
async def correct(request: Request) -> Reply:
    case = await _pressed_case(request, *request.fields(2))
    return _answer(request, await rulings.overturn(request, case, HAM))


@pressed("lift", Access.ADMINS)
async def undo(request: Request) -> Reply:
    case = await _pressed_case(request, *request.fields(2))
    return _answer(request, await rulings.overturn(request, case, None))


@pressed("else", Access.ADMINS)
async def pick_category(request: Request) -> Reply:
    case = await _pressed_case(request, *request.fields(2))
    choices = await category_buttons(request, case.flagged_text, "is", case.id, case.edition)
    back = button(Phrase("button-back"), "case", request.layer, case.id, "here")
    return replace(_card(request, case), buttons=[*choices, [back]])


@pressed("is", Access.ADMINS)
async def recategorise(request: Request) -> Reply:
    case_id, edition, chosen = request.fields(3)
    case = await _pressed_case(request, case_id, edition)
    category = await chosen_category(request, chosen)
    return _answer(request, await rulings.recategorise(request, case, category))


@pressed("case", Access.ADMINS)
async def show(request: Request) -> Reply:
    case_id, where = request.fields(2)
    return replace(_card(request, await _case(request, case_id)), separate=where != "here")


async def _case(request: Request, case_id: str) -> Case:
    case = await request.service.cases.get(number(case_id))
    if case is None or case.chat_id != request.layer:
        raise Refusal("offer-gone")
    return case


async def _pressed_case(request: Request, case_id: str, edition: str) -> Case:
    case = await _case(request, case_id)
    if case.edition != number(edition):
        raise Refusal("case-changed")
    return case


def _card(request: Request, case: Case) -> Reply:
    """A card quotes what was removed, so it is never shown in the group itself."""
    in_group = request.place.chat_id == request.layer
    return replace(card(request.runtime, request.the_group, case), private=in_group)


def _answer(request: Request, ruling: rulings.Ruling) -> Reply:
    reply = _card(request, ruling.case)
    phrase = paragraphs(reply.phrase, ruling.not_learned, ruling.not_lifted)
    return replace(reply, phrase=phrase, calls=ruling.calls)


ROUTES = (confirm, remove, correct, undo, pick_category, recategorise, show)
