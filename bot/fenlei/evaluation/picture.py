"""A picture of the learning curve and the confusions, sized to be read on a phone."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from fenlei.catalogue import Phrase
from fenlei.evaluation.canvas import FAINT, INK, MUTED, PAPER, Canvas, Colour, Point, tint
from fenlei.evaluation.progress import CONFUSION_GUESSES, Record, confusions

WIDTH, MOST_HEIGHT, MARGIN = 1200, 1700, 56
TITLE_SIZE, TEXT_SIZE = 38, 24
CURVE_LEFT, CURVE_RIGHT, CURVE_TOP, CURVE_BOTTOM = 136, 1056, 168, 488
CURVE_POINTS = 240
MATRIX_TITLE, MATRIX_RIGHT = 620, 1080
MOST_ROWS, ROW_HEIGHT, NAME_WIDTH = 10, 60, 280
SLANT = 0.5**0.5  # How far slanted text rises, and runs, for its length.

RIGHT: Colour = (37, 99, 235)
WRONG: Colour = (220, 68, 38)


@dataclass(frozen=True, slots=True)
class Matrix:
    """Guesses by category. The first columns are the rows' own categories, in the same order."""

    rows: list[str]
    columns: list[str]
    counts: list[list[int]]
    unknown: int | None
    """The column of texts that got no label, if any did."""


def picture(record: Record, language: str = "en") -> bytes:
    """A PNG of how the guesses in a record improved, and where the recent ones went wrong."""
    canvas = Canvas(WIDTH, MOST_HEIGHT)
    _draw_curve(canvas, record, language)
    bottom: float = CURVE_BOTTOM + TEXT_SIZE
    if record:
        bottom = _draw_confusions(canvas, record[-CONFUSION_GUESSES:], language)
    return canvas.png(bottom + MARGIN)


def learning_curve(record: Record, window: int) -> list[tuple[int, float]]:
    """At evenly spaced counts of examples, the share right of the `window` guesses before."""
    hits = np.cumsum([0, *(category == guess for category, guess in record)])
    ends = np.unique(np.linspace(1, len(record), CURVE_POINTS).round().astype(int))
    starts = np.maximum(ends - window, 0)
    rates = (hits[ends] - hits[starts]) / (ends - starts)
    return list(zip(ends.tolist(), rates.tolist(), strict=True))


def confusion_matrix(record: Record, language: str) -> Matrix:
    """The most confused categories, with a column each for all others and for "unknown"."""
    confused = [name for each in confusions(record) for name in (each.category, each.guess)]
    commonest = [name for name, _ in Counter(name for name, _ in record).most_common()]
    rows = list(dict.fromkeys(confused + commonest))[:MOST_ROWS]
    other, unknown = len(rows), len(rows) + 1
    places = {name: place for place, name in enumerate(rows)} | {None: unknown}
    cells = Counter((name, places.get(guess, other)) for name, guess in record)
    names = [*rows, *(Phrase(key).plain(language) for key in ("picture-other", "picture-unknown"))]
    used = [x for x in range(len(names)) if x < other or any(cells[name, x] for name in rows)]
    counts = [[cells[name, x] for x in used] for name in rows]
    return Matrix(
        rows, [names[x] for x in used], counts, len(used) - 1 if unknown in used else None
    )


def _draw_curve(canvas: Canvas, record: Record, language: str) -> None:
    window = max(10, _round_number(len(record) / 5))
    caption = Phrase("picture-curve-caption", count=window) if record else Phrase("picture-empty")
    _draw_heading(canvas, MARGIN + 8, Phrase("picture-curve"), caption, language)
    _draw_axes(canvas, len(record))
    if record:
        curve = learning_curve(record, window)
        points = [_place(count / len(record), rate) for count, rate in curve]
        canvas.curve(points, CURVE_BOTTOM, RIGHT)
        canvas.text((CURVE_RIGHT + 18, points[-1][1]), f"{curve[-1][1]:.0%}", 32, RIGHT)


