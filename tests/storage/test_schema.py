import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from fenlei.catalogue import Refusal
from fenlei.service import Service
from fenlei.settings import Settings
from fenlei_storage.schema import migrate, revision, revisions
from fenlei_storage.tables import metadata
from tests.standalone.troubles import execute, scalar

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


async def test_migrations_make_the_schema_that_the_tables_describe(database):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), metadata)

    await migrate(database)
    async with database.read() as connection:
        assert await connection.run_sync(differences) == []


async def test_looking_at_the_revision_creates_nothing(database, tmp_path):
    assert await revision(database) is None
    assert list(tmp_path.iterdir()) == []


@on_sqlite
async def test_new_file_is_private(database):
    await migrate(database)
    assert database.path.stat().st_mode & 0o777 == 0o600


@on_sqlite
async def test_sqlite_is_backed_up_before_a_migration(database, next_release):
    await migrate(database)
    await execute(database, "INSERT INTO options VALUES ('kept', 'true')")
    await migrate(database, next_release())
    assert await scalar(database, "SELECT count(*) FROM options") == 2
    with closing(sqlite3.connect(f"{database.path}.before-9000")) as backup:
        assert backup.execute("SELECT name FROM options").fetchall() == [("kept",)]
        assert backup.execute("SELECT * FROM alembic_version").fetchone() == (revisions()[-1],)


async def test_migration_that_fails_changes_nothing(database, next_release):
    await migrate(database)
    with pytest.raises(ZeroDivisionError):
        await migrate(database, next_release(then="op.drop_table('media'); 1 / 0"))
    assert await revision(database) == revisions()[-1]
    for table in ("options", "media"):
        assert await scalar(database, f"SELECT count(*) FROM {table}") == 0


async def test_newer_database_is_refused_untouched(database, database_url, next_release, tmp_path):
    def files():
        return {file.name: file.read_bytes() for file in tmp_path.glob("fenlei.db*")}

    await migrate(database, next_release())
    await database.close()
    before = files()
    with pytest.raises(Refusal, match="newer release"):
        async with Service(Settings(database_url=database_url)):
            pass
    assert files() == before
    assert await scalar(database, "SELECT * FROM alembic_version") == "9000"
