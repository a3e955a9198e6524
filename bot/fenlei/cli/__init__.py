"""The command line. Commands import what they need when they run, which keeps `--help` quick."""

import io
import sys

import typer

from fenlei.catalogue import Refusal
from fenlei.cli import evaluate, files, operating, running, texts, vectors
from fenlei.cli.common import words


def application() -> typer.Typer:
    app = typer.Typer(
        help="Label text, learn from examples, and moderate Telegram groups.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    # Text may well start with a dash.
    free_text = {"ignore_unknown_options": True}
    app.command()(running.run)
    app.command()(running.chat)
    app.command(context_settings=free_text)(texts.teach)
    app.command(context_settings=free_text)(texts.forget)
    app.command(context_settings=free_text)(texts.classify)
    app.command()(texts.categories)
    app.command("import")(files.import_files)
    app.command()(files.export)
    app.command()(texts.undo)
    app.command()(evaluate.evaluate)
    app.command()(vectors.vectors)
    app.command()(operating.doctor)
    app.command()(operating.backup)
    app.command()(operating.restore)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # Windows gives a pipe its own code page.
    try:
        application()(prog_name="fenlei")
    except Refusal as refusal:
        sys.exit(words(refusal.phrase))
