import shutil

import pytest

from fenlei_storage import Database
from fenlei_storage.schema import MIGRATIONS, revisions

_NEXT = """
from alembic import op

revision, down_revision = "9000", {latest!r}


def upgrade():
    op.execute("INSERT INTO options VALUES ('upgraded', 'true')")
    {then}
"""


@pytest.fixture
async def database(database_url):
    async with Database(database_url) as database:
        yield database


@pytest.fixture
def next_release(tmp_path):
    """Makes the migrations of a release that has one more."""

    def make(then=""):
        folder = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
        (folder / "versions/9000_next.py").write_text(
            _NEXT.format(latest=revisions()[-1], then=then)
        )
        return folder

    return make
