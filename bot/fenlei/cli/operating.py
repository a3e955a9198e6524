"""`fenlei doctor`, `backup` and `restore`."""

import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from fenlei.catalogue import Phrase, Refusal
from fenlei.cli import common

if TYPE_CHECKING:
    from fenlei_storage import Database


def doctor(
    repair: Annotated[
        bool, typer.Option("--repair", help="Relearn any layer whose counts are wrong.")
    ] = False,
) -> None:
    """Check the database, the token, the proxy, the webhook and the bot's rights."""
    import asyncio

    from fenlei.doctor import Finding, Level, examine

    levels: list[Level] = []

    def report(finding: Finding) -> None:
        levels.append(finding.level)
        common.say(finding.line())

    asyncio.run(examine(common.settings(), report, repair))
    if Level.FAULT in levels:
        raise typer.Exit(1)


def backup(
    place: Annotated[
        Path, typer.Argument(metavar="[PLACE]", help="A new file, or a folder for a dated one.")
    ] = Path(),
) -> None:
    """Copy the database to a SQLite file, also while the bot runs."""
    from fenlei_storage import transfer

    target = _new_file(place)
    with common.progress_bar(Phrase("progress-copying")) as progress:
        _with_database(lambda database: transfer.save(database, target, progress))
    common.say(Phrase("backup-saved", path=str(target)))


def restore(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", exists=True, dir_okay=False, help="A backup or a SQLite database."
        ),
    ],
) -> None:
    """Restore a backup, or move SQLite into PostgreSQL.

    Everything in FILE is copied into the database of FENLEI_DATABASE_URL, which has to be empty.
    """
    from fenlei_storage import Database, transfer
    from fenlei_storage.engine import describe, file_url

    async def work(database: Database) -> None:
        async with Database(file_url(file)) as source:
            await _require_sound(source)
            with common.progress_bar(Phrase("progress-copying")) as progress:
                await transfer.restore(source, database, progress)

    _with_database(work)
    where = describe(common.settings().database_url)
    common.say(Phrase("restored", path=str(file), database=where))


def _new_file(place: Path) -> Path:
    try:
        target = place / time.strftime("fenlei-%Y%m%d-%H%M%S.db") if place.is_dir() else place
        if target.exists():
            raise Refusal("backup-exists", path=str(target))
        TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise Refusal("output-unwritable", path=str(place), cause=str(error.strerror)) from None
    return target


async def _require_sound(source: "Database") -> None:
    from fenlei_storage import Unavailable, health
    from fenlei_storage.schema import revision

    try:
        flaw = await health.damage(source)
    except Unavailable as error:
        flaw = str(error)
    if flaw:
        raise Refusal("restore-unreadable", path=str(source.path), cause=flaw)
    if await revision(source) is None:
        raise Refusal("restore-foreign", path=str(source.path))


def _with_database(work: Callable[["Database"], Awaitable[None]]) -> None:
    """Run some work on the database as it is, which opening the service would create or upgrade."""
    import asyncio

    from fenlei.service import Service
    from fenlei_storage import Unavailable
    from fenlei_storage.engine import describe
    from fenlei_storage.errors import NewerDatabase, NoDatabase, NotEmpty

    async def run() -> None:
        async with Service(settings).database as database:
            await work(database)

    where = describe((settings := common.settings()).database_url)
    try:
        asyncio.run(run())
    except NewerDatabase as error:
        raise Refusal("database-newer", version=str(error)) from None
    except NoDatabase:
        raise Refusal("backup-nothing", database=where) from None
    except NotEmpty:
        raise Refusal("restore-not-empty", database=where) from None
    except Unavailable as error:
        raise Refusal("copy-failed", database=where, cause=str(error)) from None
