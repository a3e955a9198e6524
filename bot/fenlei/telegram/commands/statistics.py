"""How a layer is doing, and the words that it goes by."""

import asyncio
from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal, lines, paragraphs
from fenlei.service.aside import Progress
from fenlei.telegram import wording
from fenlei.telegram.delivery.jobs import Job
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command
from fenlei.telegram.runtime import Feature, Runtime

_KEYWORDS = 25
_CATEGORIES_SHOWN = 15


@command("keywords", Access.TEACHERS, Feature.TEACHING, private=True)
async def keywords(request: Request) -> Reply:
    if not request.argument:
        raise Refusal("usage-keywords")
    category = await request.service.teaching.existing(request.layer, request.argument)
    words = (await request.service.layer(request.layer)).keywords(category, _KEYWORDS)
    listed = " · ".join(wording.one_line(word, 40) for word in words)
    return Reply(Phrase("keywords" if words else "keywords-none", category=category, words=listed))


@command("stats", Access.TEACHERS, Feature.TEACHING, private=True)
async def stats(request: Request) -> Reply:
    from fenlei.evaluation.progress import summarise

    sizes = await request.service.categories(request.layer)
    if not sizes:
        raise Refusal("nothing-taught")
    summary = summarise((await request.service.layer(request.layer)).track_record())
    confusions = [
        Phrase("stats-confusion", category=each.category, guess=each.guess, count=each.count)
        for each in summary.confusions
    ]
    weakest = " · ".join(summary.teach_next)
    phrase = paragraphs(
        _sizes(sizes),
        Phrase("stats-hits", rate=wording.percent(summary.hit_rate), count=summary.guesses),
        lines(Phrase("stats-confusions"), *confusions) if confusions else None,
        Phrase("stats-teach-next", categories=weakest) if weakest else None,
    )
    return Reply(phrase, job=PictureJob(request.place.privately()))


@dataclass(frozen=True)
class PictureJob(Job):
    async def run(self, runtime: Runtime, progress: Progress) -> Reply:
        record = (await runtime.service.layer(self.place.layer)).track_record()
        png = await asyncio.to_thread(self._draw, record)
        return Reply(Phrase("stats-picture"), file=("stats.png", png))

    def _draw(self, record: list[tuple[str, str | None]]) -> bytes:
        from fenlei.evaluation.picture import picture

        return picture(record, self.place.language)


def _sizes(sizes: dict[str, int]) -> Phrase:
    listed = [Phrase("category-line", category=name, count=size) for name, size in sizes.items()]
    hidden = len(listed) - _CATEGORIES_SHOWN
    more = Phrase("and-more", count=hidden) if hidden > 0 else None
    return lines(
        Phrase("stats-total", count=sum(sizes.values())), *listed[:_CATEGORIES_SHOWN], more
    )


ROUTES = (keywords, stats)
