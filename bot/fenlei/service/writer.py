"""Changing a layer: learn, commit, and only then show it in memory.

One edit is planned on the live layer. A few are learned on a private copy and stored in place.
Many are learned on a private copy, staged as the next generation, and published in one step.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager

import numpy as np

from fenlei.classifier import Change, Layer
from fenlei.classifier.records import Vector
from fenlei.service import changes, codec
from fenlei.service.aside import Progress, run_aside, stretch
from fenlei.service.changes import Edits, Step, labels_of, steps_of
from fenlei.service.layers import Layers, Loaded, Recipe
from fenlei.service.meaning import Meaning
from fenlei.service.staging import Staging
from fenlei_storage import Database, Transaction, generations, layers, people
from fenlei_storage.layers import Version

FEW_EDITS = 200


class Writer:
    """A unit of work can hold one change, since memory waits for the commit."""

    def __init__(self, database: Database, cache: Layers, staging: Staging) -> None:
        self.meaning: Meaning | None = None
        self._database = database
        self._layers = cache
        self._staging = staging

    async def recipe(self) -> Recipe:
        """What a layer would be made with now."""
        async with self._database.read() as connection:
            words = await people.option(connection, "words") or ()
        return Recipe(words=tuple(words), vectors=self.meaning.identity if self.meaning else None)

    @asynccontextmanager
    async def amend(self, chat: int, plan: Callable[[Layer], Change]) -> AsyncIterator[list[Step]]:
        """Store one change. Like the others, its block runs inside the transaction."""
        async with self._database.write() as transaction:
            version = await layers.lock(transaction.connection, chat)
            loaded = await self._started(await self._layers.at(chat, version))
            change, names = plan(loaded.layer), loaded.layer.categories
            if change.removed or change.added or change.categories != names:
                after = await self._store(transaction, chat, loaded, change, names)
                transaction.after_commit.append(lambda: loaded.advance(version, after, change))
            yield steps_of(change, names)

    @asynccontextmanager
    async def edit(
        self, chat: int, edits: Edits, progress: Progress | None = None
    ) -> AsyncIterator[list[Step]]:
        """Store any number of edits, all or none."""
        editing: AbstractAsyncContextManager[list[Step]]
        if len(edits) == 1:
            [(text, category)] = edits.items()
            vectors = await self._vectors(await self._layers.current(chat), edits)
            editing = self.amend(chat, lambda layer: layer.plan(text, category, vectors.get(text)))
        else:
            draft = await self._started(await self._layers.read(chat))
            vectors = await self._vectors(draft, edits, progress=stretch(progress, 0, 60))
            learning = stretch(progress, 60 if vectors else 0, 100)
            editing = self._edit_draft(chat, draft, edits, vectors, learning)
        async with editing as steps:
            yield steps

    async def rebuild(self, chat: int, recipe: Recipe) -> None:
        """Learn a layer afresh from its examples' text."""
        old = await self._layers.read(chat)
        base = await asyncio.to_thread(labels_of, old.layer)
        draft = Loaded(recipe.new_layer(), old.version, recipe)
        vectors = await self._vectors(draft, base, known=old)
        await run_aside(lambda report: draft.layer.learn(base, vectors, report))
        async with self._publish(chat, draft, base, stretch(None, 0, 100)):
            pass

    def _edit_draft(
        self, chat: int, draft: Loaded, edits: Edits, vectors: dict[str, Vector], progress: Progress
    ) -> AbstractAsyncContextManager[list[Step]]:
        if len(edits) <= FEW_EDITS:
            return self._edit_in_place(chat, draft, edits, vectors)
        return self._edit_aside(chat, draft, edits, vectors, progress)

    @asynccontextmanager
    async def _edit_in_place(
        self, chat: int, draft: Loaded, edits: Edits, vectors: dict[str, Vector]
    ) -> AsyncIterator[list[Step]]:
        async with self._database.write() as transaction:
            await layers.lock(transaction.connection, chat)
            if not await self._layers.catch_up(chat, draft):
                draft = await self._started(await self._layers.read(chat))
            names = draft.layer.categories
            change = await asyncio.to_thread(draft.layer.learn, edits, vectors)
            draft.version = await self._store(transaction, chat, draft, change, names)
            yield steps_of(change, names)

    @asynccontextmanager
    async def _edit_aside(
        self, chat: int, draft: Loaded, edits: Edits, vectors: dict[str, Vector], progress: Progress
    ) -> AsyncIterator[list[Step]]:
        names, base = draft.layer.categories, await asyncio.to_thread(labels_of, draft.layer)
        steps = await run_aside(
            lambda report: steps_of(draft.layer.learn(edits, vectors, report), names),
            stretch(progress, 0, 70),
        )
        async with self._publish(chat, draft, base, stretch(progress, 70, 100)) as late:
            yield [step for step in steps if step.text not in late]

    @asynccontextmanager
    async def _publish(
        self, chat: int, draft: Loaded, base: Edits, progress: Progress
    ) -> AsyncIterator[Edits]:
        """Put a draft in the layer's place, with whatever was taught since it was copied."""
        generation = await self._staging.stage(draft, progress)
        async with self._database.write() as transaction:
            version = await layers.lock(transaction.connection, chat)
            late: Edits = {}
            vectors: dict[str, Vector] = {}
            if version != draft.version:
                live = await self._layers.at(chat, version)
                late = await asyncio.to_thread(_differences, base, live.layer)
                vectors = await self._vectors(draft, late, known=live)
            names = draft.layer.categories
            change = await asyncio.to_thread(draft.layer.learn, late, vectors)
            await self._staging.finish(transaction.connection, generation)
            draft.version = Version(generation, max(version.revision, 1))
            draft.version = await self._store(transaction, chat, draft, change, names)
            yield late

    async def _store(
        self,
        transaction: Transaction,
        chat: int,
        loaded: Loaded,
        change: Change,
        names: Mapping[int, str],
    ) -> Version:
        connection = transaction.connection
        generation, revision = loaded.version
        if generation is None:
            generation = await generations.create(connection, codec.dump(loaded.recipe))
        await changes.store(connection, generation, revision + 1, change, names)
        await layers.publish(connection, chat, after := Version(generation, revision + 1))
        transaction.after_commit.append(lambda: self._layers.show(chat, loaded))
        transaction.erases |= len(change.removed) > len(change.added)
        return after

    async def _started(self, loaded: Loaded) -> Loaded:
        """A layer that was never taught starts out with the present recipe."""
        if loaded.version.generation is not None:
            return loaded
        recipe = await self.recipe()
        return Loaded(recipe.new_layer(), loaded.version, recipe)

    async def _vectors(
        self,
        target: Loaded,
        edits: Edits,
        known: Loaded | None = None,
        progress: Progress | None = None,
    ) -> dict[str, Vector]:
        """Vectors for the texts being taught: stored ones where they fit, or else new ones."""
        identity = (await self._started(target)).recipe.vectors
        if identity is None:
            return {}
        texts, source = [text for text in edits if edits[text]], known or target
        stored = map(source.layer.example, texts) if source.recipe.vectors == identity else ()
        vectors = {e.text: np.frombuffer(e.vector, np.float32) for e in stored if e and e.vector}
        if (meaning := self.meaning) and meaning.identity == identity:
            missing = [text for text in texts if text not in vectors]
            vectors |= await run_aside(lambda report: meaning.encode_all(missing, report), progress)
        return vectors


def _differences(base: Edits, live: Layer) -> Edits:
    now = labels_of(live)
    return {text: now.get(text) for text in (*base, *now) if base.get(text) != now.get(text)}
