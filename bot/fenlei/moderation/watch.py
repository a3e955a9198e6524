"""What is remembered of ordinary messages, in memory only and within bounds."""

from collections import Counter
from collections.abc import Callable, Container
from dataclasses import replace

from cachetools import LRUCache

from fenlei.moderation.floods import Floods
from fenlei.moderation.posts import Post, is_substantial
from fenlei.moderation.standing import Standing
from fenlei.moderation.talk import Talk

_ALBUMS = 5_000
_OFFERED_PER_SENDER = 2


class Watch:
    def __init__(self) -> None:
        self.floods = Floods()
        self.standing = Standing()
        self.talk = Talk()
        self._albums: LRUCache[str, tuple[int, ...]] = LRUCache(_ALBUMS)

    def album(self, post: Post) -> tuple[int, ...]:
        """The ids of the post's messages so far."""
        if post.album_id is None:
            return (post.message_id,)
        ids = tuple(sorted({*self._albums.get(post.key, ()), post.message_id}))
        self._albums[post.key] = ids
        return ids

    def note_ordinary(self, post: Post) -> None:
        """A post that broke no rule counts towards standing, and may be offered as talk."""
        if not post.edited and is_substantial(post.text):
            self.standing.credit(post)
            self.talk.keep(post)

    def talk_to_offer(
        self, chat_id: int, vouched: Container[int], is_new: Callable[[str], bool]
    ) -> list[str]:
        """Recent ordinary texts: established members' first, few by anyone, none by a newcomer."""

        def is_known(post: Post) -> bool:
            established = self.standing.is_established(post.member)
            return established or post.official or post.sender_id in vouched

        taken: Counter[int] = Counter()
        texts = []
        for post in sorted(self.talk.latest(chat_id), key=is_known, reverse=True):
            eligible = is_known(post) or not self.standing.is_newcomer(post.member)
            if eligible and is_new(post.text) and taken[post.sender_id] < _OFFERED_PER_SENDER:
                taken[post.sender_id] += 1
                texts.append(post.text)
        return texts

    def forget(self, chat_id: int | None, sender_id: int | None) -> None:
        """Drop all that is remembered of a chat, or of a sender."""
        for memory in (self.standing, self.floods):
            for member in memory.members():
                if chat_id == member[0] or sender_id == member[1]:
                    memory.forget(member)
        for chat in self.talk.chats():
            self.talk.drop(
                chat, lambda post: chat_id == post.chat_id or sender_id == post.sender_id
            )

    def move(self, old_chat_id: int, new_chat_id: int) -> None:
        for member in self.standing.members():
            if member[0] == old_chat_id:
                self.standing.move(member, new_chat_id)
        for post in reversed(self.talk.latest(old_chat_id)):
            self.talk.keep(replace(post, chat_id=new_chat_id))
        self.forget(old_chat_id, None)
