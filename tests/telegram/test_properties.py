"""Whatever anyone sends or presses, no handler crashes, and no group sees another's examples.

The `bot` fixture fails a test in which any error is logged.
"""

import random
from itertools import product

import pytest

from fenlei.telegram import routes
from fenlei.telegram.replies import button
from tests.fake_telegram import Person
from tests.telegram import oddities
from tests.telegram.groups.texts import AD

SEEDS = range(2)
VERBS = (*routes.BUTTONS, "me", "unheard-of")
SECRET = "xylophone"
SHOWING = ("/examples", f"/keywords {SECRET}s", "/categories", "/log", "/settings", "/export")
# What a bot cannot know beforehand. Anything else, such as broken markup, is its own fault.
EXCUSABLE = ("not modified", "not found", "can't be deleted", "can't initiate conversation")


class Crowd:
    """Every kind of sender, in one group and in private, acting at random."""

    def __init__(self, bot, group, seed):
        self.bot, self.telegram, self.group = bot, bot.telegram, group
        self.random = random.Random(seed)
        member = group.new_member("@everyone <b>bad.example", language="zh-hans", started=True)
        self.outsiders = [member.private, Person(self.telegram, "Stranger", started=True)]
        self.admins = [group.admin, group.admin.private]
        self.people = [*self.admins, member, *self.outsiders]
        self.posters = [group.channel, group.new_channel("<i>"), group.new_guest_bot(member)]
        self.posters += [group.anonymous]
        self.said = []

    async def gather(self):
        """Give the handlers something to work on: examples, a rule, a case and a connection."""
        for said in (f"/teach spam {AD}", "/teach news rates fall", "/rule spam mute", "/connect"):
            await self.group.admin.says(said)
        self.said.append((await self.group.member.says(AD)).message)

    def anyone(self):
        return self.random.choice(self.people + self.posters)

    def words(self, most=3):
        count = self.random.randint(0, most)
        return " ".join(self.random.choices(oddities.ARGUMENTS, k=count))

    def argument(self, command):
        """Odd words alone would seldom get past a command's first check."""
        return self.random.choice(["{}", *oddities.FORMS.get(command, ())]).format(self.words())

    def earlier(self, sender):
        """Something to reply to, half of the time."""
        there = [each for each in self.said if each.chat is sender.chat and not each.deleted]
        return self.random.choice(there[-5:]) if there and self.random.random() < 0.5 else None

    async def act(self, action):
        self.bot.skip(seconds=15)  # Or the bot would soon stop answering.
        exchange = await action
        self.said += [exchange.message, *exchange.sent]
        return exchange

    async def command(self, sender, name):
        text, reply_to = f"/{name} {self.argument(name)}".strip(), self.earlier(sender)
        if self.random.random() < 0.1:
            file = self.random.choice(oddities.FILES)
            return await self.act(sender.sends_file(*file, text[:500], reply_to=reply_to))
        return await self.act(sender.says(text, reply_to=reply_to))

    async def press(self, person, data):
        """A client can send any data, from any message of the bot's that it sees."""
        shown = [each for each in self.telegram.sent if each.chat is person.chat and not each.file]
        message = shown[-1] if shown else (await person.says("/help")).reply
        press = await self.act(
            person.presses(message, data=data.encode()[:64].decode(errors="ignore"))
        )
        assert press.answer is not None, f"{data} left its button spinning"
        return press

    async def follow(self, exchange):
        """Press on through the buttons that an answer offers."""
        for _ in range(3):
            shown = exchange.sent or [exchange.message]
            offered = [key for each in shown for key in each.keyboard if "callback_data" in key]
            if not offered:
                return
            data = self.random.choice(offered)["callback_data"]
            exchange = await self.press(self.random.choice(self.admins), data)


@pytest.fixture(params=SEEDS)
async def crowd(request, bot, group, telegram):
    crowd = Crowd(bot, group, request.param)
    await crowd.gather()
    yield crowd
    errors = [str(call.error).lower() for call in telegram.refused]
    assert [error for error in errors if not any(sign in error for sign in EXCUSABLE)] == []
    assert [message for message in telegram.sent if message.pings] == []


