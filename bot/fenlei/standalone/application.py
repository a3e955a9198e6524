"""A python-telegram-bot application that talks to the Bot API as the settings say."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from telegram.error import InvalidToken, RetryAfter, TelegramError
from telegram.ext import ApplicationBuilder
from telegram.request import HTTPXRequest

from fenlei.catalogue import Refusal
from fenlei.settings import Settings
from fenlei.telegram.hosting import AnyApplication


def build_application(settings: Settings) -> AnyApplication:
    if settings.token is None:
        raise Refusal("token-missing")
    root = settings.api_url.rstrip("/")
    # Polling and calls share one client, which saves loading the certificates twice.
    request = HTTPXRequest(connection_pool_size=64, proxy=settings.proxy, pool_timeout=10)
    builder = ApplicationBuilder().token(settings.token).updater(None).job_queue(None)
    builder = builder.base_url(f"{root}/bot").base_file_url(f"{root}/file/bot")
    return builder.request(request).get_updates_request(request).build()


@asynccontextmanager
async def connected(application: AnyApplication, settings: Settings) -> AsyncIterator[None]:
    """The library's errors are not passed on, since they can hold the token."""
    try:
        try:
            await application.initialize()
        except InvalidToken:
            raise Refusal("token-rejected") from None
        except TelegramError as error:
            cause = str(error).replace(settings.token or "", "…")
            key = "api-busy" if isinstance(error, RetryAfter) else "api-unreachable"
            raise Refusal(key, url=without_password(settings.api_url), cause=cause) from None
        yield
    finally:
        await application.shutdown()
        await application.bot.shutdown()


def without_password(url: str) -> str:
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2]}"
