"""Every speed and memory figure: python -m tests.benchmarks.speed DATA_FOLDER [PART...]"""

import argparse
import asyncio
from pathlib import Path

from tests.benchmarks.speed import features, headlines, load, memory, scaling
from tests.benchmarks.speed.bench import Bench

PARTS = {
    "classify": scaling.classify_beside_peers,
    "throughput": load.throughput,
    "headlines": headlines.headlines,
    "growth": scaling.growth,
    "import": scaling.importing,
    "start": load.start,
    "memory": memory.at_rest,
    "latency": load.latency,
    "senders": memory.ever_new_senders,
    "features": features.every_interface,
}


async def main(data, parts):
    for part in parts or PARTS:
        print(f"\n## {part}", flush=True)
        async with Bench(data) as bench:
            await PARTS[part](bench)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=lambda path: Path(path).resolve())
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
asyncio.run(main(**vars(parser.parse_args())))
