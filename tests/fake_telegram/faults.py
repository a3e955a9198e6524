"""What can go wrong with a call that is itself in order: injected faults and the sending limits."""

import asyncio
import math
from collections import defaultdict, deque
from dataclasses import dataclass, field
from http import HTTPStatus

from .errors import ApiError, too_many_requests


class Dropped(Exception):
    """The connection is to be cut without an answer."""


@dataclass
class Fault:
    method: str
    kind: int | str  # An HTTP status, "drop" or "hang".
    times: float = 1
    chat_id: int | None = None
    retry_after: int = 1
    description: str | None = None
    applied: bool = False  # The call takes effect, and only its answer goes wrong.
    hits: int = 0
    _released: asyncio.Event = field(default_factory=asyncio.Event)

    def release(self):
        """End the fault. Calls that hang on it go through."""
        self.times = 0
        self._released.set()

    def catches(self, call):
        in_chat = self.chat_id in (None, call.parameters.get("chat_id"))
        return self.hits < self.times and self.method == call.method and in_chat

    async def strike(self):
        match self.kind:
            case "hang":
                await self._released.wait()
            case "drop":
                raise Dropped
            case 429:
                raise too_many_requests(self.retry_after)
            case status:
                raise ApiError(status, self.description or HTTPStatus(status).phrase)


class SendingLimits:
    """Each limit is so many messages in so many seconds."""

    PER_CHAT = (4, 3)  # "About one a second", with the short bursts that Telegram lets pass.
    PER_GROUP = (20, 60)
    OVERALL = (30, 1)

    def __init__(self):
        self._sent = defaultdict(lambda: deque(maxlen=self.OVERALL[0]))

    def admit(self, chat, now):
        here, anywhere = self._sent[chat.id], self._sent[None]
        limits = [(here, *self.PER_CHAT), (anywhere, *self.OVERALL)]
        if chat.type != "private":
            limits.append((here, *self.PER_GROUP))
        waits = [sent[-most] + span - now for sent, most, span in limits if len(sent) >= most]
        if (wait := max(waits, default=0)) > 0:
            raise too_many_requests(math.ceil(wait))
        here.append(now)
        anywhere.append(now)
