"""Lessons: the record of one act of teaching, from which it can be undone."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from cachetools import LRUCache

from fenlei.catalogue import Phrase
from fenlei.moderation import Rule
from fenlei.naming import category_key, example_text
from fenlei.service import codec
from fenlei.service.changes import Edits, Step
from fenlei.service.layers import Loaded
from fenlei_storage import Database, examples, lessons
from fenlei_storage.examples import digest

COMMAND_LINE = 0
PROGRAM = 1  # Telegram has no user with either id.


class Kind(StrEnum):
    TEACH = "teach"
    FORGET = "forget"
    IMPORT = "import"
    RENAME = "rename"
    MERGE = "merge"
    DROP = "drop"


class FormerRule(NamedTuple):
    chat: int
    category: str
    rule: Rule | None
    replaced_by: Rule | None


@dataclass(frozen=True, slots=True)
class Lesson:
    kind: Kind
    # Each example's digest with its category before and after, so that no text is kept twice.
    steps: list[tuple[int, str | None, str | None]] = field(default_factory=list)
    names: tuple[str, ...] = ()
    rules: Sequence[FormerRule] = ()
    dropped: dict[int, str] = field(default_factory=dict)
    id: int = 0
    created: int = 0

    @classmethod
    def of(
        cls,
        kind: Kind,
        steps: Sequence[Step],
        names: tuple[str, ...] = (),
        rules: Sequence[FormerRule] = (),
    ) -> "Lesson":
        digests = [(digest(text), before, after) for text, before, after in steps]
        dropped = {digest(step.text): step.text for step in steps if kind is Kind.DROP}
        return cls(kind, digests, names, rules, dropped)

    def is_about(self, text: str) -> bool:
        return [key for key, _, _ in self.steps] == [digest(example_text(text))]

    def undone(self, steps: Sequence[Step]) -> Phrase:
        """What to say once these steps have undone the lesson."""
        if not steps:
            return Phrase("undo-forgotten" if self.kind is Kind.FORGET else "undo-overtaken")
        if self.kind is Kind.IMPORT:
            return Phrase("undid-import", count=len(steps))
        _, before, after = steps[0]
        if after is None:
            return Phrase("undid-teach", category=before or "")
        return Phrase("undid-into", count=len(steps), category=after)


class Lessons:
    def __init__(self, database: Database, now: Callable[[], int]) -> None:
        self._database = database
        self._now = now
        # A forgotten text leaves the database, so only memory can bring it back.
        self._forgotten: LRUCache[tuple[int, int], str] = LRUCache(1_000)

    async def record(
        self, chat: int, lesson: Lesson, author: int, message_id: int | None = None
    ) -> None:
        async with self._database.write() as transaction:
            await lessons.add(
                transaction.connection,
                chat,
                codec.dump(replace(lesson, created=self._now())),
                author=author,
                message_id=message_id,
                keeps_text=bool(lesson.dropped),
                now=self._now(),
            )

    async def latest(self, chat: int, authors: Collection[int], **columns: int) -> Lesson | None:
        async with self._database.read() as connection:
            stored = await lessons.latest(connection, chat, authors, **columns)
        return replace(codec.load(Lesson, stored[1]), id=stored[0]) if stored else None

    async def remove(self, lesson: Lesson) -> None:
        async with self._database.write() as transaction:
            await lessons.remove(transaction.connection, lesson.id)

    async def scrub(self, chat: int, text: str) -> str | None:
        """Take a text out of what is kept for undoing a drop. Gives its category, if it was."""
        key, category = digest(text), None
        self._forgotten[chat, key] = text
        async with self._database.write() as transaction:
            for lesson_id, content in await lessons.keeping_text(transaction.connection, chat):
                if content["dropped"].pop(str(key), None):
                    await lessons.replace(transaction.connection, lesson_id, content)
                    transaction.erases, category = True, content["names"][0]
        return category

    async def reversal(self, chat: int, lesson: Lesson, loaded: Loaded) -> Edits:
        """The edits that undo a lesson, leaving alone whatever was changed again since."""
        digests = [key for key, _, _ in lesson.steps]
        if lesson.kind is Kind.FORGET:
            texts = {key: text for key in digests if (text := self._forgotten.get((chat, key)))}
        else:
            texts = lesson.dropped or await self.texts(loaded, digests)
        return {
            texts[key]: before
            for key, before, after in lesson.steps
            if key in texts and _same(loaded.layer.category_of(texts[key]), after)
        }

    async def texts(self, loaded: Loaded, digests: list[int]) -> dict[int, str]:
        async with self._database.read() as connection:
            return await examples.texts(connection, loaded.version.generation or 0, digests)


def _same(one: str | None, other: str | None) -> bool:
    return category_key(one or "") == category_key(other or "")
