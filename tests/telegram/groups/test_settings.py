"""`/settings` and `/collect`."""

import pytest

from tests.fake_telegram import Person
from tests.telegram.groups.texts import AD, HARMLESS, TALK


async def press_through(admin, *labels):
    """Open the settings and press each button in turn, following a page into the private chat."""
    page = (await admin.says("/settings")).reply
    for label in labels:
        press = await admin.presses(page, label)
        assert not press.alert, press.answer
        page = press.sent[-1] if press.sent else page
    return page


async def test_settings_show_everything_that_was_set(group):
    for command in ("/rule spam mute 2h 95%", "/strikes 3 ban", "/flood 5 10", "/block a, b"):
        await group.admin.says(command)
    text = (await group.admin.says("/settings")).text
    for part in ("mute for 2 hours, from 95%", "Strike 3", "5 in 10 seconds", "2 blocked"):
        assert part in text


async def test_a_rule_is_set_with_buttons(group, moderate):
    await moderate(group, "spam tag")
    page = await press_through(group.admin, "Rules", "spam", "mute", "1 day", "≥ 90%")
    assert [label for label in page.buttons if "✓" in label] == ["✓ mute", "✓ ≥ 90%", "✓ 1 day"]
    assert "muted for 1 day" in (await group.member.says(AD)).text


async def test_a_tags_threshold_does_not_carry_over_to_a_ban(group):
    await group.admin.says("/rule spam tag 60%")
    assert "from 99%" in (await press_through(group.admin, "Rules", "spam", "ban")).text


async def test_buttons_need_the_same_rights_as_commands(group):
    page = await press_through(group.admin, "Rules", "spam")
    lesser = group.new_admin(rights=("can_delete_messages",))
    assert "right to ban" in (await lesser.presses(page, "ban")).answer
    assert "Only" in (await group.member.presses(page, "delete")).answer


async def test_many_categories_come_in_pages(bot, group):
    edits = {text: f"topic{number}" for number, text in enumerate(TALK)}
    await bot.service.teaching.teach_many(group.id, edits, group.admin.id)
    first = (await press_through(group.admin, "Rules")).buttons
    second = (await press_through(group.admin, "Rules", "Next")).buttons
    assert set(edits.values()) <= {*first, *second}


async def test_strikes_and_floods_are_set_with_buttons(group):
    labels = "Strikes", "Strike 3: mute", "Keep 30 days", "5 in 10 s", "2 repeats", "Back"
    text = (await press_through(group.admin, *labels)).text
    for part in ("Strike 3 → delete and mute", "30 days", "5 in 10 seconds", "2×"):
        assert part in text


async def test_lists_are_shown_and_shortened_in_private(group):
    await group.admin.says("/block casino, lottery")
    page = await press_through(group.admin, "Lists", "casino")
    assert page in group.admin.inbox
    assert page.buttons == ["⛔ lottery", "‹ Back"]
    assert not (await group.member.says("casino")).deleted


async def test_trust_is_ended_with_a_button(deleting):
    await deleting.admin.says(f"/trust {deleting.member.id}")
    await press_through(deleting.admin, "Trusted", str(deleting.member.id))
    assert (await deleting.member.says(AD)).deleted


async def test_dry_run_is_switched_with_a_button(deleting):
    assert "Dry run: on" in (await press_through(deleting.admin, "Dry run")).buttons
    assert not (await deleting.member.says(AD)).deleted


async def test_cards_for_tags_can_be_switched_off(group, moderate):
    await moderate(group, "spam tag")
    await press_through(group.admin, "Cards for tags")
    post = await group.member.says(AD)
    assert (post.text, post.elsewhere) == ("#spam", [])


async def test_the_language_changes_at_once(banning):
    assert "设置" in (await press_through(banning.admin, "中文")).text
    assert "封禁" in (await banning.member.says(AD)).text


@pytest.fixture
def offered(group):
    """The texts that `/collect` offers, and the message that offers them."""

    async def offered():
        [offer] = (await group.admin.says("/collect")).elsewhere
        return set(offer.marked("code")) & {AD, HARMLESS, *TALK}, offer

    return offered


async def test_one_press_teaches_recent_talk_less_what_was_left_out(group, offered):
    for text in (TALK[0], TALK[1], AD):
        await group.new_member().says(text)
    _, offer = await offered()
    assert await group.examples() == []
    await group.admin.presses(offer, "✕ 1")
    await group.admin.presses(offer, "All ordinary")
    assert set(await group.examples()) == {("ham", TALK[0]), ("ham", TALK[1])}
    assert "no new talk" in (await group.admin.presses(offer, "Offer more")).text


async def test_no_member_fills_an_offer(group, offered):
    for text in TALK[:5]:
        await group.member.says(text)
    texts, offer = await offered()
    assert texts == {TALK[3], TALK[4]}
    await group.admin.presses(offer, "All ordinary")
    assert (await offered())[0] == {TALK[1], TALK[2]}


async def test_newcomers_and_advertisers_are_not_offered(telegram, group, offered):
    newcomer = Person(telegram, "Newcomer")
    await group.join(newcomer)
    await newcomer.at(group).says(TALK[0])
    await group.member.says(TALK[1])
    await group.admin.says("/spam", reply_to=await group.member.says(AD))
    await group.member.says(TALK[2])
    await group.new_member().says(AD)
    assert (await offered())[0] == set()


async def test_an_edit_cannot_change_what_a_press_teaches(group, offered):
    post = await group.member.says(HARMLESS)
    _, offer = await offered()
    await group.member.edits(post, AD)
    assert (await offered())[0] == set()
    await group.admin.presses(offer, "All ordinary")
    assert await group.examples() == [("ham", HARMLESS)]


async def test_talk_is_held_in_memory_only(bot, group, offered):
    await group.member.says(HARMLESS)
    _, offer = await offered()
    await bot.restart()
    assert (await offered())[0] == set()
    assert "out of date" in (await group.admin.presses(offer, "All ordinary")).answer
