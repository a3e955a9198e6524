"""Whoever talks to the bot: people, and the channels and bots that post in groups."""

from copy import copy
from datetime import datetime

from . import members
from .entities import with_detected
from .exchanges import Exchange, Press


class Speaker:
    """Posts in a group, in messages that carry the given sender fields."""

    def __init__(self, telegram, group, sender):
        self.telegram = telegram
        self.group = group
        self._sender = sender

    @property
    def id(self):
        return self._sender.get("sender_chat", self._sender["from"])["id"]

    @property
    def chat(self):
        return self.group.chat

    @property
    def banned(self):
        return self.id in self.chat.banned_channels

    def posts(self, text=None, *, reply_to=None, thread=None, date=None, **fields):
        """Say something without waiting for the bot. `fields` go into the message as they are."""
        if date is not None:
            fields["date"] = int(date.timestamp() if isinstance(date, datetime) else date)
        fields = self._sender_fields() | _with_entities(text=text, **fields)
        message = self.chat.add(fields, _said(reply_to), thread)
        self.chat.started, self.chat.blocked = True, False
        return Exchange(self.telegram, self.chat, message, self.telegram.deliver(message))

    async def says(self, text=None, **options):
        return await self.posts(text, **options).settled()

    async def edits(self, said, text=None, **fields):
        message = _said(said)
        fields.setdefault("text" if "text" in message.data else "caption", text or message.text)
        cleared = {"entities": None, "caption_entities": None, "edit_date": self.telegram.now}
        message.change(cleared | _with_entities(**fields))
        update = self.telegram.deliver(message, "edited_message")
        return await Exchange(self.telegram, message.chat, message, update).settled()

    async def sends_file(self, name, data, caption=None, **options):
        file = self.telegram.store(name, data.encode() if isinstance(data, str) else data)
        return await self.says(document=file.as_document(), caption=caption, **options)

    async def sends_photo(self, caption=None, *, image=None, **options):
        """Send a picture. Those with the same `image` name share a `file_unique_id`."""
        return await self.says(photo=self._picture(image).as_photo(), caption=caption, **options)

    async def sends_sticker(self, image=None, **options):
        still = {"type": "regular", "is_animated": False, "is_video": False}
        sticker = self._picture(image).describe(width=512, height=512, **still)
        return await self.says(sticker=sticker, **options)

    async def sends_album(self, *captions, **options):
        """Send a photo for each caption, which may be None, and return an exchange for each."""
        options["media_group_id"] = str(next(self.telegram.serials))
        items = [
            self.posts(photo=self._picture().as_photo(), caption=caption, **options)
            for caption in captions
        ]
        return [await item.settled() for item in items]

    def _sender_fields(self):
        return self._sender

    def _picture(self, name=None):
        return self.telegram.store(None, (name or f"image {next(self.telegram.serials)}").encode())


class Person(Speaker):
    """A user in one chat: their private chat with the bot, unless placed `at` a group."""

    def __init__(self, telegram, name, *, language="en", started=False, **fields):
        self.user = telegram.new_user(name, language_code=language, **fields)
        super().__init__(telegram, None, {"from": self.user})
        self._private_chat = telegram.new_chat("private", id=self.id, first_name=name)
        self._private_chat.started = started

    def __repr__(self):
        return f"<{self.name} {self.id}>"

    @property
    def name(self):
        return self.user["first_name"]

    @property
    def chat(self):
        return self.group.chat if self.group else self._private_chat

    @property
    def private(self):
        """The same person, in their private chat with the bot."""
        return self.at(None)

    @property
    def inbox(self):
        """What the bot has sent them in private."""
        return [message for message in self.telegram.sent if message.chat is self._private_chat]

    @property
    def membership(self):
        return self.chat.member(self.user)

    @property
    def status(self):
        return self.membership["status"]

    @property
    def muted(self):
        return members.is_muted(self.membership)

    @property
    def banned(self):
        return self.status == "kicked"

    def at(self, group):
        """The same person in a group. If new to it, they have been a member all along."""
        if group:
            group.chat.members.setdefault(self.id, members.ordinary(self.user))
        person = copy(self)
        person.group = group
        return person

    def taps(self, shown, label=None, *, data=None):
        """Press a button without waiting. `data` forges what the button carries."""
        message = shown.reply if isinstance(shown, Exchange) else shown
        query = {
            "id": str(next(self.telegram.serials)),
            "from": self.user,
            "message": _as_seen(message),
            "chat_instance": str(message.chat.id),
            "data": message.button(label)["callback_data"] if data is None else data,
        }
        update = self.telegram.updates.offer("callback_query", query)
        press = Press(self.telegram, message.chat, message, update)
        self.telegram.presses[query["id"]] = press
        return press

    async def presses(self, shown, label=None, *, data=None):
        return await self.taps(shown, label, data=data).settled()

    async def blocks_bot(self):
        chat, bot = self._private_chat, self.telegram.me
        chat.blocked, chat.members[bot["id"]] = True, members.ordinary(bot)
        update = self.telegram.change_member(chat, members.banned(bot), by=self.user)
        return await Exchange(self.telegram, chat, update=update).settled()

    def _sender_fields(self):
        if self.membership.get("is_anonymous"):
            return {"from": ANONYMOUS_ADMIN, "sender_chat": self.chat.data}
        return self._sender


def _placeholder(user_id, name, username):
    return {"id": user_id, "is_bot": True, "first_name": name, "username": username}


ANONYMOUS_ADMIN = _placeholder(1087968824, "Group", "GroupAnonymousBot")
AS_CHANNEL = _placeholder(136817688, "Channel", "Channel_Bot")
LINKED_CHANNEL = {"id": 777000, "is_bot": False, "first_name": "Telegram"}


def _said(said):
    return said.message if isinstance(said, Exchange) else said


def _as_seen(message):
    if message.deleted:
        return {"chat": message.chat.data, "message_id": message.id, "date": 0}
    return message.data


def _with_entities(**fields):
    for text, entities in (("text", "entities"), ("caption", "caption_entities")):
        if fields.get(text):
            fields[entities] = with_detected(fields[text], fields.get(entities, ())) or None
    return {key: value for key, value in fields.items() if value is not None}
