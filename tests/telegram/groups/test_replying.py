"""`/spam`, `/ham`, `/remove`, `/teach` and `/report`, sent as replies."""

import pytest

from tests.telegram.groups.texts import AD, HARMLESS, OTHER_AD, TALK


async def test_spam_teaches_and_removes(group):
    post = await group.member.says(AD)
    answer = await group.admin.says("/spam", reply_to=post)
    assert post.deleted
    assert await group.examples() == [("spam", AD)]
    assert "/ham" in answer.text  # What it still needs.


async def test_spam_applies_the_rules_sanction(banning):
    await banning.admin.says("/spam", reply_to=await banning.member.says(OTHER_AD))
    assert banning.member.banned


async def test_spam_in_a_dry_run_removes_but_bans_nobody(banning):
    await banning.admin.says("/dryrun on")
    post = await banning.member.says(AD)
    await banning.admin.says("/spam", reply_to=post)
    assert post.deleted
    assert not banning.member.banned


async def test_spam_on_an_admins_post_sanctions_nobody(telegram, banning):
    post = await banning.anonymous.says(OTHER_AD)
    await banning.admin.says("/spam", reply_to=post)
    assert post.deleted
    assert telegram.refused == []


@pytest.mark.parametrize(("text", "learned"), [("hi", False), ("你好", False), ("加我微信", True)])
async def test_spam_learns_only_what_says_enough(group, text, learned):
    post = await group.member.says(text)
    answer = await group.admin.says("/spam", reply_to=post)
    assert post.deleted
    assert bool(await group.examples()) is learned
    assert ("too short" not in answer.text) is learned


async def test_spam_removes_though_the_layer_is_full(monkeypatch, group):
    monkeypatch.setattr("fenlei.limits.LAYER_EXAMPLES", 0)
    post = await group.member.says(AD)
    answer = await group.admin.says("/spam", reply_to=post)
    assert post.deleted
    assert "Learned" not in answer.text


async def test_spam_does_not_claim_a_removal_that_the_bot_has_no_right_to(bot):
    group = await bot.new_group(rights=())
    answer = await group.admin.says("/spam", reply_to=await group.member.says(AD))
    assert "Removed" not in answer.replies[0].text
    assert "Delete messages" in answer.replies[0].text


@pytest.mark.parametrize("send", ["sends_photo", "sends_sticker"])
async def test_a_marked_picture_follows_the_rule_when_it_comes_again(bot, deleting, send):
    sends = getattr(deleting.member, send)
    first = await sends(image="poster")
    await deleting.admin.says("/spam", reply_to=first)
    await bot.restart()
    assert first.deleted
    assert (await sends(image="poster")).deleted
    assert not (await sends(image="sunset")).deleted


async def test_correcting_a_marked_picture_unmarks_it(deleting):
    await deleting.admin.says("/spam", reply_to=await deleting.member.sends_photo(image="poster"))
    await deleting.member.sends_photo(image="poster")
    await deleting.admin.presses(deleting.admin.inbox[-1], "Not spam")
    assert not (await deleting.member.sends_photo(image="poster")).deleted


async def test_remove_deletes_with_no_lesson_and_no_strike(deleting):
    await deleting.admin.says("/strikes 2 ban")
    post = await deleting.member.says(HARMLESS)
    await deleting.admin.says("/remove", reply_to=post)
    assert post.deleted
    assert await deleting.examples() == [("spam", AD)]

    await deleting.member.says(AD)
    assert not deleting.member.banned


async def test_ham_teaches_and_lifts_the_senders_sanction(group, moderate):
    await moderate(group, "spam mute 1h")
    earlier = await group.member.says(HARMLESS)
    await group.member.says(AD)
    answer = await group.admin.says("/ham", reply_to=earlier)
    assert not group.member.muted
    assert "lifted" in answer.text
    assert ("ham", HARMLESS) in await group.examples()


async def test_ham_on_a_warned_post_withdraws_its_strike(bot, group, moderate):
    await moderate(group, "spam warn")
    await bot.service.teach("spam", OTHER_AD, group.id)
    await group.admin.says("/strikes 2 ban")
    await group.admin.says("/ham", reply_to=await group.member.says(AD))
    assert "strike" in (await group.member.says(OTHER_AD)).text
    assert not group.member.banned


@pytest.mark.parametrize("command", ["/spam", "/ham", "/remove", "/trust", "/teach", "/report"])
async def test_a_bare_command_in_a_topic_shows_its_usage_there(bot, command):
    forum = await bot.new_group(kind="forum")
    topic = forum.new_topic()
    answer = await forum.admin.says(command, thread=topic)
    assert command in answer.text
    assert answer.reply.thread == topic
    assert not forum.chat.messages[topic].deleted
    assert await forum.examples() == []


