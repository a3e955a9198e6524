"""The buttons on cards, `/log`, and where cards go."""

from dataclasses import replace
from datetime import UTC, datetime

from fenlei.catalogue import Phrase, Refusal, lines, one_line, paragraphs
from fenlei.moderation import Action, Case
from fenlei.naming import HAM
from fenlei.telegram.commands.labels import category_buttons, chosen_category
from fenlei.telegram.groups import cards, rulings
from fenlei.telegram.replies import Reply, button, in_rows, page_buttons
from fenlei.telegram.request import Access, Request, Unidentified, command, number, pressed
from fenlei.telegram.runtime import Feature

_PAGE = 8


@pressed("yes", Access.ADMINS)
async def confirm(request: Request) -> Reply:
    case = await _pressed_case(request, *request.fields(2))
    return _answer(request, await rulings.uphold(request, case, case))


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
    return replace(cards.card(request.runtime, case), buttons=[*choices, [back]])


@pressed("is", Access.ADMINS)
async def recategorise(request: Request) -> Reply:
    case_id, edition, chosen = request.fields(3)
    case, category = (
        await _pressed_case(request, case_id, edition),
        await chosen_category(request, chosen),
    )
    return _answer(request, await rulings.recategorise(request, case, category))


@pressed("case", Access.ADMINS)
async def show(request: Request) -> Reply:
    case_id, where = request.fields(2)
    in_log_chat = request.place.chat_id == request.the_group.log_chat
    card = cards.card(request.runtime, await _case(request, case_id))
    return replace(card, separate=where != "here", private=not in_log_chat)


@command("log", Access.ADMINS, Feature.MODERATION, private=True)
async def log(request: Request) -> Reply:
    return await _log_page(request, 0)


@pressed("log", Access.ADMINS, private=True)
async def turn_page(request: Request) -> Reply:
    return await _log_page(request, min(max(number(request.argument), 0), 100_000))


@command("logchat", Access.ADMINS, Feature.MODERATION)
async def log_chat(request: Request) -> Reply:
    chat_id = None if request.argument.lower() in ("off", "关闭") else await _own_chat(request)
    await request.service.groups.change(
        request.the_group, lambda now: replace(now, log_chat=chat_id)
    )
    if chat_id is None:
        return Reply(Phrase("cards-to-admins"))
    request.runtime.unreachable.pop(chat_id, None)
    return Reply(Phrase("cards-to-chat", id=chat_id))


async def _own_chat(request: Request) -> int:
    """A chat that the sender administers, so that cards cannot be aimed at other people's."""
    if not (request.argument.startswith("-") and request.argument[1:].isdecimal()):
        raise Refusal("usage-logchat", id=request.place.chat_id)
    if request.is_anonymous:
        raise Unidentified
    if (chat_id := number(request.argument)) == request.layer:
        raise Refusal("logchat-same")
    if request.author not in await request.runtime.admins.of(chat_id):
        raise Refusal("logchat-not-yours")
    return chat_id


async def _log_page(request: Request, page: int) -> Reply:
    found = await request.service.cases.recent(request.layer, _PAGE + 1, page * _PAGE)
    if not (shown := found[:_PAGE]):
        return Reply(Phrase("log-empty"))
    keys = [button(f"№{case.id}", "case", request.layer, case.id, "apart") for case in shown]
    pages = page_buttons(page, len(found) > _PAGE, "log", request.layer)
    return Reply(
        paragraphs(Phrase("log"), *(_entry(request, case) for case in shown)),
        [*in_rows(keys, 4), pages],
    )


def _entry(request: Request, case: Case) -> Phrase:
    decision, evidence = case.decision, case.evidence
    time = f"{datetime.fromtimestamp(case.created, UTC):%m-%d %H:%M}"
    waits = decision.action is Action.REVIEW and case.outcome is None
    return lines(
        Phrase("log-entry", number=case.id, time=time, what=cards.what_was_done(decision)),
        cards.label(decision),
        Phrase("card-reason", reason=cards.reason(decision)),
        Phrase("quoted", text=one_line(evidence.text, 60))
        if evidence and evidence.text
        else None,
        Phrase("log-waiting") if waits else None,
        cards.outcome(request.runtime, case) if case.outcome else None,
    )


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


def _answer(request: Request, ruling: rulings.Ruling) -> Reply:
    return replace(cards.card(request.runtime, ruling.case), calls=ruling.calls)


ROUTES = (confirm, correct, undo, pick_category, recategorise, show, log, turn_page, log_chat)
