"""Users' text is shown as written, and never becomes markup, a link or a mention."""

from tests.fake_telegram import Person

NAME = "<i>&amp;{0}@everyone"
TEXT = "</code><a href='https://example.com'>{x}</a> @someone example.org &lt;"


async def test_every_echo_is_inert(bot, owner, telegram):
    group = await bot.new_group(NAME)
    admin, start = group.admin.private, len(telegram.sent)
    for said in (
        f"/connect {group.id}",
        f"/teach {NAME} {TEXT}",
        f"/teach {NAME}s {TEXT}",
        f"/teach {NAME} {TEXT} again",
        f"/teach {NAME} {TEXT} again",
        TEXT,
        f"/why {TEXT}",
        "/categories",
        f"/keywords {NAME}",
        f"/keywords {NAME}x",
        f"/rename {NAME} {NAME}s",
        f"/rename {NAME} {NAME}z",
        "/undo",
        "/stats",
    ):
        await admin.says(said)
    await admin.presses(await admin.says("/examples"), "1")
    await admin.presses(await admin.says(f"/merge {NAME} {NAME}s"), "Merge")
    await admin.presses(await admin.says(f"/drop {NAME}s"), "Drop")
    await admin.sends_file(f"{NAME}.txt", f"{TEXT}\n{TEXT}")
    await admin.sends_file(f"{NAME}.txt", "\n")
    await owner.says("/groups")

    answers = telegram.sent[start:]
    assert telegram.refused == []
    assert all(NAME in answer.text for answer in answers)
    assert any(TEXT in answer.text for answer in answers)
    for answer in answers:
        assert answer.pings == answer.links == answer.marked("italic") == [], answer


async def test_teachers_name_is_inert(owner, telegram):
    link = (await owner.presses(await owner.says("/teachers"), "Invite")).text
    await Person(telegram, NAME).says(f"/start {link.rpartition('=')[2]}")
    listing = await owner.says("/teachers")
    assert NAME in listing.reply.marked("code")
    assert NAME in (await owner.presses(listing, "Remove")).reply.marked("code")


async def test_direction_marks_cannot_turn_an_answer_around(owner):
    await owner.says("/teach fruit apple \u202eelppa")
    assert "apple elppa" in (await owner.says("/examples")).text
