"""Listing, renaming, merging and dropping categories."""

from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal, excerpt, lines, paragraphs
from fenlei.moderation import Rules
from fenlei.service.aside import Progress
from fenlei.telegram import wording
from fenlei.telegram.commands.labels import need_examples
from fenlei.telegram.delivery.jobs import Job
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature, Runtime

_SHARED_CHARACTERS = 500


@dataclass(frozen=True)
class Dissolution:
    """A merge, or with nothing to merge into, a drop."""

    category: str
    into: str | None = None


@command("categories", Access.ANYONE, Feature.LABELS)
async def categories(request: Request) -> Reply:
    await need_examples(request)
    sizes = await request.service.categories(request.layer)
    listed = [Phrase("category-line", category=name, count=size) for name, size in sizes.items()]
    own = lines(Phrase("categories", count=len(sizes)), *listed) if sizes else None
    return Reply(paragraphs(own, await _borrowed(request)))


@command("rename", Access.TEACHERS, Feature.TEACHING)
async def rename(request: Request) -> Reply:
    old, new = _two_names(request, "usage-rename")
    _check_right_to_rule(request, await request.service.teaching.existing(request.layer, old))
    lesson = await request.service.teaching.rename(request.layer, old, new, request.author)
    old, new = lesson.names
    rule = Phrase("rule-follows") if any(each.replaced_by for each in lesson.rules) else None
    return Reply(lines(Phrase("renamed", old=old, new=new), rule))


@command("merge", Access.TEACHERS, Feature.TEACHING)
async def merge(request: Request) -> Reply:
    teaching, names = request.service.teaching, _two_names(request, "usage-merge")
    name, into = [await teaching.existing(request.layer, each) for each in names]
    if name == into:
        raise Refusal("merge-same")
    return await _ask_first(request, "merge", Dissolution(name, into))


@command("drop", Access.TEACHERS, Feature.TEACHING)
async def drop(request: Request) -> Reply:
    if not request.argument:
        raise Refusal("usage-drop")
    name = await request.service.teaching.existing(request.layer, request.argument)
    return await _ask_first(request, "drop", Dissolution(name))


@pressed("dissolve", Access.TEACHERS)
async def dissolve(request: Request) -> Reply:
    offer = await request.spend_offer(Dissolution)
    _check_right_to_rule(request, offer.category)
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
        teaching, name, into = runtime.service.teaching, self.category, self.into
        steps = await teaching.dissolve(self.place.layer, name, into, self.place.user_id, progress)
        key = "merged" if into else "dropped"
        return Reply(Phrase(key, count=len(steps), category=name, into=into or ""))


async def _borrowed(request: Request) -> Phrase | None:
    shared = await request.service.categories() if request.group and request.group.shared else {}
    names = excerpt(wording.word_list(shared), _SHARED_CHARACTERS)
    return Phrase("categories-shared", categories=names) if shared else None


async def _ask_first(request: Request, verb: str, offer: Dissolution) -> Reply:
    _check_right_to_rule(request, offer.category)
    size = (await request.service.categories(request.layer)).get(offer.category, 0)
    question = Phrase(f"{verb}-ask", category=offer.category, into=offer.into or "", count=size)
    phrase = lines(question, Phrase(f"{verb}-rule") if request.group else None)
    return await request.ask_first(phrase, Phrase(f"button-{verb}"), "dissolve", offer)


def _check_right_to_rule(request: Request, category: str) -> None:
    """A rename or a merge hands a category's rule to another, and a drop ends it."""
    rules = request.group.rules if request.group else Rules()
    if rules.differs_in_sanctions(rules.with_rule(category, None)):
        request.need_restrict_right()


def _two_names(request: Request, usage: str) -> list[str]:
    if len(names := request.argument.split()) != 2:
        raise Refusal(usage)
    return names


ROUTES = (categories, rename, merge, drop, dissolve, cancel)
