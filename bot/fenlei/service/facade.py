"""The service as its callers see it."""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from fenlei.catalogue import Refusal
from fenlei.classifier import Explanation, Layer, Verdict, classify, explain
from fenlei.classifier.records import Vector
from fenlei.service.aside import Progress, run_aside
from fenlei.service.cases import Cases
from fenlei.service.groups import Group, Groups
from fenlei.service.layers import Layers, Loaded, segmenter_for
from fenlei.service.lessons import PROGRAM, Lessons
from fenlei.service.meaning import Meaning
from fenlei.service.offers import Offers
from fenlei.service.people import People
from fenlei.service.preview import Preview
from fenlei.service.profiles import ProfileRevision
from fenlei.service.staging import Staging
from fenlei.service.teaching import Taught, Teaching
from fenlei.service.upkeep import Upkeep
from fenlei.service.writer import Writer
from fenlei.settings import Settings
from fenlei_storage import SHARED, Database, NewerDatabase, examples
from fenlei_storage.schema import migrate

if TYPE_CHECKING:
    from fenlei.files import Reading


class Service:
    """Labels and teaches the shared layer, or with `chat`, a group's.

    Use it as an async context manager. The service of a running plugin is open already.
    """

    def __init__(self, settings: Settings | None = None, clock: Callable[[], float] = time.time):
        self.settings = settings = settings or Settings.load()
        self.clock = clock
        self.database = database = _database(settings.database_url)
        self.layers = Layers(database)
        self.staging = Staging(database, self.now)
        self.writer = Writer(database, self.layers, self.staging)
        self._profiles = ProfileRevision(database)
        self.groups = Groups(database, self.layers, self._profiles, settings.open)
        self.teaching = Teaching(self.layers, self.writer, Lessons(database, self.now), self.groups)
        self.people = People(database, self._profiles, settings.owners)
        self.cases = Cases(database, self.now)
        self.offers = Offers(database, self.now)
        self.upkeep = Upkeep(self)

    async def __aenter__(self) -> Self:
        try:
            await self.open()
            await self.load_vectors()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def open(self) -> None:
        try:
            await migrate(self.database)
        except NewerDatabase as error:
            raise Refusal("database-newer", version=str(error)) from None
        await self._profiles.has_news()
        await self.refresh()

    async def load_vectors(self) -> None:
        if self.settings.vectors and self.writer.meaning is None:
            from fenlei.vectors import load_encoder

            segmenter = segmenter_for(tuple(await self.people.words()))
            encoder = await asyncio.to_thread(load_encoder, self.settings.vectors, segmenter)
            self.writer.meaning = Meaning(encoder)

    async def follow(self) -> None:
        """Take in what other processes have changed."""
        await self.layers.follow()
        if await self._profiles.has_news():
            await self.refresh()

    async def refresh(self) -> None:
        """Read groups, people and marked media afresh."""
        await self.people.refresh()
        self.groups.refresh()
        self.cases.refresh()

    async def close(self) -> None:
        await self.layers.close()
        await self.database.close()

    def now(self) -> int:
        return int(self.clock())

    async def classify(self, text: str, chat: int | None = None) -> Verdict:
        stack = await self._stack(chat)
        vector = await self._vector(stack, text) if self.writer.meaning else None
        return classify([loaded.layer for loaded in stack], text, vector)

    async def classify_many(
        self, texts: list[str], chat: int | None = None, progress: Progress | None = None
    ) -> list[Verdict]:
        """A verdict for each text. The event loop gets its turns meanwhile."""
        stack, vectors = await self._stack(chat), dict[str, Vector]()
        if meaning := self._meaning_for(stack):
            vectors = await run_aside(lambda report: meaning.encode_all(texts, report), progress)
        layers, verdicts, turn = [loaded.layer for loaded in stack], [], time.monotonic()
        for text in texts:
            verdicts.append(classify(layers, text, vectors.get(text)))
            if time.monotonic() - turn > 0.002:
                if progress and not vectors:
                    progress(len(verdicts), len(texts))
                await asyncio.sleep(0)
                turn = time.monotonic()
        return verdicts

    async def explain(
        self, text: str, chat: int | None = None, category: str | None = None
    ) -> Explanation:
        stack = await self._stack(chat)
        vector = await self._vector(stack, text)
        return explain([loaded.layer for loaded in stack], text, vector, category)

    async def teach(
        self, category: str, text: str, chat: int | None = None, *, author: int = PROGRAM
    ) -> Taught:
        return await self.teaching.teach(chat or SHARED, category, text, author)

    async def forget(
        self, text: str, chat: int | None = None, *, author: int = PROGRAM
    ) -> str | None:
        """The category that the text was in, or None if it was not taught."""
        return await self.teaching.forget(chat or SHARED, text, author)

    async def examples(self, chat: int | None = None) -> list[tuple[str, str]]:
        """The layer's own (category, text) pairs, oldest first."""
        async with self.database.read() as connection:
            return await examples.labelled(connection, chat or SHARED)

    async def categories(self, chat: int | None = None) -> dict[str, int]:
        """The layer's own categories with their sizes, largest first."""
        sizes = (await self.layer(chat)).sizes()
        return dict(sorted(sizes.items(), key=lambda pair: -pair[1]))

    async def known_categories(self, chat: int | None = None) -> list[str]:
        """The categories that a chat's labels come from, the shared layer's included."""
        layers = await self.layers_behind(chat)
        return [name for layer in layers for name in layer.categories.values()]

    async def is_taught(self, chat: int | None = None) -> bool:
        return any(map(len, await self.layers_behind(chat)))

    async def preview(self, reading: "Reading", chat: int | None = None) -> Preview:
        layer = await self.layer(chat)
        preview = await asyncio.to_thread(Preview.of, reading, layer)
        await self.teaching.check_room(chat or SHARED, layer, preview.edits())
        return preview

    async def migrate(self, old: int, new: int) -> None:
        """Everything follows a group to its new id, and joins what was taught there already."""
        if await self.groups.get(old) is None:
            return
        if early := {text: category for category, text in await self.examples(new)}:
            # A task of its own has a transaction of its own, which is safe to repeat.
            await asyncio.create_task(self.teaching.teach_many(old, early, PROGRAM))
        await self.groups.migrate(old, new)
        self.cases.watch.move(old, new)
        self.cases.refresh()

    async def erase_group(self, group: Group) -> None:
        await self.groups.erase(group)
        self.cases.watch.forget(group.chat_id, None)
        self.cases.refresh()

    async def erase_user(self, user_id: int) -> None:
        await self.people.erase(user_id)
        self.cases.watch.forget(None, user_id)

    async def layer(self, chat: int | None = None) -> Layer:
        return (await self.layers.current(chat or SHARED)).layer

    async def layers_behind(self, chat: int | None) -> list[Layer]:
        """The layers that a chat's labels come from, with all that is committed."""
        return [await self.layer(each) for each in await self._chats(chat)]

    async def _chats(self, chat: int | None) -> tuple[int, ...]:
        if not chat:
            return (SHARED,)
        group = await self.groups.get(chat)
        return (chat, SHARED) if group and group.shared else (chat,)

    async def _stack(self, chat: int | None) -> list[Loaded]:
        return [await self.layers.get(each) for each in await self._chats(chat)]

    async def _vector(self, stack: list[Loaded], text: str) -> Vector | None:
        meaning = self._meaning_for(stack)
        return await meaning.vector(text) if meaning else None

    def _meaning_for(self, stack: list[Loaded]) -> Meaning | None:
        """The encoder, unless a layer still holds another model's vectors."""
        meaning = self.writer.meaning
        identities = {loaded.recipe.vectors for loaded in stack if len(loaded.layer)}
        return meaning if meaning and identities == {meaning.identity} else None


def _database(url: str) -> Database:
    try:
        return Database(url)
    except ModuleNotFoundError:
        raise Refusal("postgresql-missing") from None