async def test_no_command_crashes_its_handler(crowd, owner):
    crowd.people += [owner, owner.at(crowd.group)]
    for name in crowd.random.sample(list(routes.COMMANDS), len(routes.COMMANDS)):
        for sender in (crowd.random.choice(crowd.admins), owner, crowd.anyone()):
            await crowd.follow(await crowd.command(sender, name))


async def test_no_button_data_crashes_its_handler(crowd, owner):
    choice, layer = crowd.random.choice, crowd.group.id
    for verb, count in product(VERBS, (1, 2, 3)):
        # An owner passes every check of rights, and numbers pass the parsing.
        numbers = [choice(["99", "-99", "9" * 10])] * count
        await crowd.press(owner, button("", verb, layer, *numbers).data)
        fields = crowd.random.choices(oddities.FIELDS, k=count)
        forged = button("", verb, choice([layer, layer, 0, choice(oddities.FIELDS)]), *fields)
        await crowd.press(choice([owner, *crowd.people]), forged.data)


async def test_no_kind_of_message_crashes_a_handler(crowd, owner, telegram):
    await crowd.group.admin.says("/block bad.example, 北京")
    for position in range(len(oddities.shapes("x", telegram))):
        for sender in (owner, crowd.group.new_member(crowd.words(1)[:64] or "x"), crowd.anyone()):
            text = crowd.random.choice([AD, crowd.words().strip() or "x"])
            said = await crowd.act(sender.says(**oddities.shapes(text, telegram)[position]))
            await crowd.follow(said)
            if said.message.text and not said.deleted:
                await crowd.act(sender.edits(said, crowd.words().strip()[:500] or "y"))
            if sender.group and not said.deleted:
                name = crowd.random.choice(["spam", "ham", "report", "why", "label", "teach news"])
                await crowd.act(crowd.group.admin.says(f"/{name}", reply_to=said))


async def test_no_group_sees_or_changes_anothers_examples(crowd, other_group, owner):
    await other_group.admin.says(f"/teach {SECRET}s rates fall, says the {SECRET}")
    await other_group.admin.says(f"/teach spam {AD} {SECRET}")
    await other_group.admin.says(f"/block {SECRET}")
    await other_group.member.says(f"a {SECRET} for sale")
    examples, stolen = await other_group.examples(), await _buttons_in(other_group)
    assert len(stolen) > 15

    for data in stolen:
        # With the layer swapped, the rights are real and only the ids are another group's.
        swapped = data.replace(str(other_group.id), str(crowd.group.id))
        _assert_discreet(await crowd.press(crowd.random.choice(crowd.people), data))
        _assert_discreet(await crowd.press(crowd.random.choice(crowd.admins), swapped))
    await crowd.group.admin.private.says(f"/connect {other_group.id}")
    await owner.says(f"/connect {other_group.id}")
    for said in ("/examples", "/categories", "/log", "/export", "/why rates fall", f"/label {AD}"):
        for person in (*crowd.admins, owner.at(crowd.group), crowd.random.choice(crowd.outsiders)):
            _assert_discreet(await crowd.act(person.says(said)))
    for name in routes.COMMANDS:
        _assert_discreet(await crowd.command(crowd.random.choice(crowd.admins), name))
    assert await other_group.examples() == examples


async def _buttons_in(group):
    """The data of every button that a group's own admin is shown, on two levels of /examples."""
    admin = group.admin
    for said in (*SHOWING, "/label rates fall", f"/drop {SECRET}s", "/erase"):
        await admin.says(said)
    listing = next(each for each in admin.inbox if "1" in each.buttons)
    await admin.private.presses(await admin.private.presses(listing, "1"), "Move")
    assert SECRET in listing.text
    return sorted({key["callback_data"] for m in admin.inbox + group.sent for key in m.keyboard})


def _assert_discreet(exchange):
    shown = [exchange.message, *exchange.sent]
    files = [each.file.data for each in shown if each.file]
    assert SECRET not in repr([exchange, shown, files])
