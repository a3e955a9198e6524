"""The bot's private chat in a terminal, with the user as its owner."""

import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from telegram import Update
from telegram.ext import ApplicationBuilder

from fenlei.catalogue import Phrase, Refusal
from fenlei.files import Source, open_sources
from fenlei.plugin import Fenlei
from fenlei.settings import Settings
from fenlei.standalone.terminal import BOT_ID, USER_ID, Json, Terminal
from fenlei.telegram.runtime import Feature


class Console:
    def __init__(self, settings: Settings, show: Callable[[str], None], language: str) -> None:
        self._language = language
        self._terminal = terminal = Terminal(show, language)
        builder = ApplicationBuilder().token(f"{BOT_ID}:console").updater(None).job_queue(None)
        self._application = builder.request(terminal).get_updates_request(terminal).build()
        own = settings.model_copy(update={"owners": frozenset({USER_ID}), "send_limits": False})
        self._plugin = Fenlei(own, features=set(Feature)).attach(self._application)

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        async with self._application, self._plugin:
            yield

    async def say(self, line: str) -> None:
        """Send a line, and wait for everything that the bot has to say to it."""
        try:
            update = Update.de_json(self._update(line), self._application.bot)
        except Refusal as refusal:
            return self._terminal.tell(refusal.phrase)
        await self._application.process_update(update)
        return await self._plugin.idle()

    def greeting(self) -> str:
        return Phrase("console-greeting").plain(self._language)

    def _update(self, line: str) -> Json:
        if number := re.fullmatch(r"/([0-9]{1,3})", line):
            return self._terminal.presses(int(number[1]))
        if sending := re.fullmatch(r"/send(\s.*)?", line, re.DOTALL):
            return self._terminal.sends(*_file_and_caption(sending[1] or ""))
        return self._terminal.says(line)


def _file_and_caption(typed: str) -> tuple[Source, str]:
    """The path may be quoted, or escaped as a terminal does with a file that is dropped on it."""
    match = re.fullmatch(r"""\s*(?:"(.+?)"|'(.+?)'|((?:\\ |\S)+))\s*(.*)""", typed, re.DOTALL)
    if match is None:
        raise Refusal("console-send-usage")
    path = Path(match[1] or match[2] or match[3].replace("\\ ", " ")).expanduser()
    if path.is_dir():
        raise Refusal("console-send-folder", path=str(path))
    [source] = open_sources([path])
    return source, match[4]
