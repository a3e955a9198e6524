"""What a user can say about a file, and how a reader asks for it."""

from dataclasses import dataclass
from typing import TypeAlias

from fenlei.catalogue import Argument, Phrase, Refusal

NO_COLUMN = ""
SIDE_BY_SIDE = ("*", "*")


@dataclass(frozen=True, slots=True)
class Options:
    """`category` goes to the rows that have none of their own.

    `columns` is (category, text), each a header, a number from 1 or a letter. An empty category
    column ignores the file's categories, and `("*", "*")` makes each column a category.
    """

    category: str | None = None
    encoding: str | None = None
    columns: tuple[str, str] | None = None

    @classmethod
    def parse(cls, category: str | None, encoding: str | None, columns: str | None) -> "Options":
        """From what a user types. One column alone is the text's.

        >>> Options.parse(None, None, "2，1").columns, Options.parse(None, None, "2").columns
        (('2', '1'), ('', '2'))
        """
        first, _, second = (columns or "").replace("，", ",").rpartition(",")
        return cls(category, encoding, (first.strip(), second.strip()) if columns else None)


DEFAULTS = Options()

Choice: TypeAlias = tuple[Phrase, Options]


class Ambiguous(Refusal):
    """A file with several readings. Each choice is a button's label and the options to retry."""

    def __init__(self, key: str, choices: list[Choice], /, **arguments: Argument) -> None:
        super().__init__(key, **arguments)
        self.choices = choices


class Unusable(Refusal):
    """A file with nothing to read in it. Among other files, it is only skipped."""
