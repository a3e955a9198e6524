"""Every command, button and job. Commands are in the order that menus show them."""

from fenlei.telegram.commands import (
    categories,
    collect,
    erasing,
    examples,
    importing,
    labels,
    owners,
    personal,
    replying,
    review,
    rules,
    settings,
    sheets,
    statistics,
    teaching,
)
from fenlei.telegram.delivery.jobs import Job

_ROUTES = (
    *teaching.ROUTES,
    *sheets.ROUTES,
    *labels.ROUTES,
    *replying.ROUTES,
    *collect.ROUTES,
    *settings.ROUTES,
    *rules.ROUTES,
    *review.ROUTES,
    *categories.ROUTES,
    *examples.ROUTES,
    *statistics.ROUTES,
    *importing.ROUTES,
    *owners.ROUTES,
    *erasing.ROUTES,
    *personal.ROUTES,
)

COMMANDS = {route.name: route for route in _ROUTES if not route.is_button}
BUTTONS = {route.name: route for route in _ROUTES if route.is_button}
JOBS: tuple[type[Job], ...] = (
    categories.DissolveJob,
    importing.ImportJob,
    importing.PreviewJob,
    owners.WordsJob,
    sheets.ExportJob,
    sheets.LabelJob,
    statistics.PictureJob,
    teaching.UndoJob,
)
