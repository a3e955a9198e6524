"""`/log`, and `/logchat`, which chooses where cards go."""

from fenlei.catalogue import Phrase, Refusal, paragraphs
from fenlei.telegram.commands import overview
from fenlei.telegram.commands.arguments import is_off, parse_id, words_of
from fenlei.telegram.groups.cards import log_entry
from fenlei.telegram.replies import Reply, button, in_rows, page_buttons
from fenlei.telegram.request import Access, Request, Unidentified, command, number, pressed
from fenlei.telegram.runtime import Feature

_PAGE = 8
_LAST_PAGE = 100_000


@command("log", Access.ADMINS, Feature.MODERATION, private=True)
async def log(request: Request) -> Reply:
    return await _page(request, "all", 0)


@pressed("log", Access.ADMINS, private=True)
async def turn_page(request: Request) -> Reply:
    view, page = request.fields(2)
    if view not in ("all", "waiting"):
        raise Refusal("offer-gone")
    return await _page(request, view, min(max(number(page), 0), _LAST_PAGE))


@command("logchat", Access.ADMINS, Feature.MODERATION)
async def log_chat(request: Request) -> Reply:
    chat_id = None if is_off(words_of(request.argument)) else await _own_chat(request)
    group = await request.service.groups.amend(request.the_group, log_chat=chat_id)
    if chat_id:
        request.runtime.unreachable.pop(chat_id, None)
    return Reply(overview.cards(group))


async def _page(request: Request, view: str, page: int) -> Reply:
    cases, layer = request.service.cases, request.layer
    wanted = {"waiting": True} if view == "waiting" else {}
    found = await cases.recent(layer, _PAGE + 1, page * _PAGE, **wanted)
    shown, has_more = found[:_PAGE], len(found) > _PAGE
    keys = [button(f"№{case.id}", "case", layer, case.id, "apart") for case in shown]
    rows = [*in_rows(keys, 4), page_buttons(page, has_more, "log", layer, view)]
    if view == "waiting":
        rows.append([button(Phrase("button-log-all"), "log", layer, "all", 0)])
    elif await cases.recent(layer, 1, waiting=True):
        rows.append([button(Phrase("button-log-waiting"), "log", layer, "waiting", 0)])
    entries = (log_entry(request.runtime, case) for case in shown)
    return Reply(paragraphs(Phrase("log" if shown else f"log-empty-{view}"), *entries), rows)


async def _own_chat(request: Request) -> int:
    """A chat that the sender administers, so that cards cannot be aimed at other people's."""
    chat_id = parse_id(request.argument)
    if chat_id is None or chat_id > 0:
        raise Refusal("usage-logchat", id=request.place.chat_id)
    if request.is_anonymous:
        raise Unidentified
    if chat_id == request.layer:
        raise Refusal("logchat-same")
    if request.author not in await request.runtime.admins.of(chat_id):
        raise Refusal("logchat-not-yours")
    return chat_id


ROUTES = (log, turn_page, log_chat)
