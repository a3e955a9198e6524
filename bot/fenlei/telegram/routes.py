"""Every command, button and job, in the sections and the order that help shows them."""

from dataclasses import replace

from fenlei.telegram.commands import (
    approval,
    categories,
    collect,
    connection,
    erasing,
    examples,
    exporting,
    importing,
    labels,
    language,
    log,
    owners,
    replying,
    review,
    rules,
    settings,
    sheets,
    start,
    statistics,
    teachers,
    teaching,
    undoing,
    words,
)
from fenlei.telegram.delivery.jobs import Job

_SECTIONS = {
    "labels": (sheets, labels),
    "teaching": (teaching, undoing, importing, exporting),
    "categories": (categories, examples, statistics),
    "moderation": (replying, collect, rules, review, log),
    "owners": (approval, teachers, words, owners),
    "general": (settings, connection, language, erasing, start),
}
_ROUTES = [
    replace(route, section=section)
    for section, modules in _SECTIONS.items()
    for module in modules
    for route in module.ROUTES
]

COMMANDS = {route.name: route for route in _ROUTES if not route.is_button}
BUTTONS = {route.name: route for route in _ROUTES if route.is_button}
JOBS: tuple[type[Job], ...] = (
    categories.DissolveJob,
    exporting.ExportJob,
    importing.ImportJob,
    importing.PreviewJob,
    sheets.LabelJob,
    statistics.PictureJob,
    undoing.UndoJob,
    words.WordsJob,
)
