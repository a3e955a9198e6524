"""`fenlei import`, `fenlei export`, and labelling a file."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fenlei.catalogue import Phrase, Refusal, paragraphs
from fenlei.cli import common
from fenlei.cli.common import Chat

if TYPE_CHECKING:
    from fenlei.classifier import Verdict
    from fenlei.service import Service

Encoding = Annotated[str | None, typer.Option(help="Such as gbk, where it cannot be told.")]


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    XLSX = "xlsx"


def import_files(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or zips.")],
    category: Annotated[str | None, typer.Option(help="For rows that have none.")] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="CATEGORY,TEXT", help="Headers or numbers.")
    ] = None,
    encoding: Encoding = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Stop at the preview.")] = False,
    chat: Chat = None,
) -> None:
    """Teach the examples in files, all of them or none."""
    from fenlei.files import Options, open_sources, read_examples
    from fenlei.service.lessons import COMMAND_LINE

    reading = read_examples(open_sources(paths), Options.parse(category, encoding, columns))

    async def work(service: "Service") -> Phrase:
        preview = await service.preview(reading, chat)
        if dry_run:
            return paragraphs(preview.summary(), Phrase("import-dry-run"))
        with common.progress_bar("Learning") as progress:
            steps = await service.teaching.teach_many(
                chat or 0, preview.edits(), COMMAND_LINE, progress
            )
        await service.staging.sweep()
        result = Phrase("imported-cli", count=len(steps)) if steps else Phrase("import-nothing-new")
        return paragraphs(preview.summary(), result)

    common.say(common.with_service(work, vectors=not dry_run))


def export(
    format: Annotated[
        Format | None, typer.Option(help="Default: by --output, or else csv.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: print it.")
    ] = None,
    chat: Chat = None,
) -> None:
    """Print or save the stored examples."""
    from fenlei import files

    suffix = output.suffix.lower().lstrip(".") if output else ""
    chosen = next((name for name in files.FORMATS if name == (format or suffix)), files.FORMATS[0])
    if output is None and chosen == "xlsx" and sys.stdout.isatty():
        raise Refusal("export-needs-output")
    examples = common.stored_examples(chat)
    if output:
        common.write_file(output, files.export(examples, chosen))
        common.say(Phrase("saved", count=len(examples), path=str(output)))
    elif chosen == "xlsx":
        sys.stdout.buffer.write(files.export(examples, chosen))
    else:
        sys.stdout.buffer.write(files.export_text(examples, chosen).encode())


def label_file(
    path: Path, column: str | None, encoding: str | None, output: Path | None, chat: int | None
) -> None:
    from fenlei.files import Options, open_sources, read_sheet

    source, *others = open_sources([path])
    if others:
        raise Refusal("file-label-one")
    sheet = read_sheet(source, Options.parse(None, encoding, column))

    async def work(service: "Service") -> list["Verdict"]:
        if not any(map(len, await service.layers_behind(chat))):
            raise Refusal("nothing-taught-cli")
        with common.progress_bar("Labelling") as progress:
            return await service.classify_many(sheet.texts, chat, progress)

    results = [(verdict.label, verdict.confidence) for verdict in common.with_service(work)]
    labelled = sheet.labelled(results, common.language())
    target = output or path.with_name(labelled.name)
    if output is None and target.exists():
        raise Refusal("output-exists", path=str(target))
    if target.suffix.lower() != labelled.suffix and ".xlsx" in (
        target.suffix.lower(),
        labelled.suffix,
    ):
        raise Refusal("output-suffix", suffix=labelled.suffix)
    common.write_file(target, labelled.data)
    common.say(Phrase("saved", count=len(results), path=str(target)))
