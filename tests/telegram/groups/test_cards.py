"""Cards, their buttons, `/log` and log chats."""

import pytest

from tests.fake_telegram import Group
from tests.telegram.groups.texts import AD, HARMLESS, OTHER_AD, TALK


async def test_a_card_shows_the_case(seasoned):
    await seasoned.new_member("Seller").says(AD)
    card = seasoned.admin.inbox[-1]
    for part in ("Group", AD, "Seller", "Label: spam 99", "Telling words"):
        assert part in card.text


async def test_only_admins_who_may_delete_get_cards(reviewing):
    helper = await reviewing.appoint(("can_pin_messages",))
    await reviewing.member.says(AD)
    assert reviewing.admin.inbox
    assert helper.inbox == []


async def test_each_admin_gets_cards_in_their_own_language(reviewing):
    admin = await reviewing.appoint(language="zh-hans")
    await reviewing.member.says(AD)
    assert "待审核" in admin.inbox[-1].text


async def test_confirming_does_what_the_rule_was_waiting_to_do(banning, establish):
    post = await (await establish(banning.member)).says(AD)
    press = await banning.admin.presses(banning.admin.inbox[-1], "Confirm: delete and ban")
    assert post.deleted
    assert banning.member.banned
    assert "Confirmed by Admin" in press.text


@pytest.mark.parametrize("action", ["tag", "review", "warn"])
async def test_confirmed_spam_is_removed_under_a_milder_rule(group, moderate, action):
    await moderate(group, f"spam {action}")
    post = await group.member.says(AD)
    await group.admin.presses(group.admin.inbox[-1], "Confirm: delete")
    assert post.deleted


async def test_a_post_can_be_removed_without_a_lesson(group):
    post = await group.new_member().says(HARMLESS)
    await group.member.says("/report", reply_to=post)
    await group.admin.presses(group.admin.inbox[-1], "Only remove")
    assert post.deleted
    assert await group.examples() == []


@pytest.mark.parametrize("action", ["delete", "mute", "ban"])
async def test_one_press_takes_a_mistake_back(bot, group, moderate, action):
    await moderate(group, f"spam {action}")
    await group.member.says(AD)
    await group.admin.presses(group.admin.inbox[-1], "Not spam")
    assert not group.member.muted
    assert not group.member.banned
    assert AD in group.sent[-1].text
    assert await group.examples() == [("ham", AD)]

    await bot.service.teach("spam", OTHER_AD, group.id)
    await group.admin.says("/rule spam delete")
    await group.admin.says("/strikes 2 ban")
    assert (await group.member.says(OTHER_AD)).deleted
    assert not group.member.banned


async def test_undo_restores_and_teaches_nothing(deleting):
    await deleting.member.says(AD)
    await deleting.admin.presses(deleting.admin.inbox[-1], "Undo")
    assert AD in deleting.sent[-1].text
    assert await deleting.examples() == [("spam", AD)]


async def test_the_longest_text_is_restored_whole(group):
    text = "casino " + "🎰<&" * 1000
    await group.admin.says("/block casino")
    await group.member.says(text)
    press = await group.admin.presses(group.admin.inbox[-1], "Undo")
    quoted = [piece for message in press.elsewhere for piece in message.marked("code")]
    assert "".join(quoted[1:]) == text


async def test_undoing_a_ban_does_not_remove_someone_who_is_back(banning):
    await banning.member.says(AD)
    await banning.join(banning.member)
    await banning.admin.presses(banning.admin.inbox[-1], "Undo")
    assert banning.member.status == "member"


async def test_neither_a_mute_nor_its_undoing_lifts_a_ban(group, moderate):
    await moderate(group, "spam mute")
    await group.admin.says("/block casino")
    await group.admin.says("/rule /block ban")
    await group.member.says("casino")
    post = await group.member.says(AD)
    assert post.replies == []
    await group.admin.presses(group.admin.inbox[-1], "Undo")
    assert group.member.banned


