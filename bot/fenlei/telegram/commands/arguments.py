"""Reading rules, thresholds, durations, ids and list entries as admins type them."""

import re

from fenlei.catalogue import LANGUAGES, Phrase, Refusal
from fenlei.classifier import fold
from fenlei.moderation import Action, Rule
from fenlei.moderation.lists import list_entry
from fenlei.telegram.wording import DURATION_UNITS

_UNITS = {
    "s": ("sec", "secs", "second", "seconds", "秒"),
    "m": ("min", "mins", "minute", "minutes", "分", "分钟"),
    "h": ("hr", "hrs", "hour", "hours", "时", "小时", "个小时"),
    "d": ("day", "days", "天"),
    "w": ("week", "weeks", "周", "星期", "个星期"),
}
_UNIT_SECONDS = {**DURATION_UNITS, "w": 7 * DURATION_UNITS["d"]}
_DURATION = re.compile(r"([0-9]{1,8})([^\W\d]+)")
_THRESHOLD = re.compile(r"([0-9]{0,3}\.?[0-9]{1,6})(%?)")
# Chinese has no spaces within a phrase, so there a space parts two entries.
_BETWEEN_ENTRIES = re.compile(r"[,，、;；\n]|(?<=[\u3400-\u9fff])\s+(?=[\u3400-\u9fff])")
_SHORTEST_MUTE_SECONDS = 60
_LONGEST_SECONDS = 365 * 86_400
_LOWEST_THRESHOLD = 0.5


def words_of(argument: str) -> list[str]:
    """Lower-case words, with a unit joined to its number: "2 hours" is one."""
    units = "|".join(name for unit, names in _UNITS.items() for name in (unit, *names))
    return re.sub(rf"(?<=[0-9])\s+(?=(?:{units})\b)", "", fold(argument)).split()


def is_off(words: list[str]) -> bool:
    return words in (["off"], ["关闭"], ["关"])


def parse_rule(words: list[str], usage: str) -> Rule:
    """An action, then a threshold and a duration in either order.

    >>> parse_rule(["mute", "2h", "95%"], "usage-rule")
    Rule(action=<Action.MUTE: 'mute'>, chosen_threshold=0.95, mute_seconds=7200)
    """
    if not words:
        raise Refusal(usage)
    action = _action(words[0])
    if action is Action.MUTE and any(map(str.isalpha, words[1:])):
        raise Refusal("duration-unusable")
    thresholds = [_threshold(word) for word in words[1:] if not _DURATION.fullmatch(word)]
    durations = [parse_duration(word) for word in words[1:] if _DURATION.fullmatch(word)]
    if len(thresholds) > 1 or len(durations) > (action is Action.MUTE):
        raise Refusal(usage)
    if durations and durations[0] < _SHORTEST_MUTE_SECONDS:
        raise Refusal("duration-unusable")
    threshold = thresholds[0] if thresholds else None
    return Rule(action, threshold, *durations)


def parse_duration(word: str) -> int:
    if match := _DURATION.fullmatch(word):
        for unit, names in _UNITS.items():
            seconds = int(match[1]) * _UNIT_SECONDS[unit]
            if match[2] in (unit, *names) and 0 < seconds <= _LONGEST_SECONDS:
                return seconds
    raise Refusal("duration-unusable")


def parse_count(word: str, most: int) -> int:
    if not (re.fullmatch("[0-9]{1,6}", word) and 1 <= int(word) <= most):
        raise Refusal("count-unusable", most=most)
    return int(word)


def parse_id(argument: str) -> int | None:
    """A user's id, or a chat's, which is negative."""
    return int(argument) if re.fullmatch("-?[1-9][0-9]{0,17}", argument) else None


def parse_entries(argument: str, usage: str) -> list[str]:
    given = filter(str.strip, _BETWEEN_ENTRIES.split(argument))
    if entries := list(dict.fromkeys(map(list_entry, given))):
        return entries
    raise Refusal(usage)


def _action(word: str) -> Action:
    for action in Action:
        if word in (Phrase(f"word-{action}").plain(language) for language in LANGUAGES):
            return action
    raise Refusal("action-unknown", word=word[:40])


def _threshold(word: str) -> float:
    match = _THRESHOLD.fullmatch(word)
    value = float(match[1]) if match else 0
    share = round(value / 100, 8) if value > 1 or word.endswith("%") else value
    if not _LOWEST_THRESHOLD <= share <= 1:
        raise Refusal("threshold-unusable")
    return share
