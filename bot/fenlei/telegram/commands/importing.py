"""Importing a file: a preview first, and then one press."""

import asyncio
from dataclasses import dataclass

from fenlei.catalogue import Phrase, paragraphs
from fenlei.files import Source, read_examples
from fenlei.service.aside import Progress
from fenlei.service.preview import Preview
from fenlei.telegram.commands.uploads import FileJob, Upload, upload_of
from fenlei.telegram.replies import Reply, button, confirmation
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature, Runtime


async def preview_file(request: Request) -> Reply:
    return Reply(job=PreviewJob(request.place, await upload_of(request)))


import_file = command("import", Access.TEACHERS, Feature.FILES)(preview_file)


@pressed("reread", Access.TEACHERS)
async def reread(request: Request) -> Reply:
    return Reply(job=PreviewJob(request.place, await request.offer(request.argument, Upload)))


@pressed("import", Access.TEACHERS)
async def confirm(request: Request) -> Reply:
    return Reply(job=ImportJob(request.place, await request.spend_offer(Upload)))


@dataclass(frozen=True)
class PreviewJob(FileJob):
    retry_verb = "reread"

    async def work(self, runtime: Runtime, source: Source, progress: Progress) -> Reply:
        preview, layer = await _preview(self, runtime, source), self.place.layer
        summary = paragraphs(Phrase("preview", file=source.name), preview.summary())
        if not (count := len(preview.new) + len(preview.moved)):
            return Reply(paragraphs(summary, Phrase("import-nothing-new")))
        token = await self.offer(runtime, self.upload.options)
        buttons = confirmation(Phrase("button-import", count=count), "import", layer, token)
        # A plain list that came without a category may have been meant for labelling.
        is_plain = len(preview.sizes()) == 1 and not self.upload.options.category
        if is_plain and await runtime.service.is_taught(layer):
            buttons.append([button(Phrase("button-label-instead"), "relabel", layer, token)])
        return Reply(summary, buttons)


@dataclass(frozen=True)
class ImportJob(FileJob):
    retry_verb = "reread"
    teaches = True

    async def work(self, runtime: Runtime, source: Source, progress: Progress) -> Reply:
        preview, place = await _preview(self, runtime, source), self.place
        teaching = runtime.service.teaching
        steps = await teaching.teach_many(place.layer, preview.edits(), place.user_id, progress)
        return Reply(Phrase("imported" if steps else "import-nothing-new", count=len(steps)))


async def _preview(job: FileJob, runtime: Runtime, source: Source) -> Preview:
    reading = await asyncio.to_thread(read_examples, [source], job.upload.options)
    return await runtime.service.preview(reading, job.place.layer)


ROUTES = (import_file, reread, confirm)