async def test_a_mute_that_is_over_is_not_lifted_again(bot, telegram, group, moderate):
    await moderate(group, "spam mute 1h")
    await group.member.says(AD)
    bot.skip(hours=2)
    await group.admin.presses(group.admin.inbox[-1], "Undo")
    assert len(telegram.called("restrictChatMember")) == 1


async def test_undoing_a_reaction_takes_it_off(group, moderate):
    await moderate(group, "spam react")
    post = await group.member.says(AD)
    await group.admin.presses(group.admin.inbox[-1], "Not spam")
    assert post.reaction is None


@pytest.mark.parametrize("label", ["Not spam", "Undo", "Confirm: delete"])
async def test_a_tag_goes_when_it_was_wrong_or_its_post_does(group, moderate, label):
    await moderate(group, "spam tag")
    post = await group.member.says(AD)
    await group.admin.presses(group.admin.inbox[-1], label)
    assert post.reply.deleted


async def test_a_confirmed_case_can_still_be_corrected(reviewing):
    await reviewing.member.says(AD)
    card = reviewing.admin.inbox[-1]
    await reviewing.admin.presses(card, "Confirm")
    await reviewing.admin.presses(card, "Not spam")
    assert await reviewing.examples() == [("ham", AD)]
    assert card.buttons == []


@pytest.mark.parametrize(("rule", "restored"), [("off", True), ("delete", False)])
async def test_another_category_brings_its_own_rule(bot, deleting, rule, restored):
    await bot.service.teach("jobs", TALK[0], deleting.id)
    await deleting.admin.says(f"/rule jobs {rule}")
    await deleting.member.says(AD)
    card = deleting.admin.inbox[-1]
    await deleting.admin.presses(card, "Other category")
    press = await deleting.admin.presses(card, "jobs")
    assert ("jobs", AD) in await deleting.examples()
    assert bool(press.elsewhere) is restored


async def test_opposite_presses_at_once_have_one_outcome(telegram, group):
    second = await group.appoint()
    post = await group.new_member().says(AD)
    await group.member.says("/report", reply_to=post)
    presses = [
        group.admin.taps(group.admin.inbox[-1], "Confirm"),
        second.taps(second.inbox[-1], "Not spam"),
    ]
    await telegram.settle()
    assert sorted(press.alert for press in presses) == [False, True]
    assert await group.examples() == [("spam" if post.deleted else "ham", AD)]


async def test_a_double_press_counts_once(telegram, deleting):
    await deleting.member.says(AD)
    for _ in range(2):
        deleting.admin.taps(deleting.admin.inbox[-1], "Not spam")
    await telegram.settle()
    assert sum(AD in message.text for message in deleting.sent) == 1


async def test_buttons_survive_a_restart(bot, banning):
    await banning.member.says(AD)
    await bot.restart()
    await banning.admin.presses(banning.admin.inbox[-1], "Not spam")
    assert not banning.member.banned


async def test_names_and_texts_stay_text_and_ping_nobody(group):
    text, name = "<b>casino</b> _x_ @someone https://a.example \u202eabc", "<i>@name t.me/x\u200f"
    await group.admin.says("/block casino")
    await group.new_member(name).says(text)
    card = group.admin.inbox[-1]
    await group.admin.presses(card, "Undo")
    log = (await group.admin.says("/log")).elsewhere[-1]
    for message in (card, group.sent[-1], log):
        assert "<b>casino</b> _x_ @someone" in message.text
        assert message.pings == message.links == []
        assert not {"\u202e", "\u200f"} & set(message.text)


@pytest.mark.parametrize("action", ["tag", "warn", "mute", "ban"])
async def test_public_notices_repeat_neither_the_text_nor_the_name(group, moderate, action):
    await moderate(group, f"spam {action}")
    notice = (await group.new_member("Seller").says(AD)).text
    assert "Seller" not in notice
    assert "crypto" not in notice


