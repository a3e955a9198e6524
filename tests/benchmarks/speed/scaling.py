"""How the costs of classifying, teaching and importing compare, and grow with the layer."""

from statistics import mean

from tests.benchmarks.lab import heading, row
from tests.benchmarks.speed.bench import PINNED, seconds, teach
from tests.fake_telegram import BotProcess

_SAMPLES = 300


async def classify_beside_peers(bench):
    command = (*PINNED, "-m", "tests.benchmarks.classify", str(bench.data))
    process = BotProcess(bench.telegram, command)
    assert await process.run() == 0, process.output
    print(process.output)


async def growth(bench):
    heading("mean cost", "1,000 examples", "100,000 examples", "ratio")
    for name in ("news_zh", "intents_en"):
        small, large = [await _costs(bench, name, size) for size in (1_000, 100_000)]
        for act in small:
            costs = (f"{each[act] * 1000:.2f} ms" for each in (small, large))
            row(f"{act}, {name}", *costs, f"{large[act] / small[act]:.2f}")


async def importing(bench):
    heading("command line", "rows", "import", "export", "classify --file", "import ÷ classify")
    real = [(name, bench.rows(name)) for name in ("sms_en", "sms_zh", "intents_en")]
    grown = [
        ("news_zh, spliced", bench.spliced("news_zh", size)) for size in (1_000, 10_000, 100_000)
    ]
    for name, rows in real + grown:
        bench.new_database()
        path = bench.file(rows)
        commands = ["import", path], ["export"], ["classify", "--file", path, "--column", 2]
        times = [await bench.command(*command) for command in commands]
        row(
            name,
            f"{len(rows):,}",
            *(f"{each:.1f} s" for each in times),
            f"{times[0] / times[2]:.1f}",
        )


async def _costs(bench, name, size):
    bench.new_database()
    unseen = bench.rows(name, "test")
    async with bench.service() as service:
        await teach(service, bench.spliced(name, size))
        asked = [
            await seconds(service.classify(text)) for _, text in unseen[_SAMPLES : 10 * _SAMPLES]
        ]
        taught = [await seconds(service.teach(*example)) for example in unseen[:_SAMPLES]]
    return {"classifying": mean(asked), "a stored teaching": mean(taught)}
