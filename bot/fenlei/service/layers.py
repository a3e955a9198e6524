"""The layers in memory, each following its revision in the database."""

import asyncio
from dataclasses import dataclass
from functools import lru_cache

from cachetools import Cache, LRUCache
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei.classifier import FEATURES_VERSION, Change, Counts, Example, Layer, Segmenter
from fenlei.service import codec
from fenlei_storage import Database, counts, examples, generations, layers
from fenlei_storage.layers import Version

_EXAMPLES_IN_MEMORY = 1_000_000
_LAYER_OVERHEAD_EXAMPLES = 200

segmenter_for = lru_cache(maxsize=4)(Segmenter)


@dataclass(frozen=True, slots=True)
class Recipe:
    """What a layer's counts and vectors were made with."""

    features: int = FEATURES_VERSION
    words: tuple[str, ...] = ()
    vectors: str | None = None

    def new_layer(self) -> Layer:
        return Layer(segmenter_for(self.words))


@dataclass(slots=True)
class Loaded:
    layer: Layer
    version: Version
    recipe: Recipe

    def advance(self, before: Version, after: Version, change: Change) -> None:
        # A writer and the follower can both bring the same change.
        if self.version == before:
            self.layer.apply(change)
            self.version = after


@dataclass(frozen=True, slots=True)
class Stored:
    """A layer as the database holds it."""

    recipe: Recipe
    header: generations.Header
    examples: list[Example]
    packed_counts: list[tuple[int, str, str]]

    def counts(self) -> Counts:
        return Counts(*counts.unpack(self.packed_counts))

    def restore(self) -> Layer:
        segmenter, header = segmenter_for(self.recipe.words), self.header
        return Layer.restore(
            segmenter, self.examples, self.counts(), header.categories, header.state
        )


class Layers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._loading: dict[int, asyncio.Task[Loaded]] = {}
        self.loaded: LRUCache[int, Loaded] = LRUCache(
            _EXAMPLES_IN_MEMORY, lambda loaded: len(loaded.layer) + _LAYER_OVERHEAD_EXAMPLES
        )

    async def get(self, chat: int) -> Loaded:
        """The layer as memory has it, which is at most a moment behind other processes."""
        return self.loaded.get(chat) or await self._reload(chat)

    async def current(self, chat: int) -> Loaded:
        """The layer with everything that is committed."""
        async with self._database.read() as connection:
            version = await layers.version(connection, chat)
        return await self.at(chat, version)

    async def at(self, chat: int, version: Version) -> Loaded:
        """The layer at a committed version, or a later one."""
        loaded = await self.get(chat)
        if loaded.version == version or await self.catch_up(chat, loaded):
            return loaded
        await self._reload(chat)
        # A load that was under way may have read an earlier moment.
        return await self.current(chat)

    def in_memory(self) -> dict[int, Loaded]:
        """The loaded layers. Unlike reading the cache, this does not count as using them."""
        return {chat: Cache.__getitem__(self.loaded, chat) for chat in self.loaded}

    async def follow(self) -> None:
        async with self._database.read() as connection:
            versions = await layers.versions(connection)
        for chat, loaded in self.in_memory().items():
            if loaded.version != (version := versions.get(chat, Version())):
                await self.at(chat, version)

    async def read(self, chat: int) -> Loaded:
        """A private copy of the layer."""
        version, stored = await read_stored(self._database, chat)
        if stored is None:
            return Loaded(Recipe().new_layer(), version, Recipe())
        return Loaded(await asyncio.to_thread(stored.restore), version, stored.recipe)

    async def catch_up(self, chat: int, loaded: Loaded) -> bool:
        """Apply what other processes have changed. False if they have replaced the generation."""
        before = loaded.version
        async with self._database.snapshot() as connection:
            after = await layers.version(connection, chat)
            if after.generation is None or after.generation != before.generation:
                return after == before
            header = await generations.header(connection, after.generation)
            written = await _examples(connection, after.generation, before.revision)
            removed = await examples.removed(connection, after.generation, before.revision)
        known = loaded.layer.numbered
        change = Change(
            removed=tuple(filter(None, map(known, removed))),
            added=tuple(example for example in written if not known(example.number)),
            adjusted={each.number: each.margins for each in written if known(each.number)},
            categories=header.categories,
            state=header.state,
        )
        loaded.advance(before, after, change)
        return loaded.version.revision >= after.revision or await self.catch_up(chat, loaded)

    def show(self, chat: int, loaded: Loaded) -> None:
        self.loaded[chat] = loaded

    async def close(self) -> None:
        """See out the loads that nobody waits for any more, since each holds a connection."""
        await asyncio.gather(*self._loading.values(), return_exceptions=True)

    async def _reload(self, chat: int) -> Loaded:
        if chat not in self._loading:
            self._loading[chat] = asyncio.create_task(self._load(chat))
        return await asyncio.shield(self._loading[chat])

    async def _load(self, chat: int) -> Loaded:
        try:
            before = self.loaded.get(chat)
            loaded = await self.read(chat)
            # What a writer has put there in the meantime is newer.
            if self.loaded.get(chat) is before:
                self.loaded[chat] = loaded
            return self.loaded.get(chat, loaded)
        finally:
            del self._loading[chat]


async def read_stored(database: Database, chat: int) -> tuple[Version, Stored | None]:
    """One moment of a layer, so that teaching can go on meanwhile. None if it was never taught."""
    async with database.snapshot() as connection:
        version = await layers.version(connection, chat)
        if version.generation is None:
            return version, None
        header = await generations.header(connection, version.generation)
        taught = await _examples(connection, version.generation)
        packed = await counts.packed(connection, version.generation)
    return version, Stored(codec.load(Recipe, header.recipe), header, taught, packed)


async def _examples(connection: AsyncConnection, generation: int, after: int = 0) -> list[Example]:
    pages = examples.changed(connection, generation, after)
    found = [Example(*row) async for page in pages for row in page]
    return sorted(found, key=lambda example: example.number)
