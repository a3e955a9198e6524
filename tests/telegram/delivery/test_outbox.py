"""Calls get through, within Telegram's limits, whatever becomes of the others."""

import pytest

from tests.telegram.groups.texts import AD


@pytest.fixture
async def taught(bot):
    """Every group of the owner's now knows one advertisement."""
    await bot.service.teach("spam", AD)


pytestmark = pytest.mark.usefixtures("taught")


def burst(group, count):
    return [group.new_member().posts(AD) for _ in range(count)]


async def hold_notices(telegram, group):
    """Have one notice hang on its way to the group, so that the next ones wait behind it."""
    fault = telegram.fail("sendMessage", "hang", chat_id=group.id, times=float("inf"))
    group.admin.posts("/settings")
    await telegram.until(lambda: fault.hits)
    return fault


async def test_a_burst_is_removed_while_notices_wait_and_others_are_answered(
    telegram, group, other_group
):
    await group.admin.says("/rule spam ban")
    held = await hold_notices(telegram, group)
    posts, question = burst(group, 60), other_group.member.posts(f"/label {AD} too")
    await telegram.until(lambda: all(post.deleted for post in posts) and question.replies)
    await telegram.until(
        lambda: sum(c.status == 200 for c in telegram.called("banChatMember")) == 60
    )

    held.release()
    await telegram.settle()
    notices = [message.text for message in group.sent if "sender banned" in message.text]
    assert 1 <= len(notices) <= 2
    assert "× A message was removed" in notices[0]


async def test_cards_that_pile_up_become_one(telegram, group):
    await group.admin.says("/rule spam review")
    held = telegram.fail("sendMessage", "hang", chat_id=group.admin.id)
    burst(group, 6)
    await telegram.until(lambda: held.hits and not telegram.updates.unconfirmed)
    held.release()
    await telegram.settle()
    assert "5 ×" in group.admin.inbox[-1].text
    assert "/log" in group.admin.inbox[-1].text


async def test_a_stale_tag_is_dropped_and_an_answer_is_not(bot, telegram, group):
    held = await hold_notices(telegram, group)
    burst(group, 1)
    group.admin.posts("/rule")
    await telegram.until(lambda: not telegram.updates.unconfirmed)
    bot.skip(minutes=2)
    held.release()
    await telegram.settle()
    assert "#spam" not in [message.text for message in group.sent]
    assert "Rules" in group.sent[-1].text


async def test_retry_after_holds_up_that_chats_notices_alone(telegram, group, other_group):
    await group.admin.says("/rule spam delete")
    fault = telegram.fail("sendMessage", 429, chat_id=group.id, retry_after=1)
    answer = group.admin.posts("/settings")
    await telegram.until(lambda: fault.hits)
    [post], elsewhere = burst(group, 1), other_group.admin.posts("/settings")
    await telegram.until(lambda: post.deleted and elsewhere.replies)
    await telegram.settle()
    assert "Settings" in answer.text
    assert answer.sent[-1].chat is group.chat


async def test_the_bot_keeps_within_the_sending_limits(bot, telegram, group):
    await bot.restart(send_limits=True)
    telegram.send_limits = True
    answers = [group.admin.posts("/rule") for _ in range(5)]
    await telegram.settle()
    assert len(answers[0].replies) == 5
    assert [call for call in telegram.refused if call.status == 429] == []


async def test_deletions_that_wait_go_in_one_call(telegram, group):
    await group.admin.says("/rule spam delete")
    held = telegram.fail("deleteMessage", "hang")
    burst(group, 1)
    await telegram.until(lambda: held.hits)
    posts = burst(group, 10)
    await telegram.until(lambda: not telegram.updates.unconfirmed)
    held.release()
    await telegram.settle()
    [call] = telegram.called("deleteMessages")
    assert call.parameters["message_ids"] == [post.message.id for post in posts]


@pytest.mark.parametrize("fault", [500, "drop", 429])
async def test_a_passing_fault_is_outlasted(telegram, group, fault):
    await group.admin.says("/rule spam delete")
    telegram.fail("deleteMessage", fault, retry_after=1)
    assert (await group.member.says(AD)).deleted


async def test_spam_is_removed_while_the_admins_cannot_be_looked_up(bot, telegram, group):
    await group.admin.says("/rule spam delete")
    bot.skip(minutes=1)
    telegram.fail("getChatAdministrators", 502, times=100)
    assert (await group.member.says(AD)).deleted
    assert not (await group.admin.says(AD)).deleted


async def test_a_mutes_end_is_reckoned_when_it_is_sent(bot, telegram, group):
    await group.admin.says("/rule spam mute 1m")
    fault = telegram.fail("restrictChatMember", 500)
    group.member.posts(AD)
    await telegram.until(lambda: fault.hits)
    bot.skip(seconds=45)
    await telegram.settle()
    assert group.member.membership["until_date"] > telegram.now


@pytest.mark.parametrize(
    ("right", "cure", "deleted", "banned"),
    [
        ("can_delete_messages", "Ban users", True, False),
        ("can_restrict_members", "Delete messages", False, True),
    ],
)
async def test_a_missing_right_cancels_nothing_else(bot, right, cure, deleted, banned):
    group = await bot.new_group(rights=(right,))
    await group.admin.says("/rule spam ban")
    first, second = await group.member.says(AD), await group.new_member().says(AD)
    assert (first.deleted, group.member.banned) == (deleted, banned)
    notices = [reply.text for reply in first.replies + second.replies]
    assert sum(cure in notice for notice in notices) == 1
    assert any("sender banned" in notice for notice in notices) is banned
    assert cure in group.admin.inbox[-1].text


async def test_a_basic_group_is_told_why_nobody_was_muted(bot):
    group = await bot.new_group(kind="group")
    await group.admin.says("/rule spam mute")
    post = await group.member.says(AD)
    assert post.deleted
    [notice] = post.replies
    assert "supergroups" in notice.text


async def test_a_group_is_told_which_reactions_to_allow(group):
    group.chat.reactions = ["👍"]
    await group.admin.says("/rule spam react")
    assert "👎" in (await group.member.says(AD)).text


async def test_a_message_that_is_gone_cancels_no_ban(telegram, group):
    await group.admin.says("/rule spam ban")
    group.member.posts(AD).message.deleted = True
    await telegram.settle()
    assert group.member.banned


async def test_a_message_that_is_too_old_does_not_save_the_others(telegram, group):
    await group.admin.says("/rule spam delete")
    held = telegram.fail("deleteMessage", "hang")
    burst(group, 1)
    await telegram.until(lambda: held.hits)
    old, *fresh = burst(group, 3)
    old.message.backdate(hours=49)
    await telegram.until(lambda: not telegram.updates.unconfirmed)
    held.release()
    await telegram.settle()
    assert all(post.deleted for post in fresh)
    assert "48 hours" in group.sent[-1].text


async def test_a_ban_that_waited_follows_the_group_through_an_upgrade(bot, telegram):
    group = await bot.new_group(kind="group")
    await group.admin.says("/rule spam ban")
    fault = telegram.fail("banChatMember", 429, retry_after=1)
    group.member.posts(AD)
    await telegram.until(lambda: fault.hits)
    await group.migrate()
    assert group.member.banned


@pytest.mark.parametrize("new_id", [False, True])
async def test_an_update_that_comes_twice_is_one_strike(bot, group, new_id):
    await group.admin.says("/rule spam warn")
    await group.admin.says("/strikes 2 ban")
    post = await group.member.says(AD)
    await bot.restart()
    assert (await post.repeated(new_id=new_id)).sent == []
    assert not group.member.banned
