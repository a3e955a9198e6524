"""A set of examples, and what was learned from them."""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Self

import numpy as np

from fenlei import limits
from fenlei.catalogue import Refusal
from fenlei.classifier import imprint
from fenlei.classifier.features import features_of
from fenlei.classifier.records import Change, Counts, Example, Floats, Integers, Vector
from fenlei.classifier.segmenter import Segmenter
from fenlei.classifier.table import Cells, Table
from fenlei.naming import category_key


class Layer:
    def __init__(self, segmenter: Segmenter) -> None:
        self.segmenter = segmenter
        self.categories: Mapping[int, str] = {}
        self.state = b""
        self.table = Table()
        self._examples: dict[int, Example] = {}
        self._numbers: dict[str, int] = {}
        self._order: list[int] = []
        self._sizes: Counter[int] = Counter()
        self._totals: Counter[int] = Counter()

    @classmethod
    def restore(
        cls,
        segmenter: Segmenter,
        examples: Iterable[Example],
        counts: Counts,
        categories: Mapping[int, str],
        state: bytes,
    ) -> Self:
        layer = cls(segmenter)
        layer.apply(Change((), tuple(examples), {}, categories, state))
        return layer

    def __len__(self) -> int:
        return len(self._examples)

    def sizes(self) -> dict[str, int]:
        return {name: self._sizes[category] for category, name in self.categories.items()}

    def named(self, name: str) -> str | None:
        key = category_key(name)
        return next((each for each in self.categories.values() if category_key(each) == key), None)

    def example(self, text: str) -> Example | None:
        return self._examples.get(self._numbers.get(text, 0))

    def numbered(self, number: int) -> Example | None:
        return self._examples.get(number)

    def category_of(self, text: str) -> str | None:
        example = self.example(text)
        return self.categories[example.category] if example else None

    def examples(self) -> Iterator[Example]:
        return (self._examples[number] for number in self._order)

    def keywords(self, category: str, limit: int) -> list[str]:
        name = self.named(category)
        texts = [each.text for each in self.examples() if self.categories[each.category] == name]
        counts = Counter(word for text in texts[-500:] for word in self.segmenter.words(text))
        return [word for word, _ in counts.most_common(limit)]

    def track_record(self) -> list[tuple[str, str | None]]:
        names = self.categories
        return [(names[each.category], names.get(imprint.guess(each))) for each in self.examples()]

    def scores(self, features: Integers) -> tuple[Floats, Floats]:
        cells, width = self.table.read(features), len(self.categories)
        seen = np.bincount(cells.owner, cells.counts, len(features))
        values = np.log((len(self) + 1) / (seen + 1)) + 1
        values /= np.sqrt(values @ values)
        margins = np.bincount(cells.column, cells.weights * values[cells.owner], width)
        known = np.count_nonzero(seen)
        totals = np.array([self._totals[each] for each in self.categories]) + 1
        bayes = np.bincount(cells.column, np.log1p(cells.counts / 0.2), width)
        bayes = bayes - known * np.log(totals + 0.2 * totals.sum() ** 0.9)
        return margins + 0.05 * bayes / np.sqrt(known + 1), values

    def plan(self, text: str, category: str | None, vector: Vector | None = None) -> Change:
        old, names = self.example(text), dict(self.categories)
        name = category and (self.named(category) or category)
        if self.category_of(text) == name:
            return Change((), (), {}, names, self.state)
        number, fresh = json.loads(self.state or "[1, 1]")
        if old and self._sizes[old.category] == 1:
            del names[old.category]
        removed = (old,) if old else ()
        if name is None:
            return Change(removed, (), {}, names, self.state)
        if name not in names.values():
            if len(names) >= limits.CATEGORIES:
                raise Refusal("categories-too-many", limit=limits.CATEGORIES)
            names[fresh], fresh = name, fresh + 1
        features = features_of(self.segmenter, text)
        scores, values = self.scores(features)
        guess = list(self.categories)[scores.argmax()] if len(self) else imprint.NO_GUESS
        own = next(each for each in names if names[each] == name)
        packed = b"" if vector is None else vector.tobytes()
        new = Example(number, text, own, imprint.pack(guess, features, values), b"", packed)
        new = replace(new, margins=self._step(new, names))
        older = random.Random(number).sample(self._order, min(2, len(self)))
        adjusted = {n: self._step(self._examples[n], names) for n in older}
        adjusted.pop(old.number if old else 0, None)
        return Change(removed, (new,), adjusted, names, json.dumps([number + 1, fresh]).encode())

    def _step(self, example: Example, names: Mapping[int, str]) -> bytes:
        cells, ids = self.table.read(imprint.features(example)), np.array(list(names))
        shares = cells.weights * imprint.values(example)[cells.owner]
        held = np.bincount(cells.column, shares, len(self.categories))
        by_id = dict(zip(self.categories, held, strict=True))
        margins = np.array([by_id.get(each, 0.0) for each in names])
        signs = np.where(ids == example.category, 1, -1)
        old = imprint.coefficients([example.margins], ids)[0] * signs
        new = np.maximum(old + (1 - signs * margins - old / 2) / 1.5, 0)
        return imprint.pack_margins(ids, new * signs)

    def plan_rename(self, old: str, new: str) -> Change:
        name = self.named(old)
        names = {key: new if each == name else each for key, each in self.categories.items()}
        return Change((), (), {}, names, self.state)

    def apply(self, change: Change) -> None:
        ids = np.array(sorted({*self.categories, *change.categories}), np.int64)
        for example in change.removed:
            self._enter(self._examples.pop(example.number), -1, ids)
            del self._numbers[example.text]
            self._order.remove(example.number)
        for example in change.added:
            self._examples[example.number], self._numbers[example.text] = example, example.number
            self._order.append(example.number)
            self._enter(example, 1, ids)
        for number, margins in change.adjusted.items():
            old = self._examples[number]
            if old.margins != margins:
                before, after = imprint.coefficients([old.margins, margins], ids)
                self._shift(old, np.zeros(len(ids)), after - before)
                self._examples[number] = replace(old, margins=margins)
        if len(ids) > len(change.categories):
            self.table.keep_columns(np.isin(ids, list(change.categories)))
        self.categories, self.state = dict(sorted(change.categories.items())), change.state

    def _enter(self, example: Example, sign: int, ids: Integers) -> None:
        self._sizes[example.category] += sign
        self._totals[example.category] += sign * len(imprint.features(example))
        coefficients = imprint.coefficients([example.margins], ids)[0]
        self._shift(example, sign * (ids == example.category), sign * coefficients)

    def _shift(self, example: Example, counted: Floats, coefficients: Floats) -> None:
        features = imprint.features(example)
        cells = self.table.read(features)
        counts = np.tile(counted.astype(float), (len(features), 1))
        weights = np.outer(imprint.values(example), coefficients)
        counts[cells.owner, cells.column] += cells.counts
        weights[cells.owner, cells.column] += cells.weights
        at = ((counts != 0) | (abs(weights) > 1e-12)).nonzero()
        self.table.write(features, Cells(at[0], at[1], counts[at], weights[at]))

    def learn(
        self,
        edits: Mapping[str, str | None],
        vectors: Mapping[str, Vector] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Change:
        before, texts = dict(self._examples), list(edits)
        random.Random(0).shuffle(texts)
        for done, text in enumerate(texts, 1):
            self.apply(self.plan(text, edits[text], (vectors or {}).get(text)))
            if progress:
                progress(done, len(texts))
        now = self._examples
        return Change(
            tuple(each for number, each in before.items() if number not in now),
            tuple(each for number, each in now.items() if number not in before),
            {n: each.margins for n, each in now.items() if before.get(n, each) is not each},
            self.categories,
            self.state,
        )
