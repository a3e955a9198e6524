"""Methods that choose how updates arrive."""

import re
from urllib.parse import urlsplit

from ..errors import bad_request


async def get_updates(telegram, offset=0, limit=100, timeout=0, allowed_updates=None, **_):  # noqa: ASYNC109
    if allowed_updates is not None:
        telegram.updates.allowed = allowed_updates
    return await telegram.updates.poll(offset, min(max(limit, 1), 100), timeout)


def set_webhook(telegram, url="", secret_token=None, allowed_updates=None, **options):
    # Telegram wants a public HTTPS address. The fake must never post outside this machine.
    if url and urlsplit(url).hostname not in ("127.0.0.1", "::1", "localhost"):
        raise bad_request("bad webhook: Failed to resolve host: Name or service not known")
    if secret_token and not re.fullmatch("[A-Za-z0-9_-]{1,256}", secret_token):
        raise bad_request("secret token contains unallowed characters")
    if allowed_updates is not None:
        telegram.updates.allowed = allowed_updates
    if options.get("drop_pending_updates"):
        telegram.updates.drop_pending()
    telegram.updates.set_webhook(url, secret_token)
    return True


def delete_webhook(telegram, drop_pending_updates=False, **_):
    return set_webhook(telegram, drop_pending_updates=drop_pending_updates)


def get_webhook_info(telegram, **_):
    updates = telegram.updates
    info = {
        "url": updates.webhook_url,
        "has_custom_certificate": False,
        "pending_update_count": updates.unconfirmed,
    }
    if updates.allowed:
        info["allowed_updates"] = updates.allowed
    if updates.webhook_url and updates.webhook_error:
        info |= {"last_error_date": telegram.now, "last_error_message": updates.webhook_error}
    return info
