"""Fenlei's tables, queries and migrations, on SQLite or PostgreSQL.

Queries are plain functions of a connection, so that a caller can put any of them in one
transaction. A chat id names a layer; `SHARED` stands for the layer that belongs to no chat.
"""

from fenlei_storage.database import Database, Transaction
from fenlei_storage.errors import NewerDatabase, Unavailable
from fenlei_storage.tables import SHARED

__all__ = ["SHARED", "Database", "NewerDatabase", "Transaction", "Unavailable"]
