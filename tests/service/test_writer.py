import asyncio

import pytest

from fenlei.service import staging, writer
from fenlei_storage import Unavailable
from tests.service.checks import assert_sound, many, rows_in

AUTHOR = 7
MANY = writer.FEW_EDITS + 50


def during_staging(service, monkeypatch, work):
    """Run some work once an import is staged, and before it is published."""
    stage = service.staging.stage

    async def stage_then_work(*arguments):
        generation = await stage(*arguments)
        await asyncio.create_task(work())
        return generation

    monkeypatch.setattr(service.staging, "stage", stage_then_work)


@pytest.mark.parametrize("count", [1, 20, MANY])
async def test_an_import_of_any_size_is_stored_and_undone_whole(service, count):
    await service.teach("old", "text 0 word0 topic0")
    await service.teach("old", "an earlier example")
    before = await service.examples()
    await service.teaching.teach_many(0, many(count), AUTHOR)
    assert {text: name for name, text in await service.examples()} == {
        "an earlier example": "old"
    } | many(count)
    await assert_sound(service)

    await service.teaching.undo(0, await service.teaching.last_lesson(0, [AUTHOR]))
    assert sorted(await service.examples()) == sorted(before)
    await assert_sound(service)


@pytest.mark.parametrize("count", [1, 20, MANY])
async def test_memory_does_not_see_what_is_rolled_back(service, count):
    await service.teach("old", "an earlier example")
    with pytest.raises(ZeroDivisionError):
        async with service.writer.edit(0, many(count)):
            raise ZeroDivisionError
    assert await service.categories() == {"old": 1}
    await assert_sound(service)


async def test_a_staged_import_is_not_seen_until_it_is_published(service, second, monkeypatch):
    seen = []

    async def look():
        seen.extend([await second.examples(), await rows_in(second, "examples")])

    during_staging(service, monkeypatch, look)
    await service.teaching.teach_many(0, many(MANY), AUTHOR)
    assert seen == [[], MANY]
    assert sum((await second.categories()).values()) == MANY


async def test_what_is_taught_during_an_import_is_kept_and_wins(service, second, monkeypatch):
    await service.teach("old", "to be forgotten")
    await service.teach("old", "to be renamed")

    async def meanwhile():
        await second.teach("late", "text 0 word0 topic0")
        await second.teach("late", "a late example")
        await second.forget("to be forgotten")
        await second.teaching.rename(0, "old", "older", AUTHOR + 1)

    during_staging(service, monkeypatch, meanwhile)
    await service.teaching.teach_many(0, many(MANY), AUTHOR)
    monkeypatch.undo()
    await assert_sound(service)
    await service.teaching.undo(0, await service.teaching.last_lesson(0, [AUTHOR]))
    assert await second.categories() == {"late": 2, "older": 1}


async def test_two_imports_at_once_both_land(service, second):
    await asyncio.gather(
        service.teaching.teach_many(0, many(MANY, stem="first"), AUTHOR),
        second.teaching.teach_many(0, many(MANY, stem="second"), AUTHOR),
    )
    assert len(await service.examples()) == 2 * MANY
    await assert_sound(service)
    await assert_sound(second)


async def test_replaced_generations_are_swept(service, monkeypatch):
    await service.teaching.teach_many(0, many(1_500), AUTHOR)
    await service.teaching.undo(0, await service.teaching.last_lesson(0, [AUTHOR]))
    await service.staging.sweep()
    assert [await rows_in(service, table) for table in ("examples", "counts", "generations")] == [
        0,
        0,
        1,
    ]


async def test_an_import_whose_staged_rows_were_swept_is_not_published(
    service, second, monkeypatch
):
    second.clock = lambda: service.clock() + staging.LEASE_SECONDS + 1
    during_staging(service, monkeypatch, second.staging.sweep)
    with pytest.raises(Unavailable):
        await service.teaching.teach_many(0, many(MANY), AUTHOR)
    assert await rows_in(service, "examples") == 0
    assert await service.categories() == {}
