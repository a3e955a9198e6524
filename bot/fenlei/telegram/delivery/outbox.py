"""Making calls: in order within a chat's lane, within Telegram's limits, until they get through."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from cachetools import TTLCache
from telegram import Bot
from telegram.error import ChatMigrated, RetryAfter, TelegramError

from fenlei.service import codec
from fenlei.service.retrying import back_off
from fenlei.telegram.delivery import calls, merging
from fenlei.telegram.delivery.calls import Call, Lane
from fenlei.telegram.delivery.faults import is_passing, retry_seconds
from fenlei.telegram.delivery.ledger import Ledger
from fenlei.telegram.delivery.pacing import Pacer
from fenlei.telegram.delivery.restrictions import would_loosen

_log = logging.getLogger(__name__)

_CAPACITY = 10_000
_CONNECTIONS_PER_LANE = 8
_RETRACTIONS = 10_000
_DELETABLE_SECONDS = 47 * 3600
_TRYING_SECONDS = 86_400


@dataclass(frozen=True, slots=True, eq=False)
class _Entry:
    call: Call
    row: int | None = None
    result: "asyncio.Future[Any] | None" = None


_Queue = deque[_Entry]


class Outbox:
    def __init__(self, bot: Bot, ledger: Ledger, now: Callable[[], int], paced: bool) -> None:
        self.outcomes: Counter[str] = Counter()
        self.waiting = 0
        self.on_refused: Callable[[Call, TelegramError], Awaitable[None]] | None = None
        # By case, the call that takes its notice down, for as long as Telegram would allow that.
        self.retractions: TTLCache[int, Call] = TTLCache(_RETRACTIONS, _DELETABLE_SECONDS, now)
        self._bot = bot
        self._ledger = ledger
        self._now = now
        self._pacer = Pacer() if paced else None
        self._lanes: dict[tuple[int, Lane], _Queue] = {}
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
        if self.waiting > _CAPACITY and not entry.call.lane.enforces:
            self._finish([entry], "dropped")
        elif key in self._lanes:
            self._lanes[key].append(entry)
        else:
            self._lanes[key] = deque([entry])
            self.tasks.add(task := asyncio.create_task(self._work(*key)))
            task.add_done_callback(self.tasks.discard)

    async def _work(self, chat_id: int, lane: Lane) -> None:
        queue = self._lanes[chat_id, lane]
        while queue:
            if self._is_stale(queue[0].call):
                self._finish([queue.popleft()], "dropped")
            else:
                await self._wait_turn(queue[0].call)
                await self._carry_out(*_take(queue))
        del self._lanes[chat_id, lane]

    async def _carry_out(self, call: Call, entries: list[_Entry]) -> None:
        try:
            outcome, result = await self._make(call)
        except Exception:
            _log.exception("Skipped %s in chat %d", call.method, call.chat_id)
            outcome, result = "failed", None
        if outcome == "refused" and call.method == "delete_messages":
            # One message that is too old spoils the whole batch.
            for entry in entries:
                await self._carry_out(entry.call, [entry])
            return
        self._finish(entries, outcome, result)
        if result and call.notice_of:
            self.retractions[call.notice_of] = calls.delete(call.chat_id, result.message_id)
        if result and call.if_made:
            self.send([call.if_made])

    async def _make(self, call: Call) -> tuple[str, Any]:
        pauses, give_up = back_off(), self._now() + _TRYING_SECONDS
        while not self._is_stale(call) and self._now() < give_up:
            try:
                return "made", await self._attempt(call)
            except RetryAfter as error:
                await asyncio.sleep(retry_seconds(error))
            except TelegramError as error:
                if isinstance(error, ChatMigrated) and not call.names_message:
                    call = call.moved_to(error.new_chat_id)
                elif is_passing(error):
                    _log.warning("Retrying %s in chat %d: %s", call.method, call.chat_id, error)
                    await asyncio.sleep(next(pauses))
                else:
                    await self._refused(call, error)
                    return "refused", None
            await self._wait_turn(call)
        return "dropped", None

    async def _attempt(self, call: Call) -> Any:
        if self._pacer:
            self._pacer.note_made(call)
        async with self._connections[call.lane]:
            if await self._would_loosen(call):
                return None
            return await getattr(self._bot, call.method)(**call.arguments(self._now()))

    async def _would_loosen(self, call: Call) -> bool:
        if call.method != "restrict_chat_member":
            return False
        member = await self._bot.get_chat_member(call.chat_id, call.parameters["user_id"])
        return would_loosen(call, member, self._now())

    async def _refused(self, call: Call, error: TelegramError) -> None:
        _log.info("Telegram refused %s in chat %d: %s", call.method, call.chat_id, error)
        if call.if_refused:
            self.send([call.if_refused])
        if self.on_refused:
            await self.on_refused(call, error)

    async def _wait_turn(self, call: Call) -> None:
        if self._pacer:
            await self._pacer.wait_turn(call)

    def _is_stale(self, call: Call) -> bool:
        return call.expires is not None and call.expires < self._now()

    def _finish(self, entries: list[_Entry], outcome: str, result: Any = None) -> None:
        self.waiting -= len(entries)
        self.outcomes[outcome] += 1
        self._ledger.settle_soon(entry.row for entry in entries if entry.row is not None)
        for entry in entries:
            if entry.result:
                entry.result.set_result(result)


def _take(queue: _Queue) -> tuple[Call, list[_Entry]]:
    """The next call, and the entries that it stands for."""
    first = queue[0].call
    if first.lane is Lane.DELETION:
        taken = list(islice(queue, merging.DELETED_AT_ONCE))
        return merging.one_deletion(_removed(taken, queue)), taken
    alike = [e for e in queue if merging.are_alike(first, e.call)] if first.digest else []
    if len(alike) >= merging.MERGED_FROM:
        return merging.one_notice(_removed(alike, queue)), alike
    return first, [queue.popleft()]


def _removed(entries: list[_Entry], queue: _Queue) -> list[Call]:
    for entry in entries:
        queue.remove(entry)
    return [entry.call for entry in entries]
