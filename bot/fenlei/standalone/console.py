"""The bot's private chat in a terminal, with the user as its owner."""

import re
import shlex
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from telegram import Update
from telegram.ext import ApplicationBuilder

from fenlei.catalogue import Phrase, Refusal
from fenlei.files import open_sources
from fenlei.plugin import Fenlei
from fenlei.settings import Settings
from fenlei.standalone.terminal import BOT_ID, USER_ID, Json, Terminal
from fenlei.telegram.runtime import Feature


class Console:
    def __init__(self, settings: Settings, show: Callable[[str], None], language: str) -> None:
        self._show = show
        self._language = language
        self._terminal = terminal = Terminal(show, language)
        builder = ApplicationBuilder().token(f"{BOT_ID}:console").updater(None).job_queue(None)
        self._application = builder.request(terminal).get_updates_request(terminal).build()
        settings = settings.model_copy(
            update={"owners": frozenset({USER_ID}), "send_limits": False}
        )
        self._plugin = Fenlei(settings, features=set(Feature)).attach(self._application)

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        async with self._application, self._plugin:
            yield

    async def say(self, line: str) -> None:
        """Send a line, and wait for everything that the bot has to say to it."""
        try:
            update = Update.de_json(self._update(line), self._application.bot)
        except Refusal as refusal:
            return self._show(refusal.phrase.plain(self._language))
        await self._application.process_update(update)
        return await self._plugin.idle()

    def greeting(self) -> str:
        return Phrase("console-greeting").plain(self._language)

    def _update(self, line: str) -> Json:
        if number := re.fullmatch(r"/([0-9]{1,3})", line):
            if update := self._terminal.presses(int(number[1])):
                return update
            raise Refusal("console-no-button")
        if line.split()[0] != "/send":
            return self._terminal.says(line)
        try:
            _, path, *caption = shlex.split(line)
            [source] = open_sources([Path(path).expanduser()])
        except Refusal:
            raise
        except ValueError:
            raise Refusal("console-send-usage") from None
        return self._terminal.sends(source.name, source.data, " ".join(caption))
