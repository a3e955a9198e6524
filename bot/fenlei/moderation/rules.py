"""What a group's admins have asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from fenlei import limits
from fenlei.catalogue import Refusal
from fenlei.naming import HAM, SPAM, category_key

# The word lists and the flood limit have rules too. No category can start with a slash.
BLOCKLIST = "/block"
FLOOD = "/flood"

LIKELY = 0.6
CONFIDENT = 0.7
CERTAIN = 0.99
MUTE_SECONDS = 3600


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


def is_category(name: str) -> bool:
    """Whether a rule's name is a category's, and not that of the lists or the flood limit."""
    return name not in (BLOCKLIST, FLOOD)


@dataclass(frozen=True, slots=True)
class Rule:
    action: Action
    chosen_threshold: float | None = None
    mute_seconds: int = MUTE_SECONDS

    @property
    def threshold(self) -> float:
        if self.chosen_threshold is not None:
            return self.chosen_threshold
        if self.action.punishes:
            return CERTAIN
        return CONFIDENT if self.action.marks else LIKELY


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

    def step(self, strikes: int) -> Rule | None:
        """The last step of the escalation that so many strikes reach."""
        reached = [count for count in self.escalation if count <= strikes]
        return self.escalation[max(reached)] if reached else None

    def with_rule(self, category: str, rule: Rule | None) -> Self:
        """None goes back to the default."""
        key = category_key(category)
        if key == HAM and rule and rule.action.punishes:
            raise Refusal("rule-against-ham")
        by_key = {other: kept for other, kept in self.by_key.items() if other != key}
        if rule and (rule.action is not Action.OFF or key in _DEFAULTS):
            by_key[key] = rule
        if len(by_key) > limits.CATEGORIES:
            raise Refusal("rules-too-many", limit=limits.CATEGORIES)
        return replace(self, by_key=by_key)

    def with_step(self, strikes: int, step: Rule) -> Self:
        steps = {**self.escalation, strikes: step}
        if step.action is Action.OFF:
            del steps[strikes]
        return replace(self, escalation=steps)

    def without_listed(self, entries: Sequence[str]) -> Self:
        blocked = tuple(entry for entry in self.blocked if entry not in entries)
        allowed = tuple(entry for entry in self.allowed if entry not in entries)
        return replace(self, blocked=blocked, allowed=allowed)

    def with_blocked(self, entries: Sequence[str]) -> Self:
        rest = self.without_listed(entries)
        return replace(rest, blocked=_extended(rest.blocked, entries))

    def with_allowed(self, entries: Sequence[str]) -> Self:
        rest = self.without_listed(entries)
        return replace(rest, allowed=_extended(rest.allowed, entries))

    def differs_in_sanctions(self, other: Self) -> bool:
        """Whether changing to the other rules could change who is muted or banned."""
        return self._bearing_on_sanctions() != other._bearing_on_sanctions()

    def _bearing_on_sanctions(self) -> object:
        in_effect = {**_DEFAULTS, **self.by_key}
        if any(step.action.sanctions for step in self.escalation.values()):
            # Any strike can now end in a sanction.
            striking = {key: rule for key, rule in in_effect.items() if rule.action.punishes}
            return replace(self, by_key=striking)
        rules = {key: rule for key, rule in in_effect.items() if rule.action.sanctions}
        lists = (self.blocked, self.allowed) if BLOCKLIST in rules else None
        floods = (self.flood, self.repeats) if FLOOD in rules else None
        return (rules, self.dry_run, lists, floods) if rules else None


def _extended(listed: tuple[str, ...], entries: Sequence[str]) -> tuple[str, ...]:
    if len(listed) + len(entries) > limits.LIST_ENTRIES:
        raise Refusal("list-full", limit=limits.LIST_ENTRIES)
    return (*listed, *entries)
