"""Steady teaching, importing and spam, with a record of what must have come of them."""

import asyncio
import random
from collections import Counter
from contextlib import asynccontextmanager
from itertools import count

from fenlei.doctor.counts import audit
from fenlei.service import Service
from fenlei.service.writer import FEW_EDITS
from fenlei.settings import Settings
from tests.fake_telegram import Group, Person
from tests.standalone.troubles import eventually, scalar

_CATEGORIES = ("news", "sport", "food")
_WORDS = ("rain", "match", "soup", "vote", "goal", "rice", "北京", "比赛", "米饭", "market")
_BLOCKED = "casino"
_BACKLOG = 6


class Traffic:
    def __init__(self, telegram, seed):
        self.telegram = telegram
        self.owner = Person(telegram, "Owner", started=True)
        self.group = Group(telegram)
        self.importing = False
        self.tally = Counter()
        self._random = random.Random(seed)
        self._serials = count()
        self._taught, self._shared = {}, {}
        self._commands, self._spam, self._talk = [], [], []
        self._flowing = False
        self._turn = asyncio.Lock()

    async def set_scene(self):
        await self.group.add_bot(self.owner.at(self.group))
        await self.group.admin.says(f"/block {_BLOCKED}")

    @asynccontextmanager
    async def flowing(self, *kinds):
        """Repeat each kind of activity, side by side, until the block ends."""

        async def repeat(activity):
            while self._flowing:
                await activity()
                await asyncio.sleep(0.01)

        self._flowing = True
        async with asyncio.TaskGroup() as tasks:
            for kind in kinds:
                tasks.create_task(repeat(kind))
            yield
            self._flowing = False

    async def teach(self):
        """Some teachings are undone, since an /undo that counted twice would show."""
        await self._room()
        self.teach_now()
        if self._random.random() < 0.3:
            self._commands.append(self.group.admin.posts("/undo"))
            self._taught.popitem()
            self.tally["undos"] += 1

    def teach_now(self):
        text, category = self._example()
        self._taught[text] = category
        self._commands.append(teaching := self.group.admin.posts(f"/teach {category} {text}"))
        self.tally["teachings"] += 1
        return teaching

    async def post(self):
        await self._room()
        member, (text, _) = self.group.new_member(), self._example()
        self._spam.append(member.posts(f"{text} {_BLOCKED}"))
        self._talk.append(member.posts(text))
        self.tally["deletions"] += 1

    async def import_file(self):
        """Small files are stored in place, and larger ones are staged."""
        size = self._random.choice([FEW_EDITS // 4, FEW_EDITS + 50])
        examples = dict(self._example() for _ in range(size))
        rows = "".join(f"{category},{text}\n" for text, category in examples.items())
        name = f"file-{next(self._serials)}.csv"
        file = self.telegram.store(name, f"category,text\n{rows}".encode())
        self.owner.posts(document=file.as_document(), caption="/import")
        preview = await self.telegram.until(lambda: self._preview(name))
        self.importing, press = True, self.owner.taps(preview, "Import")
        await self.telegram.until(
            lambda: any("Imported" in m.text for m in [preview, *press.replies])
        )
        self.importing = False
        self._shared |= examples
        self.tally.update({"imports": 1, "imported examples": size})

    async def next_import(self):
        """Wait until one more import is under way."""
        done = self.tally["imports"]
        await self.telegram.until(lambda: self.importing and self.tally["imports"] > done)

    async def teach_by(self, client, category="news"):
        """Teach over HTTP, repeating a request that is answered with 503."""

        async def answered():
            answer = await client.post("/v1/teach", json={"category": category, "text": text})
            return answer.status_code != 503 and answer.raise_for_status()

        text, _ = self._example()
        await eventually(answered, self.telegram.patience_seconds)
        self._shared[text] = category
        self.tally["teachings over HTTP"] += 1

    def answers(self, command):
        replies = (each for each in command.replies if each.reply_to is command.message)
        return [reply.text for reply in replies if "Nothing is stored yet" not in reply.text]

    async def verify(self, database_url):
        """Wait for the bot to finish, and hold what it stored and did against the record."""
        await self.telegram.settle()
        async with Service(Settings(database_url=database_url)) as service:
            await eventually(lambda: _owes_nothing(service.database), 120)
            await self._verify_layer(service, 0, self._shared)
            await self._verify_layer(service, self.group.id, self._taught)
            assert await scalar(service.database, "SELECT count(*) FROM cases") == len(self._spam)
            lessons = len(self._taught) + self.tally["imports"] + self.tally["teachings over HTTP"]
            assert await scalar(service.database, "SELECT count(*) FROM lessons") == lessons
        assert all(post.deleted for post in self._spam)
        assert not any(post.deleted for post in self._talk)
        self._verify_answers()

    async def _verify_layer(self, service, chat, expected):
        stored = [(text, category) for category, text in await service.examples(chat)]
        assert sorted(stored) == sorted(expected.items())
        assert (await audit(service.database, chat)).agrees

    def _verify_answers(self):
        for command in self._commands:
            answers = self.answers(command)
            assert len(set(answers)) == 1, (command.message, answers)
            assert "Learned" in answers[0] or command.message.text == "/undo", answers
            self.tally["repeated answers"] += len(answers) - 1

    def _example(self):
        words = self._random.choices(_WORDS, k=4)
        return f"{' '.join(words)} n{next(self._serials)}", self._random.choice(_CATEGORIES)

    def _preview(self, name):
        return next((each for each in self.owner.inbox if name in each.text and each.buttons), None)

    async def _room(self):
        async with self._turn:
            await self.telegram.until(lambda: self.telegram.updates.unconfirmed < _BACKLOG)


async def _owes_nothing(database):
    return await scalar(database, "SELECT count(*) FROM pending") == 0
