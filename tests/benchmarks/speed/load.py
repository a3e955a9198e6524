"""The whole bot over HTTP: its rate, its start, and its answers while it is busy."""

import asyncio
import time
from itertools import count, cycle
from statistics import median, quantiles

from tests.benchmarks.lab import heading, row
from tests.benchmarks.speed.bench import BARE, peak_megabytes, seconds

ROUNDS = 5
ROUND_MESSAGES = 4_000


async def throughput(bench):
    heading("ordinary messages a second", "bare application", "Fenlei", "share")
    for name in ("sms_en", "sms_zh"):
        bench.new_database()
        [group] = await bench.groups(1)
        await bench.teach(bench.rows(name), group.id)
        talk = bench.spliced(name, ROUNDS * ROUND_MESSAGES + 1, "test", only="ham")
        bare, fenlei = [await _rate(bench, group, talk, command) for command in (BARE, ())]
        row(name, f"{bare:,.0f}", f"{fenlei:,.0f}", f"{fenlei / bare:.0%}")


async def start(bench):
    heading("start to first answer, 10,000 examples", "bare with jieba", "Fenlei", "ratio")
    for name in ("news_zh", "sms_zh", "intents_en"):
        bench.new_database()
        await bench.teach(bench.rows(name)[:10_000])
        text = bench.rows(name, "test")[0][1]
        rounds = [
            [await _first_answer(bench, text, command) for command in ((*BARE, "jieba"), ())]
            for _ in range(ROUNDS)
        ]
        bare, fenlei = map(median, zip(*rounds, strict=True))
        row(name, f"{bare:.2f} s", f"{fenlei:.2f} s", f"{fenlei / bare:.2f}")


async def latency(bench):
    groups = await bench.groups(100, shared=True)
    await bench.teach(bench.rows("sms_zh")[:1_000])
    data = bench.file(bench.spliced("news_zh", 100_000)).read_bytes()
    talk = [text for _, text in bench.spliced("sms_zh", 60_000, "test", only="ham")]
    async with bench.process() as bot:
        await bench.answer(bench.owner.posts("预热"))
        chatter = asyncio.create_task(_chatter(bench, groups, talk, per_second=200))
        importing = asyncio.create_task(seconds(_import(bench, data)))
        waits = await _ask_until(bench, groups, talk, importing)
        chatter.cancel()
        peak = peak_megabytes(bot)
    heading("while 100,000 rows import", "asked", "median", "99 in 100", "slowest")
    for command, times in (waits | {"all": sum(waits.values(), start=[])}).items():  # noqa: RUF017
        figures = median(times), quantiles(times, n=100, method="inclusive")[-1], max(times)
        row(command, len(times), *(f"{each * 1000:.0f} ms" for each in figures))
    print(f"\nPreview and import took {importing.result():.0f} s, and at most {peak:.0f} MB.")


async def _rate(bench, group, talk, command):
    texts, senders, rates = (text for _, text in talk), cycle(range(100, 600)), []
    async with bench.process(*command):
        bench.push(group, next(texts), next(senders))
        await bench.drained()
        await asyncio.sleep(2)
        for _ in range(ROUNDS):
            for _ in range(ROUND_MESSAGES):
                bench.push(group, next(texts), next(senders))
            rates.append(ROUND_MESSAGES / await seconds(bench.drained()))
    return median(rates)


async def _first_answer(bench, text, command):
    process, answer = bench.process(*command), bench.answer(bench.owner.posts(text))
    began = time.perf_counter()
    await process.launch()
    await answer
    elapsed = time.perf_counter() - began
    await bench.drained()
    await process.kill()
    return elapsed


async def _chatter(bench, groups, talk, per_second):
    began = time.perf_counter()
    for sent, group, text in zip(count(), cycle(groups), cycle(talk)):
        await asyncio.sleep(began + sent / per_second - time.perf_counter())
        bench.push(group, text, 100 + sent % 5_000)


async def _import(bench, data):
    document = bench.telegram.store("news.tsv", data).as_document()
    preview = await bench.answer(
        bench.owner.posts(document=document), lambda m: "Preview" in m.text
    )
    await bench.answer(bench.owner.taps(preview, "Import"), lambda m: "Imported" in m.text)


async def _ask_until(bench, groups, talk, importing):
    waits = {"/label": [], "/teach ham": [], "/categories": []}
    for command, group, text in zip(cycle(waits), cycle(groups), reversed(talk)):
        if importing.done():
            break
        asked = group.admin.posts(f"{command} {text}")
        answer = bench.answer(asked, lambda message, id=asked.message.id: _replies_to(message, id))
        waits[command].append(await seconds(answer))
        await asyncio.sleep(0.05)
    return waits


def _replies_to(message, message_id):
    return message.data.get("reply_to_message", {}).get("message_id") == message_id
