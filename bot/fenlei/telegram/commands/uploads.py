"""A file that was sent to the bot, and what its caption says about it."""

import re
from abc import abstractmethod
from dataclasses import dataclass, replace

from telegram import Document
from telegram.error import BadRequest

from fenlei import limits
from fenlei.catalogue import Refusal
from fenlei.files import Ambiguous, Options, Source
from fenlei.service.aside import Progress
from fenlei.telegram.delivery.jobs import Job
from fenlei.telegram.reading import replied_to
from fenlei.telegram.replies import Reply, button
from fenlei.telegram.request import Request
from fenlei.telegram.runtime import Runtime

_TELEGRAM_BYTES = 20 * 1024 * 1024
_OPTION = re.compile(r"(?:^|\s)(encoding|columns?)[=＝](\S+)", re.IGNORECASE)


@dataclass(frozen=True)
class Upload:
    """Telegram keeps the file, so a job or a button needs only its id."""

    file_id: str
    name: str
    options: Options

    async def fetch(self, runtime: Runtime) -> Source:
        try:
            file = await runtime.bot.get_file(self.file_id, read_timeout=60)
            return Source(self.name, bytes(await file.download_as_bytearray(read_timeout=120)))
        except BadRequest as error:
            raise Refusal("upload-failed", cause=error.message) from None


@dataclass(frozen=True)
class FileJob(Job):
    """Where the file can be read in several ways, the answer is a button for each."""

    upload: Upload

    @property
    @abstractmethod
    def retry_verb(self) -> str: ...

    @abstractmethod
    async def work(self, runtime: Runtime, source: Source, progress: Progress) -> Reply: ...

    async def run(self, runtime: Runtime, progress: Progress) -> Reply:
        try:
            return await self.work(runtime, await self.upload.fetch(runtime), progress)
        except Ambiguous as doubt:
            rows = [
                [
                    button(
                        label, self.retry_verb, self.place.layer, await self.offer(runtime, options)
                    )
                ]
                for label, options in doubt.choices
            ]
            return Reply(doubt.phrase, rows)

    async def offer(self, runtime: Runtime, options: Options) -> str:
        upload = replace(self.upload, options=options)
        return await runtime.service.offers.make(self.place.layer, self.place.user_id, upload)


def attached(request: Request) -> Document | None:
    """The command's own file, or the one that it replies to."""
    if request.message is None:
        return None
    replied = replied_to(request.message)
    return request.message.document or (replied.document if replied else None)


async def upload_of(request: Request, trusted: bool = True) -> Upload:
    if (document := attached(request)) is None:
        raise Refusal("usage-import")
    size = document.file_size or 0
    if size > _TELEGRAM_BYTES:
        raise Refusal("upload-too-large", limit=_TELEGRAM_BYTES // 1024**2)
    if size > limits.GUEST_FILE_BYTES and (
        not trusted or await request.service.groups.is_guest(request.layer)
    ):
        raise Refusal("upload-over-quota", limit=limits.GUEST_FILE_BYTES // 1000)
    return Upload(document.file_id, document.file_name or "file.txt", _options(request.argument))


def _options(caption: str) -> Options:
    given = {name.lower(): value for name, value in _OPTION.findall(caption)}
    category = _OPTION.sub("", caption).strip() or None
    return Options.parse(
        category, given.get("encoding"), given.get("columns") or given.get("column")
    )