def _draw_axes(canvas: Canvas, examples: int) -> None:
    for rate in (0, 0.25, 0.5, 0.75, 1):
        left, y = _place(0, rate)
        canvas.box((left, y - 1), (CURVE_RIGHT, y), FAINT)
        canvas.text((left - 16, y), f"{rate:.0%}", TEXT_SIZE, MUTED, "rm")
    for count in range(0, examples + 1, _round_number(examples / 3)):
        x, bottom = _place(count / max(examples, 1), 0)
        canvas.text((x, bottom + 30), f"{count:,}", TEXT_SIZE, MUTED, "mm")


def _place(across: float, rate: float) -> Point:
    x = CURVE_LEFT + across * (CURVE_RIGHT - CURVE_LEFT)
    return x, CURVE_BOTTOM + rate * (CURVE_TOP - CURVE_BOTTOM)


def _round_number(most: float) -> int:
    """The largest of 1, 2, 5, 10, 20 and so on that is no more than `most`, or else 1."""
    numbers = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    return max((number for number in numbers if number <= most), default=1)


def _draw_confusions(canvas: Canvas, record: Record, language: str) -> float:
    """Returns the height that the drawing reaches."""
    matrix = confusion_matrix(record, language)
    title = Phrase("picture-most-confused" if len(matrix.rows) == MOST_ROWS else "picture-matrix")
    caption = Phrase("picture-matrix-caption", count=len(record))
    _draw_heading(canvas, MATRIX_TITLE, title, caption, language)
    names = [canvas.fitted(name, TEXT_SIZE, NAME_WIDTH) for name in matrix.rows]
    left = max(CURVE_LEFT, MARGIN + 16 + max(canvas.width_of(name, TEXT_SIZE) for name in names))
    step = min((MATRIX_RIGHT - left) / len(matrix.columns), NAME_WIDTH + 16)
    top = _draw_column_names(canvas, matrix.columns, left, step)
    for row, (name, counts) in enumerate(zip(names, matrix.counts, strict=True)):
        y = top + (row + 0.5) * ROW_HEIGHT
        canvas.text((left - 16, y), name, TEXT_SIZE, INK, "rm")
        for column, count in enumerate(counts):
            colour = RIGHT if column == row else MUTED if column == matrix.unknown else WRONG
            _draw_cell(canvas, (left + (column + 0.5) * step, y), step, count, sum(counts), colour)
    return top + len(names) * ROW_HEIGHT


def _draw_column_names(canvas: Canvas, columns: list[str], left: float, step: float) -> float:
    """Level where they fit, and otherwise slanted. Returns the height that they stand on."""
    names = [canvas.fitted(name, TEXT_SIZE, NAME_WIDTH) for name in columns]
    widest = max(canvas.width_of(name, TEXT_SIZE) for name in names)
    level = widest <= step - 8
    top = MATRIX_TITLE + 108 + (TEXT_SIZE if level else widest * SLANT)
    for column, name in enumerate(columns):
        x = left + (column + 0.5) * step
        if level:
            canvas.text((x, top - 24), names[column], TEXT_SIZE, INK, "mm")
        else:
            room = min(NAME_WIDTH, (WIDTH - TEXT_SIZE - x) / SLANT)
            canvas.slanted_text((x, top - 14), canvas.fitted(name, TEXT_SIZE, room), TEXT_SIZE, INK)
    return top


def _draw_cell(
    canvas: Canvas, centre: Point, width: float, count: int, total: int, colour: Colour
) -> None:
    (x, y), across, down = centre, width / 2 - 3, ROW_HEIGHT / 2 - 3
    # The root lets a few mistakes show beside hundreds of hits.
    strength = 0.08 + 0.92 * (count / total) ** 0.5 if count else 0
    fill = tint(colour, strength) if count else tint(FAINT, 0.4)
    canvas.box((x - across, y - down), (x + across, y + down), fill, radius=8)
    if count:
        canvas.text(centre, str(count), TEXT_SIZE, PAPER if strength > 0.7 else INK, "mm")


def _draw_heading(canvas: Canvas, y: int, title: Phrase, caption: Phrase, language: str) -> None:
    canvas.text((MARGIN, y), title.plain(language), TITLE_SIZE, INK)
    canvas.text((MARGIN, y + 48), caption.plain(language), TEXT_SIZE, MUTED)
