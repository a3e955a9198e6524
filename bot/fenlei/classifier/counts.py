"""The word counts that storage keeps beside the examples."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from fenlei.classifier import imprint
from fenlei.classifier.features import features_of
from fenlei.classifier.records import Counts, Example, Integers
from fenlei.classifier.segmenter import Segmenter


def count_features(added: Iterable[Example], removed: Iterable[Example] = ()) -> Counts:
    """What adding and removing these examples does to the counts. Zeros are left out."""
    signed = [(1, example) for example in added] + [(-1, example) for example in removed]
    return _tally((example.category, sign, imprint.features(example)) for sign, example in signed)


def recount(segmenter: Segmenter, examples: Iterable[Example]) -> Counts:
    """The counts that the examples' text gives today."""
    return _tally((each.category, 1, features_of(segmenter, each.text)) for each in examples)


def _tally(entries: Iterable[tuple[int, int, Integers]]) -> Counts:
    by_category = defaultdict(list)
    for category, sign, features in entries:
        by_category[category].append((sign, features))
    parts = [_net(category, by_category[category]) for category in sorted(by_category)]
    return Counts(*np.concatenate([np.empty((3, 0), np.int64), *parts], axis=1))


def _net(category: int, entries: list[tuple[int, Integers]]) -> Integers:
    signs, sets = zip(*entries, strict=True)
    features, places = np.unique(np.concatenate(sets), return_inverse=True)
    counts = np.bincount(places, np.repeat(signs, [len(each) for each in sets])).astype(np.int64)
    return np.stack([np.full_like(features, category), features, counts])[:, counts != 0]
