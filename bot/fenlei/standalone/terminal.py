"""A terminal that plays the Bot API's part, so that the console runs the bot's own handlers."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from telegram.request import BaseRequest, RequestData

from fenlei.catalogue import Phrase, Refusal, without_markup
from fenlei.files import Source

# Telegram has no users with these ids.
USER_ID = 2
BOT_ID = 3

# No real bot can have this username, so an invitation link cannot reach a stranger's.
_BOT = {"id": BOT_ID, "is_bot": True, "first_name": "Fenlei", "username": "YOUR-BOT"}
_USER = {"id": USER_ID, "is_bot": False, "first_name": "Console"}
_CHAT = {"id": USER_ID, "type": "private", "first_name": "Console"}

Json = dict[str, Any]


class Terminal(BaseRequest):
    def __init__(self, show: Callable[[str], None], language: str) -> None:
        self._print = show
        self._language = language
        self._user = _USER | {"language_code": language}
        # Updates and messages keep their effects apart from those of earlier sessions by these.
        self._ids = count(time.time_ns() // 1000)
        self._files: dict[str, bytes] = {}
        self._buttons: list[tuple[Json, str]] = []

    @property
    def read_timeout(self) -> None:
        return None

    async def initialize(self) -> None:
        pass

    async def shutdown(self) -> None:
        pass

    def says(self, text: str) -> Json:
        return self._update(message=self._message(self._user, text=text))

    def sends(self, file: Source, caption: str) -> Json:
        file_id = str(next(self._ids))
        self._files[file_id] = file.data
        document = {"file_id": file_id, "file_unique_id": file_id, "file_name": file.name}
        return self._update(message=self._message(self._user, document=document, caption=caption))

    def presses(self, number: int) -> Json:
        if not 1 <= number <= len(self._buttons):
            raise Refusal("console-no-button")
        message, data = self._buttons[number - 1]
        query = {"id": "0", "from": self._user, "chat_instance": "0"}
        return self._update(callback_query=query | {"message": message, "data": data})

    def tell(self, phrase: Phrase) -> None:
        self._show(phrase.plain(self._language))

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_: Any, **__: Any
    ) -> tuple[int, bytes]:
        name = url.rpartition("/")[2]
        if name in self._files:
            return 200, self._files[name]
        result = self._answer(name, request_data or RequestData())
        return 200, json.dumps({"ok": True, "result": result}).encode()

    def _answer(self, method: str, data: RequestData) -> object:
        parameters: Json = data.parameters
        match method:
            case "getMe":
                return _BOT
            case "getFile":
                file_id = parameters["file_id"]
                return {"file_id": file_id, "file_unique_id": file_id, "file_path": file_id}
            case "getChatAdministrators":
                return []
            case "sendMessage" | "editMessageText" | "sendDocument" | "sendPhoto":
                return self._display(parameters, data)
            case "answerCallbackQuery" if parameters.get("text"):
                self._show(parameters["text"])
        return True

    def _display(self, parameters: Json, data: RequestData) -> Json:
        message = self._message(_BOT)
        if parameters["chat_id"] != USER_ID:
            return message
        self._show(without_markup(parameters.get("text") or parameters["caption"]))
        for name, content, _ in data.multipart_data.values():
            assert isinstance(content, bytes)
            self.tell(_save(name, content))
        if rows := parameters.get("reply_markup", {}).get("inline_keyboard"):
            self._offer(message, [key for row in rows for key in row])
        return message

    def _offer(self, message: Json, keys: list[Json]) -> None:
        self._buttons = [(message, key["callback_data"]) for key in keys]
        self._show("  ".join(f"[/{number} {key['text']}]" for number, key in enumerate(keys, 1)))

    def _show(self, text: str) -> None:
        # The bot would take a closed pipe for an outage, and keep trying.
        with suppress(BrokenPipeError):
            self._print(text)

    def _update(self, **content: Json) -> Json:
        return {"update_id": next(self._ids), **content}

    def _message(self, sender: Json, **content: object) -> Json:
        header = {"message_id": next(self._ids), "date": int(time.time()), "chat": _CHAT}
        return header | {"from": sender} | content


def _save(name: str, content: bytes) -> Phrase:
    """Save a file in the working directory, and never over another."""
    path = wanted = Path(Path(name).name)
    copies = count(2)
    while path.exists():
        path = wanted.with_stem(f"{wanted.stem}-{next(copies)}")
    try:
        path.write_bytes(content)
    except OSError as error:
        return Phrase("output-unwritable", path=str(path.absolute()), cause=str(error.strerror))
    return Phrase("console-saved", path=str(path))
