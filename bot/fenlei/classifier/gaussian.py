"""Gaussian Naive Bayes over dense vectors, learned online from running sums."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Category = TypeVar("Category", bound=Hashable)
Floats = NDArray[np.float64]

# On this grid a float holds the sums of two million unit vectors, and of their squares, without
# rounding. So the order of teaching cannot matter, and forgetting leaves no residue.
GRID = 2.0**-16

# The pooled variance starts at the spread of all examples, held with the weight of this many.
PRIOR_EXAMPLES = 10
# No dimension is trusted to vary less than this share of the average one.
VARIANCE_FLOOR = 0.25
# An embedding's dimensions repeat each other: however many, they are worth about this many.
INDEPENDENT_DIMENSIONS = 12


@dataclass(frozen=True, slots=True)
class Sums:
    """All that a category keeps of its vectors."""

    count: int
    values: Floats
    squares: Floats

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            self.count + other.count, self.values + other.values, self.squares + other.squares
        )


@dataclass(frozen=True, slots=True)
class Fit:
    """Each category's log-likelihood as a quadratic in the vector, a row for each category."""

    quadratic: Floats
    linear: Floats
    constant: Floats


class Gaussian(Generic[Category]):
    """A normal distribution for each category and dimension.

    By default the categories share their variances, which few examples estimate far better.
    With `pooled=False` each has its own, as in the textbook. A zero vector says nothing, so it
    is neither learned nor scored.

    >>> model = Gaussian()
    >>> model.add("east", [1, 0])
    >>> model.add("north", [0, 1])
    >>> model.log_likelihoods([1, 0])["east"] > model.log_likelihoods([1, 0])["north"]
    True
    """

    def __init__(self, *, pooled: bool = True) -> None:
        self.pooled = pooled
        self.sums: dict[Category, Sums] = {}
        self._fit: Fit | None = None

    def add(self, category: Category, vector: ArrayLike) -> None:
        self._count(category, vector, 1)

    def remove(self, category: Category, vector: ArrayLike) -> None:
        """Take out a vector that was added under this category."""
        self._count(category, vector, -1)

    def __add__(self, other: "Gaussian[Category]") -> "Gaussian[Category]":
        """The model that both sets of examples would have taught."""
        both = Gaussian[Category](pooled=self.pooled)
        for category, sums in (*self.sums.items(), *other.sums.items()):
            both._merge(category, sums)
        return both

    def log_likelihoods(self, vector: ArrayLike) -> dict[Category, float]:
        """Raw log scores with no prior. Only their differences matter, and those run large."""
        point = np.asarray(vector, dtype=np.float64)
        if not self.sums or not point.any():
            return {}
        fit = self._fit = self._fit or self._fitted()
        scores = fit.quadratic @ point**2 + fit.linear @ point + fit.constant
        return dict(zip(self.sums, scores.tolist(), strict=True))

    def evidence(self, vector: ArrayLike) -> dict[Category, float]:
        """Log scores scaled down until their softmax is a fair probability."""
        weight = min(1, INDEPENDENT_DIMENSIONS / np.size(vector))
        return {key: weight * score for key, score in self.log_likelihoods(vector).items()}

    def scores(self, categories: Collection[Category], vector: ArrayLike | None) -> Floats | None:
        """The evidence for these categories, if there are vectors to judge all of them by."""
        if vector is None or len(self.sums) < len(categories):
            return None
        evidence = self.evidence(vector)
        return np.array([evidence[category] for category in categories]) if evidence else None

    def renamed(self, names: Mapping[Category, Category]) -> "Gaussian[Category]":
        other = Gaussian[Category](pooled=self.pooled)
        other.sums = {names[category]: sums for category, sums in self.sums.items()}
        return other

    def _count(self, category: Category, vector: ArrayLike, sign: int) -> None:
        point = np.round(np.asarray(vector, dtype=np.float64) / GRID) * GRID
        if point.any():
            self._merge(category, Sums(sign, sign * point, sign * point**2))

    def _merge(self, category: Category, sums: Sums) -> None:
        self.sums[category] = self.sums[category] + sums if category in self.sums else sums
        if not self.sums[category].count:
            del self.sums[category]
        self._fit = None

    def _fitted(self) -> Fit:
        counts = np.array([[sums.count] for sums in self.sums.values()], dtype=np.float64)
        means = np.array([sums.values for sums in self.sums.values()]) / counts
        squares = np.array([sums.squares for sums in self.sums.values()])
        scatter = np.maximum(squares - counts * means**2, 0)
        if not self.pooled:
            variances = scatter / counts + 1e-9 * _spread(counts, means, scatter).max()
            return _quadratic(means, 1 / variances, np.log(2 * np.pi * variances).sum(axis=1))
        # A mean of n examples is itself off by 1/n of the variance. Unless that is allowed
        # for, every text looks far from the categories that were taught least.
        precisions = counts / (counts + 1) * _pooled_precisions(counts, means, scatter)
        return _quadratic(means, precisions, np.zeros(len(means)))


def _spread(counts: Floats, means: Floats, scatter: Floats) -> Floats:
    """Each dimension's variance over all examples, whatever their category. Never zero."""
    centre = (counts * means).sum(axis=0) / counts.sum()
    total = (scatter + counts * (means - centre) ** 2).sum(axis=0)
    return np.asarray(total / max(counts.sum() - 1, 1) + GRID**2)


def _pooled_precisions(counts: Floats, means: Floats, scatter: Floats) -> Floats:
    """One over each dimension's shared variance, or zero where every example is the same."""
    spread = _spread(counts, means, scatter)
    prior = PRIOR_EXAMPLES * spread.mean()
    variances = (scatter.sum(axis=0) + prior) / ((counts - 1).sum() + PRIOR_EXAMPLES)
    floored = np.maximum(variances, VARIANCE_FLOOR * variances.mean())
    return np.where(spread > 2 * GRID**2, 1 / floored, 0)


def _quadratic(means: Floats, precisions: Floats, log_volumes: Floats) -> Fit:
    linear = means * precisions
    return Fit(-precisions / 2, linear, -((means * linear).sum(axis=1) + log_volumes) / 2)
