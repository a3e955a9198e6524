"""What can go wrong with a database, whichever driver reports it."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.exc import TimeoutError as PoolTimeout


class Unavailable(Exception):
    """The database is locked, full, read-only, damaged or out of reach."""


class NewerDatabase(Exception):
    """The database was written by a later release."""


@contextmanager
def as_unavailable() -> Iterator[None]:
    try:
        yield
    except (IntegrityError, ProgrammingError):
        raise
    except DBAPIError as error:
        raise Unavailable(str(error.orig)) from error
    except (OSError, PoolTimeout) as error:
        raise Unavailable(str(error) or type(error).__name__) from error
