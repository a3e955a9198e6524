"""What the measurements share. Whatever is measured gets one core, and the fake the others."""

import asyncio
import os
import random
import sys
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from fenlei import Service, Settings
from fenlei.service.groups import Group as StoredGroup
from fenlei.service.groups import Status
from fenlei.service.lessons import PROGRAM
from tests.benchmarks import datasets
from tests.fake_telegram import BotProcess, FakeTelegram, Group, Person, members

CORES = sorted(os.sched_getaffinity(0))
PINNED = ("taskset", "--cpu-list", str(CORES[-1]), sys.executable)
BARE = (*PINNED, str(Path(__file__).with_name("bare.py")))


class Bench(AsyncExitStack):
    def __init__(self, data):
        super().__init__()
        self.data = data
        self._serials = count(1)

    async def __aenter__(self):
        os.sched_setaffinity(0, CORES[:-1] or CORES)
        self.callback(os.sched_setaffinity, 0, CORES)
        self.folder = Path(self.enter_context(TemporaryDirectory()))
        self.telegram = await self.enter_async_context(FakeTelegram(patience_seconds=900))
        self.owner = Person(self.telegram, "Owner", started=True)
        self.new_database()
        return self

    def new_database(self):
        self.database_url = f"sqlite:///{self.folder / f'{next(self._serials)}.db'}"

    def rows(self, name, part="train"):
        return datasets.read(self.data, name, part)

    def spliced(self, name, size, part="train", only=None):
        """Any number of distinct rows, each made of halves of two real texts of one category."""
        texts, rng, rows = defaultdict(list), random.Random(0), {}
        real = [row for row in self.rows(name, part) if only in (None, row[0])]
        for category, text in real:
            texts[category].append(text)
        while len(rows) < size:
            category, first = rng.choice(real)
            rows[_halves(first)[0] + _halves(rng.choice(texts[category]))[1]] = category
        return [(category, text) for text, category in rows.items()]

    def file(self, rows):
        path = self.folder / f"{next(self._serials)}.tsv"
        path.write_text("".join(f"{category}\t{text}\n" for category, text in rows), "utf-8")
        return path

    def service(self):
        return Service(Settings(database_url=self.database_url))

    async def teach(self, rows, chat=0):
        async with self.service() as service:
            await teach(service, rows, chat)

    async def groups(self, number, shared=False):
        """Approved groups that the bot is in already."""
        groups = [Group(self.telegram) for _ in range(number)]
        async with self.service() as service, service.database.write():
            for group in groups:
                me = members.administrator(self.telegram.me, members.MODERATOR)
                group.chat.members[self.telegram.me["id"]] = me
                await service.groups.save(
                    StoredGroup(group.id, "Group", Status.APPROVED, shared=shared)
                )
        return groups

    def process(self, *command, **settings):
        command = command or (*PINNED, "-m", "fenlei", "run")
        usual = {"database_url": self.database_url, "owners": [self.owner.id], "send_limits": False}
        return BotProcess(self.telegram, command, cwd=self.folder, **usual | settings)

    async def command(self, *arguments):
        """The seconds that a command line takes."""
        process, start = (
            self.process(*PINNED, "-m", "fenlei", *map(str, arguments)),
            time.perf_counter(),
        )
        assert await process.run() == 0, process.output
        return time.perf_counter() - start

    async def answer(self, exchange, accepts=lambda message: True):
        """Wait for a new message, or an edit of the pressed one, that a condition accepts."""
        since = len(self.telegram.sent)
        shown = exchange.message.text

        def found():
            edited = [exchange.message] if exchange.message.text != shown else []
            return next(filter(accepts, [*self.telegram.sent[since:], *edited]), None)

        return await self.telegram.until(found)

    def push(self, group, text, sender_id):
        """A member's message, without the fake's bookkeeping."""
        sender = {"id": sender_id, "is_bot": False, "first_name": "Member"}
        header = {"message_id": 10_000 + next(self._serials), "date": self.telegram.now}
        message = header | {"chat": group.chat.data, "from": sender, "text": text}
        self.telegram.updates.push({"message": message})

    async def drained(self):
        await self.telegram.until(lambda: not self.telegram.updates.unconfirmed)
        self.telegram.updates.history.clear()
        self.telegram.calls.clear()


async def teach(service, rows, chat=0):
    edits = {text.strip(): category for category, text in rows}
    await service.teaching.teach_many(chat, edits, PROGRAM)
    await service.staging.sweep()


def megabytes(process):
    return psutil.Process(process.pid).memory_info().rss / 1e6


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


async def seconds(work):
    start = time.perf_counter()
    await asyncio.ensure_future(work)
    return time.perf_counter() - start


def _halves(text):
    middle = len(text) // 2
    cut = space if (space := text.find(" ", middle)) > 0 and text.isascii() else middle
    return text[:cut], text[cut:]
