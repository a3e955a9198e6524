"""Time reading, exporting and labelling files: `python -m tests.benchmarks.files DATA_FOLDER`.

Rows are drawn from the folder's `*/train.tsv`. Classifying is left out. The stall is the longest
that another thread, such as the event loop's, had to wait during the largest run.
"""

import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from fenlei.files import FORMATS, Options, Source, export, open_sources, read_examples, read_sheet

SIZES = (1_000, 10_000, 100_000)


def sources(examples):
    yield from (Source(f"a.{format}", export(examples, format)) for format in FORMATS)
    tsv = "".join(f"{category}\t{text}\n" for category, text in examples)
    yield Source("a.tsv", tsv.encode())
    yield Source("gbk.tsv", tsv.encode("gb18030"))
    yield Source("list.txt", "".join(f"{text}\n" for _, text in examples).encode())
    yield Source("fasttext.txt", "".join(f"__label__{c} {t}\n" for c, t in examples).encode())
    yield Source("a.json", json.dumps([{"label": c, "text": t} for c, t in examples]).encode())
    messages = [message(number, text) for number, (_, text) in enumerate(examples)]
    chat = {"type": "private_group", "messages": messages}
    yield Source("result.json", json.dumps(chat, ensure_ascii=False, indent=1).encode())


def message(number, text):
    about = {"id": number, "type": "message", "date_unixtime": "1704888000", "from_id": "user1"}
    return about | {"text": text, "text_entities": [{"type": "plain", "text": text}]}


def label(source):
    sheet = read_sheet(source)
    sheet.labelled([("ham", 0.5)] * len(sheet.texts))


def jobs(examples):
    for format in FORMATS:
        yield f"export {format}", partial(export, examples, format)
    for source in sources(examples):
        options = Options("ham" if source.name == "result.json" else None)
        yield f"read {source.name}", partial(read_examples, [source], options)
        yield f"label {source.name}", partial(label, source)


def measure(job):
    """The job's CPU time and the longest stall, both in milliseconds of CPU time."""
    with ThreadPoolExecutor(1) as pool:
        start = last = time.process_time()
        future, stall = pool.submit(job), 0.0
        while not future.done():
            time.sleep(0.005)
            now = time.process_time()
            stall, last = max(stall, now - last), now
        future.result()
    return (time.process_time() - start) * 1000, stall * 1000


def main(folder):
    rows = read_examples(open_sources(sorted(folder.glob("*/train.tsv")))).rows
    results = {}
    for size in (10, *SIZES):  # The first round only loads the libraries.
        examples = [row[:2] for row in random.Random(0).choices(rows, k=max(size, 100))]
        for name, job in jobs(examples):
            results.setdefault(name, []).append(measure(job))
    print("| ms |", " | ".join(f"{size:,}" for size in SIZES), "| stall |\n|---|---|---|---|---|")
    for name, (_, *runs) in sorted(results.items()):
        print(f"| {name} |", " | ".join(f"{ms:,.0f}" for ms, _ in runs), f"| {runs[-1][1]:.0f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
