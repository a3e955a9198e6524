"""Who answers for a post, and who is spared."""

import pytest

from tests.fake_telegram.people import AS_CHANNEL, Speaker
from tests.telegram.groups.texts import AD, HARMLESS, TALK


@pytest.mark.parametrize("who", ["creator", "admin", "anonymous", "channel"])
async def test_admins_and_the_linked_channel_are_never_punished(banning, who):
    post = await getattr(banning, who).says(AD)
    assert not post.deleted
    assert post.sent == []


async def test_the_linked_channel_is_spared_when_it_comments(telegram, banning):
    channel = telegram.chats[banning.chat.linked_chat_id]
    commenter = Speaker(telegram, banning, {"from": AS_CHANNEL, "sender_chat": channel.data})
    assert not (await commenter.says(AD)).deleted
    assert not commenter.banned


async def test_a_new_admin_is_spared_at_once(banning):
    await banning.new_member().says(AD)
    await banning.promote(banning.member)
    assert not (await banning.member.says(AD)).deleted


async def test_a_demoted_admin_is_spared_no_longer(banning):
    await banning.admin.says(AD)
    await banning.demote(banning.admin)
    assert (await banning.admin.says(AD)).deleted


@pytest.mark.parametrize("rule", ["spam ban", "spam mute 1h"])
async def test_a_channel_is_banned_and_never_its_placeholder(telegram, group, moderate, rule):
    await moderate(group, rule)
    channel = group.new_channel()
    post = await channel.says(AD)
    assert post.deleted
    assert channel.banned
    assert "banned" in post.text
    assert telegram.called("banChatMember") == telegram.called("restrictChatMember") == []

    await group.admin.presses(group.admin.inbox[-1], "Undo")
    assert not channel.banned


async def test_one_channel_is_not_struck_for_another(deleting):
    await deleting.admin.says("/strikes 2 ban")
    first, second = deleting.new_channel(), deleting.new_channel()
    await first.says(AD)
    await second.says(AD)
    assert not second.banned


async def test_a_guest_bots_caller_answers_for_it(banning):
    post = await banning.new_guest_bot(banning.member).says(AD)
    assert post.deleted
    assert banning.member.banned


async def test_a_guest_bot_cannot_command_with_its_callers_rights(deleting):
    await deleting.new_guest_bot(deleting.admin).says("/rule spam off")
    assert (await deleting.member.says(AD)).deleted


async def test_a_long_standing_member_goes_to_review(banning, establish):
    member = await establish(banning.member)
    post = await member.says(AD)
    assert not post.deleted
    assert not member.banned
    assert "long-standing" in banning.admin.inbox[-1].text


async def test_a_warning_with_the_advertisement_pasted_in_is_not_removed(banning, establish):
    member = await establish(banning.member)
    post = await member.says(f"Beware: {AD}")
    assert not post.deleted
    assert "Needs review" in banning.admin.inbox[-1].text


async def test_standing_survives_a_restart(bot, banning, establish):
    member = await establish(banning.member)
    await bot.restart()
    assert not (await member.says(AD)).deleted


async def test_standing_in_one_group_is_none_in_another(group, other_group, moderate, establish):
    member = await establish(group.member)
    await moderate(other_group)
    assert (await member.at(other_group).says(AD)).deleted


@pytest.mark.parametrize(
    ("said", "hours"),
    [
        (["hi", "hello all", "good morning", "ok", "thanks", "大家好"], 25),
        ([TALK[0]] * 6, 25),
        (TALK[:6], 1),
    ],
    ids=["greetings", "one text", "one sitting"],
)
async def test_standing_is_not_cheaply_earned(bot, deleting, said, hours):
    for text in said[:-1]:
        await deleting.member.says(text)
    bot.skip(hours=hours)
    await deleting.member.says(said[-1])
    assert (await deleting.member.says(AD)).deleted


async def test_confirmed_spam_ends_standing(deleting, establish):
    member = await establish(deleting.member)
    await member.says(AD)
    await deleting.admin.presses(deleting.admin.inbox[-1], "Confirm")
    assert (await member.says(AD)).deleted


async def test_trust_exempts_until_it_is_undone(deleting):
    hello = await deleting.member.says(HARMLESS)
    trusted = await deleting.admin.says("/trust", reply_to=hello)
    assert not (await deleting.member.says(AD)).deleted

    await deleting.admin.presses(trusted, "Undo")
    assert (await deleting.member.says(AD)).deleted


async def test_trust_is_given_and_ended_by_id(deleting):
    await deleting.admin.says(f"/trust {deleting.member.id}")
    assert not (await deleting.member.says(AD)).deleted
    await deleting.admin.says(f"/untrust {deleting.member.id}")
    assert (await deleting.member.says(AD)).deleted


async def test_a_name_that_advertises_goes_to_review_once(banning):
    spammer = banning.new_member(AD)
    first, second = await spammer.says("hello"), await spammer.says("hello again")
    assert not first.deleted
    assert not spammer.banned
    [card] = first.sent
    assert "name" in card.text
    assert second.sent == []


async def test_a_name_is_judged_again_when_it_changes(bot, group):
    await bot.service.teach("spam", "代开发票", group.id)
    member = group.new_member("爱爬山的小林")
    assert (await member.says("hello")).sent == []
    member.user["first_name"] = "代开发票"
    assert "name" in (await member.says("hello")).sent[-1].text


async def test_correcting_a_name_teaches_the_name(banning):
    await banning.new_member(AD).says("hello")
    await banning.admin.presses(banning.admin.inbox[-1], "Not spam")
    assert await banning.examples() == [("ham", AD)]
