"""`fenlei teach`, `forget`, `undo`, `categories` and `classify`."""

import json
import re
import signal
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from fenlei.catalogue import Phrase, Refusal
from fenlei.cli import common, files
from fenlei.cli.common import Chat
from fenlei.naming import within_limit

if TYPE_CHECKING:
    from fenlei.classifier import Verdict
    from fenlei.service import Service

_Text = Annotated[list[str], Argument(metavar="TEXT", show_default=False)]


def teach(category: str, text: _Text, chat: Chat = None) -> None:
    """Teach one example."""
    from fenlei.service.lessons import COMMAND_LINE

    name, example = _as_text([category]), _as_text(text)
    taught = common.with_service(
        lambda service: service.teach(name, example, chat, author=COMMAND_LINE)
    )
    common.say(taught.summary(typo_key="category-typo-cli"))


def forget(text: _Text, chat: Chat = None) -> None:
    """Forget one example, for good."""
    from fenlei.service.lessons import COMMAND_LINE

    async def work(service: "Service") -> Phrase:
        category = await service.forget(_as_text(text), chat, author=COMMAND_LINE)
        # An import that was cut short may have left a copy among its staged rows.
        await service.staging.sweep()
        if category is None:
            raise Refusal("forgot-nothing")
        return Phrase("forgot", category=category)

    common.say(common.with_service(work, vectors=False))


def undo(chat: Chat = None) -> None:
    """Take back the command line's last teaching or import."""
    from fenlei.service.lessons import COMMAND_LINE
    from fenlei_storage import SHARED

    async def work(service: "Service") -> Phrase:
        lesson = await service.teaching.last_lesson(chat or SHARED, [COMMAND_LINE])
        with common.progress_bar(Phrase("progress-undoing")) as progress:
            outcome = await service.teaching.undo(chat or SHARED, lesson, progress)
        await service.staging.sweep()
        return outcome

    common.say(common.with_service(work, vectors=False))


def categories(chat: Chat = None) -> None:
    """List the categories, each with its number of examples."""
    sizes = common.with_service(lambda service: service.categories(chat), vectors=False)
    if not sizes:
        common.warn(Phrase("nothing-taught-cli"))
    for name, size in sizes.items():
        print(name, size, sep="\t")


def classify(
    text: Annotated[list[str] | None, Argument(metavar="[TEXT]", show_default=False)] = None,
    as_json: Annotated[bool, Option("--json", help="One JSON object a line.")] = False,
    file: Annotated[Path | None, Option(help="A list or a sheet to label.")] = None,
    column: Annotated[str | None, Option(help="The file's text column.")] = None,
    encoding: files.Encoding = None,
    output: Annotated[Path | None, Option(help="Default: beside the file.")] = None,
    chat: Chat = None,
) -> None:
    """Label TEXT, the lines of standard input, or a file."""
    misplaced = (text, as_json) if file else (column, output)
    if any(misplaced):
        raise Refusal("classify-usage")
    if file:
        return files.label_file(file, column, encoding, output, chat)
    texts = [_as_text(text)] if text else common.input_lines(encoding)
    return common.with_service(lambda service: _label_each(service, texts, chat, as_json))


async def _label_each(
    service: "Service", texts: Iterable[str], chat: int | None, as_json: bool
) -> None:
    from fenlei.classifier import Verdict

    nothing = Verdict(None, 0.0, {})
    # The event loop's own handler would wait for the next line before it stopped.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not await service.is_taught(chat):
        common.warn(Phrase("nothing-taught-cli"))
    for text in texts:
        # An empty line gets an answer too, so that output and input stay side by side.
        verdict = await service.classify(within_limit(text), chat) if text.strip() else nothing
        print(_json(verdict) if as_json else _line(verdict), flush=True)


def _as_text(words: list[str]) -> str:
    # Text may start with a dash, but a mistyped `--chat` must not be taught as text.
    for word in words:
        if re.fullmatch(r"--[a-z][a-z-]*(=\S*)?", word):
            raise Refusal("option-unknown", option=word)
    try:
        # Bytes that the locale could not decode arrive as surrogates.
        return " ".join(words).encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise Refusal("argument-not-utf8") from None


def _json(verdict: "Verdict") -> str:
    fields = {"label": verdict.label, "confidence": verdict.confidence, "scores": verdict.scores}
    return json.dumps(fields, ensure_ascii=False)


def _line(verdict: "Verdict") -> str:
    return f"{verdict.label or 'unknown'}\t{verdict.confidence:.3f}"
