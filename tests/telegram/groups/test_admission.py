"""Being added, approved, upgraded and removed, and which layers a group draws on."""

from tests.fake_telegram import Group, members
from tests.telegram.groups.texts import AD, HARMLESS, OTHER_AD


async def test_the_bot_says_once_what_it_sees_and_what_comes_next(group):
    [welcome] = group.sent
    assert "every message" in welcome.text
    assert "/collect" in welcome.text
    assert "lack" not in welcome.text
    assert (await group.demote_bot()).sent == (await group.promote_bot()).sent == []


async def test_the_welcome_names_what_the_bot_lacks(bot, telegram):
    telegram.privacy_mode = True
    await bot.restart()
    group = await bot.new_group(rights=None)
    for lack in ("Privacy mode", "Delete messages", "Ban users"):
        assert lack in group.welcome.text


async def test_the_group_gets_the_language_of_whoever_added_the_bot(telegram, owner):
    owner.user["language_code"] = "zh-hans"
    assert "大家好" in (await Group(telegram).add_bot(owner)).text


async def test_it_makes_no_difference_if_the_service_message_comes_first(telegram, owner):
    group, me = Group(telegram), members.administrator(telegram.me)
    group.chat.members[telegram.me["id"]] = me
    await owner.at(group).says(new_chat_members=[telegram.me])
    del group.chat.members[telegram.me["id"]]
    await group.promote_bot(by=owner)
    [welcome] = group.sent
    assert "Hello" in welcome.text


async def test_a_strangers_group_waits_in_silence_until_it_is_approved(bot, owner):
    group = await bot.new_group(approved=False)
    await group.admin.says(f"/teach spam {AD}")
    [pending], [question] = group.sent, owner.inbox
    assert "pending" in pending.text
    assert await group.examples() == []

    assert (await group.admin.presses(question, "Approve")).alert
    await owner.presses(question, "Approve")
    assert "Hello" in group.sent[-1].text
    await group.admin.says(f"/teach spam {AD}")
    assert await group.examples() == [("spam", AD)]


async def test_strangers_can_add_the_bot_to_only_so_many_groups(monkeypatch, bot, owner):
    monkeypatch.setattr("fenlei.limits.GUEST_GROUPS", 1)
    _, second = [await bot.new_group(approved=False) for _ in range(2)]
    assert second.sent == []
    assert len(owner.inbox) == 1
    assert "Hello" in (await bot.new_group()).welcome.text


async def test_whoever_adds_the_bot_to_a_channel_is_told_its_id(telegram, group):
    channel = telegram.new_chat("channel", title="Log")
    telegram.change_member(channel, members.administrator(telegram.me), by=group.admin.user)
    await telegram.settle()
    assert f"/logchat {channel.id}" in group.admin.inbox[-1].text


async def test_a_group_that_an_owner_administers_is_served(telegram, owner):
    group = Group(telegram)
    await group.promote(owner)
    assert "Hello" in (await group.add_bot()).text


async def test_making_an_owner_an_admin_approves_the_group(bot, owner):
    group = await bot.new_group(approved=False)
    assert "Hello" in (await group.promote(owner)).text


async def test_a_promotion_that_the_bot_was_not_told_of_is_found_at_a_command(bot, owner):
    group = await bot.new_group(rights=None, approved=False)
    await group.promote(owner)
    bot.skip(minutes=1)
    assert "Settings" in (await group.admin.says("/settings")).text


async def test_a_revoked_group_stays_so_when_its_admins_add_the_bot_again(owner, deleting):
    await owner.presses(await owner.says("/groups"), "Revoke")
    await deleting.remove_bot()
    assert (await deleting.add_bot()).sent == []
    assert not (await deleting.member.says(AD)).deleted


async def test_an_open_bot_serves_any_group_without_the_shared_layer(bot):
    await bot.restart(open=True)
    await bot.service.teach("spam", AD)
    group = await bot.new_group(approved=False)
    assert "Hello" in group.welcome.text
    assert (await group.member.says(AD)).sent == []


async def test_the_shared_layer_is_on_in_an_owners_group_and_can_be_switched(bot, group):
    await bot.service.teach("spam", AD)
    assert (await group.member.says(AD)).text == "#spam"
    await group.admin.presses(await group.admin.says("/settings"), "Shared layer: on")
    assert (await group.member.says(AD)).sent == []


async def test_a_groups_correction_wins_there_and_nowhere_else(bot, group, other_group):
    await bot.service.teach("spam", AD)
    await group.member.says(AD)
    await group.admin.presses(group.admin.inbox[-1], "Not spam")
    assert (await group.member.says(AD)).sent == []
    assert (await other_group.member.says(AD)).text == "#spam"
    assert await bot.examples() == [("spam", AD)]


async def test_nothing_of_one_group_shows_in_another(deleting, other_group):
    await deleting.admin.says("/block library")
    await deleting.admin.says("/spam", reply_to=await deleting.member.sends_photo(image="poster"))
    member = deleting.member.at(other_group)
    posts = [await member.says(AD), await member.says(HARMLESS)]
    posts.append(await member.sends_photo(image="poster"))
    assert [(post.sent, post.deleted) for post in posts] == [([], False)] * 3
    assert "no decisions" in (await other_group.admin.says("/log")).sent[-1].text


async def test_examples_rules_and_history_follow_an_upgrade(bot, owner, moderate):
    group = await moderate(await bot.new_group(kind="group"))
    await group.admin.says("/strikes 2 ban")
    await group.member.says(AD)
    card = group.admin.inbox[-1]

    await group.migrate()
    assert group.sent == owner.inbox == []
    assert await group.examples() == [("spam", AD)]
    assert (await group.member.says(AD)).deleted
    assert group.member.banned
    await group.admin.presses(card, "Undo")
    assert AD in group.sent[-1].text


async def test_an_old_card_deletes_nothing_in_the_new_supergroup(bot, moderate):
    group = await moderate(await bot.new_group(kind="group"), "spam review")
    await group.member.says(AD)
    await group.migrate()
    posts = [await group.member.says(HARMLESS) for _ in range(8)]
    await group.admin.presses(group.admin.inbox[-1], "Confirm")
    assert not any(post.deleted for post in posts)


async def test_what_was_taught_is_still_there_when_the_bot_returns(deleting):
    await deleting.remove_bot()
    assert "Hello" in (await deleting.add_bot()).text
    assert (await deleting.member.says(AD)).deleted
    assert not (await deleting.member.says(OTHER_AD)).deleted


async def test_cards_name_a_group_by_its_new_title(deleting):
    deleting.chat.data["title"] = "Gardeners"
    await deleting.member.says(AD)
    assert "Gardeners" in deleting.admin.inbox[-1].text


async def test_a_stranger_who_removed_the_bot_frees_a_place(monkeypatch, bot):
    monkeypatch.setattr("fenlei.limits.GUEST_GROUPS", 1)
    first = await bot.new_group(approved=False)
    await first.remove_bot()
    second = await bot.new_group(approved=False)
    assert "pending" in second.sent[0].text
    assert [group.chat_id for group in await bot.service.groups.all()] == [second.id]
