"""The stored word counts, held against a recount from the examples' text."""

from collections.abc import AsyncIterator
from typing import NamedTuple

import numpy as np

from fenlei.catalogue import Phrase
from fenlei.classifier import FEATURES_VERSION, recount
from fenlei.doctor.findings import Finding, Level, fine
from fenlei.service import Service
from fenlei.service.layers import Recipe, read_stored, segmenter_for
from fenlei_storage import SHARED, Database, layers


class Audit(NamedTuple):
    recipe: Recipe
    examples: int
    agrees: bool


async def check_counts(service: Service, repair: bool) -> AsyncIterator[Finding]:
    async with service.database.read() as connection:
        chats = sorted(await layers.versions(connection), reverse=True)
    sound = []
    for chat in chats:
        found = await audit(service.database, chat)
        if found and found.agrees:
            sound.append(found.examples)
        elif found:
            yield await _repair(service, chat, found.recipe) if repair else _explain(chat, found)
    if sound:
        yield fine("doctor-counts", count=len(sound), examples=sum(sound))


async def audit(database: Database, chat: int) -> Audit | None:
    """None if the layer was never taught."""
    _, stored = await read_stored(database, chat)
    if stored is None:
        return None
    expected = recount(segmenter_for(stored.recipe.words), stored.examples)
    agrees = all(map(np.array_equal, stored.counts(), expected))
    return Audit(stored.recipe, len(stored.examples), agrees)


def _explain(chat: int, found: Audit) -> Finding:
    if found.recipe.features != FEATURES_VERSION:
        return Finding(Level.NOTE, Phrase("doctor-counts-outdated", layer=_named(chat)))
    return Finding(Level.FAULT, Phrase("doctor-counts-wrong", layer=_named(chat)))


async def _repair(service: Service, chat: int, recipe: Recipe) -> Finding:
    await service.writer.rebuild(chat, Recipe(words=recipe.words, vectors=recipe.vectors))
    await service.staging.sweep()
    return Finding(Level.FINE, Phrase("doctor-counts-repaired", layer=_named(chat)))


def _named(chat: int) -> Phrase:
    return Phrase("doctor-layer-shared" if chat == SHARED else "doctor-layer-group", chat=chat)
