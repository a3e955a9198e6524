"""From a method's answers on held-out texts to its figures."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from fenlei.evaluation.progress import Confusion, confusions

CALIBRATION_BINS = tuple(tenth / 10 for tenth in range(10))
# What is shown is finer near the top, where rules set their thresholds.
CONFIDENCE_BANDS = (0.0, 0.5, 0.7, 0.9, 0.99)
MOST_CONFUSIONS = 10


@dataclass(frozen=True, slots=True)
class Answer:
    category: str
    top: str | None
    confidence: float
    unknown: bool

    @property
    def right(self) -> bool:
        return self.top == self.category


@dataclass(frozen=True, slots=True)
class CategoryScore:
    examples: int
    precision: float | None
    """None if the category was never the answer."""
    recall: float | None
    """None if no text of the category was tested."""


@dataclass(frozen=True, slots=True)
class Band:
    """The answers with a confidence from `at_least` up to the next band."""

    at_least: float
    examples: int
    confidence: float
    accuracy: float


@dataclass(frozen=True, slots=True)
class Score:
    """Every figure is of the top category, even where the label was withheld as unknown."""

    accuracy: float
    margin: float
    """Half the width of the accuracy's 95% Wilson interval."""
    balanced_accuracy: float
    unknown: float
    calibration_error: float
    categories: dict[str, CategoryScore]
    confusions: list[Confusion]
    calibration: list[Band]


def score(answers: Sequence[Answer]) -> Score:
    accuracy = fmean(answer.right for answer in answers)
    categories = _by_category(answers)
    bins = _bands(answers, CALIBRATION_BINS)
    gaps = [abs(each.confidence - each.accuracy) for each in bins]
    return Score(
        accuracy=accuracy,
        margin=_margin(accuracy, len(answers)),
        balanced_accuracy=fmean(x.recall for x in categories.values() if x.recall is not None),
        unknown=fmean(answer.unknown for answer in answers),
        calibration_error=fmean(gaps, [each.examples for each in bins]),
        categories=categories,
        confusions=confusions((each.category, each.top) for each in answers)[:MOST_CONFUSIONS],
        calibration=_bands(answers, CONFIDENCE_BANDS),
    )


def _by_category(answers: Sequence[Answer]) -> dict[str, CategoryScore]:
    asked = Counter(answer.category for answer in answers)
    given = Counter(answer.top for answer in answers if answer.top is not None)
    right = Counter(answer.category for answer in answers if answer.right)
    return {
        name: CategoryScore(
            asked[name],
            precision=right[name] / given[name] if given[name] else None,
            recall=right[name] / asked[name] if asked[name] else None,
        )
        for name in sorted(asked | given)
    }


def _bands(answers: Sequence[Answer], starts: Sequence[float]) -> list[Band]:
    bands: dict[float, list[Answer]] = defaultdict(list)
    for answer in answers:
        bands[starts[bisect_right(starts, answer.confidence) - 1]].append(answer)
    return [
        Band(start, len(held), fmean(x.confidence for x in held), fmean(x.right for x in held))
        for start, held in sorted(bands.items())
    ]


def _margin(share: float, count: int, z: float = 1.96) -> float:
    return float(z * (share * (1 - share) * count + z**2 / 4) ** 0.5 / (count + z**2))
