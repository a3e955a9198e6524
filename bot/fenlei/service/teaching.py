"""Everything a teacher can do to a layer. Each act is one lesson, stored whole or not at all."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from fenlei import limits
from fenlei.catalogue import Phrase, Refusal, lines
from fenlei.classifier import Change, Layer
from fenlei.naming import category_key, category_name, example_text
from fenlei.service.aside import Progress
from fenlei.service.changes import Edits, Step
from fenlei.service.groups import Groups
from fenlei.service.layers import Layers
from fenlei.service.lessons import Kind, Lesson, Lessons
from fenlei.service.writer import Writer
from fenlei_storage import SHARED


@dataclass(frozen=True, slots=True)
class Taught:
    category: str
    previous: str | None  # Where the text was before: nowhere, here, or in another category.
    size: int  # How many examples the category has now.
    is_new_category: bool = False
    resembles: str | None = None  # An older category that a new one may be a typo of.
    replaces: bool = False  # Whether an earlier version of its message had taught another text.

    def summary(self, typo_key: str = "category-typo") -> Phrase:
        """`typo_key` is the hint, which says how to undo."""
        outcomes = {None: "taught-new", self.category: "taught-known"}
        names = {"category": self.category, "previous": self.previous or ""}
        return lines(
            Phrase(outcomes.get(self.previous, "taught-moved"), count=self.size, **names),
            Phrase("taught-instead") if self.replaces else None,
            Phrase("category-new", category=self.category) if self.is_new_category else None,
            Phrase(typo_key, category=self.resembles) if self.resembles else None,
        )


class Teaching:
    def __init__(self, layers: Layers, writer: Writer, lessons: Lessons, groups: Groups) -> None:
        self._layers = layers
        self._writer = writer
        self._lessons = lessons
        self._groups = groups

    async def teach(
        self, chat: int, category: str, text: str, author: int, message_id: int | None = None
    ) -> Taught:
        """With a message's id, this replaces whatever an earlier version of that message taught."""
        text, name = example_text(text), category_name(category)
        loaded = await self._layers.current(chat)
        layer, sizes = loaded.layer, loaded.layer.sizes()
        name, previous = layer.named(name) or name, layer.category_of(text)
        earlier = await self._lesson_of_message(chat, author, message_id)
        reversal = await self._lessons.reversal(chat, earlier, loaded) if earlier else {}
        # Undoing an edited message leads to where the text was before its first version.
        own = Step(text, reversal.get(text, previous), name)
        await self.check_room(chat, layer, edits := {**reversal, text: name})
        async with self._writer.edit(chat, edits) as steps:
            if earlier and steps:
                await self._lessons.remove(earlier)
            if steps and own.before != own.after:
                await self._lessons.record(chat, Lesson.of(Kind.TEACH, [own]), author, message_id)
        return _taught(Step(text, previous, name), steps, sizes, await self._borrowed(chat))

    async def forget(self, chat: int, text: str, author: int) -> str | None:
        """The category that the text was in, if it was taught."""
        text = example_text(text)
        async with self._writer.edit(chat, {text: None}) as steps:
            dropped_from = await self._lessons.scrub(chat, text)
            if steps:
                await self._lessons.record(chat, Lesson.of(Kind.FORGET, steps), author)
        return steps[0].before if steps else dropped_from

    async def teach_many(
        self, chat: int, edits: Edits, author: int, progress: Progress | None = None
    ) -> list[Step]:
        if not edits:
            return []
        await self.check_room(chat, (await self._layers.current(chat)).layer, edits)
        async with self._writer.edit(chat, edits, progress) as steps:
            lesson = await asyncio.to_thread(Lesson.of, Kind.IMPORT, steps)
            await self._lessons.record(chat, lesson, author)
        return steps

    async def rename(self, chat: int, old: str, new: str, author: int) -> Lesson:
        old, new = await self.existing(chat, old), category_name(new)
        if old == new:
            raise Refusal("rename-same", category=old)
        async with self._writer.amend(chat, lambda layer: _renaming(layer, old, new)):
            rules = await self._groups.carry_rules(chat, old, new)
            lesson = Lesson.of(Kind.RENAME, (), (old, new), rules)
            await self._lessons.record(chat, lesson, author)
        return lesson

    async def dissolve(
        self,
        chat: int,
        category: str,
        into: str | None,
        author: int,
        progress: Progress | None = None,
    ) -> list[Step]:
        """Merge a category into another, or drop it."""
        name = await self.existing(chat, category)
        into = into and await self.existing(chat, into)
        if name == into:
            raise Refusal("merge-same")
        layer = (await self._layers.get(chat)).layer
        edits = {e.text: into for e in layer.examples() if layer.categories[e.category] == name}
        kind, names = (Kind.MERGE, (name, into)) if into else (Kind.DROP, (name,))
        async with self._writer.edit(chat, edits, progress) as steps:
            rules = await self._groups.carry_rules(chat, name, into)
            lesson = await asyncio.to_thread(Lesson.of, kind, steps, names, rules)
            await self._lessons.record(chat, lesson, author)
        return steps

    async def last_lesson(self, chat: int, authors: Collection[int], **columns: int) -> Lesson:
        if lesson := await self._lessons.latest(chat, authors, **columns):
            return lesson
        raise Refusal("undo-nothing")

    async def undo(self, chat: int, lesson: Lesson, progress: Progress | None = None) -> Phrase:
        """Take back what no later lesson has changed, and say what came of it."""
        loaded = await self._layers.current(chat)
        if lesson.kind is Kind.RENAME:
            return await self._undo_rename(chat, loaded.layer, lesson)
        edits = await self._lessons.reversal(chat, lesson, loaded)
        await self.check_room(chat, loaded.layer, edits)
        async with self._writer.edit(chat, edits, progress) as steps:
            await self._groups.restore_rules(lesson.rules if steps else ())
            await self._lessons.remove(lesson)
        return lesson.undone(steps)

    async def existing(self, chat: int, category: str) -> str:
        """A category's name as the layer spells it."""
        layer, name = (await self._layers.current(chat)).layer, category_name(category)
        if found := layer.named(name):
            return found
        if closest := closest_name(name, layer.categories.values()):
            raise Refusal("category-unknown-like", category=name, closest=closest)
        raise Refusal("category-unknown", category=name)

    async def example(self, chat: int, digest: int) -> tuple[str, str]:
        """The category and text of the example that a button names."""
        loaded = await self._layers.current(chat)
        text = (await self._lessons.texts(loaded, [digest])).get(digest, "")
        if category := loaded.layer.category_of(text):
            return category, text
        raise Refusal("example-gone")

    async def check_room(self, chat: int, layer: Layer, edits: Edits) -> None:
        """Refuse edits that would take a layer past a limit, before any work is done."""
        names = {*layer.categories.values(), *filter(None, edits.values())}
        if len(set(map(category_key, names))) > limits.CATEGORIES:
            raise Refusal("categories-too-many", limit=limits.CATEGORIES)
        new = [text for text in edits if edits[text] and layer.example(text) is None]
        gone = {text for text in edits if not edits[text] and layer.example(text)}
        if len(layer) + len(new) - len(gone) > limits.LAYER_EXAMPLES:
            raise Refusal("layer-full", limit=limits.LAYER_EXAMPLES)
        if new and await self._groups.is_guest(chat):
            _check_quota([*new, *(each.text for each in layer.examples() if each.text not in gone)])

    async def _borrowed(self, chat: int) -> list[str]:
        """The shared layer's categories, if a group uses them."""
        group = await self._groups.get(chat) if chat != SHARED else None
        if group is None or not group.shared:
            return []
        return list((await self._layers.get(SHARED)).layer.categories.values())

    async def _lesson_of_message(
        self, chat: int, author: int, message_id: int | None
    ) -> Lesson | None:
        if message_id is None:
            return None
        return await self._lessons.latest(chat, [author], message_id=message_id)

    async def _undo_rename(self, chat: int, layer: Layer, lesson: Lesson) -> Phrase:
        old, new = lesson.names
        current = layer.named(new)
        if current is None or layer.named(old) not in (None, current):
            await self._lessons.remove(lesson)
            return Phrase("undo-overtaken")
        async with self._writer.amend(chat, lambda layer: _renaming(layer, current, old)):
            await self._groups.restore_rules(lesson.rules)
            await self._lessons.remove(lesson)
        return Phrase("undid-rename", category=old)


