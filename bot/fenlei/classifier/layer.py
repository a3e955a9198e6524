"""A set of examples, and what was learned from them."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Self

from fenlei import limits
from fenlei.catalogue import Refusal
from fenlei.classifier import imprint
from fenlei.classifier.blend import Blend
from fenlei.classifier.draft import DRAFT_CELLS, Draft
from fenlei.classifier.features import features_of
from fenlei.classifier.keywords import keywords
from fenlei.classifier.lesson import REHEARSALS, Edit, Lesson
from fenlei.classifier.memory import Memory
from fenlei.classifier.records import Change, Counts, Example, Vector
from fenlei.classifier.replay import rebuilt_table, replay
from fenlei.classifier.scoring import ALPHA
from fenlei.classifier.segmenter import Segmenter
from fenlei.naming import category_key

_LARGEST_LESSON = 48


class Layer:
    """Texts must come through `naming.example_text`, and names through `naming.category_name`."""

    def __init__(self, segmenter: Segmenter, alpha: float = ALPHA) -> None:
        self.segmenter = segmenter
        self.alpha = alpha
        self.memory = Memory()
        self._blend: Blend | None = None

    @classmethod
    def restore(
        cls,
        segmenter: Segmenter,
        examples: Iterable[Example],
        counts: Counts,
        categories: Mapping[int, str],
        state: bytes,
    ) -> Self:
        """The layer that storage holds. It scores exactly as the one that was stored."""
        layer, examples = cls(segmenter), tuple(examples)
        layer.memory.commit(Change((), examples, {}, categories, state))
        if examples:
            layer.memory.table = rebuilt_table(examples, counts, layer.memory.ids_with({}))
        return layer

    def __len__(self) -> int:
        return len(self.memory.examples)

    @property
    def categories(self) -> Mapping[int, str]:
        return self.memory.categories

    @property
    def state(self) -> bytes:
        return self.memory.state

    def sizes(self) -> dict[str, int]:
        return {name: self.memory.sizes[category] for category, name in self.categories.items()}

    def named(self, name: str) -> str | None:
        """A category as this layer spells it."""
        return self._spellings().get(category_key(name))

    def example(self, text: str) -> Example | None:
        return self.numbered(self.memory.by_text.get(text, 0))

    def numbered(self, number: int) -> Example | None:
        return self.memory.examples.get(number)

    def category_of(self, text: str) -> str | None:
        example = self.example(text)
        return self.categories[example.category] if example else None

    def examples(self) -> Iterator[Example]:
        """Oldest first."""
        return map(self.memory.examples.__getitem__, self.memory.numbers)

    def keywords(self, category: str, limit: int) -> list[str]:
        """A category's most telling words, by TF-IDF."""
        name = self.named(category)
        own = next((each for each in self.categories if self.categories[each] == name), None)
        return [] if own is None else keywords(self.memory, self.segmenter, own)[:limit]

    def track_record(self) -> list[tuple[str, str | None]]:
        """Each example's category, and what was guessed just before it was learned."""
        names = self.categories
        return [(names[each.category], names.get(imprint.guess(each))) for each in self.examples()]

    def over(self, others: Sequence["Layer"]) -> Blend:
        """This layer and more general ones, read as one model. None of them may be empty."""
        memories = [self.memory, *[layer.memory for layer in others]]
        if not (self._blend and self._blend.is_current(memories)):
            self._blend = Blend(memories, self.alpha)
        return self._blend

    def plan(self, text: str, category: str | None, vector: Vector | None = None) -> Change:
        """What teaching a text would change, or forgetting it if the category is None."""
        edits = [self._edit(*each, vector) for each in self._effective({text: category})]
        if not edits:
            return Change((), (), {}, self.categories, self.state)
        return Lesson(self.memory, edits, self.alpha).change()

    def plan_rename(self, old: str, new: str) -> Change:
        name = self.named(old)
        names = {key: new if each == name else each for key, each in self.categories.items()}
        return Change((), (), {}, names, self.state)

    def apply(self, change: Change) -> None:
        """Take in a planned change, or the net change of many."""
        replay(self.memory, change)

    def learn(
        self,
        edits: Mapping[str, str | None],
        vectors: Mapping[str, Vector] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Change:
        """Make many edits in place, in a shuffled order, and give their net change."""
        pending, before = self._effective(edits), dict[int, Example | None]()
        random.Random(0).shuffle(pending)
        batch: list[Edit] = []
        for done, (text, category) in enumerate(pending, 1):
            report = partial(progress or _unwatched, done, len(pending))
            batch.append(self._edit(text, category, vectors.get(text) if vectors else None))
            if done == len(pending) or self._is_full(batch):
                lesson, batch = Lesson(self.memory, batch, self.alpha), []
                self._take(lesson.change(report), lesson.draft, before)
            report()
        return self._change_since(before)

    def _effective(self, edits: Mapping[str, str | None]) -> list[tuple[str, str | None]]:
        """The edits that change something, with each category under its first spelling."""
        spellings, sizes = self._spellings(), Counter(self.sizes())
        effective = []
        for text, name in edits.items():
            old = self.category_of(text)
            new = name and spellings.setdefault(category_key(name), name)
            if old != new:
                effective.append((text, new))
                sizes[old or ""] -= 1
                sizes[new or ""] += 1
        if sum(size > 0 for name, size in sizes.items() if name) > limits.CATEGORIES:
            raise Refusal("categories-too-many", limit=limits.CATEGORIES)
        return effective

    def _spellings(self) -> dict[str, str]:
        return {category_key(name): name for name in self.categories.values()}

    def _edit(self, text: str, category: str | None, vector: Vector | None) -> Edit:
        return Edit(text, category, features_of(self.segmenter, text), vector)

    def _is_full(self, batch: list[Edit]) -> bool:
        """A lesson rehearses only what came before it, so it must be small beside the layer."""
        rows = sum(len(edit.features) for edit in batch) * (1 + REHEARSALS)
        enough = len(batch) >= min(len(self) / 16, _LARGEST_LESSON)
        return enough or rows * len(self.categories) > DRAFT_CELLS

    def _take(self, change: Change, draft: Draft, before: dict[int, Example | None]) -> None:
        """Commit a lesson, noting how each example that it is the first to touch was before."""
        touched = [each.number for each in (*change.removed, *change.added)]
        for number in (*touched, *change.adjusted):
            before.setdefault(number, self.numbered(number))
        self.memory.commit(change, draft)

    def _change_since(self, before: Mapping[int, Example | None]) -> Change:
        pairs = [(old, self.numbered(number)) for number, old in before.items()]
        return Change(
            tuple(old for old, new in pairs if old and not new),
            tuple(new for old, new in pairs if new and not old),
            {new.number: new.margins for old, new in pairs if old and new and old != new},
            self.categories,
            self.state,
        )


def _unwatched(done: int, total: int) -> None:
    """Progress that nobody asked to hear of."""
