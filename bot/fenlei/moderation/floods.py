"""Counting each sender's posts against the limits on floods and repeats."""

import re
from typing import NamedTuple

from cachetools import LRUCache

from fenlei.moderation.policy import Reason
from fenlei.moderation.posts import Member, Post
from fenlei.moderation.rules import FloodLimit, Rules

REPEAT_SECONDS = 600
MOST_COUNTED = 100

_SENDERS = 50_000
# A bare command, such as /report, is about another message each time.
_NO_WORDS = re.compile(r"(?a)(/\w+(@\w+)?)?")


class _Seen(NamedTuple):
    date: int
    content: int  # A hash, so that no text is kept.
    key: str


class Floods:
    def __init__(self) -> None:
        self._recent: LRUCache[Member, list[_Seen]] = LRUCache(_SENDERS)

    def excess(self, post: Post, rules: Rules) -> Reason | None:
        """Count a post, and give the limit that it goes past. An album counts once."""
        if post.edited or not (rules.flood or rules.repeats):
            return None
        latest = _Seen(post.date, hash((post.text, post.media_id)), post.key)
        earlier = [seen for seen in self._recent.get(post.member, ()) if seen.key != latest.key]
        self._recent[post.member] = [*earlier[-MOST_COUNTED:], latest]
        if rules.flood and _is_flood(latest, earlier, rules.flood):
            return Reason.FLOOD
        has_content = post.media_id or not _NO_WORDS.fullmatch(post.text)
        if rules.repeats and has_content and _copies(latest, earlier) >= rules.repeats:
            return Reason.REPEAT
        return None

    def forget(self, member: Member) -> None:
        self._recent.pop(member, None)

    def members(self) -> list[Member]:
        return list(self._recent)


def _is_flood(latest: _Seen, earlier: list[_Seen], limit: FloodLimit) -> bool:
    return sum(latest.date - seen.date < limit.seconds for seen in earlier) >= limit.messages


def _copies(latest: _Seen, earlier: list[_Seen]) -> int:
    lately = (seen for seen in earlier if latest.date - seen.date < REPEAT_SECONDS)
    return sum(seen.content == latest.content for seen in lately)