async def test_a_bare_command_under_a_channels_post_leaves_that_post_alone(group):
    post = await group.channel.says(AD)
    answer = await group.admin.says("/spam", thread=post.message.id)
    assert "Reply to" in answer.text
    assert not post.deleted


async def test_notices_stay_in_the_posts_topic(bot, moderate):
    forum = await moderate(await bot.new_group(kind="forum"), "spam ban")
    topic = forum.new_topic()
    await forum.member.says(AD, thread=topic)
    await forum.admin.presses(forum.admin.inbox[-1], "Undo")
    assert [notice.thread for notice in forum.sent[-2:]] == [topic, topic]


async def test_with_only_spam_taught_only_copies_match(deleting):
    assert (await deleting.member.says(AD.replace("5000", "7000"))).deleted
    for text in (OTHER_AD, *TALK[:8]):
        assert (await deleting.member.says(text)).sent == []


async def test_editing_a_teach_command_replaces_its_example(group):
    command = await group.admin.says(f"/teach spam {AD}")
    await group.admin.edits(command, f"/teach spam {OTHER_AD}")
    assert await group.examples() == [("spam", OTHER_AD)]


async def test_a_report_reaches_the_admins_once_and_teaches_nothing(group):
    post = await group.new_member().says(AD)
    await group.member.says("/report", reply_to=post)
    again = await group.new_member().says("/report", reply_to=post)
    [card] = group.admin.inbox
    assert "reported" in card.text
    assert "already" in again.text
    assert not post.deleted
    assert await group.examples() == []

    await group.admin.presses(card, "Confirm")
    assert post.deleted
    assert await group.examples() == [("spam", AD)]


async def test_a_dismissed_report_is_not_made_again(group):
    post = await group.new_member().says(HARMLESS)
    await group.member.says("/report", reply_to=post)
    await group.admin.presses(group.admin.inbox[-1], "Dismiss")
    assert (await group.member.says("/report", reply_to=post)).elsewhere == []


async def test_an_admin_cannot_be_reported(group):
    answer = await group.member.says("/report", reply_to=await group.admin.says(AD))
    assert "admin" in answer.text
    assert answer.elsewhere == []


@pytest.mark.parametrize("command", ["/start", "/label hello", "/report", "/spam"])
async def test_a_flood_of_commands_is_not_answered_in_kind(bot, group, command):
    answers = [await group.member.says(command) for _ in range(12)]
    assert sum(len(answer.sent) for answer in answers) == 5

    bot.skip(minutes=1)
    assert (await group.member.says(command)).replies


async def test_many_members_together_cannot_make_the_bot_flood(group):
    answers = [await group.new_member().says("/start") for _ in range(20)]
    assert sum(len(answer.sent) for answer in answers) == 12
    assert (await group.admin.says("/settings")).replies


async def test_a_flood_in_private_is_warned_once(stranger):
    for _ in range(30):
        await stranger.says("/start")
    assert len(stranger.inbox) == 21
    assert "too many" in stranger.inbox[-1].text


async def test_spam_does_not_learn_a_file_name_that_everyone_uses(banning):
    post = await banning.new_member().sends_file("document (1).pdf", b"an advertisement")
    await banning.admin.says("/spam", reply_to=post)
    assert not (await banning.member.sends_file("document (1).pdf", b"homework")).deleted
    assert await banning.examples() == [("spam", AD)]


async def test_spam_on_a_forwarded_picture_marks_the_picture_and_not_its_author(bot, banning):
    origin = {"type": "hidden_user", "sender_user_name": "A Member Of Long Standing", "date": 1}
    post = await banning.new_member().sends_photo(image="advertisement", forward_origin=origin)
    await banning.admin.says("/spam", reply_to=post)
    assert not (await banning.member.sends_photo(image="cat", forward_origin=origin)).deleted
    assert (await banning.new_member().sends_photo(image="advertisement")).deleted


async def test_reports_of_different_messages_are_no_repeats(group):
    await group.admin.says("/flood repeats 2")
    for text in TALK[:3]:
        report = await group.member.says("/report", reply_to=await group.new_member().says(text))
        assert "Thank you" in report.text


async def test_undo_after_a_mistaken_spam_offers_to_lift_the_ban(banning):
    await banning.admin.says("/spam", reply_to=await banning.member.says(HARMLESS))
    answer = await banning.admin.says("/undo")
    assert "ban stands" in answer.text
    assert banning.member.banned
    await banning.admin.presses(answer, "Not spam")
    assert not banning.member.banned
