"""Everything Fenlei says: templates in Telegram's HTML, with a folder for each language.

An entry is a `str.format` template, or a table of two, `one` and `other`, chosen by `count`.
"""

import html
import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import TypeAlias

LANGUAGES = ("en", "zh")

Argument: TypeAlias = "str | int | float | Phrase | Sequence[Phrase]"

# Direction marks and controls would let users' text rearrange the words around it.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_COMMAND = re.compile(r"(?<=(?<![<a-z])/)[a-z]+")


class Phrase:
    """A catalogue entry with its arguments, in no language yet.

    A string argument is users' text, and is escaped. A sequence of phrases takes a line each.
    """

    __slots__ = ("arguments", "key")

    def __init__(self, key: str, /, **arguments: Argument) -> None:
        self.key = key
        self.arguments = arguments

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Phrase):
            return NotImplemented
        return self.key == other.key and self.arguments == other.arguments

    def html(self, language: str = "en", renamed: Mapping[str, str] | None = None) -> str:
        """`renamed` has the commands that a host application calls by other names."""
        template = entries(language)[self.key]
        if isinstance(template, dict):
            template = template["one" if self.arguments["count"] == 1 else "other"]
        if renamed:
            template = _COMMAND.sub(lambda name: renamed.get(name[0], name[0]), template)
        values = {name: _render(value, language, renamed) for name, value in self.arguments.items()}
        return template.format_map(values)

    def plain(self, language: str = "en") -> str:
        return without_markup(self.html(language))


class Refusal(ValueError):
    """Input that Fenlei cannot take. Its phrase names the cause and the cure."""

    def __init__(self, key: str, /, **arguments: Argument) -> None:
        super().__init__(key)
        self.phrase = Phrase(key, **arguments)

    def __str__(self) -> str:
        return self.phrase.plain()


def lines(*phrases: Phrase | None) -> Phrase:
    """Several phrases as one, a line each."""
    return Phrase("lines", lines=[phrase for phrase in phrases if phrase])


def paragraphs(*phrases: Phrase | None) -> Phrase:
    """Several phrases as one, with an empty line between them."""
    gap = lines()
    spaced = [line for phrase in phrases if phrase for line in (gap, phrase)]
    return lines(*spaced[1:])


def shortened(shown: Sequence[Phrase], total: int) -> Phrase:
    """The first lines of a list, and how many more it has."""
    hidden = total - len(shown)
    return lines(*shown, Phrase("and-more", count=hidden) if hidden > 0 else None)


def one_line(text: str, length: int) -> str:
    return excerpt(" ".join(text.split()), length)


def excerpt(text: str, length: int = 80) -> str:
    """The start of a text, short enough to quote."""
    return text if len(text) <= length else text[: length - 1] + "…"


def without_markup(markup: str) -> str:
    return html.unescape(re.sub("<[^>]*>", "", markup))


@cache
def entries(language: str) -> dict[str, str | dict[str, str]]:
    areas = (file for file in (files(__name__) / language).iterdir() if file.name.endswith(".toml"))
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in areas)
    return {key: entry for table in tables for key, entry in table.items()}


def _render(value: Argument, language: str, renamed: Mapping[str, str] | None) -> str | int | float:
    if isinstance(value, str):
        text = _CONTROLS.sub("", value).encode(errors="replace").decode()
        return html.escape(text, quote=False)
    if isinstance(value, int | float):
        return value
    if isinstance(value, Phrase):
        return value.html(language, renamed)
    return "\n".join(line.html(language, renamed) for line in value)
