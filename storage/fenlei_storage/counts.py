"""The word counts: how many of a category's examples have each feature.

Counts travel as one string a category, not one row a feature. That is several times faster,
and the database's thread then works without the interpreter's lock.
"""

import json
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Text, cast, delete, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.engine import is_sqlite
from fenlei_storage.tables import counts

Column = NDArray[np.int64]

_FEATURES_AT_ONCE = 10_000

# SQLite needs the WHERE to tell ON CONFLICT from a join's ON.
_ADD = """
    INSERT INTO counts (generation_id, category, feature, count)
    SELECT :generation, :category, CAST(key AS BIGINT), CAST(value AS INTEGER)
    FROM {pairs} WHERE true
    ON CONFLICT (generation_id, category, feature)
    DO UPDATE SET count = counts.count + excluded.count
"""
_ADD_SQLITE = text(_ADD.format(pairs="json_each(:changes)"))
_ADD_POSTGRESQL = text(_ADD.format(pairs="json_each_text(CAST(CAST(:changes AS TEXT) AS JSON))"))


async def add(
    connection: AsyncConnection, generation: int, category: Column, feature: Column, change: Column
) -> None:
    """Add changes, sorted by category, in place. A count that reaches zero is deleted."""
    edges = {0, len(category), *range(0, len(category), _FEATURES_AT_ONCE)}
    edges.update((np.flatnonzero(np.diff(category)) + 1).tolist())
    for start, end in pairwise(sorted(edges)):
        key, features, changes = int(category[start]), feature[start:end], change[start:end]
        pairs = json.dumps(dict(zip(features.tolist(), changes.tolist(), strict=True)))
        query = _ADD_SQLITE if is_sqlite(connection) else _ADD_POSTGRESQL
        await connection.execute(
            query, {"generation": generation, "category": key, "changes": pairs}
        )
        if lowered := features[changes < 0].tolist():
            own = (counts.c.generation_id == generation) & (counts.c.category == key)
            spent = counts.c.feature.in_(lowered) & (counts.c.count == 0)
            await connection.execute(delete(counts).where(own, spent))


async def packed(connection: AsyncConnection, generation: int) -> list[tuple[int, str, str]]:
    """Every count of a generation, for `unpack`."""
    joined = [
        func.aggregate_strings(cast(counts.c[name], Text), ",") for name in ("feature", "count")
    ]
    query = select(counts.c.category, *joined).where(counts.c.generation_id == generation)
    rows = await connection.execute(query.group_by(counts.c.category).order_by(counts.c.category))
    return [(category, features, values) for category, features, values in rows]


def unpack(rows: list[tuple[int, str, str]]) -> tuple[Column, Column, Column]:
    """Categories, features and counts, sorted by the first two."""
    parts = [np.empty((3, 0), np.int64)]
    for category, *strings in rows:
        features, values = (np.fromstring(string, np.int64, sep=",") for string in strings)
        order = features.argsort(kind="stable")
        parts.append(np.stack([np.full_like(features, category), features[order], values[order]]))
    categories, features, values = np.concatenate(parts, axis=1)
    return categories, features, values
