"""Every other feature through each interface, at a usual size and at ten times that."""

import socket
from functools import partial
from statistics import median

import aiohttp

from tests.benchmarks.lab import heading, row
from tests.benchmarks.speed.bench import seconds

_SIZES = (1_500, 15_000)
_KEY = "benchmark"


async def every_interface(bench):
    usual, large = [await _measure(bench, size) for size in _SIZES]
    heading("150 categories", *(f"{size:,} examples" for size in _SIZES))
    for name in usual:
        row(name, *(f"{times[name] * 1000:,.1f} ms" for times in (usual, large)))


async def _measure(bench, size):
    bench.new_database()
    rows = bench.rows("intents_en")[:size]
    unseen = iter(text for _, text in bench.rows("intents_en", "test"))
    headlines = iter(text for _, text in bench.rows("news_zh", "test"))
    texts = {
        "a sentence": lambda: next(unseen),
        "4,096 characters": lambda: " ".join(next(unseen) for _ in range(150))[:4090],
        "4,096 Chinese characters": lambda: "，".join(next(headlines) for _ in range(300))[:4090],
    }
    path, names = bench.file(rows), sorted({category for category, _ in rows})
    times = await _command_line(bench, path, texts)
    times |= await _python(bench, texts)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    await bench.command("undo")
    async with bench.process(http_listen=port, http_key=_KEY):
        times |= await _chat(bench, path, texts, names, port)
    return times


async def _command_line(bench, path, texts):
    commands = {
        "--help": ["--help"],
        "import": ["import", path],
        "classify": ["classify", texts["a sentence"]()],
        "classify --file": ["classify", "--file", path, "--column", 2],
        "export": ["export"],
        "evaluate": ["evaluate"],
        "doctor": ["doctor"],
        "backup": ["backup", path.with_suffix(".backup")],
    }
    return {f"`fenlei {name}`": await bench.command(*words) for name, words in commands.items()}


async def _python(bench, texts):
    times = {}
    async with bench.service() as service:
        for kind, text in texts.items():
            times[f"Python: classify {kind}"] = await _typical(service.classify, text)
            times[f"Python: explain {kind}"] = await _typical(service.explain, text)
    return times


async def _chat(bench, path, texts, names, port):
    async def ask(text, until=lambda message: "Working" not in message.text):
        return await bench.answer(bench.owner.posts(text), until)

    async def ask_about(command, text):
        await ask((command + text)[:4096])

    async def confirmed(question, label, done):
        await bench.answer(bench.owner.taps(question, label), lambda message: done in message.text)

    def has_file(message):
        return "photo" in message.data or "document" in message.data

    document = bench.telegram.store(path.name, path.read_bytes()).as_document()

    async def import_file():
        preview = await bench.answer(bench.owner.posts(document=document), lambda m: m.buttons)
        await confirmed(preview, "Import", "Imported")

    await ask("预热")
    times = {"chat: preview and import": await seconds(import_file())}
    times["chat: `/undo` the import"] = await seconds(ask("/undo"))
    await import_file()
    for kind, text in texts.items():
        for command in ("", "/why ", f"/teach {names[0]} "):
            name = f"`{command.split()[0]}`" if command else "label"
            times[f"chat: {name} {kind}"] = await _typical(partial(ask_about, command), text)
    for command in ("/categories", "/examples", "/examples card", f"/keywords {names[0]}"):
        times[f"chat: `{command}`"] = await _typical(partial(ask, command))
    times["chat: `/stats`, with its picture"] = await _typical(partial(ask, "/stats", has_file))
    times["chat: `/export`"] = await _typical(partial(ask, "/export", has_file))
    times["chat: `/rename`"] = await seconds(ask(f"/rename {names[1]} renamed"))
    question = await ask(f"/merge {names[2]} {names[3]}")
    times["chat: `/merge`"] = await seconds(confirmed(question, "Merge", "Merged"))
    return times | await _http(port, texts, names[0])


async def _http(port, texts, category):
    async def post(path, text, **more):
        async with session.post(path, json={"text": text, **more}) as response:
            assert response.ok, await response.text()

    times, headers = {}, {"Authorization": f"Bearer {_KEY}"}
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", headers=headers) as session:
        for kind, text in texts.items():
            times[f"HTTP: classify {kind}"] = await _typical(partial(post, "/v1/classify"), text)
        teach = partial(post, "/v1/teach", category=category)
        times["HTTP: teach a sentence"] = await _typical(teach, texts["a sentence"])
    return times


async def _typical(work, *sources):
    """The median of three runs, each with fresh arguments."""
    return median([await seconds(work(*(source() for source in sources))) for _ in range(3)])
