"""The fake as a whole: Telegram's state, the record of its traffic, and the means to wait."""

import asyncio
import hashlib
import time
from contextlib import asynccontextmanager
from itertools import count

from . import members
from .chats import Chat, File
from .faults import Fault, SendingLimits
from .server import HOST, Server
from .updates import Changes, Updates

BOT_ID = 7_000_000_001


class FakeTelegram:
    def __init__(self, *, privacy_mode=False, send_limits=False, patience_seconds=15):
        self.token = f"{BOT_ID}:{'fake-token-' * 3}00"
        self.username = "fenlei_test_bot"
        self.me = {"id": BOT_ID, "is_bot": True, "first_name": "Fenlei", "username": self.username}
        self.privacy_mode = privacy_mode
        self.send_limits = send_limits
        self.patience_seconds = patience_seconds
        self.clock = time.time
        self.idle = None  # An async function that returns once the bot has nothing left to do.

        self.users = {BOT_ID: self.me}
        self.chats = {}
        self.files = {}
        self.menus = {}
        self.presses = {}
        self.sent = []
        self.calls = []
        self.faults = []
        self.serials = count(1)

        self.limits = SendingLimits()
        self.changes = Changes()
        self.updates = Updates(self.changes)
        self.server = Server(self)

    async def __aenter__(self):
        await self.server.start()
        return self

    async def __aexit__(self, *_):
        await self.server.stop()
        await self.updates.close()
        if self.server.crashes:
            raise ExceptionGroup("the fake Bot API crashed", self.server.crashes)

    @property
    def url(self):
        return f"http://{HOST}:{self.server.port}"

    @property
    def now(self):
        return int(self.clock())

    @property
    def refused(self):
        return [call for call in self.calls if call.error]

    def called(self, method):
        return [call for call in self.calls if call.method == method]

    def menu(self, scope="default", language="", chat_id=None, user_id=None):
        commands = self.menus.get((scope, language, chat_id, user_id), [])
        return {command["command"]: command["description"] for command in commands}

    def fail(self, method, kind, **options):
        """Make the next call of a method go wrong. `Fault` has the kinds and the options."""
        self.faults.append(fault := Fault(method, kind, **options))
        return fault

    async def until(self, condition):
        """Wait for a condition, which is tried again after every call and update."""
        async with self._patiently("the condition did not come true"):
            return await self.changes.until(condition)

    async def listening(self, since=0):
        """Wait for the bot to ask for updates, in a call past the first `since`."""
        asking = ("getUpdates", "setWebhook")
        async with self._patiently("the bot did not ask for updates"):
            await self.changes.until(lambda: any(c.method in asking for c in self.calls[since:]))

    async def settle(self):
        """Wait until the bot has confirmed every update, and done what follows from them."""
        while True:
            next_id = self.updates.next_id
            async with self._patiently("the bot did not confirm its updates"):
                await self.changes.until(lambda: not self.updates.unconfirmed)
            if self.idle:
                async with self._patiently("the bot did not become idle"):
                    await self.idle()
            # What the bot did, such as a ban, may have made further updates.
            if self.updates.next_id == next_id:
                return

    def new_user(self, name, **fields):
        user = {"id": 5_000_000_000 + next(self.serials), "is_bot": False, "first_name": name}
        self.users[user["id"]] = user = user | fields
        return user

    def new_chat(self, kind, **fields):
        base = 4_000_000_000 if kind == "group" else 1_002_000_000_000
        chat = Chat({"id": -base - next(self.serials), "type": kind, **fields}, lambda: self.now)
        self.chats[chat.id] = chat
        return chat

    def store(self, name, data):
        """Keep a file. The same bytes always get the same `file_unique_id`."""
        file = File(f"file{next(self.serials)}", hashlib.sha256(data).hexdigest()[:16], name, data)
        self.files[file.id] = file
        return file

    def deliver(self, message, kind="message"):
        """Queue a message for the bot, if the bot can see it."""
        return self.updates.offer(kind, message.data) if self._visible(message) else None

    def change_member(self, chat, member, by):
        """Change someone's standing, and tell the bot if Telegram would."""
        user = member["user"]
        old, chat.members[user["id"]] = chat.member(user), member
        change = {"chat": chat.data, "from": by, "date": self.now}
        change |= {"old_chat_member": old, "new_chat_member": member}
        if old == member:
            return None
        if user == self.me:
            return self.updates.offer("my_chat_member", change)
        watching = members.is_admin(chat.member(self.me))
        return self.updates.offer("chat_member", change) if watching else None

    def _visible(self, message):
        bot = message.chat.member(self.me)
        if message.chat.type == "private" or members.is_admin(bot):
            return True
        return members.is_present(bot) and (not self.privacy_mode or self._concerns_bot(message))

    def _concerns_bot(self, message):
        service = {"new_chat_members", "left_chat_member", "forum_topic_created"}
        if message.data.keys() & {*service, "migrate_to_chat_id", "migrate_from_chat_id"}:
            return True
        if message.text.startswith("/"):
            return message.text.split()[0].partition("@")[2].lower() in ("", self.username)
        return message.data.get("reply_to_message", {}).get("from") == self.me

    @asynccontextmanager
    async def _patiently(self, failure):
        try:
            async with asyncio.timeout(self.patience_seconds):
                yield
        except TimeoutError:
            calls = "".join(f"\n  {c.method}: {c.error or c.status}" for c in self.calls[-8:])
            waited = f"{failure} within {self.patience_seconds} s"
            raise AssertionError(f"{waited}. The last calls:{calls or ' none'}") from None
