"""Long polling that confirms an update only once it has taken effect.

The library's own confirms updates as soon as they are queued, and stops at one it cannot parse.
"""

import asyncio
import logging
import warnings
from contextlib import suppress
from typing import Any, NoReturn

from telegram import Bot
from telegram.error import Conflict, EndPointNotFound, InvalidToken, RetryAfter, TelegramError

from fenlei.catalogue import Phrase, Refusal
from fenlei.service.retrying import back_off
from fenlei.standalone.intake import Intake
from fenlei.telegram.delivery.faults import retry_seconds
from fenlei.telegram.router import ALLOWED_UPDATES

_log = logging.getLogger(__name__)

_POLL_SECONDS = 25
# A slow chat holds the others up for no longer than this.
_BATCH_SECONDS = 0.1
# While an update is unconfirmed, Telegram answers every poll at once.
_STALLED_SECONDS = 1


class Polling:
    def __init__(self, bot: Bot, intake: Intake) -> None:
        self.failing = False
        self._bot = bot
        self._intake = intake
        self._taken: list[int] = []  # The ids of the last batch, none of them confirmed.
        warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")

    async def run(self) -> NoReturn:
        pauses, has_webhook = back_off(), True
        while True:
            try:
                has_webhook = has_webhook and not await self._bot.delete_webhook()
                # After a failure, a poll that does not wait shows at once that it is over.
                batch = await self._fetch(0 if self.failing else _POLL_SECONDS)
            except (InvalidToken, EndPointNotFound):
                raise Refusal("token-rejected") from None
            except TelegramError as error:
                self.failing = True
                await asyncio.sleep(_complain(error) or next(pauses))
                continue
            self.failing = False
            pauses, taken = back_off(), set(self._taken)
            self._intake.take(fresh := [raw for raw in batch if raw["update_id"] not in taken])
            self._taken = [raw["update_id"] for raw in batch]
            await self._intake.wait(_BATCH_SECONDS if fresh else _STALLED_SECONDS)

    async def confirm(self) -> None:
        """Tell Telegram what is done, on the way out."""
        if self._taken:
            with suppress(TelegramError):
                await self._fetch(timeout_seconds=0)

    async def _fetch(self, timeout_seconds: int) -> list[dict[str, Any]]:
        # An offset is sent only while it confirms something: ids start afresh after an idle week.
        unfinished = (each for each in self._taken if each in self._intake.unfinished)
        offset = next(unfinished, self._taken[-1] + 1) if self._taken else None
        parameters = {
            "offset": offset,
            "timeout": timeout_seconds,
            "allowed_updates": ALLOWED_UPDATES,
        }
        batch: list[dict[str, Any]] = await self._bot.do_api_request(
            "getUpdates", parameters, read_timeout=timeout_seconds + 5
        )
        return batch


def _complain(error: TelegramError) -> float | None:
    """Log a failed poll. Gives the pause that it calls for, if any in particular."""
    if isinstance(error, Conflict):
        _log.error("%s", Phrase("second-poller").plain())
        return 5
    _log.warning("Cannot get updates (%s); trying again", error)
    return retry_seconds(error) if isinstance(error, RetryAfter) else None
