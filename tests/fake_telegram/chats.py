"""Chats and their messages, as Telegram holds them."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import count

from . import members
from .entities import covered_text


@dataclass(frozen=True, slots=True)
class File:
    id: str
    unique_id: str
    name: str | None
    data: bytes

    def describe(self, **fields):
        identity = {"file_id": self.id, "file_unique_id": self.unique_id}
        return {**identity, "file_size": len(self.data), **fields}

    def as_document(self):
        return self.describe(file_name=self.name) if self.name else self.describe()

    def as_photo(self):
        return [self.describe(width=640, height=480)]


class Chat:
    def __init__(self, data, clock):
        self.data = data
        self.id = data["id"]
        self.type = data["type"]
        self.messages = {}
        self.members = {}
        self.banned_channels = set()
        self.reactions = None  # None allows every reaction.
        self.linked_chat_id = None
        self.migrated_to = None
        self.started = False
        self.blocked = False
        self._clock = clock
        self._message_ids = count(1)

    def member(self, user):
        member = self.members.get(user["id"]) or members.left(user)
        lapsed = 0 < member.get("until_date", 0) <= self._clock()
        return members.unsanctioned(member) if lapsed else member

    def find(self, message_id):
        message = self.messages.get(message_id)
        return None if message is None or message.deleted else message

    def add(self, fields, reply_to=None, thread=None):
        data = {"message_id": next(self._message_ids), "date": int(self._clock())}
        data |= {"chat": self.data, **self._threading(reply_to, thread), **fields}
        message = self.messages[data["message_id"]] = Message(self, data)
        return message

    def _threading(self, reply_to, thread):
        # In a thread, a message that replies to nothing replies to the thread's root.
        target = reply_to or (thread and self.messages[thread])
        if not target:
            return {}
        quoted = {key: value for key, value in target.data.items() if key != "reply_to_message"}
        fields = {"reply_to_message": quoted}
        if self.type == "supergroup":
            fields["message_thread_id"] = thread or target.data.get("message_thread_id", target.id)
        if self.messages.get(fields.get("message_thread_id"), target).data.get("is_topic_message"):
            fields["is_topic_message"] = True
        return fields


class Message:
    """A message as it stands now. `data` is replaced on a change, since updates share it."""

    __slots__ = ("chat", "data", "deleted", "file", "reaction")

    def __init__(self, chat, data):
        self.chat = chat
        self.data = data
        self.deleted = False
        self.reaction = None
        self.file = None

    def __repr__(self):
        return f"<message {self.id} in {self.chat.id}: {self.text!r} {self.buttons}>"

    @property
    def id(self):
        return self.data["message_id"]

    @property
    def text(self):
        return self.data.get("text") or self.data.get("caption", "")

    @property
    def entities(self):
        return self.data.get("entities") or self.data.get("caption_entities", [])

    @property
    def pings(self):
        return self.marked("mention", "text_mention")

    @property
    def links(self):
        return self.marked("url", "text_link", "email")

    @property
    def keyboard(self):
        rows = self.data.get("reply_markup", {}).get("inline_keyboard", [])
        return [button for row in rows for button in row]

    @property
    def buttons(self):
        return [button["text"] for button in self.keyboard]

    @property
    def reply_to(self):
        return self.chat.messages.get(self.data.get("reply_to_message", {}).get("message_id"))

    @property
    def thread(self):
        """The forum topic that it is in."""
        return self.data["message_thread_id"] if self.data.get("is_topic_message") else None

    def marked(self, *types):
        """The stretches of text under entities of these types."""
        return [covered_text(self.text, item) for item in self.entities if item["type"] in types]

    def button(self, label):
        """The button with this label, or else the only one whose label contains it."""
        exact = [button for button in self.keyboard if button["text"] == label]
        found = exact[:1] or [button for button in self.keyboard if label in button["text"]]
        assert len(found) == 1, f"{len(found)} buttons match {label!r} on {self}"
        return found[0]

    def change(self, fields):
        """Set these fields, and remove the empty ones."""
        self.data = {key: value for key, value in (self.data | fields).items() if value}

    def backdate(self, **age):
        self.change({"date": self.data["date"] - int(timedelta(**age).total_seconds())})
