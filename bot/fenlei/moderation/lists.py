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
_HOST_ENDS = r"(?![a-z0-9@-]|\.[a-z0-9])"
_LINK = re.compile(rf"(?<![a-z0-9@.-])(?:https?://)?{_HOST}{_HOST_ENDS}(?:[/?#][!-~]*)?", re.I)
_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*://)?(?:[^/\\?#]*@)?(?P<host>[^/\\?#:]*)(?::[0-9]*)?"
    r"(?P<owner>/(?:s/|joinchat/|addlist/)?[\w+-]+)?"
)
_SITE = re.compile(rf"{_HOST}(?:/[\w+/-]+)?|\*\.[a-z]{{2,24}}")
_WILDCARD = re.compile(r"^\*\.(?=\S+\.)")  # A host covers its subdomains anyway.
_TELEGRAM_HOSTS = ("t.me", "telegram.me", "telegram.dog")


def list_entry(text: str) -> str:
    """A word or phrase in lower case, or the site of a link.

    >>> [list_entry(text) for text in ("https://www.Example.com/a", "t.me/Ours/7", " Free  Money")]
    ['example.com', 't.me/ours', 'free money']
    """
    entry = _WILDCARD.sub("", " ".join(text.lower().split()))
    if " " not in entry and _is_site(site := _site(entry)):
        entry = site
    if len(entry) > limits.LIST_ENTRY_CHARACTERS or not fold(entry).strip():
        raise Refusal("list-entry-unusable", limit=limits.LIST_ENTRY_CHARACTERS)
    return entry


class Lists:
    def __init__(self, blocked: tuple[str, ...], allowed: tuple[str, ...]) -> None:
        self._blocks_links = ANY_LINK in blocked
        self._blocked_sites = set(filter(_is_site, blocked))
        self._allowed_sites = set(filter(_is_site, allowed))
        self._entries = {_plain(word): word for word in _words(blocked)}
        self._blocked_words = _pattern(self._entries)
        self._allowed_words = _pattern(_words(allowed))

    def without_allowed(self, text: str) -> str:
        if self._allowed_sites:
            text = _LINK.sub(lambda link: " " if self._allows(link[0]) else link[0], text)
        if self._allowed_words:
            text = self._allowed_words.sub(" ", text)
        return text.strip()

    def blocked_entry(self, text: str, links: Iterable[str]) -> str | None:
        """The first entry that a post breaks. `links` are those that Telegram found in it."""
        if self._blocked_words and (match := self._blocked_words.search(_plain(text))):
            return self._entries.get(match[0], match[0])
        links = [link for link in links if not self._allows(link)]
        if self._blocks_links and links:
            return ANY_LINK
        if not self._blocked_sites:
            return None
        sites = (site for link in (*links, *_LINK.findall(text)) for site in _enclosing(link))
        return next((site for site in sites if site in self._blocked_sites), None)

    def _allows(self, link: str) -> bool:
        return not self._allowed_sites.isdisjoint(_enclosing(link))


compile_lists = lru_cache(maxsize=2048)(Lists)


def _site(link: str) -> str:
    """A link's host. Everyone shares Telegram's own, so there it is the chat that is linked to."""
    address = _ADDRESS.match(link.lower())
    assert address is not None  # Every part is optional.
    host = address["host"].rstrip(".").removeprefix("www.")
    if host in _TELEGRAM_HOSTS:
        return "t.me" + (address["owner"] or "").replace("/s/", "/")
    return host


def _enclosing(link: str) -> list[str]:
    """A link's site, and every domain that it lies in."""
    site = _site(link)
    labels = site.partition("/")[0].split(".")
    return [site, *(".".join(labels[start:]) for start in range(len(labels))), f"*.{labels[-1]}"]


def _is_site(entry: str) -> bool:
    return _SITE.fullmatch(entry) is not None


def _words(entries: Iterable[str]) -> list[str]:
    return [entry for entry in entries if entry != ANY_LINK and not _is_site(entry)]


def _plain(text: str) -> str:
    return " ".join(fold(text).split())


def _pattern(words: Iterable[str]) -> re.Pattern[str] | None:
    """Whole words in scripts that have spaces, and any occurrence in those that have none."""
    letter = r"[^\W\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]"
    edge = f"(?:(?<!{letter})|(?!{letter}))"  # Anywhere but between two letters.
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(f"{edge}(?:{choices}){edge}", re.I) if choices else None
