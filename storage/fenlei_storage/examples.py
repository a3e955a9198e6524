"""A generation's examples, each stamped with the revision that last changed it."""

from collections.abc import AsyncIterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any, Protocol

from sqlalchemy import Row, bindparam, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.tables import categories, examples, layers, removals

_FIELDS = ("number", "text", "category", "imprint", "margins", "vector")
_ROWS_AT_ONCE = 1_000


class Example(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def text(self) -> str: ...


def digest(text: str) -> int:
    """Names an example without quoting it."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


async def add(
    connection: AsyncConnection, generation: int, revision: int, added: Sequence[Example]
) -> None:
    stamp = {"generation_id": generation, "revision": revision}
    rows = [
        {name: getattr(example, name) for name in _FIELDS}
        | stamp
        | {"digest": digest(example.text)}
        for example in added
    ]
    if rows:
        await connection.execute(insert(examples), rows)


async def adjust(
    connection: AsyncConnection, generation: int, revision: int, margins: Mapping[int, bytes]
) -> None:
    own = (examples.c.generation_id == generation) & (examples.c.number == bindparam("key"))
    rows = [{"key": key, "margins": margins[key], "revision": revision} for key in margins]
    if rows:
        await connection.execute(update(examples).where(own), rows)


async def remove(
    connection: AsyncConnection, generation: int, revision: int, removed: Sequence[Example]
) -> None:
    if numbers := [example.number for example in removed]:
        own = examples.c.generation_id == generation
        await connection.execute(delete(examples).where(own, examples.c.number.in_(numbers)))
        query = insert(removals).values(generation_id=generation, revision=revision)
        await connection.execute(query, [{"number": number} for number in numbers])


async def changed(
    connection: AsyncConnection, generation: int, after_revision: int = 0
) -> AsyncIterator[Sequence[Row[*tuple[Any, ...]]]]:
    """The examples written since a revision, in no order, a short page at a time."""
    query = select(*(examples.c[name] for name in _FIELDS)).where(
        examples.c.generation_id == generation, examples.c.revision > after_revision
    )
    async with connection.stream(query) as result:
        async for page in result.partitions(_ROWS_AT_ONCE):
            yield page


async def removed(connection: AsyncConnection, generation: int, after_revision: int) -> list[int]:
    own = removals.c.generation_id == generation
    query = select(removals.c.number).where(own, removals.c.revision > after_revision)
    return list(await connection.scalars(query))


async def texts(
    connection: AsyncConnection, generation: int, digests: Sequence[int]
) -> dict[int, str]:
    found: dict[int, str] = {}
    own = select(examples.c.digest, examples.c.text).where(examples.c.generation_id == generation)
    for start in range(0, len(digests), _ROWS_AT_ONCE):
        wanted = examples.c.digest.in_(digests[start : start + _ROWS_AT_ONCE])
        found |= {row.digest: row.text for row in await connection.execute(own.where(wanted))}
    return found


async def labelled(connection: AsyncConnection, chat_id: int) -> list[tuple[str, str]]:
    """A layer's (category, text) pairs, oldest first."""
    query = (
        select(categories.c.name, examples.c.text)
        .join_from(layers, examples, examples.c.generation_id == layers.c.generation_id)
        .join(
            categories,
            (categories.c.generation_id == examples.c.generation_id)
            & (categories.c.id == examples.c.category),
        )
        .where(layers.c.chat_id == chat_id)
        .order_by(examples.c.number)
    )
    async with connection.stream(query) as result:
        pages = result.partitions(_ROWS_AT_ONCE)
        return [(name, text) async for page in pages for name, text in page]
