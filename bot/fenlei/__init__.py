"""Fenlei labels text with Naive Bayes, learns in chat, and moderates Telegram groups."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fenlei.catalogue import Refusal
    from fenlei.classifier import Classifier, Verdict

__all__ = ["Classifier", "Refusal", "Verdict"]

_HOMES = {
    "Classifier": "classifier",
    "Refusal": "catalogue",
    "Verdict": "classifier",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `Classifier` costs neither Telegram nor SQL.
    if name not in _HOMES:
        raise AttributeError(f"module 'fenlei' has no attribute {name!r}")
    return getattr(import_module(f"fenlei.{_HOMES[name]}"), name)
