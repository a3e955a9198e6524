"""When two texts are one example, and two names one category."""

import unicodedata
from functools import lru_cache

from fenlei import limits
from fenlei.catalogue import Refusal

SPAM = "spam"
HAM = "ham"

_CONVENTIONAL = {SPAM: SPAM, "广告": SPAM, "廣告": SPAM, "垃圾": SPAM, HAM: HAM, "正常": HAM}


def example_text(text: str) -> str:
    """An example's identity: its trimmed NFC text."""
    # Neither a lone surrogate nor NUL can be stored in every database.
    storable = text.encode(errors="replace").decode().replace("\0", "")
    text = unicodedata.normalize("NFC", storable).strip()
    if not text:
        raise Refusal("text-missing")
    return within_limit(text)


def within_limit(text: str) -> str:
    if len(text) > limits.TEXT_CHARACTERS:
        raise Refusal("text-too-long", length=len(text), limit=limits.TEXT_CHARACTERS)
    return text


def category_name(name: str) -> str:
    """A category as it is shown.

    >>> [category_name(name) for name in ("#News", "SPAM", "广告")]
    ['News', 'spam', 'spam']
    """
    name = " ".join(unicodedata.normalize("NFC", name).split()).lstrip("#＃ ")
    if not name:
        raise Refusal("category-missing")
    if len(name) > limits.CATEGORY_CHARACTERS:
        raise Refusal("category-too-long", length=len(name), limit=limits.CATEGORY_CHARACTERS)
    if not name.isprintable() or name.startswith("/"):
        raise Refusal("category-unusable")
    return _CONVENTIONAL.get(category_key(name), name)


@lru_cache(maxsize=4096)
def category_key(name: str) -> str:
    """What the spellings of one category share. An underscore lets a command spell a space.

    >>> category_key("Card Arrival") == category_key("card_arrival")
    True
    """
    return unicodedata.normalize("NFKC", name).casefold().replace(" ", "_")
