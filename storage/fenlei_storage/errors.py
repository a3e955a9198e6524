"""What can go wrong with a database, whichever driver reports it."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

# What is wrong with a statement or its values stays wrong, however long one waits.
_SQLITE_MISTAKES = ("SQLITE_ERROR", "SQLITE_CONSTRAINT", "SQLITE_MISMATCH", "SQLITE_TOOBIG")
_POSTGRESQL_MISTAKES = ("21", "22", "23", "42", "54")
_NO_PRIVILEGE = "42501"


class Unavailable(Exception):
    """The database is locked, full, read-only, damaged or out of reach."""


class NewerDatabase(Exception):
    """The database was written by a later release."""


class NoDatabase(Exception):
    """Fenlei has stored nothing there."""


class NotEmpty(Exception):
    """The database that was to be filled holds something already."""


@contextmanager
def as_unavailable() -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        if _is_mistake(error.orig):
            raise
        raise Unavailable(str(error.orig)) from error
    except Exception as error:
        # When a connection breaks, some of asyncpg's errors get past SQLAlchemy unwrapped.
        if isinstance(error, OSError | PoolTimeout) or type(error).__module__.startswith("asyncpg"):
            raise Unavailable(str(error) or type(error).__name__) from error
        raise


def _is_mistake(error: BaseException | None) -> bool:
    if type(error).__module__ == "sqlite3":
        name: str = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
        return name.startswith(_SQLITE_MISTAKES)
    state = getattr(error, "sqlstate", None) or ""
    return state.startswith(_POSTGRESQL_MISTAKES) and state != _NO_PRIVILEGE
