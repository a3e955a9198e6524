"""A first run from end to end: import headlines, start the bot, and ask it about others."""

import re

from tests.benchmarks.lab import heading, row
from tests.benchmarks.speed.bench import seconds
from tests.fake_telegram import Person

ASKED = 2_000


async def headlines(bench):
    await bench.command("import", bench.data / "news_zh" / "train.tsv")
    rows = bench.rows("news_zh", "test")[:ASKED]
    async with bench.process():
        await bench.answer(bench.owner.posts("预热"))
        asked = [Person(bench.telegram, "Reader").posts(text) for _, text in rows]
        elapsed = await seconds(bench.telegram.until(lambda: len(bench.telegram.sent) > ASKED))
    answers = {message.chat.id: message.text for message in bench.telegram.sent}
    # An unknown text's answer lists the closest categories, best first.
    tops = [re.search(r"(\S+) [\d.]+%", answers[each.message.chat.id])[1] for each in asked]
    right = sum(top == category for top, (category, _) in zip(tops, rows, strict=True))
    heading("headlines asked in private", "top category right", "answers a second")
    row(f"{ASKED:,}", f"{right / ASKED:.1%}", f"{ASKED / elapsed:.0f}")
