"""Labelling text and learning from examples. Pure and synchronous: no SQL, no Telegram."""

from fenlei.classifier.counts import count_features, recount
from fenlei.classifier.explanation import Explanation, explain
from fenlei.classifier.features import FEATURES_VERSION
from fenlei.classifier.folding import fold
from fenlei.classifier.layer import Layer
from fenlei.classifier.public import Classifier
from fenlei.classifier.records import Change, Counts, Example
from fenlei.classifier.segmenter import Segmenter
from fenlei.classifier.verdict import Verdict, classify

__all__ = [
    "FEATURES_VERSION",
    "Change",
    "Classifier",
    "Counts",
    "Example",
    "Explanation",
    "Layer",
    "Segmenter",
    "Verdict",
    "classify",
    "count_features",
    "explain",
    "fold",
    "recount",
]
