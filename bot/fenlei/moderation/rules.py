"""What a group's admins have asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from fenlei import limits
from fenlei.catalogue import Refusal
from fenlei.naming import SPAM, category_key

# The word lists and the flood limit have rules too. No category can start with a slash.
BLOCKLIST = "/block"
FLOOD = "/flood"

LIKELY = 0.6
CONFIDENT = 0.7
CERTAIN = 0.99


class Action(StrEnum):
    """From the mildest to the hardest."""

    OFF = "off"
    TAG = "tag"
    REACT = "react"
    REVIEW = "review"
    WARN = "warn"
    DELETE = "delete"
    MUTE = "mute"
    BAN = "ban"

    @property
    def severity(self) -> int:
        return list(Action).index(self)

    @property
    def marks(self) -> bool:
        return self in (Action.TAG, Action.REACT)

    @property
    def punishes(self) -> bool:
        return self is Action.WARN or self.removes

    @property
    def removes(self) -> bool:
        return self is Action.DELETE or self.sanctions

    @property
    def sanctions(self) -> bool:
        return self in (Action.MUTE, Action.BAN)


@dataclass(frozen=True, slots=True)
class Rule:
    action: Action
    chosen_threshold: float | None = None
    mute_seconds: int = 3600

    @property
    def threshold(self) -> float:
        if self.chosen_threshold is not None:
            return self.chosen_threshold
        return CERTAIN if self.action.punishes else CONFIDENT if self.action.marks else LIKELY


@dataclass(frozen=True, slots=True)
class FloodLimit:
    messages: int
    seconds: int


_OFF = Rule(Action.OFF)
# An empty list and an unset limit catch nothing, so these two only act once an admin asks.
_DEFAULTS = {SPAM: Rule(Action.TAG), BLOCKLIST: Rule(Action.DELETE), FLOOD: Rule(Action.DELETE)}


@dataclass(frozen=True, slots=True)
class Rules:
    by_key: Mapping[str, Rule] = field(default_factory=dict)
    dry_run: bool = False
    escalation: Mapping[int, Rule] = field(default_factory=dict)  # By the number of strikes.
    strike_seconds: int = 7 * 86_400
    blocked: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    flood: FloodLimit | None = None
    repeats: int | None = None

    def rule(self, category: str) -> Rule:
        key = category_key(category)
        return self.by_key.get(key) or _DEFAULTS.get(key, _OFF)

    def with_rule(self, category: str, rule: Rule | None) -> Self:
        """None goes back to the default."""
        key = category_key(category)
        others = {other: kept for other, kept in self.by_key.items() if other != key}
        return replace(self, by_key=others | {key: rule} if rule else others)

    def with_step(self, strikes: int, step: Rule) -> Self:
        steps = {**self.escalation, strikes: step}
        return replace(
            self, escalation={n: s for n, s in steps.items() if s.action is not Action.OFF}
        )

    def with_listed(
        self, entries: Sequence[str], blocked: bool = False, allowed: bool = False
    ) -> Self:
        """Put entries on one list and off the other, or with neither flag, off both."""

        def amended(listed: tuple[str, ...], adds: bool) -> tuple[str, ...]:
            kept = (
                *(entry for entry in listed if entry not in entries),
                *(entries if adds else ()),
            )
            if len(kept) > limits.LIST_ENTRIES:
                raise Refusal("list-full", limit=limits.LIST_ENTRIES)
            return kept

        return replace(
            self, blocked=amended(self.blocked, blocked), allowed=amended(self.allowed, allowed)
        )

    def differs_in_sanctions(self, other: Self) -> bool:
        """Whether changing to the other rules could change who is muted or banned."""
        return self._sanctioning() != other._sanctioning()

    def _sanctioning(self) -> object:
        rules = {key: rule for key, rule in self.by_key.items() if rule.action.sanctions}
        if any(step.action.sanctions for step in self.escalation.values()):
            # Any strike can now end in a sanction.
            rules = {key: rule for key, rule in self.by_key.items() if rule.action.punishes}
            return replace(self, by_key=rules)
        lists = (self.blocked, self.allowed) if BLOCKLIST in rules else None
        limits = (self.flood, self.repeats) if FLOOD in rules else None
        return (rules, self.dry_run, lists, limits) if rules else None
