"""A webhook that confirms an update only once it has taken effect.

Telegram delivers an update again until it gets a 2xx answer. The library's own webhook gives
that answer as soon as the update is queued.
"""

import asyncio
import hmac
import json
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from http import HTTPStatus
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from telegram import Bot
from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError

from fenlei.catalogue import Refusal
from fenlei.service.retrying import back_off
from fenlei.settings import Settings
from fenlei.standalone.intake import Intake
from fenlei.telegram.delivery.faults import retry_seconds
from fenlei.telegram.router import ALLOWED_UPDATES
from fenlei.web.guards import bounded, is_secret
from fenlei.web.listener import listening

_log = logging.getLogger(__name__)

UPDATE_BYTES = 4 * 2**20
_UPDATES_IN_HAND = 1_000
_ANSWER_SECONDS = 25


class Webhook:
    """Asks Telegram to deliver. It stays set after a stop, for whichever process comes next."""

    def __init__(self, bot: Bot, settings: Settings) -> None:
        self.failing = False
        self._bot = bot
        self._url = settings.webhook_url or ""
        self._secret = secret_of(settings)

    async def run(self) -> None:
        pauses = back_off()
        while error := await self._register():
            self.failing = True
            _log.warning("Cannot set the webhook (%s); trying again", error)
            await asyncio.sleep(
                retry_seconds(error) if isinstance(error, RetryAfter) else next(pauses)
            )
        self.failing = False
        await asyncio.Future()

    async def confirm(self) -> None:
        """Nothing is left to confirm on the way out, since each update had its own answer."""

    async def _register(self) -> TelegramError | None:
        try:
            await self._bot.set_webhook(
                self._url, allowed_updates=ALLOWED_UPDATES, secret_token=self._secret
            )
        except InvalidToken:
            raise Refusal("token-rejected") from None
        except BadRequest as error:
            raise Refusal("webhook-refused", cause=error.message) from None
        except TelegramError as error:
            return error
        return None


def secret_of(settings: Settings) -> str:
    """Every process of one bot derives the same secret, and it does not give the token away."""
    derived = hmac.new((settings.token or "").encode(), b"fenlei webhook", "sha256")
    return settings.webhook_secret or derived.hexdigest()


def receiving(
    settings: Settings, intake: Callable[[], Intake | None]
) -> AbstractAsyncContextManager[None]:
    """Listen for updates. `intake` gives None while this process is not the one to work them."""
    secret = secret_of(settings)

    async def receive(request: Request) -> Response:
        if not is_secret(request.headers.get("X-Telegram-Bot-Api-Secret-Token"), secret):
            raise HTTPException(HTTPStatus.FORBIDDEN)
        update = _update(await bounded(request, UPDATE_BYTES).body())
        if not await _see_through(intake(), update):
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE)
        return Response()

    # Any path will do, since a proxy in front may keep the public one or strip it.
    app = Starlette(routes=[Route("/{path:path}", receive, methods=["POST"])])
    return listening(app, settings.webhook_listen, "FENLEI_WEBHOOK_LISTEN")


async def _see_through(intake: Intake | None, update: dict[str, Any]) -> bool:
    if intake is None or len(intake.unfinished) >= _UPDATES_IN_HAND:
        return False
    return await intake.see_through(update, _ANSWER_SECONDS)


def _update(body: bytes) -> dict[str, Any]:
    try:
        update = json.loads(body.decode(errors="replace"))
    except (ValueError, RecursionError):
        update = None
    if not (isinstance(update, dict) and isinstance(update.get("update_id"), int)):
        raise HTTPException(HTTPStatus.BAD_REQUEST)
    return update
