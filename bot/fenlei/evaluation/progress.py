"""What a record of guesses says about how learning is going."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

# Each example's category and the guess made before it was learned, oldest first.
Record: TypeAlias = Sequence[tuple[str, str | None]]

HIT_RATE_GUESSES = 100
# Confusions need more guesses to show, but very old ones have been taught away since.
CONFUSION_GUESSES = 1_000


@dataclass(frozen=True, slots=True)
class Confusion:
    """How often texts of one category were taken for another."""

    category: str
    guess: str
    count: int


@dataclass(frozen=True, slots=True)
class Summary:
    guesses: int
    """How many of the latest guesses `hits` is counted over."""
    hits: int
    confusions: list[Confusion]
    teach_next: list[str]

    @property
    def hit_rate(self) -> float:
        return self.hits / self.guesses if self.guesses else 0.0


def summarise(record: Record, limit: int = 3) -> Summary:
    """The recent hit rate, with at most `limit` confusions and categories to teach next.

    >>> summary = summarise([("a", None), ("b", "a"), ("a", "a"), ("a", "a")])
    >>> summary.hit_rate, summary.confusions, summary.teach_next
    (0.5, [Confusion(category='b', guess='a', count=1)], ['b', 'a'])
    """
    latest, recent = record[-HIT_RATE_GUESSES:], record[-CONFUSION_GUESSES:]
    hits = sum(category == guess for category, guess in latest)
    return Summary(len(latest), hits, confusions(recent)[:limit], _weakest(recent)[:limit])


def confusions(record: Iterable[tuple[str, str | None]]) -> list[Confusion]:
    """Commonest first. An "unknown" is a miss, but confuses nothing."""
    wrong = Counter((name, guess) for name, guess in record if guess is not None and guess != name)
    return [Confusion(name, guess, count) for (name, guess), count in wrong.most_common()]


def _weakest(record: Record) -> list[str]:
    """Categories that were missed, by their chance of being missed again."""
    seen = Counter(category for category, _ in record)
    missed = Counter(category for category, guess in record if guess != category)
    # By Laplace's rule of succession, one miss in one is less alarming than nine in ten.
    return sorted(missed, key=lambda name: -(missed[name] + 1) / (seen[name] + 2))
