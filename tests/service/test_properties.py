"""Any sequence of lessons leaves every layer equal to a simple model of it, and sound."""

import random
from contextlib import suppress

import pytest

from fenlei import Refusal, Service
from fenlei.service import writer
from tests.service.checks import assert_sound

AUTHOR = 7
CHATS = (0, -101, -102)
CATEGORIES = ("spam", "ham", "news", "城市")
WORDS = ("cheap", "pills", "lunch", "now", "北京", "欢迎", "你", "🙂", "42", "<b>", "é")


class Run:
    def __init__(self, service, seed):
        self.service = service
        self.random = random.Random(seed)
        self.history = {chat: [{}] for chat in CHATS}  # Each layer's states, for undoing.

    def text(self, chat):
        return " ".join([f"only{-chat}", *self.random.sample(WORDS, self.random.randint(1, 2))])

    def record(self, chat, state):
        if state != self.history[chat][-1]:
            self.history[chat].append(state)

    async def teach(self, chat, state):
        text = self.random.choice([self.text(chat), *list(state)[:1]])
        await self.service.teach(
            category := self.random.choice(CATEGORIES), text, chat, author=AUTHOR
        )
        self.record(chat, state | {text: category})

    async def bulk(self, chat, state):
        edits = {
            self.text(chat): self.random.choice(CATEGORIES)
            for _ in range(self.random.randint(2, 9))
        }
        await self.service.teaching.teach_many(chat, edits, AUTHOR)
        self.record(chat, state | edits)

    async def forget(self, chat, state):
        text = self.random.choice([self.text(chat), *state])
        assert await self.service.forget(text, chat, author=AUTHOR) == state.get(text)
        self.record(chat, {other: name for other, name in state.items() if other != text})

    async def rename(self, chat, state):
        old, new = self.random.sample(CATEGORIES, 2)
        await self.service.teaching.rename(chat, old, new, AUTHOR)
        self.record(chat, {text: new if name == old else name for text, name in state.items()})

    async def merge(self, chat, state):
        old, new = self.random.sample(CATEGORIES, 2)
        await self.service.teaching.dissolve(chat, old, new, AUTHOR)
        self.record(chat, {text: new if name == old else name for text, name in state.items()})

    async def drop(self, chat, state):
        await self.service.teaching.dissolve(
            chat, old := self.random.choice(CATEGORIES), None, AUTHOR
        )
        self.record(chat, {text: name for text, name in state.items() if name != old})

    async def undo(self, chat, state):
        await self.service.teaching.undo(
            chat, await self.service.teaching.last_lesson(chat, [AUTHOR])
        )
        self.history[chat].pop()
        stored = {text: name for name, text in await self.service.examples(chat)}
        # Undoing brings back everything but text that was forgotten for good.
        assert stored.items() <= self.history[chat][-1].items()
        assert stored == self.history[chat][-1] or self.has_forgotten
        self.history[chat][-1] = stored

    async def restart(self, chat, state):
        await self.service.close()
        self.service = await Service(self.service.settings).__aenter__()

    async def step(self):
        acts = [self.teach] * 4 + [self.undo] * 2
        acts += [self.bulk, self.forget, self.rename, self.merge, self.drop, self.restart]
        act, chat = self.random.choice(acts), self.random.choice(CHATS)
        self.has_forgotten |= act == self.forget
        with suppress(Refusal):
            await act(chat, self.history[chat][-1])
        stored = {text: name for name, text in await self.service.examples(chat)}
        assert stored == self.history[chat][-1]
        await assert_sound(self.service, chat)

    has_forgotten = False


@pytest.mark.parametrize("seed", range(6))
async def test_any_sequence_of_lessons_leaves_the_counts_equal_to_a_recount(
    service, seed, monkeypatch
):
    monkeypatch.setattr(writer, "FEW_EDITS", 4)
    run = Run(service, seed)
    try:
        for _ in range(60):
            await run.step()
        for chat in CHATS:
            assert all(
                text.startswith(f"only{-chat} ") for _, text in await run.service.examples(chat)
            )
            own = set(run.history[chat][-1].values())
            assert set((await run.service.classify("cheap 北京", chat)).scores) == own
    finally:
        await run.service.close()
