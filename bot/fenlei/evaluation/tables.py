"""A report for the terminal. The comparison comes last, where a long report leaves the eye."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from fenlei.catalogue import Phrase
from fenlei.evaluation.comparing import Report
from fenlei.evaluation.scoring import CONFIDENCE_BANDS, Score

Cell = str | Phrase


def tables(report: Report, language: str = "en") -> Iterator[RenderableType]:
    name, first = next(iter(report.methods.items()))
    sections = [
        (Phrase("evaluate-categories"), _categories(report, first), 1),
        (Phrase("evaluate-confusions", method=name), _confusions(first), 2),
        (Phrase("evaluate-calibration"), _calibration(report), 1),
        (_how_tested(report), _comparison(report), 1),
    ]
    for title, rows, name_columns in sections:
        header, *body = ([_text(cell, language) for cell in row] for row in rows)
        if body:
            yield Text(title.plain(language), "bold")
            yield _table(header, body, name_columns)
    for note in _notes(report):
        yield _text(note, language)


def _categories(report: Report, first: Score) -> Iterator[Sequence[Cell]]:
    yield *_headings("category", "texts"), *_method_headings(report)
    tested = {name: each for name, each in first.categories.items() if each.examples}
    for name in sorted(tested, key=lambda name: tested[name].recall or 0):
        scores = (score.categories[name] for score in report.methods.values())
        cells = (f"{_percent(each.precision)} / {_percent(each.recall):>3}" for each in scores)
        yield name, f"{tested[name].examples:,}", *cells


def _confusions(score: Score) -> Iterator[Sequence[Cell]]:
    yield _headings("category", "taken-for", "texts")
    yield from ((each.category, each.guess, f"{each.count:,}") for each in score.confusions)


def _calibration(report: Report) -> Iterator[Sequence[Cell]]:
    yield *_headings("confidence"), *_method_headings(report)
    methods = [{x.at_least: x for x in score.calibration} for score in report.methods.values()]
    for start, end in zip(CONFIDENCE_BANDS, (*CONFIDENCE_BANDS[1:], 1), strict=True):
        bands = [method.get(start) for method in methods]
        cells = (f"{band.accuracy:.1%} ({band.examples:,})" if band else "" for band in bands)
        if any(bands):
            yield f"{_percent(start)}–{end:.0%}", *cells


def _comparison(report: Report) -> Iterator[Sequence[Cell]]:
    yield _headings("method", "accuracy", "balanced", "unknown", "calibration-error")
    for name, score in report.methods.items():
        shares = score.balanced_accuracy, score.unknown, score.calibration_error
        accuracy = f"{score.accuracy:.1%} ± {100 * score.margin:.1f}"
        yield name, accuracy, *(f"{share:.1%}" for share in shares)


def _how_tested(report: Report) -> Phrase:
    taught = {"examples": report.examples, "categories": report.categories}
    if report.folds:
        return Phrase("evaluate-cross-validated", folds=report.folds, **taught)
    return Phrase("evaluate-tested", count=report.tested, **taught)


def _notes(report: Report) -> Iterator[Phrase]:
    if report.folds and report.near_copies:
        yield Phrase("evaluate-near-copies", count=report.near_copies)
    if report.left_out:
        yield Phrase("evaluate-left-out", count=report.left_out)


def _table(header: list[Text], body: Iterable[list[Text]], name_columns: int) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(header):
        table.add_column(
            heading, justify="left" if place < name_columns else "right", overflow="fold"
        )
    for row in body:
        table.add_row(*row)
    return table


def _headings(*names: str) -> list[Phrase]:
    return [Phrase(f"evaluate-heading-{name}") for name in names]


def _method_headings(report: Report) -> list[str]:
    return [name.replace("+", "\n+") for name in report.methods]


def _text(cell: Cell, language: str) -> Text:
    # Given a bare string, Rich would read a category's brackets as markup.
    return Text(cell if isinstance(cell, str) else cell.plain(language))


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.0f}"
