"""`fenlei evaluate`: how well each method labels texts that it was not taught."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from fenlei.catalogue import Phrase, Refusal
from fenlei.cli import common
from fenlei.cli.files import Encoding

if TYPE_CHECKING:
    from fenlei.evaluation.comparing import Pair, Plan, Report
    from fenlei.evaluation.methods import Method
    from fenlei.files import Options

MethodName = StrEnum("MethodName", ["default", "multinomial", "tfidf", "gaussian"])


def evaluate(
    files: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE]...", help="Examples to use instead of the stored ones."),
    ] = None,
    chat: common.Chat = None,
    test: Annotated[
        Path | None, Option(help="Score this file's examples instead of cross-validating.")
    ] = None,
    folds: Annotated[
        int, Option(min=2, metavar="N", help="How many parts to cross-validate in.")
    ] = 5,
    method: Annotated[
        list[MethodName] | None,
        Option(metavar="NAME", help="Only default, multinomial, tfidf or gaussian. Repeatable."),
    ] = None,
    alpha: Annotated[float | None, Option(help="Smoothing, instead of each method's own.")] = None,
    vectors: Annotated[
        str | None,
        Option(help="A model or Word2vec file to compare with, instead of FENLEI_VECTORS."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
    picture: Annotated[
        Path | None, Option(help="Save the learning curve and the confusions as a PNG.")
    ] = None,
    category: Annotated[str | None, Option(help="For rows that have none.")] = None,
    columns: Annotated[
        str | None, Option(metavar="CATEGORY,TEXT", help="Headers or numbers.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Measure accuracy and confidence on your own examples, with the methods side by side."""
    from fenlei.evaluation.comparing import compare
    from fenlei.files import Options

    if files and chat is not None:
        raise Refusal("evaluate-files-and-chat")
    options, words = Options.parse(category, encoding, columns), common.stored_words()
    examples = _read(files, options) if files else common.stored_examples(chat)
    plan = _plan(examples, _read([test], options) if test else None, folds, words)
    vectors = common.settings().vectors if vectors is None else vectors
    methods = _methods(plan, [each.value for each in method or ()], alpha, vectors, words)
    with common.progress_bar(Phrase("evaluate-testing")) as progress:
        report = compare(plan, methods, progress)
    _print(report, as_json)
    if picture:
        _draw(plan, methods[0], picture)


def _read(paths: list[Path], options: "Options") -> "list[Pair]":
    from fenlei.files import open_sources, read_examples

    reading = read_examples(open_sources(paths), options)
    if reading.skipped:
        first, count = reading.skipped[0], len(reading.skipped)
        note = Phrase(
            "evaluate-skipped", count=count, place=first.place.phrase, reason=first.reason
        )
        common.warn(note)
    return [(row.category, row.text) for row in reading.rows]


def _plan(
    examples: "list[Pair]", tests: "list[Pair] | None", folds: int, words: list[str]
) -> "Plan":
    from fenlei.classifier import Segmenter
    from fenlei.evaluation.comparing import cross_validation, held_out

    if tests is None:
        return cross_validation(examples, folds, Segmenter(words))
    return held_out(examples, tests, Segmenter(words))


def _methods(
    plan: "Plan", names: list[str], alpha: float | None, vectors: str | None, words: list[str]
) -> "list[Method]":
    from fenlei.classifier import Segmenter
    from fenlei.evaluation.methods import Encoded, methods
    from fenlei.vectors import load_encoder

    if not vectors or (names and not {"default", "gaussian"} & set(names)):
        return methods(names, alpha=alpha, words=words)
    with common.progress_bar(Phrase("evaluate-encoding")) as progress:
        encoder = Encoded(load_encoder(vectors, Segmenter(words)), plan.texts(), progress)
    return methods(names, encoder=encoder, alpha=alpha, words=words)


def _print(report: "Report", as_json: bool) -> None:
    from rich.console import Console, Group

    from fenlei.evaluation.tables import tables

    if as_json:
        typer.echo(json.dumps(report.as_json(), ensure_ascii=False))
    else:
        Console().print(Group(*tables(report, common.language())))


def _draw(plan: "Plan", method: "Method", path: Path) -> None:
    from fenlei.evaluation.comparing import replay
    from fenlei.evaluation.picture import picture

    with common.progress_bar(Phrase("evaluate-drawing")) as progress:
        png = picture(replay(plan, method, progress), common.language())
    common.write_file(path, png)