async def test_with_no_admin_in_reach_cases_wait_and_the_group_is_told_once(reviewing):
    await reviewing.admin.blocks_bot()
    posts = [await reviewing.new_member().says(AD) for _ in range(3)]
    assert [len(post.replies) for post in posts] == [1, 0, 0]
    assert "/log" in posts[0].text

    await reviewing.admin.private.says("/start")
    [log] = (await reviewing.admin.says("/log")).sent
    assert log.text.count("Needs review") == 3
    card = await reviewing.admin.presses(log, "№1")
    await reviewing.admin.presses(card, "Confirm")
    assert posts[0].deleted


async def test_the_log_says_who_or_what_decided_and_why(deleting):
    await deleting.member.says(AD)
    await deleting.admin.says("/remove", reply_to=await deleting.member.says(HARMLESS))
    answer = await deleting.admin.says("/log")
    assert answer.replies == []
    for part in ("repeats a taught example", "an admin's command", "Removed by Admin"):
        assert part in answer.elsewhere[-1].text


async def test_the_log_has_pages_and_digs_out_what_waits(deleting):
    await deleting.member.says("/report", reply_to=await deleting.new_member().says(HARMLESS))
    for _ in range(8):
        await deleting.new_member().says(AD)
    [log] = (await deleting.admin.says("/log")).sent
    assert HARMLESS not in log.text
    assert HARMLESS in (await deleting.admin.presses(log, "Next")).text
    await deleting.admin.presses(log, "waiting")
    assert log.buttons == ["№1", "All decisions"]


@pytest.fixture
async def log_chat(telegram, deleting):
    """A chat of the admin's own, which no owner has approved."""
    chat = Group(telegram, "Log")
    await chat.promote(deleting.admin)
    await chat.add_bot(deleting.admin)
    await deleting.admin.says(f"/logchat {chat.id}")
    return chat


async def test_cards_go_to_the_log_chat_where_only_the_groups_admins_can_press(deleting, log_chat):
    await deleting.member.says(AD)
    card = log_chat.sent[-1]
    assert deleting.admin.inbox == []
    assert (await log_chat.creator.presses(card, "Not spam")).alert
    await deleting.admin.presses(card, "Not spam")
    assert await deleting.examples() == [("ham", AD)]


async def test_cards_go_to_the_admins_again_once_the_log_chat_is_off(deleting, log_chat):
    await deleting.admin.says("/logchat off")
    await deleting.member.says(AD)
    assert AD in deleting.admin.inbox[-1].text


async def test_a_card_that_the_log_chat_refuses_goes_to_the_admins(telegram, deleting, log_chat):
    telegram.fail("sendMessage", 400, chat_id=log_chat.id, description="not enough rights")
    await deleting.member.says(AD)
    assert AD in deleting.admin.inbox[-1].text


async def test_a_former_admins_log_chat_gets_no_more_cards(deleting, log_chat):
    await deleting.demote(deleting.admin)
    await deleting.member.says(AD)
    assert not any(AD in message.text for message in log_chat.sent)


async def test_a_log_chat_must_be_another_chat_of_ones_own(group, other_group):
    assert "you administer" in (await group.admin.says(f"/logchat {other_group.id}")).text
    assert "itself" in (await group.admin.says(f"/logchat {group.id}")).text


async def test_undoing_one_case_leaves_a_ban_that_was_confirmed_for_another(bot, banning):
    await bot.service.teach("spam", OTHER_AD, banning.id)
    banning.member.posts(AD)
    await banning.member.says(OTHER_AD)
    first, second = banning.admin.inbox[-2:]
    await banning.admin.presses(second, "Confirm")
    await banning.admin.presses(first, "Undo")
    assert banning.member.banned
    assert "sanction stays" in first.text


async def test_what_telegram_refused_is_neither_claimed_nor_undone(banning):
    await banning.promote_bot(rights=("can_pin_messages",))
    assert not (await banning.member.says(AD)).deleted
    card = banning.admin.inbox[-1]
    await banning.admin.says("/log")
    assert "did not let me ban" in banning.admin.inbox[-1].text
    assert "did not let me delete" in banning.admin.inbox[-1].text
    await banning.admin.presses(card, "Not spam")
    assert not any(AD in message.text for message in banning.sent)
