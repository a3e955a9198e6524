"""How a layer is doing, and the words that it goes by."""

import asyncio
from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal, lines, paragraphs, shortened
from fenlei.evaluation.progress import Record, Summary, summarise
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
    listed = wording.word_list(words)
    return Reply(Phrase("keywords" if words else "keywords-none", category=category, words=listed))


@command("stats", Access.TEACHERS, Feature.TEACHING, private=True)
async def stats(request: Request) -> Reply:
    sizes = await request.service.categories(request.layer)
    if not sizes:
        raise Refusal("no-examples")
    summary = summarise((await request.service.layer(request.layer)).track_record())
    phrase = paragraphs(
        _sizes(sizes),
        Phrase("stats-hits", hits=summary.hits, count=summary.guesses, rate=summary.hit_rate),
        _confusions(summary),
        _teach_next(summary),
    )
    return Reply(phrase, job=PictureJob(request.place.privately()))


@dataclass(frozen=True)
class PictureJob(Job):
    async def run(self, runtime: Runtime, progress: Progress) -> Reply:
        record = (await runtime.service.layer(self.place.layer)).track_record()
        png = await asyncio.to_thread(self._draw, record)
        return Reply(Phrase("stats-picture"), file=("stats.png", png))

    def _draw(self, record: Record) -> bytes:
        from fenlei.evaluation.picture import picture

        return picture(record, self.place.language)


def _sizes(sizes: dict[str, int]) -> Phrase:
    listed = [Phrase("category-line", category=name, count=size) for name, size in sizes.items()]
    total = Phrase("stats-total", count=sum(sizes.values()))
    return lines(total, shortened(listed[:_CATEGORIES_SHOWN], len(listed)))


def _confusions(summary: Summary) -> Phrase | None:
    pairs = [
        Phrase("stats-confusion", category=each.category, guess=each.guess, count=each.count)
        for each in summary.confusions
    ]
    return lines(Phrase("stats-confusions"), *pairs) if pairs else None


def _teach_next(summary: Summary) -> Phrase | None:
    names = " · ".join(summary.teach_next)
    return Phrase("stats-teach-next", categories=names) if names else None


ROUTES = (keywords, stats)
