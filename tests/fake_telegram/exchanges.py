"""Something that happened in a chat, with what the bot did about it."""


class Exchange:
    """`message` is what was said. `text` and `buttons` are those of the bot's last reply."""

    def __init__(self, telegram, chat, message=None, update=None):
        self.chat = chat
        self.message = message
        self.update = update  # None if the bot was not told.
        self._telegram = telegram
        self._start = len(telegram.sent)
        self._end = None

    def __repr__(self):
        return f"<{self.message} answered by {self.sent}>"

    async def settled(self):
        """Wait for the bot. What it sends afterwards is no longer part of this exchange."""
        await self._telegram.settle()
        self._end = len(self._telegram.sent)
        return self

    async def repeated(self, *, new_id=False):
        """Deliver the same update once more."""
        again = Exchange(self._telegram, self.chat, self.message, self.update)
        if new_id:
            again.update = self._telegram.updates.push(self.update)
        else:
            self._telegram.updates.repeat(self.update)
        return await again.settled()

    @property
    def sent(self):
        return self._telegram.sent[self._start : self._end]

    @property
    def replies(self):
        return [message for message in self.sent if message.chat is self.chat]

    @property
    def elsewhere(self):
        return [message for message in self.sent if message.chat is not self.chat]

    @property
    def reply(self):
        assert self.replies, f"the bot said nothing in this chat: {self}"
        return self.replies[-1]

    @property
    def text(self):
        return self.reply.text

    @property
    def buttons(self):
        return self.reply.buttons

    @property
    def deleted(self):
        return self.message.deleted

    @property
    def reaction(self):
        return self.message.reaction


class Press(Exchange):
    """A press of a button. Unless the bot sent a new message, its reply is the one pressed."""

    answer = None  # "" if the bot answered without words, and None if it never did.
    alert = False

    def __repr__(self):
        return f"<press on {self.message} answered by {self.answer!r} and {self.sent}>"

    @property
    def reply(self):
        return (self.replies or [self.message])[-1]
