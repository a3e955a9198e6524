"""The resident memory of the running bot."""

import asyncio
from itertools import count, cycle, islice

from tests.benchmarks.lab import heading, row
from tests.benchmarks.speed.bench import megabytes, peak_megabytes, teach


async def at_rest(bench):
    heading("memory", "after 2,000 messages", "peak")
    for name in ("sms_zh", "news_zh", "intents_en"):
        bench.new_database()
        groups = await bench.groups(1, shared=True)
        await bench.teach(bench.rows(name)[:10_000])
        talk = [text for category, text in bench.rows(name, "test") if category != "spam"]
        row(f"10,000 examples of {name}", *await _after(bench, groups, talk))

    bench.new_database()
    groups = await bench.groups(1_000)
    languages = [iter(bench.spliced(name, 50_000)) for name in ("sms_en", "sms_zh")]
    async with bench.service() as service:
        for group, rows in zip(groups, cycle(languages)):
            await teach(service, islice(rows, 100), group.id)
    talk = [text for category, text in bench.rows("sms_zh", "test") if category == "ham"]
    row("1,000 active groups of 100 examples", *await _after(bench, groups, talk))


async def ever_new_senders(bench):
    groups = cycle(await bench.groups(10, shared=True))
    await bench.teach(bench.rows("sms_en"))
    talk, senders = iter(bench.spliced("sms_en", 500_000, "test", only="ham")), count(100)
    heading("messages, each from a new sender", "memory")
    async with bench.process() as bot:
        for thousands in range(10, 501, 10):
            for _, text in islice(talk, 10_000):
                bench.push(next(groups), text, next(senders))
            await bench.drained()
            if thousands == 10 or thousands % 100 == 0:
                row(f"{thousands},000", f"{megabytes(bot):.0f} MB")


async def _after(bench, groups, talk):
    async with bench.process() as bot:
        for sender, group, text in zip(range(100, 2_100), cycle(groups), cycle(talk)):
            bench.push(group, text, sender)
        await bench.drained()
        await asyncio.sleep(6)
        return [f"{measure(bot):.0f} MB" for measure in (megabytes, peak_megabytes)]
