"""The queue of updates, and its delivery by long polling or to a webhook."""

import asyncio
from collections import deque
from contextlib import suppress
from itertools import islice

import aiohttp

from .errors import conflict

_ONLY_ON_REQUEST = {"chat_member", "message_reaction", "message_reaction_count"}
_REDELIVERY_SECONDS = 0.05


class Changes:
    """Lets tasks wait for a condition without polling it."""

    def __init__(self):
        self._event = asyncio.Event()

    def announce(self):
        self._event.set()
        self._event.clear()

    async def until(self, condition):
        while not (value := condition()):
            await self._event.wait()
        return value


class Updates:
    def __init__(self, changes):
        self.next_id = 700_000_001
        self.allowed = []
        self.history = []  # Every update that should match the specification.
        self.webhook_url = ""
        self.webhook_error = None
        self._changes = changes
        self._pending = deque()
        self._repeats = []
        self._repeats_served = 0
        self._polls = 0
        self._delivery = None

    @property
    def unconfirmed(self):
        return len(self._pending) + len(self._repeats)

    def offer(self, kind, content):
        """Queue an update if the bot asked for its kind."""
        wanted = kind in self.allowed if self.allowed else kind not in _ONLY_ON_REQUEST
        return self.push({kind: content}) if wanted else None

    def push(self, content, malformed=False):
        update = {**content, "update_id": self.next_id}
        self.next_id += 1
        self._pending.append(update)
        if not malformed:
            self.history.append(update)
        self._changes.announce()
        return update

    def repeat(self, update):
        """Deliver an update again under its old id, though it was confirmed."""
        self._repeats.append(update)
        self._changes.announce()

    def drop_pending(self):
        self._pending.clear()

    async def poll(self, offset, limit, seconds):
        self._refuse_under_webhook()
        self._polls += 1
        this_poll = self._polls
        self._confirm(offset)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changes.until(lambda: self.unconfirmed or self._polls != this_poll)
        self._refuse_under_webhook()
        if self._polls != this_poll:
            # It is the older of two pollers that Telegram turns away.
            raise conflict(
                "terminated by other getUpdates request; "
                "make sure that only one bot instance is running"
            )
        repeats = self._repeats[:limit]
        self._repeats_served = len(repeats)
        return repeats or list(islice(self._pending, limit))

    def set_webhook(self, url, secret=None):
        if self._delivery:
            self._delivery.cancel()
        self.webhook_url = url
        if url:
            self._polls += 1
            self._delivery = asyncio.create_task(self._deliver(url, secret))

    async def close(self):
        if self._delivery:
            self._delivery.cancel()
            await asyncio.wait([self._delivery])

    def _refuse_under_webhook(self):
        if self.webhook_url:
            raise conflict(
                "can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first"
            )

    def _confirm(self, offset):
        if offset < 0:
            offset += self.next_id
        if offset:
            served = self._repeats[: self._repeats_served]
            self._repeats[: len(served)] = [each for each in served if each["update_id"] >= offset]
            self._repeats_served = 0
        # An offset far ahead of the queue is ignored, which is how ids can start again lower.
        if offset <= self.next_id + 10:
            while self._pending and self._pending[0]["update_id"] < offset:
                self._pending.popleft()
        self._changes.announce()

    async def _deliver(self, url, secret):
        headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
        async with aiohttp.ClientSession(headers=headers) as session:
            while True:
                queue = await self._changes.until(lambda: self._repeats or self._pending)
                update = queue[0]
                if error := await _post(session, url, update):
                    self.webhook_error = error
                    await asyncio.sleep(_REDELIVERY_SECONDS)
                elif update in queue:
                    queue.remove(update)
                self._changes.announce()


async def _post(session, url, update):
    """What went wrong, if anything did."""
    try:
        async with session.post(url, json=update, allow_redirects=False) as response:
            if response.status // 100 != 2:
                return f"Wrong response from the webhook: {response.status} {response.reason}"
    except aiohttp.ClientError:
        return "Connection refused"
    return None
