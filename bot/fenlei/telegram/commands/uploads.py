"""A file that was sent to the bot, and what its caption says about it."""

import re
from abc import abstractmethod
from dataclasses import dataclass, replace

from telegram import Document
from telegram.error import BadRequest

from fenlei import limits
from fenlei.catalogue import Phrase, Refusal
from fenlei.files import Ambiguous, Options, Source, unpacked_bytes
from fenlei.service.aside import Progress
from fenlei.telegram.delivery.jobs import Job
from fenlei.telegram.reading import replied_to
from fenlei.telegram.replies import Button, Reply, button
from fenlei.telegram.request import Request
from fenlei.telegram.rights import seems_teacher
from fenlei.telegram.runtime import Feature, Runtime

_FETCHED_MEGABYTES = 20  # The most that Telegram gives a bot.
_OPTION = re.compile(r"(?:^|\s)(encoding|columns?)[=＝](\S+)", re.IGNORECASE)


@dataclass(frozen=True)
class Upload:
    """Telegram keeps the file, so a job or a button needs only its id."""

    file_id: str
    name: str
    options: Options
    is_guest: bool

    async def fetch(self, runtime: Runtime) -> Source:
        try:
            file = await runtime.bot.get_file(self.file_id, read_timeout=60)
            source = Source(self.name, bytes(await file.download_as_bytearray(read_timeout=120)))
        except BadRequest as error:
            raise Refusal("upload-failed", cause=error.message) from None
        if self.is_guest and unpacked_bytes(source) > limits.GUEST_UNPACKED_BYTES:
            raise Refusal("upload-unpacks-over-quota", limit=limits.GUEST_UNPACKED_BYTES // 1000)
        return source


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
            rows = [[await self._choice(runtime, *choice)] for choice in doubt.choices]
            return Reply(doubt.phrase, rows)

    async def offer(self, runtime: Runtime, options: Options) -> str:
        upload = replace(self.upload, options=options)
        return await runtime.service.offers.make(self.place.layer, self.place.user_id, upload)

    async def _choice(self, runtime: Runtime, label: Phrase, options: Options) -> Button:
        return button(label, self.retry_verb, self.place.layer, await self.offer(runtime, options))


def attached(request: Request) -> Document | None:
    """The command's own file, or the one that it replies to."""
    if request.message is None or Feature.FILES not in request.runtime.features:
        return None
    holder = request.message if request.message.document else replied_to(request.message)
    # Telegram calls a GIF a document too.
    return holder.document if holder and not holder.animation else None


def caption_words(request: Request) -> list[str]:
    """What a command says besides its options for reading a file."""
    return _OPTION.sub("", request.argument).split()


async def upload_of(request: Request) -> Upload:
    if (document := attached(request)) is None:
        raise Refusal("usage-import")
    size_bytes = document.file_size or 0
    if size_bytes > _FETCHED_MEGABYTES * 1024**2:
        raise Refusal("upload-too-large", limit=_FETCHED_MEGABYTES)
    is_guest = not await _is_trusted(request)
    if is_guest and size_bytes > limits.GUEST_FILE_BYTES:
        raise Refusal("upload-over-quota", limit=limits.GUEST_FILE_BYTES // 1000)
    return Upload(document.file_id, document.file_name or "file.txt", _options(request), is_guest)


async def _is_trusted(request: Request) -> bool:
    return await seems_teacher(request) and not await request.service.groups.is_guest(request.layer)


def _options(request: Request) -> Options:
    given = {name.lower(): value for name, value in _OPTION.findall(request.argument)}
    columns = given.get("columns") or given.get("column")
    return Options.parse(" ".join(caption_words(request)) or None, given.get("encoding"), columns)
