"""`/label` for a text or a whole file, and `/export`."""

import asyncio
from dataclasses import dataclass, replace

from fenlei.catalogue import Phrase, Refusal
from fenlei.files import FORMATS, Format, Source, export, read_sheet
from fenlei.service.aside import Progress
from fenlei.telegram.commands.labels import label_text
from fenlei.telegram.commands.uploads import FileJob, Upload, attached, upload_of
from fenlei.telegram.delivery.jobs import Job
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.rights import seems_teacher
from fenlei.telegram.runtime import Feature, Runtime

_UPLOAD_BYTES = 50 * 1000 * 1000
_FORMAT_NAMES: dict[str, Format] = {"": "csv", "excel": "xlsx", "json": "jsonl"}


@command("label", Access.ANYONE, Feature.LABELS)
async def label(request: Request) -> Reply:
    if attached(request) and Feature.FILES in request.runtime.features:
        return await label_file(request)
    reply = await label_text(request, request.subject(request.argument, "usage-label"))
    replied = None if request.argument else request.replied_post()
    return replace(reply, reply_to=replied.message_id if replied else None)


async def label_file(request: Request) -> Reply:
    if not any(map(len, await request.service.layers_behind(request.layer))):
        raise Refusal("nothing-taught")
    upload = await upload_of(request, trusted=await seems_teacher(request))
    return Reply(job=LabelJob(request.place, upload))


@pressed("relabel", Access.ANYONE)
async def relabel(request: Request) -> Reply:
    return Reply(job=LabelJob(request.place, await request.offer(request.argument, Upload)))


@command("export", Access.TEACHERS, Feature.FILES, private=True)
async def export_examples(request: Request) -> Reply:
    asked = request.argument.lower().lstrip(".")
    format = (_FORMAT_NAMES | {name: name for name in FORMATS}).get(asked)
    if format is None:
        raise Refusal("usage-export")
    return Reply(job=ExportJob(request.place, format))


@dataclass(frozen=True)
class LabelJob(FileJob):
    retry_verb = "relabel"

    async def work(self, runtime: Runtime, source: Source, progress: Progress) -> Reply:
        sheet = await asyncio.to_thread(read_sheet, source, self.upload.options)
        verdicts = await runtime.service.classify_many(sheet.texts, self.place.layer, progress)
        results = [(verdict.label, verdict.confidence) for verdict in verdicts]
        labelled = await asyncio.to_thread(sheet.labelled, results, self.place.language)
        unknown = sum(label is None for label, _ in results)
        caption = Phrase("labelled-file", count=len(results), unknown=unknown)
        return Reply(caption, file=_sendable(labelled.name, labelled.data))


@dataclass(frozen=True)
class ExportJob(Job):
    format: Format

    async def run(self, runtime: Runtime, progress: Progress) -> Reply:
        if not (examples := await runtime.service.examples(self.place.layer)):
            raise Refusal("nothing-taught")
        data = await asyncio.to_thread(export, examples, self.format)
        file = _sendable(f"examples.{self.format}", data)
        return Reply(Phrase("exported", count=len(examples)), file=file, private=True)


def _sendable(name: str, data: bytes) -> tuple[str, bytes]:
    if len(data) > _UPLOAD_BYTES:
        raise Refusal("result-too-large", limit=_UPLOAD_BYTES // 1000**2)
    return name, data


ROUTES = (label, relabel, export_examples)
