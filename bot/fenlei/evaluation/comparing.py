"""Comparing methods on texts that they were not taught."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from fenlei.catalogue import Refusal
from fenlei.classifier import Segmenter
from fenlei.evaluation import splitting
from fenlei.evaluation.methods import Method, Progress
from fenlei.evaluation.progress import Record
from fenlei.evaluation.scoring import Answer, Score, score
from fenlei.naming import category_key, category_name, example_text

Pair = tuple[str, str]
"""A category and a text."""


@dataclass(frozen=True, slots=True)
class Split:
    taught: list[Pair]
    tested: list[Pair]


@dataclass(frozen=True, slots=True)
class Plan:
    """What is taught and tested. `originals` has one example from each family of near-copies."""

    examples: list[Pair]
    originals: list[Pair]
    splits: list[Split]
    left_out: int = 0

    def texts(self) -> list[str]:
        return [text for split in self.splits for _, text in split.taught + split.tested]


@dataclass(frozen=True, slots=True)
class Report:
    examples: int
    categories: int
    tested: int
    folds: int | None
    """None where the texts came from a test file."""
    near_copies: int
    """Examples that are near-copies of another, and stayed on its side."""
    left_out: int
    """Test texts that were not scored, because they are copies of taught ones."""
    methods: dict[str, Score]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def cross_validation(pairs: Iterable[Pair], folds: int, segmenter: Segmenter) -> Plan:
    """Test every example once, on a model taught the other folds."""
    examples = _teachable(_distinct(pairs, {}))
    family_of = splitting.families((text for _, text in examples), segmenter)
    originals = _originals(examples, family_of)
    if len(originals) < 3:
        raise Refusal("evaluate-too-few")
    fold_of = splitting.folds([name for name, _ in examples], family_of, min(folds, len(originals)))
    splits = [_split(examples, [each == fold for each in fold_of]) for fold in sorted(set(fold_of))]
    return Plan(examples, originals, splits)


def held_out(pairs: Iterable[Pair], test_pairs: Iterable[Pair], segmenter: Segmenter) -> Plan:
    """Teach every example, and test on those test texts that are no copy of one."""
    spellings: dict[str, str] = {}
    examples = _teachable(_distinct(pairs, spellings))
    tests = _distinct(test_pairs, spellings)
    family_of = splitting.families((text for _, text in examples + tests), segmenter)
    taught, asked = family_of[: len(examples)], family_of[len(examples) :]
    seen = set(taught)
    fresh = [test for test, family in zip(tests, asked, strict=True) if family not in seen]
    if not fresh:
        raise Refusal("evaluate-only-copies")
    splits = [Split(examples, fresh)]
    return Plan(examples, _originals(examples, taught), splits, len(tests) - len(fresh))


def compare(
    plan: Plan, methods: Sequence[Method], progress: Progress = lambda done, total: None
) -> Report:
    answers: dict[str, list[Answer]] = {method.name: [] for method in methods}
    runs = [(split, method) for split in plan.splits for method in methods]
    for done, (split, method) in enumerate(runs):
        progress(done, len(runs))
        answers[method.name] += _answers(method, split)
    progress(len(runs), len(runs))
    return Report(
        examples=len(plan.examples),
        categories=len({category for category, _ in plan.examples}),
        tested=sum(len(split.tested) for split in plan.splits),
        folds=len(plan.splits) if len(plan.splits) > 1 else None,
        near_copies=len(plan.examples) - len(plan.originals),
        left_out=plan.left_out,
        methods={name: score(given) for name, given in answers.items()},
    )


def replay(plan: Plan, method: Method, progress: Progress = lambda done, total: None) -> Record:
    """Teach the examples in a shuffled order, guessing each one first. Copies would be gifts."""
    classifier = method.new_classifier()
    record = []
    for category, text in random.Random(0).sample(plan.originals, len(plan.originals)):
        record.append((category, classifier.classify(text).label))
        classifier.teach(category, text)
        progress(len(record), len(plan.originals))
    return record


def _answers(method: Method, split: Split) -> Iterator[Answer]:
    classifier = method.new_classifier()
    classifier.teach_many(split.taught)
    for category, text in split.tested:
        verdict = classifier.classify(text)
        top = next(iter(verdict.scores), None)
        yield Answer(category, top, verdict.confidence, unknown=verdict.label is None)


def _distinct(pairs: Iterable[Pair], spellings: dict[str, str]) -> list[Pair]:
    """The examples as teaching would leave them: a text's last category, in its first spelling."""
    examples = {}
    for category, text in pairs:
        name = category_name(category)
        examples[example_text(text)] = spellings.setdefault(category_key(name), name)
    return [(category, text) for text, category in examples.items()]


def _teachable(examples: list[Pair]) -> list[Pair]:
    if len({category for category, _ in examples}) < 2:
        raise Refusal("evaluate-too-few")
    return examples


def _originals(examples: list[Pair], family_of: list[int]) -> list[Pair]:
    return list(dict(zip(family_of, examples, strict=True)).values())


def _split(examples: list[Pair], tested: list[bool]) -> Split:
    split = Split([], [])
    for example, is_tested in zip(examples, tested, strict=True):
        (split.tested if is_tested else split.taught).append(example)
    return split
