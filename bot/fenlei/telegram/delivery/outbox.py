"""Making calls: in order within a chat's lane, within Telegram's limits, until they get through."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Any

from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, NetworkError, RetryAfter, TelegramError

from fenlei.service import codec
from fenlei.service.upkeep import back_off
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call, Lane
from fenlei.telegram.delivery.ledger import Ledger
from fenlei.telegram.delivery.pacing import Pacer

_log = logging.getLogger(__name__)

_CAPACITY = 10_000
_CONNECTIONS_PER_LANE = 8
_DELETED_AT_ONCE = 100
_MERGED_FROM = 4
_TRYING_SECONDS = 86_400


@dataclass(frozen=True, slots=True, eq=False)
class _Entry:
    call: Call
    row: int | None = None
    result: "asyncio.Future[Any] | None" = None


class Outbox:
    def __init__(self, bot: Bot, ledger: Ledger, now: Callable[[], int], paced: bool) -> None:
        self.outcomes: Counter[str] = Counter()
        self.waiting = 0
        self.on_refused: Callable[[Call, TelegramError], Awaitable[None]] | None = None
        self._bot = bot
        self._ledger = ledger
        self._now = now
        self._pacer = Pacer() if paced else None
        self._lanes: dict[tuple[int, Lane], deque[_Entry]] = {}
        self._connections = {lane: asyncio.Semaphore(_CONNECTIONS_PER_LANE) for lane in Lane}
        self.tasks: set[asyncio.Task[None]] = set()

    def send(self, calls: Iterable[Call]) -> None:
        """Queue calls that a crash may lose."""
        for call in calls:
            self._queue(_Entry(call))

    async def owe(self, calls: Iterable[Call]) -> None:
        """Store calls in the current unit of work, and queue them once that is committed."""
        for call in calls:
            await self._ledger.owe(codec.dump(call), partial(self._queue_stored, call))

    async def deliver(self, call: Call) -> Any:
        """Queue a call and wait for its result, which is None if it failed."""
        result = asyncio.get_running_loop().create_future()
        self._queue(_Entry(call, result=result))
        return await asyncio.shield(result)

    async def resume(self) -> None:
        for row, content in (await self._ledger.unclaimed()).items():
            self._queue_stored(codec.load(Call, content), row)

    async def wait_for_room(self) -> None:
        """Notices are dropped past the capacity. Enforcement is not, so its source has to wait."""
        while self.waiting >= 2 * _CAPACITY:
            await asyncio.wait(self.tasks, timeout=1, return_when=asyncio.FIRST_COMPLETED)

    def _queue_stored(self, call: Call, row: int) -> None:
        self._queue(_Entry(call, row))

    def _queue(self, entry: _Entry) -> None:
        self.waiting += 1
        key = entry.call.chat_id, entry.call.lane
        if self.waiting > _CAPACITY and entry.call.lane is not Lane.ENFORCEMENT:
            self._finish([entry], "dropped")
        elif key in self._lanes:
            self._lanes[key].append(entry)
        else:
            self._lanes[key] = deque([entry])
            self.tasks.add(task := asyncio.create_task(self._work(*key)))
            task.add_done_callback(self.tasks.discard)

    async def _work(self, chat_id: int, lane: Lane) -> None:
        entries = self._lanes[chat_id, lane]
        while entries:
            if self._is_stale(entries[0].call):
                self._finish([entries.popleft()], "dropped")
                continue
            await self._wait_turn(entries[0].call)
            call, taken = _take(entries)
            try:
                self._finish(taken, *await self._make(call))
            except Exception:
                _log.exception("Skipped %s in chat %d", call.method, chat_id)
                self._finish(taken, "failed")
        del self._lanes[chat_id, lane]

    async def _make(self, call: Call) -> tuple[str, Any]:
        pauses, give_up = back_off(), self._now() + _TRYING_SECONDS
        while not self._is_stale(call) and self._now() < give_up:
            try:
                return "made", await self._attempt(call)
            except RetryAfter as error:
                await asyncio.sleep(retry_seconds(error))
            except TelegramError as error:
                if isinstance(error, ChatMigrated) and call.method.startswith("send_"):
                    call = replace(call, chat_id=error.new_chat_id)
                elif is_passing(error):
                    _log.warning(
                        "%s in chat %d failed (%s); trying again", call.method, call.chat_id, error
                    )
                    await asyncio.sleep(next(pauses))
                else:
                    await self._refused(call, error)
                    return "refused", None
            await self._wait_turn(call)
        return "dropped", None

    async def _attempt(self, call: Call) -> Any:
        if self._pacer and call.lane is Lane.NOTICE:
            self._pacer.note_sent(call.chat_id)
        async with self._connections[call.lane]:
            return await getattr(self._bot, call.method)(**call.arguments(self._now()))

    async def _refused(self, call: Call, error: TelegramError) -> None:
        _log.info("Telegram refused %s in chat %d: %s", call.method, call.chat_id, error)
        if call.if_refused:
            self.send([call.if_refused])
        if self.on_refused:
            await self.on_refused(call, error)

    async def _wait_turn(self, call: Call) -> None:
        if self._pacer and call.lane is Lane.NOTICE:
            await self._pacer.wait_turn(call.chat_id)

    def _is_stale(self, call: Call) -> bool:
        return call.expires is not None and call.expires < self._now()

    def _finish(self, entries: list[_Entry], outcome: str, result: Any = None) -> None:
        self.waiting -= len(entries)
        self.outcomes[outcome] += 1
        self._ledger.settle_soon(entry.row for entry in entries if entry.row is not None)
        for entry in entries:
            if entry.result:
                entry.result.set_result(result)


def is_passing(error: BaseException) -> bool:
    """Whether trying again can help. `BadRequest` is a `NetworkError` too."""
    return isinstance(error, NetworkError | RetryAfter) and not isinstance(error, BadRequest)


def retry_seconds(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def _take(entries: deque[_Entry]) -> tuple[Call, list[_Entry]]:
    """The next call, and the entries that it stands for. Deletions go first, and together."""
    call, taken = entries[0].call, [entries[0]]
    if call.lane is Lane.ENFORCEMENT:
        deletions = [entry for entry in entries if entry.call.method == "delete_message"]
        taken = deletions[:_DELETED_AT_ONCE] or taken
        ids = sorted(
            {entry.call.parameters["message_id"] for entry in deletions[:_DELETED_AT_ONCE]}
        )
        several = Call("delete_messages", call.chat_id, {"message_ids": ids})
        call = several if len(ids) > 1 else taken[0].call
    elif call.digest:
        thread_id = call.parameters["message_thread_id"]
        alike = [
            entry
            for entry in entries
            if (entry.call.digest, entry.call.parameters.get("message_thread_id"))
            == (call.digest, thread_id)
        ]
        if len(alike) >= _MERGED_FROM:
            [merged] = calls.send(
                call.chat_id, f"{len(alike)} × {call.digest}", thread_id=thread_id
            )
            call, taken = (
                replace(merged, expires=alike[-1].call.expires, card_of=call.card_of),
                alike,
            )
    for entry in taken:
        entries.remove(entry)
    return call, taken
