"""Reading the data folder: a folder for each set, with `category<TAB>text` files in it."""

from collections import defaultdict
from pathlib import Path

SPAM_SETS = ("sms_en", "sms_zh", "youtube_en", "telegram_ru")
TOPIC_SETS = ("news_zh", "intents_zh", "reviews_zh", "terms_zh", "banking_en", "intents_en")
SETS = SPAM_SETS + TOPIC_SETS

Rows = list[tuple[str, str]]


def read(folder: Path, name: str, part: str) -> Rows:
    """The (category, text) rows of a set's `train`, `test` or `all` file, in file order."""
    rows = (line.partition("\t") for line in _lines(folder / name / f"{part}.tsv"))
    return [(category, text) for category, _, text in rows]


def off_topic(folder: Path) -> list[str]:
    """Texts that fit none of intents_en's categories."""
    return _lines(folder / "intents_en" / "off_topic.txt")


def shots(rows: Rows, count: int, draw: int = 0) -> Rows:
    """Each category's `draw`-th run of `count` rows, in file order."""
    seen = defaultdict(int)
    chosen = []
    for category, text in rows:
        if seen[category] // count == draw:
            chosen.append((category, text))
        seen[category] += 1
    return chosen


def _lines(path: Path) -> list[str]:
    # Not splitlines, which also breaks at separators that the texts contain.
    return [line for line in path.read_bytes().decode().split("\n") if line]
