"""Noticing that another process, such as the console, has changed a group or a person."""

from fenlei_storage import Database, people

_OPTION = "profiles_revision"


class ProfileRevision:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._seen = 0

    async def advance(self) -> None:
        """Count a change of this process's own, in the current unit of work."""
        async with self._database.write() as transaction:
            stored = await people.option(transaction.connection, _OPTION) or 0
            await people.set_option(transaction.connection, _OPTION, stored + 1)
            transaction.after_commit.append(self._count_own)

    async def has_news(self) -> bool:
        """Whether others have changed anything since this was last asked."""
        async with self._database.read() as connection:
            seen, self._seen = self._seen, await people.option(connection, _OPTION) or 0
        return seen != self._seen

    def _count_own(self) -> None:
        self._seen += 1
