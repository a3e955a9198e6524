"""A terminal that plays the Bot API's part, so that the console runs the bot's own handlers."""

import json
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from telegram.request import BaseRequest, RequestData

from fenlei.catalogue import Phrase, without_markup

# Telegram has no users with these ids.
USER_ID = 2
BOT_ID = 3

_BOT = {"id": BOT_ID, "is_bot": True, "first_name": "Fenlei", "username": "fenlei_console"}

Json = dict[str, Any]


class Terminal(BaseRequest):
    def __init__(self, show: Callable[[str], None], language: str) -> None:
        self._show = show
        self._language = language
        self._user = {
            "id": USER_ID,
            "is_bot": False,
            "first_name": "Console",
            "language_code": language,
        }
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
        return {"update_id": next(self._ids), "message": self._message(self._user, text=text)}

    def sends(self, name: str, data: bytes, caption: str) -> Json:
        self._files[file_id := str(next(self._ids))] = data
        document = {"file_id": file_id, "file_unique_id": file_id, "file_name": name}
        message = self._message(self._user, document=document, caption=caption)
        return {"update_id": next(self._ids), "message": message}

    def presses(self, number: int) -> Json | None:
        if not 1 <= number <= len(self._buttons):
            return None
        message, data = self._buttons[number - 1]
        query = {
            "id": "0",
            "from": self._user,
            "chat_instance": "0",
            "message": message,
            "data": data,
        }
        return {"update_id": next(self._ids), "callback_query": query}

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
                return dict.fromkeys(
                    ("file_id", "file_unique_id", "file_path"), parameters["file_id"]
                )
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
            self._show(
                Phrase("console-saved", path=str(_save(name, content))).plain(self._language)
            )
        if rows := parameters.get("reply_markup", {}).get("inline_keyboard"):
            keys = [key for row in rows for key in row]
            self._buttons = [(message, key["callback_data"]) for key in keys]
            self._show("  ".join(f"[/{n} {key['text']}]" for n, key in enumerate(keys, 1)))
        return message

    def _message(self, sender: Json, **content: object) -> Json:
        chat = {"id": USER_ID, "type": "private", "first_name": "Console"}
        header = {"message_id": next(self._ids), "date": int(time.time()), "chat": chat}
        return header | {"from": sender} | content


def _save(name: str, content: bytes) -> Path:
    """In the working directory, and never over another file."""
    wanted = Path(Path(name).name)
    choices = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    path = next(choice for choice in choices if not choice.exists())
    path.write_bytes(content)
    return path
