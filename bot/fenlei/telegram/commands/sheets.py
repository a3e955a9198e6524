"""`/label`, for a text or for every row of a file."""

import asyncio
from dataclasses import dataclass, replace

from fenlei.catalogue import Phrase
from fenlei.files import Source, read_sheet
from fenlei.service.aside import Progress
from fenlei.telegram.commands.labels import label_text, need_examples
from fenlei.telegram.commands.uploads import FileJob, Upload, attached, caption_words, upload_of
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature, Runtime


@command("label", Access.ANYONE, Feature.LABELS)
async def label(request: Request) -> Reply:
    has_own_file = request.message is not None and request.message.document is not None
    if attached(request) and (has_own_file or not caption_words(request)):
        return await label_file(request)
    reply = await label_text(request, request.subject(request.argument, "usage-label"))
    replied = None if request.argument else request.replied_post()
    return replace(reply, reply_to=replied.message_id if replied else None)


async def label_file(request: Request) -> Reply:
    await need_examples(request)
    return Reply(job=LabelJob(request.place, await upload_of(request)))


@pressed("relabel", Access.ANYONE)
async def relabel(request: Request) -> Reply:
    await need_examples(request)
    return Reply(job=LabelJob(request.place, await request.offer(request.argument, Upload)))


@dataclass(frozen=True)
class LabelJob(FileJob):
    retry_verb = "relabel"

    async def work(self, runtime: Runtime, source: Source, progress: Progress) -> Reply:
        sheet = await asyncio.to_thread(read_sheet, source, self.upload.options)
        verdicts = await runtime.service.classify_many(sheet.texts, self.place.layer, progress)
        results = [(verdict.label, verdict.confidence) for verdict in verdicts]
        labelled = await asyncio.to_thread(sheet.labelled, results, self.place.language)
        unknown = sum(verdict.label is None for verdict in verdicts)
        key = "labelled-file-partly" if unknown else "labelled-file"
        caption = Phrase(key, count=len(verdicts), unknown=unknown)
        return Reply(caption, file=(labelled.name, labelled.data))


ROUTES = (label, relabel)
