"""Listing, renaming, merging and dropping categories."""

from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal, lines, paragraphs
from fenlei.service.aside import Progress
from fenlei.telegram.delivery.jobs import Job
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature, Runtime


@command("categories", Access.ANYONE, Feature.LABELS)
async def categories(request: Request) -> Reply:
    sizes = await request.service.categories(request.layer)
    own = [Phrase("category-line", category=name, count=size) for name, size in sizes.items()]
    heading = Phrase("categories", count=len(sizes)) if sizes else None
    shared = await request.service.categories() if request.group and request.group.shared else {}
    borrowed = Phrase("categories-shared", count=len(shared)) if shared else None
    if not (heading or borrowed):
        return Reply(Phrase("nothing-taught"))
    return Reply(paragraphs(heading and lines(heading, *own), borrowed))


@command("rename", Access.TEACHERS, Feature.TEACHING)
async def rename(request: Request) -> Reply:
    old, new = _names(request, 2, "usage-rename")
    old, new = await request.service.teaching.rename(request.layer, old, new, request.author)
    return Reply(Phrase("renamed", old=old, new=new))


@command("merge", Access.TEACHERS, Feature.TEACHING)
async def merge(request: Request) -> Reply:
    existing = request.service.teaching.existing
    name, into = [await existing(request.layer, each) for each in _names(request, 2, "usage-merge")]
    if name == into:
        raise Refusal("merge-same")
    return await _ask_first(request, "merge", name, into)


@command("drop", Access.TEACHERS, Feature.TEACHING)
async def drop(request: Request) -> Reply:
    if not request.argument:
        raise Refusal("usage-drop")
    name = await request.service.teaching.existing(request.layer, request.argument)
    return await _ask_first(request, "drop", name, None)


@dataclass(frozen=True)
class Dissolution:
    category: str
    into: str | None


@pressed("dissolve", Access.TEACHERS)
async def dissolve(request: Request) -> Reply:
    offer = await request.spend_offer(Dissolution)
    return Reply(job=DissolveJob(request.place, offer.category, offer.into))


@pressed("cancel", Access.TEACHERS)
async def cancel(request: Request) -> Reply:
    await request.service.offers.spend(request.layer, request.argument)
    return Reply(Phrase("cancelled"))


@dataclass(frozen=True)
class DissolveJob(Job):
    category: str
    into: str | None
    teaches = True

    async def run(self, runtime: Runtime, progress: Progress) -> Reply:
        layer, author = self.place.layer, self.place.user_id
        steps = await runtime.service.teaching.dissolve(
            layer, self.category, self.into, author, progress
        )
        names = {"category": self.category, "into": self.into or ""}
        return Reply(Phrase("merged" if self.into else "dropped", count=len(steps), **names))


async def _ask_first(request: Request, verb: str, name: str, into: str | None) -> Reply:
    size = (await request.service.categories(request.layer)).get(name, 0)
    question = Phrase(f"{verb}-ask", category=name, into=into or "", count=size)
    return await request.ask_first(
        question, Phrase(f"button-{verb}"), "dissolve", Dissolution(name, into)
    )


def _names(request: Request, count: int, usage: str) -> list[str]:
    if len(names := request.argument.split()) != count:
        raise Refusal(usage)
    return names


ROUTES = (categories, rename, merge, drop, dissolve, cancel)
