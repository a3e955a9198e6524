"""JSON and JSON Lines."""

import json
from collections.abc import Sequence
from typing import Any

from fenlei.catalogue import Phrase, Refusal
from fenlei.files import chats, limits
from fenlei.files.headers import names_both_columns, text_columns
from fenlei.files.plain import split_lines
from fenlei.files.tables import ABSENT, Place, Skipped, Table

# The hook also lets other threads run during a long parse.
_DECODER = json.JSONDecoder(object_hook=chats.without_entities, strict=False)


def is_json(text: str) -> bool:
    """Whether text under another suffix is JSON. A list's first line may be `[1] Beijing`."""
    start = "".join(text[:200].split())
    return start.startswith(('{"', '[{"', '[["', '["')) and text[-200:].strip().endswith(("]", "}"))


def read_json(text: str, file: str) -> list[Table]:
    limits.check_cells(sum(map(text.count, ",[{")) // 2, file)
    try:
        document = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        if table := _read_lines(text, file):
            return [table]
        raise Refusal(
            "file-json-broken", file=file, line=error.lineno, column=error.colno
        ) from error
    except (ValueError, RecursionError) as error:
        raise Refusal("file-json-shape", file=file) from error
    if chats.is_export(document):
        return chats.read_export(document, file)
    items = _items(document, file)
    return [_table(items, range(1, len(items) + 1), Place(file, unit="item"))]


def _read_lines(text: str, file: str) -> Table | None:
    """JSON Lines, if most lines are objects or arrays. A broken line is skipped."""
    items, numbers, skipped = [], [], []
    for number, line in enumerate(split_lines(text, file), 1):
        if item := _parse_line(line):
            items.append(item)
            numbers.append(number)
        elif line.strip():
            skipped.append(Skipped(Place(file, None, number), Phrase("file-skip-json")))
            if len(skipped) > len(items) + 20 or line.strip() in ("[", "{"):
                return None
    return _table(items, numbers, Place(file), skipped) if len(items) >= len(skipped) else None


def _parse_line(line: str) -> Any:
    try:
        return _DECODER.decode(line.rstrip().removesuffix(","))
    except (ValueError, RecursionError):
        return None


def _items(document: Any, file: str) -> list[Any]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        raise Refusal("file-json-shape", file=file)
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if any(text_columns([key]) and isinstance(document[key], str) for key in document):
        return [document]
    if document and all(isinstance(value, dict) for value in document.values()):
        return _indexed(document, file)
    if not lists:
        return [list(pair) for pair in document.items()]
    if names_both_columns(list(lists)):
        rows = zip(*lists.values(), strict=False)
        return [dict(zip(lists, row, strict=True)) for row in rows]
    return _listed(lists)


def _indexed(frame: dict[str, dict[str, Any]], file: str) -> list[Any]:
    """Records by their index, or as pandas saves them, each column's cells by their index."""
    if not text_columns(list(frame)):
        return list(frame.values())
    indexes = dict.fromkeys(index for column in frame.values() for index in column)
    limits.check_cells(len(frame) * len(indexes), file)
    return [{name: column.get(index) for name, column in frame.items()} for index in indexes]


def _listed(lists: dict[str, list[Any]]) -> list[Any]:
    """Texts under their categories, or records under wrappers such as `data` and `train`."""
    records = [item for items in lists.values() for item in items if isinstance(item, dict | list)]
    return records or [
        {"category": category, "text": text} for category, texts in lists.items() for text in texts
    ]


def _table(
    items: list[Any], numbers: Sequence[int], origin: Place, skipped: Sequence[Skipped] = ()
) -> Table:
    limits.check_rows(len(items), origin.file)
    if any(isinstance(item, list) for item in items[:20]):
        pairs = [item if isinstance(item, list) else [item] for item in items]
        return Table("json", origin, pairs, numbers, skipped=skipped)
    objects = [item if isinstance(item, dict) else {"text": item} for item in items]
    if key := _key_of_text_lists(objects[0] if objects else {}):
        objects, numbers = _one_text_each(objects, numbers, key, origin.file)
    keys = list(dict.fromkeys(key for item in objects for key in item))
    limits.check_cells(len(keys) * len(objects), origin.file)
    rows = [[item.get(key, ABSENT) for key in keys] for item in objects]
    return Table("json", origin, rows, numbers, keys, skipped)


def _key_of_text_lists(item: dict[str, Any]) -> str | None:
    """`examples`, in an object such as `{"intent": "greet", "examples": ["hi", "hello"]}`."""
    keys = list(item)
    return next((keys[c] for c in text_columns(keys) if isinstance(item[keys[c]], list)), None)


def _one_text_each(
    objects: list[dict[str, Any]], numbers: Sequence[int], key: str, file: str
) -> tuple[list[dict[str, Any]], list[int]]:
    singles: list[dict[str, Any]] = []
    their_numbers = []
    for item, number in zip(objects, numbers, strict=True):
        texts = item[key] if isinstance(item.get(key), list) else [item.get(key)]
        limits.check_cells((len(singles) + len(texts)) * len(item), file)
        singles += [item | {key: text} for text in texts]
        their_numbers += [number] * len(texts)
    return singles, their_numbers
