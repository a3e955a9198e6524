"""How a member becomes established: by saying several real things, over more than a day."""

from collections import deque
from dataclasses import dataclass

from cachetools import LRUCache

from fenlei.moderation.posts import Member, Post

STANDING_POSTS = 5
STANDING_SECONDS = 86_400

_SENDERS = 50_000


@dataclass(slots=True)
class _Record:
    since: int
    newcomer: bool = False
    said: tuple[int, ...] = ()  # Hashes of the first substantial posts.
    established: bool = False


class Standing:
    def __init__(self) -> None:
        self.newly_established: deque[Member] = deque(maxlen=_SENDERS)
        self._records: LRUCache[Member, _Record] = LRUCache(_SENDERS)

    def credit(self, post: Post) -> None:
        member = post.member
        record = self._records.get(member)
        if record is None:
            record = self._records[member] = _Record(post.date)
        if record.established:
            return
        if len(record.said) < STANDING_POSTS and hash(post.text) not in record.said:
            record.said += (hash(post.text),)
        if len(record.said) == STANDING_POSTS and post.date - record.since >= STANDING_SECONDS:
            record.established, record.newcomer = True, False
            self.newly_established.append(member)

    def start_afresh(self, member: Member, date: int) -> None:
        """For someone who has just joined, or was caught advertising."""
        self._records[member] = _Record(date, newcomer=True)

    def is_established(self, member: Member) -> bool:
        return member in self._records and self._records[member].established

    def is_newcomer(self, member: Member) -> bool:
        return member in self._records and self._records[member].newcomer

    def move(self, member: Member, chat_id: int) -> None:
        self._records[chat_id, member[1]] = self._records.pop(member)

    def forget(self, member: Member) -> None:
        self._records.pop(member, None)

    def members(self) -> list[Member]:
        return list(self._records)
