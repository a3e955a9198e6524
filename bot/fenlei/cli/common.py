"""What the commands share: settings, the service, output and progress."""

import io
import os
import re
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, TypeVar

import typer

from fenlei.catalogue import Phrase, Refusal

if TYPE_CHECKING:
    from fenlei.service import Service
    from fenlei.settings import Settings

T = TypeVar("T")


def _group_id(chat: int | None) -> int | None:
    if chat is not None and not -(2**62) < chat < 0:
        raise Refusal("chat-not-group", id=chat)
    return chat


Chat = Annotated[
    int | None,
    typer.Option(callback=_group_id, metavar="ID", help="A group's id. Default: the shared layer."),
]


def settings() -> "Settings":
    from fenlei.settings import Settings

    return Settings.load()


def language() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "zh" if locale.startswith("zh") else "en"


def words(phrase: Phrase) -> str:
    return phrase.plain(language())


def say(phrase: Phrase) -> None:
    print(words(phrase))


def warn(phrase: Phrase) -> None:
    print(words(phrase), file=sys.stderr)


def with_service(work: Callable[["Service"], Awaitable[T]], *, vectors: bool = True) -> T:
    """Run some work on an open service. Without `vectors`, no model is loaded for it."""
    import asyncio

    from fenlei.service import Service

    chosen = settings() if vectors else settings().model_copy(update={"vectors": None})

    async def run() -> T:
        async with Service(chosen) as service:
            return await work(service)

    with database_errors(chosen):
        return asyncio.run(run())


@contextmanager
def database_errors(settings: "Settings") -> Iterator[None]:
    from fenlei_storage import Unavailable
    from fenlei_storage.engine import describe

    try:
        yield
    except Unavailable as error:
        where = describe(settings.database_url)
        raise Refusal("database-unavailable", database=where, cause=str(error)) from None


def stored_examples(chat: int | None) -> list[tuple[str, str]]:
    return with_service(lambda service: service.examples(chat), vectors=False)


def stored_words() -> list[str]:
    return with_service(lambda service: service.people.words(), vectors=False)


def input_lines(encoding: str | None = None) -> Iterator[str]:
    """Standard input's lines. A redirected file can be read whole, so it may be in any encoding."""
    stream = sys.stdin.buffer
    if encoding or (stream.seekable() and not stream.isatty()):
        from fenlei.files import Options
        from fenlei.files.decoding import decode

        data = stream.read()
        text = decode(data, "stdin", Options(encoding=encoding)) if data else ""
        yield from (line.rstrip("\n") for line in io.StringIO(text, newline=None))
    else:
        yield from _arriving_lines(stream)


def _arriving_lines(stream: BinaryIO) -> Iterator[str]:
    for line in io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape"):
        # Bytes that are not UTF-8 become surrogates, and UTF-16 shows by its NULs.
        if re.search("[\0\udc80-\udcff]", line):
            raise Refusal("input-not-utf8")
        yield line.rstrip("\n")


def write_file(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise Refusal("output-unwritable", path=str(path), cause=str(error.strerror)) from None


@contextmanager
def progress_bar(description: Phrase) -> Iterator[Callable[[int, int], None]]:
    """Drawn on standard error, and only if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(words(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
