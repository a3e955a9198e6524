"""What was said in a group, and by whom."""

from dataclasses import dataclass

import regex

Member = tuple[int, int]  # A chat's id and a sender's.

_SYLLABLE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_WORD = regex.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Post:
    chat_id: int
    message_id: int
    sender_id: int  # A user, or a channel if negative: whoever answers for the post.
    sender_name: str
    text: str  # Every part that can be read, a line each.
    date: int
    links: tuple[str, ...] = ()
    media_id: str | None = None
    album_id: str | None = None
    thread_id: int | None = None
    edited: bool = False
    official: bool = False  # From an anonymous admin or the linked channel.
    incidental: tuple[str, ...] = ()  # Lines of the text that honest posts have too, such as names.

    @property
    def key(self) -> str:
        """The same for a message, its edits and the rest of its album."""
        return f"{self.chat_id}/{self.album_id or self.message_id}"

    @property
    def member(self) -> Member:
        return self.chat_id, self.sender_id


def is_learnable(text: str) -> bool:
    """Whether a text says enough to be told from small talk.

    >>> [is_learnable(text) for text in ("hi", "good morning", "加我微信", "buy cheap pills")]
    [False, False, True, True]
    """
    return _weight(text) >= 12


def is_substantial(text: str) -> bool:
    """Whether a text is more than a greeting."""
    return _weight(text) >= 18


def could_advertise(name: str) -> bool:
    """Whether a sender's name has room for more than a name.

    >>> [could_advertise(name) for name in ("Alexandra Green", "张三丰", "代开发票")]
    [False, False, True]
    """
    if len(name) >= 18 and is_substantial(name):
        return True
    return not name.isascii() and len(_SYLLABLE.findall(name)) >= 4


def _weight(text: str) -> int:
    """Letters and digits, where a character that is a syllable counts three times."""
    opening = text[:200]
    return sum(map(len, _WORD.findall(opening))) + 2 * len(_SYLLABLE.findall(opening))
