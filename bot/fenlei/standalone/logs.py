"""Logging for a process that Fenlei has to itself. The plugin leaves a host's logging alone."""

import logging

from fenlei.settings import Settings


class _Redacting(logging.Formatter):
    def __init__(self, secret: str | None) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._secret = secret

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        return line.replace(self._secret, "[token]") if self._secret else line


def configure_logging(settings: Settings, level: str | None = None) -> None:
    handler = logging.StreamHandler()
    # Only the token's secret half, since a URL can spell the colon in another way.
    handler.setFormatter(_Redacting(settings.token and settings.token.partition(":")[2]))
    # Below warnings, the libraries log the token and the text of messages.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("fenlei").setLevel(level or settings.log_level)
