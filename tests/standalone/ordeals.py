"""Kills and failovers under traffic. The tests run them briefly, and a benchmark at length."""

import asyncio
import random
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from functools import partial

from tests.fake_telegram import BotProcess
from tests.standalone.listeners import api_client, http_settings, mode_settings
from tests.standalone.traffic import Traffic
from tests.standalone.troubles import eventually

_PATIENCE_SECONDS = 120


async def kill_repeatedly(telegram, database_url, mode, kills, seed):
    """Fails if anything is lost or doubled. Gives a tally of what happened."""
    traffic, chance = Traffic(telegram, seed), random.Random(seed)
    async with _process(traffic, database_url, **mode_settings(mode)) as bot:
        await traffic.set_scene()
        async with traffic.flowing(traffic.teach, traffic.post, traffic.import_file):
            for kill in range(kills):
                # On a slow machine, no import would get as far as its last step otherwise.
                if kill % 3 == 2:
                    await traffic.next_import()
                await asyncio.sleep(chance.uniform(0, 2))
                traffic.tally["kills with updates in hand"] += bool(telegram.updates.unconfirmed)
                traffic.tally["kills during an import"] += traffic.importing
                await bot.kill()
                await bot.start()
        await traffic.verify(database_url)
    assert "ERROR" not in bot.output, bot.output
    return traffic.tally


async def fail_over(telegram, server, rounds, seed):
    """Each round kills the active one of two processes, and then crashes the database.

    Gives a tally, and the seconds that each recovery took.
    """
    traffic, chance, seconds = Traffic(telegram, seed), random.Random(seed), defaultdict(list)
    bots = [_process(traffic, server.url, **http_settings()) for _ in range(2)]
    async with AsyncExitStack() as stack:
        clients = {bot: await stack.enter_async_context(api_client(bot.settings)) for bot in bots}
        await stack.enter_async_context(bots[0])
        stack.push_async_callback(bots[1].kill)
        await stand_by(telegram, bots[1])
        await traffic.set_scene()
        for _ in range(rounds):
            roles = {(await clients[bot].get("/health")).json()["role"]: bot for bot in bots}
            active, standby = roles["active"], roles["standby"]
            lag = await _until_followed(traffic, clients[active], clients[standby])
            seconds["a teaching to its use by the standby"].append(lag)
            by_http = partial(traffic.teach_by, clients[standby])
            async with traffic.flowing(traffic.teach, traffic.post, by_http):
                await asyncio.sleep(chance.uniform(0.5, 1.5))
                await active.kill()
                seconds["a kill to the next answer"].append(await _until_answered(traffic))
                await stand_by(telegram, active)
                await asyncio.sleep(chance.uniform(0, 1))
                await server.crash()
                await asyncio.sleep(chance.uniform(0, 3))
                await server.start()
                seconds["a database restart to the next answer"].append(
                    await _until_answered(traffic)
                )
        await traffic.verify(server.url)
    assert all("Traceback" not in bot.output for bot in bots), [bot.output for bot in bots]
    return traffic.tally, seconds


async def stand_by(telegram, bot):
    since = len(bot.output)
    await bot.launch()
    await telegram.until(lambda: "stands by" in bot.output[since:])


def _process(traffic, database_url, **settings):
    traffic.telegram.patience_seconds = _PATIENCE_SECONDS
    settings |= {"database_url": database_url, "owners": [traffic.owner.id], "send_limits": False}
    return BotProcess(traffic.telegram, **settings)


async def _until_answered(traffic):
    start, teaching = time.monotonic(), traffic.teach_now()
    await traffic.telegram.until(lambda: traffic.answers(teaching))
    return time.monotonic() - start


async def _until_followed(traffic, teacher, follower):
    async def is_known():
        verdict = await follower.post("/v1/classify", json={"text": "rain"})
        return category in verdict.json()["scores"]

    category = f"new{traffic.tally['teachings over HTTP']}"
    assert not await is_known()
    await traffic.teach_by(teacher, category)
    start = time.monotonic()
    await eventually(is_known)
    return time.monotonic() - start
