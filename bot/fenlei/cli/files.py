"""`fenlei import`, `fenlei export`, and labelling a file."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from fenlei.catalogue import Phrase, Refusal, paragraphs
from fenlei.cli import common
from fenlei.cli.common import Chat

if TYPE_CHECKING:
    from fenlei.files import Reading, Source
    from fenlei.service import Service

Encoding = Annotated[str | None, Option(help="Such as gbk, where it cannot be told.")]
Format = Literal["csv", "jsonl", "xlsx"]  # Spelled out, so that `--help` need not load the readers.

_FORMATS_BY_SUFFIX: dict[str, Format] = {
    "": "csv",
    ".txt": "csv",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".xlsx": "xlsx",
}


def import_files(
    paths: Annotated[list[Path], Argument(metavar="FILE...", help="Files, folders or zips.")],
    category: Annotated[str | None, Option(help="For rows that have none.")] = None,
    columns: Annotated[
        str | None, Option(metavar="CATEGORY,TEXT", help="Headers or numbers.")
    ] = None,
    encoding: Encoding = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Stop at the preview.")] = False,
    chat: Chat = None,
) -> None:
    """Teach the examples in files, all of them or none."""
    from fenlei.files import Options, open_sources, read_examples

    reading = read_examples(open_sources(paths), Options.parse(category, encoding, columns))
    work = partial(_import, reading=reading, chat=chat, dry_run=dry_run)
    common.say(common.with_service(work, vectors=not dry_run))


def export(
    format: Annotated[Format | None, Option(help="Default: by --output, or else csv.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Default: print it.")] = None,
    chat: Chat = None,
) -> None:
    """Print or save the stored examples."""
    from fenlei import files

    chosen = format or _format_of(output)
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
    results = common.with_service(partial(_label, texts=sheet.texts, chat=chat))
    labelled = sheet.labelled(results, common.language())
    target = _checked(output, labelled) if output else _beside(path, labelled)
    common.write_file(target, labelled.data)
    common.say(Phrase("saved", count=len(results), path=str(target)))


async def _import(
    service: "Service", reading: "Reading", chat: int | None, dry_run: bool
) -> Phrase:
    from fenlei.service.lessons import COMMAND_LINE
    from fenlei_storage import SHARED

    preview = await service.preview(reading, chat)
    if dry_run:
        return paragraphs(preview.summary(), Phrase("import-dry-run"))
    with common.progress_bar(Phrase("progress-learning")) as progress:
        edits = preview.edits()
        steps = await service.teaching.teach_many(chat or SHARED, edits, COMMAND_LINE, progress)
    await service.staging.sweep()
    outcome = Phrase("imported-cli" if steps else "import-nothing-new", count=len(steps))
    return paragraphs(preview.summary(), outcome)


async def _label(
    service: "Service", texts: list[str], chat: int | None
) -> list[tuple[str | None, float]]:
    if not await service.is_taught(chat):
        raise Refusal("nothing-taught-cli")
    with common.progress_bar(Phrase("progress-labelling")) as progress:
        verdicts = await service.classify_many(texts, chat, progress)
    return [(verdict.label, verdict.confidence) for verdict in verdicts]


def _format_of(output: Path | None) -> Format:
    suffix = output.suffix.lower() if output else ""
    if suffix not in _FORMATS_BY_SUFFIX:
        raise Refusal("export-which-format", suffix=suffix)
    return _FORMATS_BY_SUFFIX[suffix]


def _beside(path: Path, labelled: "Source") -> Path:
    target = path.parent / labelled.name
    if target.exists():
        raise Refusal("output-exists", path=str(target))
    return target


def _checked(output: Path, labelled: "Source") -> Path:
    """A spreadsheet program goes by a file's name, and rejects one that is misnamed."""
    named = _FORMATS_BY_SUFFIX.get(output.suffix.lower())
    if output.suffix and named != _FORMATS_BY_SUFFIX[labelled.suffix]:
        raise Refusal("output-suffix", suffix=labelled.suffix)
    return output
