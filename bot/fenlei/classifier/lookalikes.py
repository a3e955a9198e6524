"""Undoing letters borrowed from another script for their looks, by Unicode's confusables."""

import re
import string
import unicodedata
from collections import Counter
from functools import cache

_LATIN = "A-Za-z"
_CYRILLIC = "\u0400-\u052f"
_OTHER = "\u0370-\u03ff\u0531-\u0586\u13a0-\u13f5\u2c80-\u2cff\ua4d0-\ua4f7"  # Greek, Armenian...
_MIXED = re.compile(
    f"[{_LATIN}][{_CYRILLIC}{_OTHER}]|[{_CYRILLIC}][{_LATIN}{_OTHER}]|[{_OTHER}][{_LATIN}{_CYRILLIC}]"
)
_WORD = re.compile(f"[{_LATIN}\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f{_CYRILLIC}{_OTHER}]+")

# The letters that a look-alike may turn out to be.
_ALPHABETS = {
    "LATIN": string.ascii_lowercase,
    "CYRILLIC": "абвгдеёжзийклмнопрстуфхцчшщъыьэюяі",
    "GREEK": "αβγδεζηθικλμνξοπρστυφχψω",
}


def in_one_script(text: str) -> str:
    """Respell words in the script they pass for. Text in which no word mixes scripts is honest."""
    if not _MIXED.search(text):
        return text
    letters = Counter("".join(_WORD.findall(text)))
    scripts = tuple(sorted(_ALPHABETS, key=lambda script: _unfit(letters, script)))
    return _WORD.sub(lambda word: _respelt(word[0], scripts), text)


def _unfit(letters: Counter[str], script: str) -> int:
    """How many of some letters neither belong to a script nor look as if they did."""
    exact = _exact(script)
    return sum(
        n for each, n in letters.items() if _script(each) != script and ord(each) not in exact
    )


def _respelt(word: str, scripts: tuple[str, ...]) -> str:
    """The word in the first script that can spell all of it."""
    for script in scripts:
        if {*map(_script, spelling := word.translate(_loose(script)))} == {script}:
            return spelling
    return word


@cache
def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


@cache
def _exact(script: str) -> dict[int, str]:
    """The letter of this script that each letter of another looks like."""
    alphabet = _ALPHABETS[script] + _ALPHABETS[script].upper()
    return {ord(twin): letter for letter in alphabet for twin in _twins(letter, script)}


@cache
def _loose(script: str) -> dict[int, str]:
    """Where only the capitals look alike, as with М and M, the small letters get used too."""
    exact = _exact(script)
    return {ord(chr(twin).lower()[0]): each.lower() for twin, each in exact.items()} | exact


def _twins(letter: str, script: str) -> list[str]:
    from confusable_homoglyphs.confusables import confusables_data

    # Each letter lists the prototype of its shape, and the prototype lists all that share it.
    near = [entry["c"] for entry in confusables_data.get(letter, ())]
    far = [entry["c"] for each in near for entry in confusables_data.get(each, ())]
    letters = (each for each in near + far if len(each) == 1 and _WORD.match(each))
    return [
        each for each in letters if _script(each) != script and each.isupper() == letter.isupper()
    ]
