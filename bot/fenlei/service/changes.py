"""A layer's change as the database takes it, and as a teacher sees it."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei.classifier import Change, Layer, count_features
from fenlei_storage import counts, examples, generations

Edits = Mapping[str, str | None]  # From a text to its category, or to None to forget it.


class Step(NamedTuple):
    text: str
    before: str | None
    after: str | None


def steps_of(change: Change, names_before: Mapping[int, str]) -> list[Step]:
    before = {example.text: names_before[example.category] for example in change.removed}
    after = {example.text: change.categories[example.category] for example in change.added}
    return [Step(text, before.get(text), after.get(text)) for text in before | after]


def labels_of(layer: Layer) -> dict[str, str]:
    names = layer.categories
    return {example.text: names[example.category] for example in layer.examples()}


async def store(
    connection: AsyncConnection,
    generation: int,
    revision: int,
    change: Change,
    names_before: Mapping[int, str],
) -> None:
    await examples.remove(connection, generation, revision, change.removed)
    await examples.add(connection, generation, revision, change.added)
    await examples.adjust(connection, generation, revision, change.adjusted)
    await counts.add(connection, generation, *count_features(change.added, change.removed))
    await generations.set_state(connection, generation, change.state)
    if change.categories != names_before:
        await generations.set_categories(connection, generation, change.categories)
