"""Browsing the stored examples, and moving or forgetting one."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal, excerpt, lines, one_line, paragraphs
from fenlei.classifier import Example, Layer
from fenlei.naming import category_name
from fenlei.telegram.commands.labels import category_buttons, chosen_category
from fenlei.telegram.commands.teaching import forget_text, teach_text
from fenlei.telegram.replies import Button, Page, Reply, button, in_rows
from fenlei.telegram.request import Access, Request, command, number, pressed
from fenlei.telegram.runtime import Feature
from fenlei_storage.examples import digest

_PAGE = 8


@dataclass(frozen=True)
class Search:
    category: str | None
    words: str

    def among(self, examples: list[Example], names: Mapping[int, str]) -> list[Example]:
        """The matching examples, newest first."""
        wanted = {key for key, name in names.items() if self.category in (None, name)}
        words = self.words.casefold()
        in_category = (each for each in reversed(examples) if each.category in wanted)
        return [each for each in in_category if words in each.text.casefold()]


@command("examples", Access.TEACHERS, Feature.TEACHING, private=True)
async def examples(request: Request) -> Reply:
    first, rest = request.first_word_and_rest()
    category = _category_called(await request.service.layer(request.layer), first)
    search = Search(category, rest if category else request.argument)
    return await _results(request, search, token=None, wanted_page=0)


@pressed("examples", Access.TEACHERS, private=True)
async def turn_page(request: Request) -> Reply:
    token, page = request.fields(2)
    return await _results(request, await request.offer(token, Search), token, number(page))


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
    _, text = await _example(request, key)
    return await teach_text(request, await chosen_category(request, chosen), text)


@pressed("forget", Access.TEACHERS, private=True)
async def forget(request: Request) -> Reply:
    _, text = await _example(request, request.argument)
    return await forget_text(request, text)


def _category_called(layer: Layer, word: str) -> str | None:
    try:
        return layer.named(category_name(word))
    except Refusal:
        return None  # What cannot be a category's name is something to search for.


async def _results(request: Request, search: Search, token: str | None, wanted_page: int) -> Reply:
    layer = await request.service.layer(request.layer)
    names = layer.categories
    found = await asyncio.to_thread(search.among, list(layer.examples()), names)
    if not found:
        return Reply(Phrase("examples-none" if len(layer) else "no-examples"))
    if len(found) > _PAGE:
        token = token or await request.make_offer(search)
    page = Page.of(found, wanted_page, _PAGE)
    numbered = list(enumerate(page.items, page.start + 1))
    listed = lines(*(_line(n, names[each.category], each.text) for n, each in numbered))
    keys = in_rows([_key(request, n, each.text) for n, each in numbered], _PAGE // 2)
    turns = page.buttons("examples", request.layer, token)
    return Reply(paragraphs(Phrase("examples", count=len(found)), listed), [*keys, turns])


def _line(position: int, category: str, text: str) -> Phrase:
    return Phrase("example-line", number=position, category=category, text=one_line(text, 120))


def _key(request: Request, position: int, text: str) -> Button:
    return button(str(position), "example", request.layer, f"{digest(text):x}")


async def _example(request: Request, key: str) -> tuple[str, str]:
    return await request.service.teaching.example(request.layer, number(key, base=16))


def _quoted(category: str, text: str) -> Phrase:
    return Phrase("example", category=category, text=excerpt(text, 1_500))


ROUTES = (examples, turn_page, show, pick_destination, move, forget)
