"""Connections to SQLite and PostgreSQL, set up to behave alike."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Table, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

LOCK_WAIT_SECONDS = 5
_CONNECT_SECONDS = 5
_STATEMENT_SECONDS = 300

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgresql": "postgresql+asyncpg",
    "postgres": "postgresql+asyncpg",
}
_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = FULL",
    "secure_delete = ON",  # What is forgotten is overwritten, not left in free pages.
    "journal_size_limit = 16777216",
)


def async_url(plain: str) -> URL:
    """The URL with its asyncio driver. Raises KeyError for any other kind of database."""
    url = make_url(plain)
    query = {"ssl" if name == "sslmode" else name: value for name, value in url.query.items()}
    return url.set(drivername=_DRIVERS[url.get_backend_name()], query=query)


def file_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


def describe(plain: str) -> str:
    """The database as a message can name it: a file's path, or a URL without its password."""
    url = make_url(plain)
    return url.database or "" if url.get_backend_name() == "sqlite" else str(url.set(query={}))


def create_engine(url: URL) -> AsyncEngine:
    create = partial(create_async_engine, url, hide_parameters=True, json_serializer=_compact)
    if url.get_backend_name() == "postgresql":
        engine = create(pool_pre_ping=True, connect_args=_postgresql_arguments())
        # An ordinary close waits for the server's farewell, even if the server has vanished.
        event.listen(engine.sync_engine, "close", lambda connection, _: connection.terminate())
        return engine
    engine = create(connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None})
    event.listen(engine.sync_engine, "connect", _configure_sqlite)
    event.listen(engine.sync_engine, "begin", _begin_sqlite)
    return engine


def upsert(connection: AsyncConnection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes ON CONFLICT."""
    return sqlite.insert(table) if is_sqlite(connection) else postgresql.insert(table)


def is_sqlite(connection: AsyncConnection | AsyncEngine) -> bool:
    return connection.dialect.name == "sqlite"


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _postgresql_arguments() -> dict[str, Any]:
    settings = {
        "lock_timeout": f"{LOCK_WAIT_SECONDS}s",
        # Without these, a machine that vanishes would keep its locks for two hours.
        "tcp_keepalives_idle": "5",
        "tcp_keepalives_interval": "2",
        "tcp_keepalives_count": "3",
        "tcp_user_timeout": "30s",
        "idle_in_transaction_session_timeout": "120s",  # And a frozen process, for ever.
    }
    return {
        "timeout": _CONNECT_SECONDS,
        "command_timeout": _STATEMENT_SECONDS,
        "server_settings": settings,
    }


def _configure_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes the lock at once: a reader that turns writer cannot wait for it.
    if begin := connection.get_execution_options().get("sqlite_begin"):
        connection.exec_driver_sql(begin)