def _taught(own: Step, steps: list[Step], sizes: dict[str, int], borrowed: list[str]) -> Taught:
    """`sizes` are from before the steps."""
    name = own.after or ""
    gained = sum(step.after == name for step in steps) - sum(step.before == name for step in steps)
    is_new = category_key(name) not in map(category_key, [*sizes, *borrowed])
    # A category that loses its only example to this one is the typo, not the other way round.
    remaining = [each for each, size in sizes.items() if size > 1 or each != own.before]
    resembles = closest_name(name, [*remaining, *borrowed]) if is_new else None
    replaces = any(step.text != own.text for step in steps)
    return Taught(name, own.before, sizes.get(name, 0) + gained, is_new, resembles, replaces)


def _check_quota(texts: list[str]) -> None:
    examples, characters = limits.GUEST_EXAMPLES, limits.GUEST_CHARACTERS
    if len(texts) > examples or sum(map(len, texts)) > characters:
        raise Refusal("quota-full", examples=examples, characters=characters)


def closest_name(name: str, names: Collection[str]) -> str | None:
    """The category that a name may be a typo of."""
    by_key = {category_key(each): each for each in names}
    matches = get_close_matches(category_key(name), by_key, n=1, cutoff=0.7)
    return by_key[matches[0]] if matches else None


def _renaming(layer: Layer, old: str, new: str) -> Change:
    if layer.named(old) is None:
        raise Refusal("category-unknown", category=old)
    if layer.named(new) not in (None, old):
        raise Refusal("rename-taken", old=old, new=new)
    return layer.plan_rename(old, new)
