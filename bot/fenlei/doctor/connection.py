"""The way to Telegram and back. Nothing here polls or sets a webhook: that would upset a bot."""

import asyncio
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

from telegram import WebhookInfo
from telegram.error import TelegramError

from fenlei.catalogue import Refusal
from fenlei.doctor.findings import Finding, Level, fault, fine, note
from fenlei.doctor.groups import check_group
from fenlei.service.groups import Group
from fenlei.settings import Settings
from fenlei.standalone.application import build_application, connected, without_password

_CONNECT_SECONDS = 5
_PROXY_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


async def check_telegram(settings: Settings, groups: list[Group]) -> AsyncIterator[Finding]:
    if settings.proxy:
        yield (finding := await _check_proxy(settings.proxy))
        if finding.level is Level.FAULT:
            return
    try:
        async for finding in _ask_telegram(settings, groups):
            yield finding
    except Refusal as refusal:
        yield Finding(Level.FAULT, refusal.phrase)
    except TelegramError as error:
        yield fault("doctor-cut-short", cause=error.message)


async def _ask_telegram(settings: Settings, groups: list[Group]) -> AsyncIterator[Finding]:
    application = build_application(settings)
    async with connected(application, settings):
        bot = application.bot
        yield fine("doctor-token", username=bot.username)
        yield _check_webhook(settings.webhook_url, await bot.get_webhook_info())
        reads_all = bot.bot.can_read_all_group_messages
        yield fine("doctor-privacy-off") if reads_all else note("doctor-privacy-on")
        for group in groups:
            if group.present:
                yield await check_group(bot, group, settings.open)


async def _check_proxy(proxy: str) -> Finding:
    url, shown = urlsplit(proxy), without_password(proxy)
    try:
        async with asyncio.timeout(_CONNECT_SECONDS):
            _, stream = await asyncio.open_connection(
                url.hostname, url.port or _PROXY_PORTS[url.scheme]
            )
    except OSError as error:
        return fault("doctor-proxy-down", proxy=shown, cause=str(error) or type(error).__name__)
    stream.close()
    return fine("doctor-proxy", proxy=shown)


def _check_webhook(wanted: str | None, info: WebhookInfo) -> Finding:
    # Only the host is shown, since some people hide a token in a webhook's path.
    host, waiting = urlsplit(info.url).hostname or "", info.pending_update_count
    if wanted is None:
        stray = fault("doctor-webhook-stray", host=host)
        return stray if info.url else fine("doctor-polling", waiting=waiting)
    if info.url != wanted:
        return fault("doctor-webhook-other" if info.url else "doctor-webhook-unset", host=host)
    if waiting and info.last_error_message:
        return fault("doctor-webhook-failing", waiting=waiting, cause=info.last_error_message)
    return fine("doctor-webhook", host=host)
