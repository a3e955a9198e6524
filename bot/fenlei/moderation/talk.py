"""Each group's latest ordinary posts, from which admins can teach what ordinary talk is."""

from collections import deque
from collections.abc import Callable

from cachetools import LRUCache

from fenlei.moderation.posts import Post

TALK_POSTS = 50
TALK_CHARACTERS = 200

_GROUPS = 1_000


class Talk:
    def __init__(self) -> None:
        self._posts: LRUCache[int, deque[Post]] = LRUCache(_GROUPS)

    def keep(self, post: Post) -> None:
        """Only what an admin can read at a glance, and nothing that leads elsewhere."""
        if len(post.text) > TALK_CHARACTERS or post.links or "@" in post.text:
            return
        if (posts := self._posts.get(post.chat_id)) is None:
            posts = self._posts[post.chat_id] = deque(maxlen=TALK_POSTS)
        posts.append(post)

    def latest(self, chat_id: int) -> list[Post]:
        return list(reversed(self._posts.get(chat_id, ())))

    def withdraw(self, post: Post) -> None:
        self.drop(post.chat_id, lambda kept: kept.key == post.key)

    def drop(self, chat_id: int, unwanted: Callable[[Post], bool]) -> None:
        if posts := self._posts.get(chat_id):
            self._posts[chat_id] = deque((post for post in posts if not unwanted(post)), TALK_POSTS)

    def chats(self) -> list[int]:
        return list(self._posts)
