"""Phrases for the values that several answers show."""

from collections.abc import Iterable
from hashlib import blake2b

from fenlei.catalogue import Phrase, Refusal, one_line
from fenlei.moderation import Action, Rule

DURATION_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}


def percent(share: float) -> str:
    """Rounded down, so that nothing under a threshold looks as if it had reached it.

    >>> [percent(share) for share in (0.873, 0.9899, 0.99, 0.99999)]
    ['87%', '98%', '99%', '99.9%']
    """
    tenths = min(int(share * 1000 + 1e-6), 999)
    return f"{tenths / 10:g}%" if tenths > 990 else f"{tenths // 10}%"


def duration(seconds: int) -> Phrase:
    unit = next(unit for unit, size in DURATION_UNITS.items() if seconds % size == 0)
    return Phrase(f"duration-{unit}", count=seconds // DURATION_UNITS[unit])


def action(what: Action, mute_seconds: int) -> Phrase:
    return Phrase(f"action-{what}", duration=duration(mute_seconds))


def rule(name: str, what: Rule) -> Phrase:
    unscored = what.action is Action.OFF or name.startswith("/")
    return Phrase(
        "rule-line-plain" if unscored else "rule-line",
        category=name,
        action=action(what.action, what.mute_seconds),
        threshold=f"{what.threshold * 100:g}%",
    )


def word_list(words: Iterable[str]) -> str:
    return " · ".join(one_line(word, 40) for word in words)


def switch(on: bool) -> Phrase:
    return Phrase("on" if on else "off")


def fingerprint(text: str) -> str:
    """Names a text or a category within the 64 bytes that a button has."""
    return blake2b(text.encode(errors="replace"), digest_size=5).hexdigest()


def by_fingerprint(names: list[str], wanted: str) -> str:
    for name in names:
        if fingerprint(name) == wanted:
            return name
    raise Refusal("offer-gone")
