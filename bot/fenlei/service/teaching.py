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


@dataclass(frozen=True, slots=True)
class Taught:
    category: str
    previous: str | None  # Where the text was before: nowhere, here, or in another category.
    size: int  # How many examples the category has now.
    is_new_category: bool = False
    resembles: str | None = None  # An older category that a new one may be a typo of.

    def summary(self) -> Phrase:
        known = "known" if self.previous == self.category else "moved"
        facts = {"category": self.category, "previous": self.previous or ""}
        return lines(
            Phrase(f"taught-{known if self.previous else 'new'}", count=self.size, **facts),
            Phrase("category-new", category=self.category) if self.is_new_category else None,
            Phrase("category-typo", category=self.resembles) if self.resembles else None,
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
        earlier = (
            await self._lessons.latest(chat, [author], message_id=message_id)
            if message_id
            else None
        )
        edits = {**(await self._lessons.reversal(chat, earlier, loaded) if earlier else {})}
        await self.check_room(chat, layer, edits := edits | {text: name})
        async with self._writer.edit(chat, edits) as steps:
            if earlier and steps:
                await self._lessons.remove(earlier)
            if own := [step for step in steps if step.text == text]:
                await self._lessons.record(chat, Lesson.of(Kind.TEACH, own), author, message_id)
        size = sizes.get(name, 0) + sum((s.after == name) - (s.before == name) for s in steps)
        if name in sizes:
            return Taught(name, previous, size)
        return Taught(name, previous, size, True, _closest(name, sizes))

    async def forget(self, chat: int, text: str, author: int) -> str | None:
        """The category that the text was in, if it was taught."""
        text = example_text(text)
        async with self._writer.edit(chat, {text: None}) as steps:
            await self._lessons.scrub(chat, text)
            if steps:
                await self._lessons.record(chat, Lesson.of(Kind.FORGET, steps), author)
        return steps[0].before if steps else None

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

    async def rename(self, chat: int, old: str, new: str, author: int) -> tuple[str, str]:
        old, new = await self.existing(chat, old), category_name(new)
        async with self._writer.amend(chat, lambda layer: _renaming(layer, old, new)):
            rules = await self._groups.carry_rules(chat, old, new)
            await self._lessons.record(chat, Lesson.of(Kind.RENAME, (), (old, new), rules), author)
        return old, new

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

    async def undo(self, chat: int, lesson: Lesson, progress: Progress | None = None) -> list[Step]:
        loaded = await self._layers.current(chat)
        if lesson.kind is Kind.RENAME:
            undoing = self._writer.amend(chat, lambda layer: _unrenaming(layer, *lesson.names))
        else:
            edits = await self._lessons.reversal(chat, lesson, loaded)
            undoing = self._writer.edit(chat, edits, progress)
        async with undoing as steps:
            await self._groups.restore_rules(lesson.rules)
            await self._lessons.remove(lesson)
        return steps

    async def existing(self, chat: int, category: str) -> str:
        """A category's name as the layer spells it."""
        layer, name = (await self._layers.current(chat)).layer, category_name(category)
        if found := layer.named(name):
            return found
        if closest := _closest(name, layer.categories.values()):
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
        if len(layer) + len(new) > limits.LAYER_EXAMPLES:
            raise Refusal("layer-full", limit=limits.LAYER_EXAMPLES)
        if new and await self._groups.is_guest(chat):
            lengths = [*map(len, new), *(len(example.text) for example in layer.examples())]
            if len(lengths) > limits.GUEST_EXAMPLES or sum(lengths) > limits.GUEST_CHARACTERS:
                quota = {"examples": limits.GUEST_EXAMPLES, "characters": limits.GUEST_CHARACTERS}
                raise Refusal("quota-full", **quota)


def _closest(name: str, names: Collection[str]) -> str | None:
    by_key = {category_key(each): each for each in names}
    matches = get_close_matches(category_key(name), by_key, n=1, cutoff=0.7)
    return by_key[matches[0]] if matches else None


def _renaming(layer: Layer, old: str, new: str) -> Change:
    if layer.named(new) not in (None, old):
        raise Refusal("rename-taken", old=old, new=new)
    return layer.plan_rename(old, new)


def _unrenaming(layer: Layer, old: str, new: str) -> Change:
    current = layer.named(new)
    if current and layer.named(old) in (None, current):
        return layer.plan_rename(current, old)
    return Change((), (), {}, layer.categories, layer.state)
