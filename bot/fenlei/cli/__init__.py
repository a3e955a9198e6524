"""The command line. Commands import what they need when they run, which keeps `--help` quick."""

import sys

import typer

from fenlei.catalogue import Refusal
from fenlei.cli import files, running, texts
from fenlei.cli.common import language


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
    app.command()(texts.classify)
    app.command("import")(files.import_files)
    app.command()(files.export)
    app.command()(texts.undo)
    return app


def main() -> None:
    try:
        application()(prog_name="fenlei")
    except Refusal as refusal:
        sys.exit(refusal.phrase.plain(language()))
