import asyncio

import pytest

from fenlei.service.groups import Group, Status
from fenlei.service.people import Role
from tests.service.checks import PROBES, assert_sound, many


async def test_a_second_process_follows_every_kind_of_change(service, second):
    await service.teaching.teach_many(0, many(30), 7)
    await second.classify("loads the layer")
    await service.teach("spam", "cheap pills now")
    await service.teach("brief", "taught and forgotten between two looks")
    await service.forget("taught and forgotten between two looks")
    await service.teach("c1", "text 0 word0 topic0")
    await service.teaching.rename(0, "c2", "renamed", 7)
    await service.teaching.dissolve(0, "c0", None, 7)

    await second.layers.follow()
    for probe in PROBES:
        expected = (await service.classify(probe)).scores
        assert (await second.classify(probe)).scores == pytest.approx(expected, abs=1e-6)


async def test_two_processes_teaching_at_once_lose_nothing(service, second):
    async def teach(process, stem):
        for text, category in many(15, stem=stem).items():
            await process.teach(category, text)

    async def follow():
        for _ in range(30):
            await service.layers.follow()

    await asyncio.gather(teach(service, "a"), teach(service, "b"), teach(second, "c"), follow())
    assert len(await service.examples()) == 45
    await assert_sound(service)
    await assert_sound(second)


async def test_a_second_process_follows_groups_and_people(service, second):
    group = await service.groups.save(Group(-5, "Group", Status.APPROVED))
    await service.people.change(7, role=Role.TEACHER)
    await second.follow()
    assert second.groups.serves(await second.groups.get(-5))
    assert second.people.teaches_shared(7)

    await service.groups.amend(group, status=Status.REVOKED)
    await service.people.change(7, role=None)
    await second.people.change(8, language="zh")
    await second.follow()
    assert not second.groups.serves(await second.groups.get(-5))
    assert not second.people.teaches_shared(7)


async def test_classifying_reads_memory_only(service):
    await service.teach("spam", "cheap pills now")
    await service.classify("loads nothing more", chat=-5)
    await service.close()
    assert (await service.classify("cheap pills now")).label == "spam"
    assert (await service.classify("cheap pills now", chat=-5)).label is None
    assert service.database.engine.pool.checkedin() == 0


async def test_following_does_not_count_as_using_a_layer(service):
    for chat in (0, -1, -2, 0):
        await service.layers.get(chat)
    await service.follow()
    assert service.layers.loaded.popitem()[0] == -1


async def test_closing_leaves_no_abandoned_load_behind(service, second):
    await service.teach("fruit", "apple")
    before, asking = asyncio.all_tasks(), asyncio.create_task(second.classify("apple"))
    await asyncio.sleep(0)
    asking.cancel()
    await second.close()
    assert asyncio.all_tasks() == before
