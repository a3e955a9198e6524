"""Words and link hosts that a group blocks or allows.

An allowed entry is an exception, not a pass: it is taken out of the post, and the rest is judged.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from fenlei import limits
from fenlei.catalogue import Refusal
from fenlei.classifier import fold

ANY_LINK = "*"

_HOST = r"(?:[a-z0-9-]{1,63}\.){1,10}(?:[a-z]{2,24}|xn--[a-z0-9-]+)"
_LINK = re.compile(rf"(?<![a-z0-9@.-])(?:https?://)?{_HOST}(?![a-z0-9.@-])(?:[/?#][!-~]*)?", re.I)
_AUTHORITY = re.compile(r"(?:[a-z][a-z0-9+.-]*://)?(?:[^/\\?#]*@)?([^/\\?#:]*)", re.I)


def list_entry(text: str) -> str:
    """A word or phrase in lower case, or the host of a link.

    >>> list_entry("https://www.Example.com/offer"), list_entry(" Free  Money")
    ('example.com', 'free money')
    """
    entry = " ".join(text.lower().split())
    if " " not in entry and _is_host(host := _host(entry)):
        entry = host.removeprefix("www.")
    if len(entry) > limits.LIST_ENTRY_CHARACTERS or not fold(entry).strip():
        raise Refusal("list-entry-unusable", limit=limits.LIST_ENTRY_CHARACTERS)
    return entry


class Lists:
    def __init__(self, blocked: tuple[str, ...], allowed: tuple[str, ...]) -> None:
        self._blocks_links = ANY_LINK in blocked
        self._blocked_hosts = set(filter(_is_host, blocked))
        self._allowed_hosts = set(filter(_is_host, allowed))
        self._words = {fold(word): word for word in _words(blocked)}
        self._blocked_words = _pattern(self._words)
        self._allowed_words = _pattern(_words(allowed))

    def without_allowed(self, text: str) -> str:
        if self._allowed_hosts:
            text = _LINK.sub(lambda link: " " if self._allows(_host(link[0])) else link[0], text)
        return self._allowed_words.sub(" ", text) if self._allowed_words else text

    def blocked_entry(self, text: str, links: Iterable[str]) -> str | None:
        """The first entry that a post breaks. `links` are those that Telegram found in it."""
        if self._blocked_words and (match := self._blocked_words.search(fold(text))):
            return self._words.get(match[0], match[0])
        hosts = [host for host in map(_host, links) if not self._allows(host)]
        if self._blocks_links and hosts:
            return ANY_LINK
        written = map(_host, _LINK.findall(text)) if self._blocked_hosts else ()
        domains = (domain for host in (*hosts, *written) for domain in _domains(host))
        return next((domain for domain in domains if domain in self._blocked_hosts), None)

    def _allows(self, host: str) -> bool:
        return not self._allowed_hosts.isdisjoint(_domains(host))


compile_lists = lru_cache(maxsize=2048)(Lists)


def _host(link: str) -> str:
    match = _AUTHORITY.match(link)
    return match[1].lower().rstrip(".") if match else ""


def _is_host(entry: str) -> bool:
    return re.fullmatch(_HOST, entry) is not None


def _domains(host: str) -> list[str]:
    labels = host.split(".")
    return [".".join(labels[start:]) for start in range(len(labels))]


def _words(entries: Iterable[str]) -> list[str]:
    return [entry for entry in entries if entry != ANY_LINK and not _is_host(entry)]


def _pattern(words: Iterable[str]) -> re.Pattern[str] | None:
    """Whole words in scripts that have spaces, and any occurrence in those that have none."""
    letter = r"[^\W\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]"
    edge = f"(?:(?<!{letter})|(?!{letter}))"
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(f"{edge}(?:{choices}){edge}", re.I) if choices else None
