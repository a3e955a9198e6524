"""Backing up, restoring, and moving from SQLite to PostgreSQL."""

import asyncio
from pathlib import Path

import pytest
from sqlalchemy import select

from fenlei.catalogue import Refusal
from fenlei.cli import operating
from fenlei.doctor.counts import audit
from fenlei.service import Service
from fenlei.settings import Settings
from fenlei_storage import Database, transfer
from fenlei_storage.engine import file_url
from fenlei_storage.schema import migrate, revision, revisions
from fenlei_storage.tables import metadata
from tests.standalone.troubles import execute, scalar

TEXTS = ("sweet apple", "ripe pear", "北京", "上海欢迎你", "an apple in 北京")


@pytest.fixture
def command(monkeypatch):
    async def run(function, url, path):
        monkeypatch.setenv("FENLEI_DATABASE_URL", url)
        await asyncio.to_thread(function, Path(path))

    return run


def service_at(url):
    return Service(Settings(database_url=url))


async def everything(url):
    async with Database(url) as database, database.snapshot() as connection:
        return {
            name: (await connection.execute(select(table).order_by(*table.primary_key))).all()
            for name, table in metadata.tables.items()
        }


async def verdicts(url, chat):
    async with service_at(url) as service:
        return [await service.classify(text, where) for text in TEXTS for where in (None, chat)]


async def live_a_little(bot):
    group = await bot.new_group("Group")
    for line in ("fruit sweet apple", "fruit ripe pear", "城市 北京", "城市 上海"):
        await bot.owner.says(f"/teach {line}")
    for line in ("/teach spam free money", "/teach ham good morning", "/block casino"):
        await group.admin.says(line)
    await group.member.says("casino")
    await bot.owner.says("/forget 上海")
    await bot.stop()
    return group


async def test_backup_holds_every_row(bot, command, database_url, tmp_path):
    await live_a_little(bot)
    await command(operating.backup, database_url, backup := tmp_path / "what? 100%.db")
    assert await everything(file_url(backup)) == await everything(database_url)
    assert backup.stat().st_mode & 0o777 == 0o600


async def test_bot_goes_on_from_a_restored_or_moved_database(bot, command, database_url):
    """The bot lives on a SQLite file first, which then goes into a database of either kind."""
    await bot.restart(database_url=(old := "sqlite:///old.db"))
    async with Database(database_url) as unused:
        await execute(unused, *(f"DELETE FROM {name}" for name in metadata.tables))
    group = await live_a_little(bot)
    await command(operating.restore, database_url, "old.db")
    assert await everything(database_url) == await everything(old)
    assert await verdicts(database_url, group.id) == await verdicts(old, group.id)
    await bot.start(database_url=database_url)
    assert "Learned" in (await (await bot.new_group("New")).admin.says("/teach fruit fig")).text
    assert (await group.member.says("casino again")).deleted


async def test_ids_are_not_used_again_after_a_round_trip(command, database, database_url):
    owe = "INSERT INTO pending (bot_id, queue, content) VALUES (1, 'calls', '{}')"
    async with Database("sqlite:///old.db") as old:
        await migrate(old)
        await execute(old, owe, owe, "DELETE FROM pending")
    await command(operating.restore, database_url, "old.db")
    await command(operating.backup, database_url, "back.db")
    async with Database("sqlite:///back.db") as back:
        for each in (database, back):
            await execute(each, owe)
            assert await scalar(each, "SELECT id FROM pending") == 3


async def test_backup_during_teaching_is_consistent(command, database_url):
    async with service_at(database_url) as service:
        await service.teach("first", "text")
        backing_up = asyncio.create_task(command(operating.backup, database_url, "copy.db"))
        while not backing_up.done():
            await service.teach("more", f"text {len(await service.examples())}")
        await backing_up
    async with Database("sqlite:///copy.db") as copy:
        found = await audit(copy, 0)
        assert found.agrees
        assert found.examples == await scalar(copy, "SELECT count(*) FROM lessons")


async def test_backup_into_a_folder_is_dated_and_overwrites_nothing(
    command, database, database_url, tmp_path
):
    await migrate(database)
    (folder := tmp_path / "backups").mkdir()
    await command(operating.backup, database_url, folder)
    [made] = folder.iterdir()
    assert made.match("fenlei-????????-??????.db")
    made.write_text("precious")
    with pytest.raises(Refusal, match="exists already"):
        await command(operating.backup, database_url, made)
    assert made.read_text() == "precious"


@pytest.mark.parametrize(
    ("path", "why"), [("a.db", "nothing to back"), ("no/a.db", "Cannot write")]
)
async def test_backup_that_cannot_be_made_says_why(command, database_url, tmp_path, path, why):
    with pytest.raises(Refusal, match=why):
        await command(operating.backup, database_url, path)
    assert list(tmp_path.iterdir()) == []


async def test_database_that_is_not_empty_is_left_alone(command, database_url):
    for url in ("sqlite:///old.db", database_url):
        async with service_at(url) as service:
            await service.teach("place", url)
    before = await everything(database_url)
    with pytest.raises(Refusal, match="not empty"):
        await command(operating.restore, database_url, "old.db")
    assert await everything(database_url) == before


@pytest.mark.parametrize(
    ("content", "why"), [("a,b\n" * 999, "not a sound"), ("", "of Fenlei's")], ids=["text", "empty"]
)
async def test_file_that_is_no_backup_is_refused(
    command, database, database_url, tmp_path, content, why
):
    (tmp_path / "file").write_text(content)
    with pytest.raises(Refusal, match=why):
        await command(operating.restore, database_url, "file")
    assert await revision(database) is None


async def test_restoring_that_is_cut_short_leaves_the_database_empty(database, database_url):
    def stop_near_the_end(done, total):
        if done == total:
            raise InterruptedError

    async with service_at("sqlite:///old.db") as old:
        await old.teach("fruit", "apple")
        with pytest.raises(Exception, match="InterruptedError"):
            await transfer.restore(old.database, database, stop_near_the_end)
    assert not any((await everything(database_url)).values())


async def test_older_backup_is_upgraded_on_the_way_and_left_as_it_is(database, next_release):
    migrations = next_release(then="op.execute('DELETE FROM options')")
    async with service_at("sqlite:///old.db") as old:
        await old.teach("fruit", "apple")
        await transfer.restore(old.database, database, lambda *_: None, migrations)
        assert await revision(old.database) == revisions()[-1]
    assert await revision(database, migrations) == "9000"
    assert await scalar(database, "SELECT text FROM examples") == "apple"
