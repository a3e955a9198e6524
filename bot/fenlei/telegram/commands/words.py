"""`/words`: the owners' own terms in jieba's dictionary."""

import asyncio
from dataclasses import dataclass

import regex

from fenlei.catalogue import Phrase, Refusal, excerpt, paragraphs
from fenlei.files import Source, read_texts
from fenlei.service.aside import Progress
from fenlei.service.people import People
from fenlei.telegram.commands.uploads import FileJob, Upload, attached, upload_of
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature, Runtime

_REMOVE = ("remove", "删除")
_SHOWN_CHARACTERS = 1_500


@command("words", Access.OWNERS, Feature.TEACHING)
async def words(request: Request) -> Reply:
    people = request.service.people
    verb, rest = request.first_word_and_rest()
    if attached(request):
        return Reply(job=WordsJob(request.place, await upload_of(request)))
    if not verb:
        return _listing(await people.words())
    removes = verb.lower() in _REMOVE
    return await _change(people, rest if removes else request.argument, removes)


@pressed("words", Access.OWNERS)
async def reread(request: Request) -> Reply:
    return Reply(job=WordsJob(request.place, await request.offer(request.argument, Upload)))


@dataclass(frozen=True)
class WordsJob(FileJob):
    retry_verb = "words"

    async def work(self, runtime: Runtime, source: Source, progress: Progress) -> Reply:
        options = self.upload.options
        texts = await asyncio.to_thread(read_texts, [source], options)
        removes = (options.category or "").lower() in _REMOVE
        return await _change(runtime.service.people, "\n".join(texts), removes)


async def _change(people: People, text: str, removes: bool) -> Reply:
    # Only Chinese is cut by the dictionary. This also passes over the frequencies and the parts
    # of speech in a file of jieba's own format.
    terms = regex.findall(r"\p{Han}{2,}", text)
    if not terms:
        raise Refusal("words-not-chinese")
    before = await people.words()
    after = await (people.change_words(remove=terms) if removes else people.change_words(terms))
    return Reply(Phrase("words-same" if after == before else "words-changed", count=len(after)))


def _listing(terms: list[str]) -> Reply:
    listed = Phrase("words", count=len(terms), words=excerpt(" ".join(terms), _SHOWN_CHARACTERS))
    return Reply(paragraphs(listed if terms else None, Phrase("usage-words")))


ROUTES = (words, reread)
