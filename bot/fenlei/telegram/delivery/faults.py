"""Which of Telegram's errors pass, and when to try again."""

from datetime import timedelta

from telegram.error import BadRequest, NetworkError, RetryAfter


def is_passing(error: BaseException) -> bool:
    """Whether trying again can help. `BadRequest` is a `NetworkError` too."""
    return isinstance(error, NetworkError | RetryAfter) and not isinstance(error, BadRequest)


def retry_seconds(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait
