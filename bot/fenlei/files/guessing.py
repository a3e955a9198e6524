"""Telling a column of texts from a column of categories by what they hold."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from fenlei import naming
from fenlei.catalogue import Phrase, excerpt
from fenlei.files.headers import NUMBER


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    name: str
    values: list[str]  # Its first cells that are not empty.

    @cached_property
    def variety(self) -> float:
        """1 when no value repeats, and near 0 for a column of a few categories."""
        return len(set(self.values)) / len(self.values) if self.values else 1

    @property
    def repeats(self) -> bool:
        return self.variety <= 0.5

    @cached_property
    def length(self) -> float:
        return fmean(map(len, self.values or [""]))

    @cached_property
    def is_numeric(self) -> bool:
        return sum(bool(NUMBER.fullmatch(value)) for value in self.values) > len(self.values) * 0.9

    @property
    def is_codes(self) -> bool:
        """Whether its numbers could stand for categories, as 0 and 1 do."""
        small = all(len(value) <= 3 for value in self.values)
        return small and (self.variety < 1 or set(self.values) <= {"0", "1"})

    @cached_property
    def is_spam_and_ham(self) -> bool:
        return {naming.category_key(v) for v in self.values[:20]} <= {naming.SPAM, naming.HAM}

    @property
    def title(self) -> str:
        return excerpt(self.name or next(iter(self.values), ""), 12)

    @property
    def phrase(self) -> Phrase:
        cells = ", ".join(filter(None, [self.name, *self.values[:3]]))
        return Phrase("file-column", number=self.index + 1, cells=excerpt(cells, 40))


def likely_texts(columns: list[Column]) -> list[Column]:
    """Words rather than numbers, without those that look like another column's categories."""
    words = [column for column in columns if not column.is_numeric]
    if len(columns) == 2 and len(words) == 1 and words[0].repeats:
        return [max(columns, key=lambda column: column.variety)]
    words = words or columns
    return [c for c in words if not any(labels(c, other) for other in words)] or words


def labels(category: Column, text: Column) -> bool:
    """Whether one column looks like the other's categories: it repeats more, or is far shorter."""
    if category is text:
        return False
    if category.is_spam_and_ham:
        return True
    if abs(category.variety - text.variety) > 0.1:
        could_be_names = category.repeats or category.length <= text.length * 2
        return category.variety < text.variety and could_be_names
    return category.length * 2 < text.length and text.length > 8
