"""What a check found."""

from dataclasses import dataclass
from enum import StrEnum

from fenlei.catalogue import Phrase


class Level(StrEnum):
    FINE = "fine"
    NOTE = "note"  # It may well be meant.
    FAULT = "fault"


@dataclass(frozen=True, slots=True)
class Finding:
    level: Level
    phrase: Phrase

    def line(self) -> Phrase:
        return Phrase(f"doctor-{self.level}", finding=self.phrase)


def fine(key: str, /, **arguments: str | int) -> Finding:
    return Finding(Level.FINE, Phrase(key, **arguments))


def note(key: str, /, **arguments: str | int) -> Finding:
    return Finding(Level.NOTE, Phrase(key, **arguments))


def fault(key: str, /, **arguments: str | int) -> Finding:
    return Finding(Level.FAULT, Phrase(key, **arguments))
