"""Fenlei labels text with Naive Bayes, learns in chat, and moderates Telegram groups."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fenlei.catalogue import Refusal
    from fenlei.classifier import Classifier, Verdict
    from fenlei.moderation import Action, Decision, Post
    from fenlei.plugin import Fenlei
    from fenlei.service import Service
    from fenlei.settings import Settings
    from fenlei.telegram.runtime import Feature

__all__ = [
    "Action",
    "Classifier",
    "Decision",
    "Feature",
    "Fenlei",
    "Post",
    "Refusal",
    "Service",
    "Settings",
    "Verdict",
]

_HOMES = {
    "Action": "moderation",
    "Classifier": "classifier",
    "Decision": "moderation",
    "Feature": "telegram.runtime",
    "Fenlei": "plugin",
    "Post": "moderation",
    "Refusal": "catalogue",
    "Service": "service",
    "Settings": "settings",
    "Verdict": "classifier",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `Classifier` costs neither Telegram nor SQL.
    if name not in _HOMES:
        raise AttributeError(f"module 'fenlei' has no attribute {name!r}")
    return getattr(import_module(f"fenlei.{_HOMES[name]}"), name)
