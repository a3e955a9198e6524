"""Forgetting and undoing."""

import pytest

from tests.telegram.commands.samples import import_file, numbered, teach

SECRET = "zebra quartz 斑马石英"


@pytest.fixture
def on_disk(bot):
    """Whether any of the database's files holds a part of the secret."""
    path = bot.service.database.path
    if path is None:
        pytest.skip("only SQLite's files can be read")

    async def search():
        await bot.service.upkeep.tidy()
        content = b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
        return any(word.encode() in content for word in SECRET.split())

    return search


async def test_forget_takes_a_text_or_a_reply(group):
    await teach(group.admin, {"fruit": ["apple", "pear", "plum"]})
    assert "no longer an example of fruit" in (await group.admin.says("/forget apple")).text
    await group.admin.says("/forget", reply_to=await group.member.says("pear"))
    assert "nothing to forget" in (await group.admin.says("/forget Plum")).text
    assert await group.examples() == [("fruit", "plum")]


async def test_forgotten_text_leaves_the_database_files(owner, on_disk):
    await teach(owner, {"fruit": ["apple", SECRET], "city": ["London"]})
    await owner.says(f"/teach city {SECRET}")
    assert await on_disk()
    await owner.says(f"/forget {SECRET}")
    assert not await on_disk()


async def test_forgotten_text_leaves_no_copy_from_an_import_or_a_listing(owner, on_disk):
    await import_file(owner, "fruit.txt", f"{SECRET}\n{numbered(250)}")
    await import_file(owner, "city.txt", numbered(250, "town"))
    await owner.says("/examples a")
    await owner.says(f"/forget {SECRET}")
    assert not await on_disk()


async def test_forgetting_reaches_a_dropped_category(bot, owner, on_disk):
    await teach(owner, {"fruit": ["apple", SECRET]})
    await owner.presses(await owner.says("/drop fruit"), "Drop")
    assert "Forgotten" in (await owner.says(f"/forget {SECRET}")).text
    assert not await on_disk()
    await owner.says("/undo")
    assert await bot.examples() == [("fruit", "apple")]


async def test_undone_lesson_leaves_the_database_files(owner, on_disk):
    await teach(owner, {"fruit": ["apple", SECRET]})
    await owner.says("/undo")
    assert not await on_disk()


async def test_labelled_text_is_never_stored(owner, on_disk):
    await teach(owner)
    await owner.presses(await owner.says(SECRET), "Why?")
    assert not await on_disk()


async def test_undo_walks_back_through_forgetting_moving_and_teaching(bot, owner):
    for command in ("/teach fruit orange", "/teach colour orange", "/forget orange"):
        await owner.says(command)
    for examples in ([("colour", "orange")], [("fruit", "orange")], []):
        assert (await owner.says("/undo")).text.startswith("Undone.")
        assert await bot.examples() == examples
    assert "nothing to undo" in (await owner.says("/undo")).text


async def test_restart_keeps_lessons_to_undo_but_no_forgotten_text(bot, owner):
    await teach(owner, {"fruit": ["apple", "pear"]})
    await owner.says("/forget pear")
    await bot.restart()
    assert "cannot bring it back" in (await owner.says("/undo")).text
    assert "left it as it is" in (await owner.says("/undo")).text
    await owner.says("/undo")
    assert await bot.examples() == []


async def test_teacher_undoes_only_their_own_lessons(group):
    await group.admin.says("/teach fruit apple")
    await group.creator.says("/teach fruit pear")
    await group.admin.says("/undo")
    assert await group.examples() == [("fruit", "pear")]


async def test_undo_leaves_what_someone_else_has_changed_since(group):
    await group.admin.says("/teach fruit orange")
    await group.creator.says("/teach colour orange")
    assert "changed again since" in (await group.admin.says("/undo")).text
    assert await group.examples() == [("colour", "orange")]


async def test_undo_of_a_rename_that_was_renamed_again_says_so(group):
    await group.creator.says("/teach fruit apple")
    await group.admin.says("/rename fruit food")
    await group.creator.says("/rename food snack")
    assert "changed again since" in (await group.admin.says("/undo")).text
    assert await group.examples() == [("snack", "apple")]


async def test_undo_of_a_drop_leaves_a_rule_that_was_set_since(group):
    await group.admin.says("/teach offers half price today")
    await group.admin.says("/rule offers ban")
    await group.admin.presses(await group.admin.says("/drop offers"), "Drop")
    await group.creator.says("/rule offers tag")
    await group.admin.says("/undo")
    said = await group.member.says("half price today")
    assert said.text == "#offers"
    assert not group.member.banned


async def test_undo_asks_before_taking_back_an_old_teaching(bot, group):
    await teach(group.admin, {"fruit": ["apple"]})
    bot.skip(days=3)
    await group.admin.says("/block hello")
    question = await group.admin.says("/undo")
    assert "3 days ago" in question.text
    assert await group.examples() == [("fruit", "apple")]
    await group.admin.presses(question, "Undo")
    assert await group.examples() == []
