"""Kills and failovers at length: python -m tests.benchmarks.durability

Each run ends by checking that nothing was lost or doubled, and fails if anything was. The
PostgreSQL runs start a server of their own, with the programs that `pg_config` names.
"""

import argparse
import asyncio
import statistics
from contextlib import chdir
from tempfile import TemporaryDirectory

from tests.fake_telegram import FakeTelegram
from tests.standalone.ordeals import fail_over, kill_repeatedly
from tests.standalone.postgres import private_server


async def sqlite(options):
    async with FakeTelegram() as telegram:
        url = "sqlite:///fenlei.db"
        _show(await kill_repeatedly(telegram, url, options.mode, options.kills, options.seed))


async def postgresql(options):
    async with FakeTelegram() as telegram, private_server() as server:
        url = server.url
        _show(await kill_repeatedly(telegram, url, options.mode, options.kills, options.seed))


async def failover(options):
    async with FakeTelegram() as telegram, private_server() as server:
        tally, seconds = await fail_over(telegram, server, options.rounds, options.seed)
    _show(tally)
    for event, times in seconds.items():
        middle, worst = statistics.median(times), max(times)
        print(f"  from {event}: median {middle:.2f} s, worst {worst:.2f} s")


def _show(tally):
    for name, number in sorted(tally.items()):
        print(f"  {name}: {number:,}")
    print("  nothing lost, nothing doubled, and the counts equal a recount")


def main():
    runs = {run.__name__: run for run in (sqlite, postgresql, failover)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=runs)
    parser.add_argument("--mode", choices=["polling", "webhook"], default="polling")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in [options.only] if options.only else runs:
        print(name, flush=True)
        # An empty folder keeps the bot from the developer's .env file.
        with TemporaryDirectory() as folder, chdir(folder):
            asyncio.run(runs[name](options))


if __name__ == "__main__":
    main()
