"""`/export`: a layer's examples as a file."""

import asyncio
from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal
from fenlei.files import FORMATS, Format, export
from fenlei.service.aside import Progress
from fenlei.telegram.delivery.jobs import Job
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command
from fenlei.telegram.runtime import Feature, Runtime

_OTHER_NAMES: dict[str, Format] = {"": "csv", "excel": "xlsx", "json": "jsonl"}
_FORMATS = _OTHER_NAMES | {name: name for name in FORMATS}


@command("export", Access.TEACHERS, Feature.FILES, private=True)
async def export_examples(request: Request) -> Reply:
    format = _FORMATS.get(request.argument.lower().lstrip("."))
    if format is None:
        raise Refusal("usage-export")
    return Reply(job=ExportJob(request.place, format))


@dataclass(frozen=True)
class ExportJob(Job):
    format: Format

    async def run(self, runtime: Runtime, progress: Progress) -> Reply:
        if not (examples := await runtime.service.examples(self.place.layer)):
            raise Refusal("no-examples")
        data = await asyncio.to_thread(export, examples, self.format)
        file = f"examples.{self.format}", data
        return Reply(Phrase("exported", count=len(examples)), file=file, private=True)


ROUTES = (export_examples,)
