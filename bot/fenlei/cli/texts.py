"""`fenlei teach`, `forget`, `undo` and `classify`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fenlei.catalogue import Phrase, Refusal
from fenlei.cli import common, files
from fenlei.cli.common import Chat

if TYPE_CHECKING:
    from fenlei.classifier import Verdict
    from fenlei.service import Service

_Text = Annotated[list[str], typer.Argument(metavar="TEXT", show_default=False)]


def teach(category: str, text: _Text, chat: Chat = None) -> None:
    """Teach one example."""
    from fenlei.service.lessons import COMMAND_LINE

    taught = common.with_service(
        lambda service: service.teach(category, " ".join(text), chat, author=COMMAND_LINE)
    )
    common.say(taught.summary())


def forget(text: _Text, chat: Chat = None) -> None:
    """Forget one example, for good."""
    from fenlei.service.lessons import COMMAND_LINE

    category = common.with_service(
        lambda service: service.forget(" ".join(text), chat, author=COMMAND_LINE), vectors=False
    )
    if category is None:
        raise Refusal("forgot-nothing")
    common.say(Phrase("forgot", category=category))


def undo(chat: Chat = None) -> None:
    """Take back the last teaching or import that was made from the command line."""
    from fenlei.service.lessons import COMMAND_LINE

    async def work(service: "Service") -> Phrase:
        lesson = await service.teaching.last_lesson(chat or 0, [COMMAND_LINE])
        with common.progress_bar("Undoing") as progress:
            outcome = await service.teaching.undo(chat or 0, lesson, progress)
        await service.staging.sweep()
        return outcome

    common.say(common.with_service(work, vectors=False))


def classify(
    text: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", show_default=False)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
    file: Annotated[Path | None, typer.Option(help="A list or a sheet to label.")] = None,
    column: Annotated[str | None, typer.Option(help="The file's text column.")] = None,
    encoding: files.Encoding = None,
    output: Annotated[Path | None, typer.Option(help="Where the labelled file goes.")] = None,
    chat: Chat = None,
) -> None:
    """Label TEXT, each line of standard input, or each row of a file."""
    if (file and (text or as_json)) or (not file and (column or encoding or output)):
        raise Refusal("classify-usage")
    if file:
        return files.label_file(file, column, encoding, output, chat)
    texts = [" ".join(text)] if text else common.input_lines()
    return common.with_service(lambda service: _label_each(service, texts, chat, as_json))


async def _label_each(
    service: "Service", texts: Iterable[str], chat: int | None, as_json: bool
) -> None:
    from fenlei.naming import within_limit

    if not any(map(len, await service.layers_behind(chat))):
        typer.echo(Phrase("nothing-taught-cli").plain(common.language()), err=True)
    for text in texts:
        verdict = await service.classify(within_limit(text), chat)
        print(_json(verdict) if as_json else _line(verdict), flush=True)


def _json(verdict: "Verdict") -> str:
    fields = {"label": verdict.label, "confidence": verdict.confidence, "scores": verdict.scores}
    return json.dumps(fields, ensure_ascii=False)


def _line(verdict: "Verdict") -> str:
    return f"{verdict.label or 'unknown'}\t{verdict.confidence:.3f}"
