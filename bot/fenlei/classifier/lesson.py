"""Working out what a few edits change, without touching the layer."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fenlei.classifier import imprint
from fenlei.classifier.calibration import Trial
from fenlei.classifier.draft import Draft
from fenlei.classifier.memory import Memory
from fenlei.classifier.records import Change, Example, Floats, Integers, Vector
from fenlei.classifier.scoring import Scorer
from fenlei.classifier.state import State

# Each new example is practised, and so are this many older ones, to fit them around it.
REHEARSALS = 4


class Edit(NamedTuple):
    """A text to teach, under its category's name as the layer spells it, or to forget."""

    text: str
    category: str | None
    features: Integers
    vector: Vector | None


class Lesson:
    """One edit or a few. The layer may then commit the draft, or replay the change."""

    def __init__(self, memory: Memory, edits: Sequence[Edit], alpha: float) -> None:
        self._memory = memory
        self._state = State.unpack(memory.state)
        self._last_category = self._state.last_category
        self._trials: list[Trial] = []
        held = (memory.by_text.get(edit.text) for edit in edits)
        self._removed = {number: memory.examples[number] for number in held if number}
        taught = (edit for edit in edits if edit.category)
        self._taught = dict(enumerate(taught, self._state.next_number))
        self._ids = self._assign_ids()
        self._rehearsals = self._choose_rehearsals()
        self._older = self._recalled()
        features = {number: imprint.features(each) for number, each in self._older.items()}
        features |= {number: edit.features for number, edit in self._taught.items()}
        self.draft = Draft(memory.table, np.array(list(self._ids.values())), features)
        self._scorer = Scorer(memory.tallies(self._ids.values()), alpha)

    def change(self, pause: Callable[[], None] = lambda: None) -> Change:
        """Do the learning, in the draft. `pause` is called after each example."""
        self.draft.recall(list(self._older.values()))
        for number in self._removed:
            self.draft.remove(number)
        learned = []
        for number, edit in self._taught.items():
            learned.append(self._learn(number, edit))
            pause()
        margins = self.draft.margins()
        added = tuple(example.with_margins(margins[example.number]) for example in learned)
        kept = (each for number, each in self._older.items() if number not in self._removed)
        adjusted = {e.number: margins[e.number] for e in kept if e.margins != margins[e.number]}
        removed = tuple(self._removed.values())
        return Change(removed, added, adjusted, self._categories(added), self._next_state())

    def _assign_ids(self) -> dict[str, int]:
        ids = {name: category for category, name in self._memory.categories.items()}
        new = {edit.category: None for edit in self._taught.values() if edit.category not in ids}
        return ids | {str(name): each for each, name in enumerate(new, self._state.next_category)}

    def _choose_rehearsals(self) -> dict[int, list[int]]:
        generator, numbers = random.Random(self._state.next_number), self._memory.numbers
        count = REHEARSALS if numbers else 0
        drawn = {number: generator.choices(numbers, k=count) for number in self._taught}
        return {new: [n for n in older if n not in self._removed] for new, older in drawn.items()}

    def _recalled(self) -> dict[int, Example]:
        numbers = (number for older in self._rehearsals.values() for number in older)
        return self._removed | {number: self._memory.examples[number] for number in numbers}

    def _learn(self, number: int, edit: Edit) -> Example:
        reading = self._scorer.read(self.draft.rows(number))
        scores = np.array(reading.scores)
        guess = self.draft.ids[scores.argmax()] if self._memory.numbers else imprint.NO_GUESS
        packed = imprint.pack(guess, edit.features, reading.values())
        vector = b"" if edit.vector is None else edit.vector.astype("<f4").tobytes()
        example = Example(number, edit.text, self._ids[str(edit.category)], packed, b"", vector)
        self._try(example, scores)
        self.draft.add(example)
        for each in (number, *self._rehearsals[number]):
            self.draft.practise(each)
        return example

    def _try(self, example: Example, scores: Floats) -> None:
        """A run of one category is no fair test: the layer soon guesses nothing else."""
        if example.category != self._last_category and self._memory.sizes[example.category]:
            column = self.draft.ids.searchsorted(example.category)
            meaning = self._memory.gaussian.scores(self._memory.categories, imprint.vector(example))
            if meaning is not None:
                meaning = np.pad(meaning - meaning[column], (0, len(scores) - len(meaning)))
            self._trials.append(Trial(scores - scores[column], meaning))
        self._last_category = example.category

    def _categories(self, added: Sequence[Example]) -> dict[int, str]:
        gains = Counter(example.category for example in added)
        gains.subtract(example.category for example in self._removed.values())
        sizes = self._memory.sizes
        return {each: name for name, each in self._ids.items() if sizes[each] + gains[each]}

    def _next_state(self) -> bytes:
        return State(
            self._state.next_number + len(self._taught),
            max(self._state.next_category, int(self.draft.ids[-1]) + 1),
            self._last_category,
            self._state.calibration.after(self._trials, len(self._memory.numbers)),
        ).pack()
