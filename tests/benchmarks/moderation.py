"""Replay messages through `fenlei run` under `/rule spam delete`, each from a new sender.

python -m tests.benchmarks.moderation DATA_FOLDER [SCENARIO...]
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

from fenlei import Service, Settings
from fenlei.naming import example_text
from fenlei.service.lessons import PROGRAM
from tests.benchmarks import datasets
from tests.fake_telegram import BotProcess, FakeTelegram, Group, Person

SMS_SETS = ("sms_zh", "sms_en")
BURST = 200
PATIENCE_SECONDS = 600


async def sms(folder):
    await replay("SMS", sms_rows(folder, "train"), sms_tests(folder))


async def topics(folder):
    taught = sms_rows(folder, "train") + datasets.read(folder, "news_zh", "train")
    await replay("SMS and ten topics", taught, sms_tests(folder))


async def only_spam(folder):
    spam = [row for row in sms_rows(folder, "train") if row[0] == "spam"]
    await replay("Only spam", spam, {"copies": spam, **sms_tests(folder)})


async def burst(folder):
    taught = sms_rows(folder, "train")
    spam = [text for category, text in taught if category == "spam"][:BURST]
    async with moderated(taught, send_limits=True) as (telegram, group, other):
        idle_seconds = await answer_seconds(telegram, other)
        start, posts = time.monotonic(), [group.new_member().posts(text) for text in spam]
        probes = asyncio.create_task(probe(telegram, other))
        await telegram.until(lambda: all(post.deleted for post in posts))
        print(f"Burst: {len(posts)} deleted in {time.monotonic() - start:.2f} s")
        waits = await probes
        print(f"  a second group waited {waits[0]:.2f} s when it asked right behind the burst,")
        print(f"  then {statistics.median(waits[1:]):.2f} s; when idle, {idle_seconds:.2f} s")
        limited = sum(call.status == 429 for call in telegram.calls)
        print(f"  {len(group.admin.inbox)} messages to the admin, {limited} calls over the limits")


def sms_rows(folder, part):
    return [row for name in SMS_SETS for row in datasets.read(folder, name, part)]


def sms_tests(folder):
    return {name: datasets.read(folder, name, "test") for name in SMS_SETS}


async def replay(title, taught, tests):
    async with moderated(taught, send_limits=False) as (telegram, group, _):
        for name, rows in tests.items():
            posts = [(category, group.new_member().posts(text)) for category, text in rows]
            await drain(telegram, group)
            shares = (share_deleted(posts, category) for category in ("spam", "ham"))
            print(f"{title}, {name}: deleted", ", ".join(filter(None, shares)))


def share_deleted(posts, category):
    fates = [post.deleted for truth, post in posts if truth == category]
    return fates and f"{sum(fates)}/{len(fates)} {category} ({statistics.mean(fates):.2%})"


async def drain(telegram, group):
    """A chat's deletions keep their order, so once this one is made, all before it are."""
    last = group.member.posts("The end")
    group.admin.posts("/remove", reply_to=last)
    await telegram.until(lambda: last.deleted)


async def probe(telegram, group):
    waits = []
    for _ in range(4):
        waits.append(await answer_seconds(telegram, group))
        await asyncio.sleep(1.05)  # Any sooner, and the answer would wait for the chat's own limit.
    return waits


async def answer_seconds(telegram, group):
    start, question = time.monotonic(), group.admin.posts("/label see you at the station")
    await telegram.until(lambda: question.replies)
    return time.monotonic() - start


@asynccontextmanager
async def moderated(taught, send_limits):
    """A bot in a process of its own, with a group that was taught these rows, and another."""
    async with FakeTelegram(send_limits=send_limits, patience_seconds=PATIENCE_SECONDS) as telegram:
        owner, groups = Person(telegram, "Owner"), (Group(telegram), Group(telegram, "Other"))
        with tempfile.TemporaryDirectory() as home:
            url = f"sqlite:///{home}/fenlei.db"
            await teach(url, groups[0], taught)
            await teach(url, groups[1], taught[:100])
            settings = {"database_url": url, "owners": [owner.id], "send_limits": send_limits}
            async with BotProcess(telegram, cwd=home, **settings):
                for group in groups:
                    await set_up(telegram, group, owner)
                await asyncio.sleep(3.2 * send_limits)  # Setting up has used the chats' allowance.
                yield telegram, *groups


async def teach(database_url, group, rows):
    async with Service(Settings(database_url=database_url)) as service:
        edits = {example_text(text): category for category, text in rows}
        await service.teaching.teach_many(group.id, edits, PROGRAM)


async def set_up(telegram, group, owner):
    await group.add_bot(owner.at(group))
    rule = group.admin.posts("/rule spam delete")
    await telegram.until(lambda: any("Rule set" in reply.text for reply in rule.replies))


SCENARIOS = {scenario.__name__: scenario for scenario in (sms, topics, only_spam, burst)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenarios", nargs="*", help=", ".join(SCENARIOS))
    arguments = parser.parse_args()
    for name in arguments.scenarios or SCENARIOS:
        asyncio.run(SCENARIOS[name](arguments.folder))


if __name__ == "__main__":
    main()
