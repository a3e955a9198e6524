"""Teaching and asking, as the accuracy benchmarks do it."""

from collections import defaultdict
from functools import cache
from statistics import fmean

import numpy as np

from fenlei.classifier import Layer, Segmenter, classify
from fenlei.naming import example_text
from tests.benchmarks.datasets import read


class Lab:
    def __init__(self, folder, encoder=None):
        self.folder, self.encoder, self.segmenter = folder, encoder, Segmenter()
        self.full, self.sorted, self.split = map(cache, (self._full, self._sorted, self._split))
        self._vectors = {}

    def train(self, name):
        return read(self.folder, name, "train")

    def test(self, name):
        return read(self.folder, name, "test")

    def teach(self, rows, *, only_mistakes=False):
        """One layer, taught one example at a time in the order given."""
        layer = Layer(self.segmenter)
        for (category, text), vector in zip(rows, self._encoded(texts(rows)), strict=True):
            if not only_mistakes or classify([layer], text, vector).label != category:
                layer.learn({example_text(text): category}, {example_text(text): vector})
        return [layer]

    def ask(self, layers, asked):
        pairs = zip(asked, self._encoded(asked), strict=True)
        return [classify(layers, text, vector) for text, vector in pairs]

    def guesses(self, layers, rows):
        return [top(verdict) for verdict in self.ask(layers, texts(rows))]

    def _full(self, name):
        return self.teach(self.train(name))

    def _sorted(self, name):
        return self.teach(sorted(self.train(name), key=lambda row: row[0]))

    def _split(self, name):
        """A group's layer and the shared one, with every other example each."""
        return self.teach(self.train(name)[::2]) + self.teach(self.train(name)[1::2])

    def _encoded(self, asked):
        if self.encoder and (new := [text for text in asked if text not in self._vectors]):
            self._vectors.update(zip(new, self.encoder.encode(new), strict=True))
        return [self._vectors.get(text) for text in asked]


def texts(rows, category=None):
    return [text for own, text in rows if category in (None, own)]


def top(verdict):
    return next(iter(verdict.scores))


def percent(flags):
    return 100 * fmean(flags)


def accuracy(guesses, rows):
    return percent(guess == own for guess, (own, _) in zip(guesses, rows, strict=True))


def balanced_accuracy(guesses, rows):
    hits = defaultdict(list)
    for guess, (own, _) in zip(guesses, rows, strict=True):
        hits[own].append(guess == own)
    return fmean(map(percent, hits.values()))


def calibration_error(verdicts, rows):
    """Of the top probability, in ten bins of equal width, in points."""
    confidences = np.array([verdict.confidence for verdict in verdicts])
    hits = [top(verdict) == own for verdict, (own, _) in zip(verdicts, rows, strict=True)]
    bins = np.minimum(confidences * 10, 9).astype(int)
    return 100 * np.abs(np.bincount(bins, confidences - hits)).sum() / len(rows)


def is_sure_spam(verdict):
    return verdict.label == "spam" and verdict.confidence >= 0.99


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells, digits=1):
    shown = (f"{cell:,.{digits}f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)
