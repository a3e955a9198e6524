"""Finding a table's header, and knowing the names that people give to columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from fenlei.files import limits
from fenlei.files.tables import Table, cell_text

# The usual names first. The second group counts only where none of those is present.
_CATEGORY_NAMES = (
    "category categories label labels class 类别 類別 分类 分類 标签 標籤",
    "tag type intent topic sentiment target kind group "
    "类型 類型 种类 種類 类目 品类 意图 意圖 主题 情感",
)
_TEXT_NAMES = (
    "text texts example examples content message sentence "
    "文本 内容 內容 样本 樣本 消息 訊息 句子 文字",
    "term word keyword phrase query question utterance comment review body sms tweet "
    "title name description patterns 词 詞 词语 詞語 词条 关键词 關鍵詞 术语 短信 评论 評論 正文 "
    "问题 标题 標題 名称 名稱 品名 描述",
)
SAMPLE_ROWS = 2000
NUMBER = re.compile(r"[-+]?[$¥€£]?\d[\d.,]*%?|\d+[-/.]\d+[-/.]\d+([ T][\d:.+Z-]+)?")


@dataclass(frozen=True, slots=True)
class Header:
    names: Sequence[str] = ()
    index: int | None = None  # Of its row, if it has one.
    guessed: bool = False

    @property
    def body(self) -> int:
        """The index of the first row below it."""
        return 0 if self.index is None else self.index + 1


def name_key(name: str) -> str:
    """
    >>> name_key(" Category_Name "), name_key("文本（必填）")
    ('categoryname', '文本')
    """
    folded = unicodedata.normalize("NFKC", name[:100]).casefold()
    return re.sub(r"\(.*\)|[\s_*:#\ufeff-]", "", folded)


def _named(names: Sequence[str], groups: Sequence[str]) -> list[int]:
    """The columns with a name from the first group that any of them is in."""
    keys = [name_key(name) for name in names]
    stems = [re.sub(r"(?<=.)(name|text|名称|名稱|名|内容|內容)$", "", key) for key in keys]
    for group in groups:
        known = group.split()
        for spellings in (keys, stems):
            if found := [column for column, key in enumerate(spellings) if key in known]:
                return found
    return []


def category_columns(names: Sequence[str]) -> list[int]:
    return _named(names, _CATEGORY_NAMES)


def text_columns(names: Sequence[str]) -> list[int]:
    return _named(names, _TEXT_NAMES)


def names_both_columns(names: Sequence[str]) -> bool:
    return bool(category_columns(names) and text_columns(names))


def find_header(table: Table, wanted: Sequence[str]) -> Header:
    """`wanted` holds the names of the columns that the user asked for."""
    if table.keys is not None:
        return Header(table.keys)
    texts = ([cell_text(cell) for cell in row] for row in table.rows[:SAMPLE_ROWS])
    filled = [(index, row) for index, row in enumerate(texts) if any(row)]
    for index, row in islice(filled, limits.TITLE_ROWS):
        if names_both_columns(row) or _holds(row, wanted):
            return Header(row, index)
    return _less_certain_header(filled, table) if filled else Header()


def _holds(row: list[str], wanted: Sequence[str]) -> bool:
    return bool(wanted) and {name_key(name) for name in wanted} <= {name_key(cell) for cell in row}


def _less_certain_header(filled: list[tuple[int, list[str]]], table: Table) -> Header:
    """The first full row, if it has one known name or differs in kind from the rows below."""
    usual_width = Counter(_width(row) for _, row in filled).most_common(1)[0][0]
    top = [(i, row) for i, row in filled[: limits.TITLE_ROWS] if _width(row) >= usual_width]
    for index, row in top[:3]:
        if _has_known_name(row, [cells for i, cells in filled if i != index]):
            return Header(row, index)
    for index, row in top[:1]:
        below = [cells for i, cells in filled if i > index]
        own_names = (table.origin.sheet, PurePosixPath(table.origin.file).stem)
        if (usual_width == 1 and max(row) in own_names) or _stands_out(row, below):
            return Header(row, index, guessed=True)
    return Header()


def _width(row: list[str]) -> int:
    return len(row) - row.count("")


def _looks_like_names(row: list[str]) -> bool:
    return all(len(c) <= 30 and len(c.split()) <= 3 and not NUMBER.fullmatch(c) for c in row)


def _has_known_name(row: list[str], others: list[list[str]]) -> bool:
    """A category may itself be called `text`, but then it is among categories, which repeat."""
    if not _looks_like_names(row):
        return False
    is_pairs = max(map(len, others), default=0) == 2
    for column in text_columns(row):
        values = _values_in(others, column)
        among_categories = row[column] in values or (
            is_pairs and len(set(values)) * 2 <= len(values)
        )
        if _width(row) == 1 or not among_categories:
            return True
    return any(row[c] not in _values_in(others, c) for c in _named(row, _CATEGORY_NAMES[:1]))


def _stands_out(row: list[str], below: list[list[str]]) -> bool:
    """Words above a column of numbers, or the only value that its column does not repeat."""
    if _width(row) < 2 or not _looks_like_names(row):
        return False
    return any(_heads(cell, _values_in(below, column)) for column, cell in enumerate(row) if cell)


def _heads(cell: str, values: list[str]) -> bool:
    counts = Counter(values)
    if len(values) < 2 or cell in counts:
        return False
    return all(map(NUMBER.fullmatch, counts)) or (len(counts) > 1 and min(counts.values()) > 2)


def _values_in(rows: Sequence[Sequence[str]], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column]]
