"""What is remembered of ordinary messages, in memory only and within bounds."""

from collections import Counter, deque
from dataclasses import dataclass, replace

from cachetools import LRUCache

from fenlei.moderation.policy import Reason
from fenlei.moderation.posts import Post, is_substantial
from fenlei.moderation.rules import Rules

STANDING_POSTS = 5
STANDING_SECONDS = 86_400
REPEAT_SECONDS = 600
MOST_COUNTED = 100

_SENDERS = 50_000
_GROUPS = 1_000
_TALK_KEPT = 30
_TALK_CHARACTERS = 200
_TALK_PER_SENDER = 2

_Member = tuple[int, int]  # A chat's id and a sender's.


@dataclass(slots=True)
class _Record:
    since: int
    joined: bool = False
    said: tuple[int, ...] = ()  # Hashes of the first substantial posts.
    established: bool = False


class Watch:
    def __init__(self) -> None:
        self.newly_established: deque[_Member] = deque(maxlen=_SENDERS)
        self._records: LRUCache[_Member, _Record] = LRUCache(_SENDERS)
        self._recent: LRUCache[_Member, tuple[tuple[int, int, str], ...]] = LRUCache(_SENDERS)
        self._albums: LRUCache[tuple[int, str], tuple[int, ...]] = LRUCache(_SENDERS // 10)
        self._talk: LRUCache[int, deque[Post]] = LRUCache(_GROUPS)

    def album(self, post: Post) -> tuple[int, ...]:
        """The ids of the post's messages so far."""
        if post.album_id is None:
            return (post.message_id,)
        key = post.chat_id, post.album_id
        self._albums[key] = ids = tuple(sorted({*self._albums.get(key, ()), post.message_id}))
        return ids

    def excess(self, post: Post, rules: Rules) -> Reason | None:
        """Count a post against the limits on floods and repeats. An album counts once."""
        if post.edited or not (rules.flood or rules.repeats):
            return None
        member, content = (post.chat_id, post.sender_id), hash((post.text, post.media_id))
        earlier = [seen for seen in self._recent.get(member, ()) if seen[2] != post.key]
        self._recent[member] = (*earlier[-MOST_COUNTED:], (post.date, content, post.key))
        ages = [(post.date - date, said) for date, said, _ in earlier]
        if (
            rules.flood
            and sum(age < rules.flood.seconds for age, _ in ages) >= rules.flood.messages
        ):
            return Reason.FLOOD
        copies = sum(said == content and age < REPEAT_SECONDS for age, said in ages)
        repeated = rules.repeats and copies >= rules.repeats and (post.text or post.media_id)
        return Reason.REPEAT if repeated else None

    def note_ordinary(self, post: Post) -> None:
        """A post that nothing flagged counts towards standing, and may be offered as talk."""
        if post.edited:
            self.withdraw_talk(post)
        elif is_substantial(post.text):
            self._credit(post)
            if len(post.text) <= _TALK_CHARACTERS and not post.links and "@" not in post.text:
                self._talk.setdefault(post.chat_id, deque(maxlen=_TALK_KEPT)).append(post)

    def note_joined(self, chat_id: int, user_id: int, date: int) -> None:
        self._records[chat_id, user_id] = _Record(date, joined=True)

    def is_established(self, chat_id: int, sender_id: int) -> bool:
        record = self._records.get((chat_id, sender_id))
        return record is not None and record.established

    def talk(self, chat_id: int, vouched: set[int]) -> list[Post]:
        """Recent ordinary posts: none by a newcomer, few by anyone, established members' first."""
        taken: Counter[int] = Counter()
        posts = []
        for post in reversed(self._talk.get(chat_id, ())):
            record = self._records.get((chat_id, post.sender_id), _Record(0))
            known = post.sender_id in vouched or post.official or record.established
            taken[post.sender_id] += 1
            if (known or not record.joined) and taken[post.sender_id] <= _TALK_PER_SENDER:
                posts.append((not known, post))
        return [post for _, post in sorted(posts, key=lambda pair: pair[0])]

    def withdraw_talk(self, post: Post) -> None:
        talk = self._talk.get(post.chat_id, deque())
        for kept in [kept for kept in talk if kept.message_id == post.message_id]:
            talk.remove(kept)

    def forget(self, chat_id: int | None, sender_id: int | None) -> None:
        """Drop what is remembered of a sender, of a chat, or of a sender in a chat."""
        if chat_id and sender_id:
            self._records.pop((chat_id, sender_id), None)
        else:
            for member in [
                key for key in self._records if chat_id == key[0] or sender_id == key[1]
            ]:
                del self._records[member]
        for chat in [chat_id] if chat_id else list(self._talk):
            kept = (
                post for post in self._talk.pop(chat, ()) if sender_id not in (None, post.sender_id)
            )
            self._talk[chat] = deque(kept, maxlen=_TALK_KEPT)

    def move(self, old_chat_id: int, new_chat_id: int) -> None:
        for chat_id, sender_id in [key for key in self._records if key[0] == old_chat_id]:
            self._records[new_chat_id, sender_id] = self._records.pop((chat_id, sender_id))
        moved = (replace(post, chat_id=new_chat_id) for post in self._talk.pop(old_chat_id, ()))
        self._talk[new_chat_id] = deque(moved, maxlen=_TALK_KEPT)

    def _credit(self, post: Post) -> None:
        member = post.chat_id, post.sender_id
        record = self._records.setdefault(member, _Record(post.date))
        if len(record.said) < STANDING_POSTS and hash(post.text) not in record.said:
            record.said += (hash(post.text),)
        earned = len(record.said) == STANDING_POSTS and post.date - record.since >= STANDING_SECONDS
        if earned and not record.established:
            record.established = True
            self.newly_established.append(member)
