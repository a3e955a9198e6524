"""Browsing the stored examples, and moving or forgetting one."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal, excerpt, lines, paragraphs
from fenlei.classifier import Example
from fenlei.naming import category_name
from fenlei.telegram import wording
from fenlei.telegram.commands.labels import category_buttons, chosen_category
from fenlei.telegram.commands.teaching import forget_text, taught_phrase
from fenlei.telegram.replies import Reply, button, in_rows, page_buttons
from fenlei.telegram.request import Access, Request, command, number, pressed
from fenlei.telegram.runtime import Feature
from fenlei_storage.examples import digest

_PAGE = 8


@dataclass(frozen=True)
class Search:
    category: str | None
    words: str


@command("examples", Access.TEACHERS, Feature.TEACHING, private=True)
async def examples(request: Request) -> Reply:
    first, *rest = request.argument.split(maxsplit=1) or [""]
    layer = await request.service.layer(request.layer)
    category = None
    with suppress(Refusal):  # What cannot be a category's name is something to search for.
        category = layer.named(category_name(first))
    search = Search(category, "".join(rest) if category else request.argument)
    return await _page(request, search, token=None, page=0)


@pressed("examples", Access.TEACHERS, private=True)
async def turn_page(request: Request) -> Reply:
    token, page = request.fields(2)
    return await _page(request, await request.offer(token, Search), token, max(number(page), 0))


@pressed("example", Access.TEACHERS, private=True)
async def show(request: Request) -> Reply:
    category, text = await _example(request, request.argument)
    choices = [
        button(Phrase("button-move"), "move", request.layer, request.argument),
        button(Phrase("button-forget"), "forget", request.layer, request.argument),
    ]
    return Reply(_quoted(category, text), [choices], separate=True)


@pressed("move", Access.TEACHERS, private=True)
async def pick_destination(request: Request) -> Reply:
    category, text = await _example(request, request.argument)
    choices = await category_buttons(request, text, "to", request.argument)
    return Reply(paragraphs(_quoted(category, text), Phrase("pick-category")), choices)


@pressed("to", Access.TEACHERS, private=True)
async def move(request: Request) -> Reply:
    key, chosen = request.fields(2)
    (_, text), category = await _example(request, key), await chosen_category(request, chosen)
    taught = await request.service.teach(category, text, request.layer, author=request.author)
    return Reply(await taught_phrase(request, taught))


@pressed("forget", Access.TEACHERS, private=True)
async def forget(request: Request) -> Reply:
    _, text = await _example(request, request.argument)
    return Reply(await forget_text(request, text))


async def _page(request: Request, search: Search, token: str | None, page: int) -> Reply:
    layer = await request.service.layer(request.layer)
    names = layer.categories
    wanted = {key for key, name in names.items() if search.category in (None, name)}
    found = await asyncio.to_thread(_matching, list(layer.examples()), wanted, search.words)
    if not found:
        return Reply(Phrase("examples-none" if len(layer) else "nothing-taught"))
    page = min(page, (len(found) - 1) // _PAGE)
    shown = list(enumerate(found[page * _PAGE : (page + 1) * _PAGE], page * _PAGE + 1))
    listed = [
        Phrase(
            "example-line",
            number=n,
            category=names[each.category],
            text=wording.one_line(each.text, 120),
        )
        for n, each in shown
    ]
    keys = [button(str(n), "example", request.layer, f"{digest(each.text):x}") for n, each in shown]
    if len(found) > _PAGE:
        token = token or await request.make_offer(search)
    pages = page_buttons(page, shown[-1][0] < len(found), "examples", request.layer, token)
    phrase = paragraphs(Phrase("examples", count=len(found)), lines(*listed))
    return Reply(phrase, [*in_rows(keys, _PAGE // 2), pages])


def _matching(examples: list[Example], categories: set[int], words: str) -> list[Example]:
    words, newest_first = words.casefold(), reversed(examples)
    return [e for e in newest_first if e.category in categories and words in e.text.casefold()]


async def _example(request: Request, key: str) -> tuple[str, str]:
    return await request.service.teaching.example(request.layer, number(key, base=16))


def _quoted(category: str, text: str) -> Phrase:
    return Phrase("example", category=category, text=excerpt(text, 1_500))


ROUTES = (examples, turn_page, show, pick_destination, move, forget)
