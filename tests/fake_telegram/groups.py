"""Groups, their usual cast, and the changes of membership that Telegram reports."""

from . import members
from .exchanges import Exchange
from .members import MODERATOR
from .people import AS_CHANNEL, LINKED_CHANNEL, Person, Speaker


class Group:
    """A "supergroup", a "forum" or a basic "group", without the bot until it is added.

    The `new_` methods set the scene and tell the bot nothing. The async ones are events.
    """

    def __init__(self, telegram, title="Group", kind="supergroup"):
        self.telegram = telegram
        shape = {"kind": "supergroup", "is_forum": True} if kind == "forum" else {"kind": kind}
        self.chat = telegram.new_chat(title=title, **shape)
        self.creator = self.new_member("Creator")
        self.chat.members[self.creator.id] = members.creator(self.creator.user)
        self.admin = self.new_admin(started=True)
        self.member = self.new_member()
        if kind != "group":
            self.anonymous = self.new_admin("Anonymous admin", anonymous=True)
            self.channel = self._linked_channel()

    @property
    def id(self):
        return self.chat.id

    @property
    def sent(self):
        """Everything that the bot has sent here."""
        return [message for message in self.telegram.sent if message.chat is self.chat]

    @property
    def has_bot(self):
        return members.is_present(self.chat.member(self.telegram.me))

    def new_member(self, name="Member", **traits):
        return Person(self.telegram, name, **traits).at(self)

    def new_admin(self, name="Admin", rights=MODERATOR, anonymous=False, **traits):
        admin = self.new_member(name, **traits)
        self.chat.members[admin.id] = members.administrator(admin.user, rights, anonymous)
        return admin

    def new_channel(self, title="Channel"):
        """A member who posts as a channel of their own."""
        channel = self.telegram.new_chat("channel", title=title)
        return Speaker(self.telegram, self, {"from": AS_CHANNEL, "sender_chat": channel.data})

    def new_guest_bot(self, caller):
        """A bot from outside the group, summoned by a person or by a channel."""
        bot = self.telegram.new_user("Guest bot", is_bot=True, username="guest_bot")
        if isinstance(caller, Person):
            summoner = {"guest_bot_caller_user": caller.user}
        else:
            summoner = {"guest_bot_caller_chat": self.telegram.chats[caller.id].data}
        return Speaker(self.telegram, self, {"from": bot, **summoner})

    def new_topic(self, name="Topic"):
        """Open a forum topic, and return the id to pass as `thread`."""
        topic = {"name": name, "icon_color": 0x6FB9F0}
        opening = self.chat.add({"from": self.creator.user, "forum_topic_created": topic})
        opening.change({"message_thread_id": opening.id, "is_topic_message": True})
        return opening.id

    async def add_bot(self, by=None, rights=MODERATOR):
        """Add the bot as an admin with these rights, or with None as an ordinary member."""
        bot = self.telegram.me
        member = members.ordinary(bot) if rights is None else members.administrator(bot, rights)
        return await self._change(member, by, new_chat_members=[bot])

    async def promote_bot(self, rights=MODERATOR, by=None):
        return await self._change(members.administrator(self.telegram.me, rights), by)

    async def demote_bot(self, by=None):
        return await self._change(members.ordinary(self.telegram.me), by)

    async def remove_bot(self, by=None):
        bot = self.telegram.me
        self.telegram.updates.offer("message", self._service(by, left_chat_member=bot).data)
        return await self._change(members.banned(bot), by)

    async def promote(self, person, rights=MODERATOR, anonymous=False):
        return await self._change(members.administrator(person.user, rights, anonymous))

    async def appoint(self, rights=MODERATOR, **traits):
        """A new admin, who has started the bot, and whom the bot hears of."""
        admin = self.new_member("New admin", started=True, **traits)
        await self.promote(admin, rights)
        return admin

    async def demote(self, person):
        return await self._change(members.ordinary(person.user))

    async def join(self, person):
        member = members.ordinary(person.user)
        return await self._change(member, person, new_chat_members=[person.user])

    async def leave(self, person):
        return await self._change(members.left(person.user), person, left_chat_member=person.user)

    async def migrate(self):
        """Become a supergroup, with a new id. The cast follows."""
        old, bot = self.chat, self.telegram.me
        new = self.telegram.new_chat("supergroup", title=old.data["title"])
        new.members = {key: member for key, member in old.members.items() if key != bot["id"]}
        # The bot may well hear that it is in the supergroup before it hears of the move.
        self.telegram.change_member(new, old.member(bot), by=self.creator.user)
        self.telegram.deliver(self._service(migrate_to_chat_id=new.id))
        old.migrated_to, self.chat = new.id, new
        arrival = self._service(migrate_from_chat_id=old.id)
        return await Exchange(self.telegram, new, arrival, self.telegram.deliver(arrival)).settled()

    async def _change(self, member, by=None, **service):
        update = self.telegram.change_member(self.chat, member, (by or self.creator).user)
        message = self._service(by, **service) if service else None
        if message:
            self.telegram.deliver(message)
        return await Exchange(self.telegram, self.chat, message, update).settled()

    def _service(self, by=None, **fields):
        return self.chat.add({"from": (by or self.creator).user, **fields})

    def _linked_channel(self):
        channel = self.telegram.new_chat("channel", title="Linked channel")
        self.chat.linked_chat_id = channel.id
        origin = {"type": "channel", "chat": channel.data, "message_id": 1}
        sender = {"from": LINKED_CHANNEL, "sender_chat": channel.data, "is_automatic_forward": True}
        sender["forward_origin"] = {**origin, "date": self.telegram.now}
        return Speaker(self.telegram, self, sender)
