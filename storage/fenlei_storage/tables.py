"""The schema. Times are whole seconds since the epoch."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

SHARED = 0

metadata = MetaData()

# SQLite only counts up a key that is spelled INTEGER, which there has 64 bits anyway.
_Id = BigInteger().with_variant(Integer, "sqlite")


def _serial_table(name: str, *parts: Column[Any] | Index) -> Table:
    """A table whose ids are never used twice."""
    key = Column("id", _Id, primary_key=True)
    return Table(name, metadata, key, *parts, sqlite_autoincrement=True)


def _required(name: str, kind: Any, *, index: bool = False) -> Column[Any]:
    return Column(name, kind, nullable=False, index=index)


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _owner(name: str, *, key: bool = True) -> Column[int]:
    parent = ForeignKey(f"{name}s.id", ondelete="CASCADE")
    return Column(f"{name}_id", _Id, parent, primary_key=key, nullable=False, autoincrement=False)


# What was taught. A layer's content is one generation. Bulk work builds the next generation
# beside it, and publishes that by changing `layers.generation_id`.

generations = _serial_table(
    "generations",
    _required("recipe", JSON),
    _required("state", LargeBinary),
    _required("needed_until", BigInteger),  # Past this, it is swept unless a layer points at it.
)
layers = _serial_table(
    "layers",
    Column("chat_id", BigInteger, nullable=False, unique=True),
    Column("generation_id", _Id, ForeignKey("generations.id")),
    _required("revision", BigInteger),
)
categories = Table(
    "categories", metadata, _owner("generation"), _key("id", BigInteger), _required("name", Text)
)
examples = Table(
    "examples",
    metadata,
    _owner("generation"),
    _key("number", BigInteger),
    _required("digest", BigInteger),
    _required("revision", BigInteger),
    _required("category", BigInteger),
    _required("text", Text),
    _required("margins", LargeBinary),
    _required("imprint", LargeBinary),
    _required("vector", LargeBinary),
    Index("examples_by_digest", "generation_id", "digest", unique=True),
    Index("examples_by_revision", "generation_id", "revision"),
)
counts = Table(
    "counts",
    metadata,
    _owner("generation"),
    _key("category", BigInteger),
    _key("feature", BigInteger),
    _required("count", Integer),
    sqlite_with_rowid=False,
)
removals = Table(
    "removals",
    metadata,
    _owner("generation"),
    _key("revision", BigInteger),
    _key("number", BigInteger),
)
lessons = _serial_table(
    "lessons",
    _owner("layer", key=False),
    _required("author", BigInteger),
    Column("message_id", BigInteger),
    _required("keeps_text", Boolean),
    _required("created", BigInteger, index=True),
    _required("content", JSON),
    Index("lessons_by_author", "layer_id", "author", "id"),
)

# Groups and their moderation.

groups = Table("groups", metadata, _owner("layer"), _required("profile", JSON))
members = Table(
    "members", metadata, _owner("layer"), _key("sender_id", BigInteger), _key("standing", Text)
)
media = Table("media", metadata, _owner("layer"), _key("file_unique_id", Text))
cases = _serial_table(
    "cases",
    _owner("layer", key=False),
    _required("post", Text),
    _required("sender_id", BigInteger, index=True),
    _required("created", BigInteger, index=True),
    _required("strike_until", BigInteger),
    _required("waiting", Boolean),
    Column("admin_id", BigInteger),
    Column("evidence", JSON(none_as_null=True)),
    _required("content", JSON),
    Index("cases_by_post", "layer_id", "post", unique=True),
    Index("cases_by_layer", "layer_id", "id"),
)

# People and the bot's own options.

people = Table("people", metadata, _key("user_id", BigInteger), _required("profile", JSON))
options = Table("options", metadata, _key("name", Text), _required("value", JSON))
offers = Table(
    "offers",
    metadata,
    _key("token", Text),
    _required("chat_id", BigInteger),
    _required("user_id", BigInteger),
    _required("expires", BigInteger, index=True),
    _required("content", JSON),
)

# Delivery. Rows carry the bot's id, since the console and a real bot can share a database.

handled = Table(
    "handled",
    metadata,
    _key("bot_id", BigInteger),
    _key("update_id", BigInteger),
    _key("step", Integer),
    _required("created", BigInteger, index=True),
)
pending = _serial_table(
    "pending",
    _required("bot_id", BigInteger),
    _required("queue", Text),
    _required("content", JSON),
)
