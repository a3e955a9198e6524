"""What is stored, for how long, and how it is erased."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import event, select

from fenlei.service.staging import Staging
from fenlei.service.writer import FEW_EDITS
from fenlei_storage.tables import metadata
from tests.telegram.groups.texts import AD, HARMLESS, TALK

FLAGGED = "casino by the lighthouse"


@pytest.fixture
def stored(bot):
    """Every row of the database, and every byte of it where it is a file."""

    async def stored():
        await bot.restart()
        await bot.service.upkeep.tidy()
        async with bot.service.database.read() as connection:
            tables = metadata.tables.values()
            rows = [(await connection.execute(select(table))).all() for table in tables]
        path = bot.service.database.path
        files = path.parent.glob(f"{path.name}*") if path else ()
        values = [tuple(row) for table in rows for row in table]
        return repr(values) + "".join(file.read_bytes().decode("latin-1") for file in files)

    return stored


@pytest.fixture
async def flagged(group):
    await group.admin.says("/block casino")
    await group.new_member("Lamplighter").says(FLAGGED)
    return group


async def test_an_ordinary_message_costs_no_write_and_no_call(bot, telegram, seasoned):
    await seasoned.admin.says("/flood 5 10s")
    await seasoned.admin.says("/block casino")
    await seasoned.member.says(TALK[0])
    calls, statements = len(telegram.calls), []

    @event.listens_for(bot.service.database.engine.sync_engine, "before_cursor_execute")
    def note(_connection, _cursor, statement, *_):
        statements.append(statement)

    await seasoned.new_member().says(HARMLESS)
    assert {call.method for call in telegram.calls[calls:]} <= {"getUpdates"}
    assert not [each for each in statements if each.startswith(("INSERT", "UPDATE"))]


async def test_ordinary_messages_are_not_stored_even_when_offered(deleting, stored):
    await deleting.new_member("Lamplighter").says(HARMLESS)
    await deleting.admin.says("/collect")
    everything = await stored()
    assert "bicycles" not in everything
    assert "Lamplighter" not in everything


async def test_flagged_text_is_erased_after_a_week(bot, flagged, stored):
    bot.skip(days=6)
    assert FLAGGED in await stored()
    bot.skip(days=2)
    everything = await stored()
    assert FLAGGED not in everything
    assert "Lamplighter" not in everything

    [log] = (await flagged.admin.says("/log")).sent
    assert "erased" in (await flagged.admin.presses(log, "№1")).text


async def test_a_ban_can_be_lifted_after_its_text_is_gone(bot, banning):
    await banning.member.says(AD)
    bot.skip(days=8)
    await bot.service.upkeep.expire()
    await banning.admin.presses(banning.admin.inbox[-1], "Not spam")
    assert not banning.member.banned


async def test_a_case_goes_after_ninety_days(bot, flagged):
    bot.skip(days=91)
    await bot.service.upkeep.expire()
    assert "no decisions" in (await flagged.admin.says("/log")).sent[-1].text


async def test_an_admin_erases_a_group_and_no_other(flagged, other_group, moderate, stored):
    await moderate(other_group)
    await flagged.admin.says("/teach ham the keeper of the lighthouse")
    await flagged.member.says(HARMLESS)
    question = await flagged.admin.says("/erase")
    assert (await flagged.member.presses(question, "Erase")).alert
    await flagged.admin.presses(question, "Erase")

    assert "no new talk" in (await flagged.admin.says("/collect")).sent[-1].text
    assert not (await flagged.member.says("casino")).deleted
    assert await flagged.examples() == []
    assert "lighthouse" not in await stored()
    assert (await other_group.member.says(AD)).deleted


async def test_erasing_can_be_cancelled(deleting):
    await deleting.admin.presses(await deleting.admin.says("/erase"), "Cancel")
    assert await deleting.examples() == [("spam", AD)]


async def test_erasing_a_ban_rule_needs_the_right_to_ban(banning):
    lesser = banning.new_admin(rights=("can_delete_messages",))
    assert "right to ban" in (await lesser.presses(await lesser.says("/erase"), "Erase")).answer


async def test_an_owner_erases_all_that_is_kept_about_a_user(owner, group, stored):
    member = group.new_member("Lamplighter", started=True)
    await group.admin.says("/block casino")
    await member.says(FLAGGED)
    await member.private.says("/language zh")
    await group.admin.says(f"/trust {member.id}")
    assert "owners" in (await group.admin.says(f"/erase {member.id}")).text

    await owner.presses(await owner.says(f"/erase {member.id}"), "Erase")
    everything = await stored()
    for trace in (FLAGGED, "Lamplighter", str(member.id)):
        assert trace not in everything


async def test_an_owner_can_erase_a_group_that_is_no_longer_served(owner, deleting):
    await owner.presses(await owner.says("/groups"), "Revoke")
    await owner.presses(await owner.says(f"/erase {deleting.id}"), "Erase")
    assert await deleting.examples() == []


@pytest.fixture
def importing(monkeypatch, bot, telegram):
    """Hold a group's import just before it lands, for the length of a block."""
    staged, released, stage = asyncio.Event(), asyncio.Event(), Staging.stage

    async def held(*arguments):
        generation = await stage(*arguments)
        staged.set()
        await released.wait()
        return generation

    @asynccontextmanager
    async def importing(group):
        monkeypatch.setattr(Staging, "stage", held)
        rows = "".join(f"kind{row % 2},{FLAGGED} {row}\n" for row in range(FEW_EDITS + 1))
        group.admin.taps(await group.admin.sends_file("a.csv", rows, caption="/import"), "Import")
        await staged.wait()
        yield
        released.set()
        await telegram.idle()

    return importing


async def test_erasing_waits_for_an_import_that_would_land_afterwards(telegram, group, importing):
    question = await group.admin.says("/erase")
    async with importing(group):
        group.admin.taps(question, "Erase")
        await telegram.until(lambda: not telegram.updates.unconfirmed)
    assert await group.examples()
    await group.admin.presses(question, "Erase")
    assert await group.examples() == []


async def test_an_import_leaves_nothing_under_an_upgraded_groups_old_id(bot, importing):
    group = await bot.new_group(kind="group")
    former_id = group.id
    async with importing(group):
        upgrade = asyncio.create_task(group.migrate())
        await bot.telegram.until(lambda: group.id != former_id)
        await bot.telegram.until(lambda: not bot.telegram.updates.unconfirmed)
    await upgrade
    assert "nothing was changed" in group.sent[-1].text
    assert await bot.service.examples(former_id) == []


async def test_the_library_is_not_left_holding_every_senders_id(bot, group):
    await group.member.says(HARMLESS)
    assert not bot.standalone.application._user_ids_to_be_updated_in_persistence
