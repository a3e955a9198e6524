"""Nobody gains a right through the bot."""

import pytest

from tests.fake_telegram import members
from tests.telegram.groups.texts import AD, HARMLESS, OTHER_AD

DELETE_ONLY = ("can_delete_messages",)
PRIVILEGED = [
    *("/teach spam", "/spam", "/ham", "/remove", "/trust", "/collect", "/log", "/settings"),
    *("/rule spam off", "/dryrun on", "/strikes 1 ban", "/flood 1 1s", "/block a", "/allow a"),
    *("/logchat off", "/erase"),
]


@pytest.mark.parametrize("rights", [None, ("can_pin_messages",)], ids=["member", "lesser admin"])
async def test_only_admins_who_may_delete_can_moderate(bot, deleting, rights):
    someone = deleting.new_admin(rights=rights) if rights else deleting.member
    post, before = await deleting.new_member().says(HARMLESS), await bot.service.groups.all()
    for command in PRIVILEGED:
        assert "Only the group's admins" in (await someone.says(command, reply_to=post)).text
        bot.skip(minutes=1)
    assert not post.deleted
    assert await bot.service.groups.all() == before
    assert await deleting.examples() == [("spam", AD)]


async def test_a_demoted_admin_is_refused_though_the_bot_was_not_told(bot, moderate):
    group = await moderate(await bot.new_group(rights=None), "spam review")
    await group.member.says(AD)
    await group.demote(group.admin)
    assert "Only" in (await group.admin.says(f"/teach ham {HARMLESS}")).text
    assert (await group.admin.presses(group.admin.inbox[-1], "Not spam")).alert
    assert await group.examples() == [("spam", AD)]


async def test_a_member_cannot_press_a_cards_buttons(banning):
    await banning.new_member().says(AD)
    card = banning.admin.inbox[-1]
    for label in card.buttons:
        press = await banning.member.presses(card, label)
        assert press.alert
        assert press.sent == []
    assert await banning.examples() == [("spam", AD)]


async def test_forged_data_cannot_reach_another_groups_case(banning, other_group):
    await banning.member.says(AD)
    data = banning.admin.inbox[-1].button("Not spam")["callback_data"]
    own = await other_group.admin.says("/settings")
    shown = f"fenlei:case:{other_group.id}:1:apart"
    for forged in (data, data.replace(str(banning.id), str(other_group.id)), shown):
        press = await other_group.admin.presses(own, data=forged)
        assert press.alert
        assert press.sent == []
    assert banning.member.banned


@pytest.mark.parametrize(
    "fields",
    [
        "yes:{}",
        "yes:{}:x:y",
        "home:{}:99",
        "home:{}:-1",
        "rule:{}:none:1",
        "log:{}:x:0",
        "talk:{}:x",
    ],
)
async def test_malformed_data_is_refused(group, fields):
    settings = await group.admin.says("/settings")
    press = await group.admin.presses(settings, data="fenlei:" + fields.format(group.id))
    assert "out of date" in press.answer


@pytest.mark.parametrize(
    "commands",
    [
        ["/rule spam ban"],
        ["/rule spam mute 1h"],
        ["/strikes 2 ban"],
        ["/rule spam ban", "/rule spam delete"],
        ["/rule spam ban", "/dryrun on"],
        ["/rule /block ban", "/block hello"],
        ["/rule /flood mute", "/flood 1 1m"],
        ["/strikes 1 ban", "/block hello"],
        ["/strikes 1 ban", "/rule news warn"],
    ],
    ids=" then ".join,
)
async def test_whatever_decides_a_sanction_needs_the_right_to_ban(group, commands):
    *earlier, last = commands
    for command in earlier:
        await group.admin.says(command)
    assert "right to ban" in (await group.new_admin(rights=DELETE_ONLY).says(last)).text


async def test_an_admin_who_may_only_delete_can_set_a_rule_that_deletes(group, moderate):
    await moderate(group, "spam tag")
    await group.new_admin(rights=DELETE_ONLY).says("/rule spam delete")
    assert (await group.member.says(AD)).deleted


async def test_an_admin_who_may_only_delete_bans_nobody(banning):
    post = await banning.member.says(OTHER_AD)
    await banning.new_admin(rights=DELETE_ONLY).says("/spam", reply_to=post)
    assert post.deleted
    assert not banning.member.banned


async def test_an_admin_who_may_only_delete_lifts_no_ban(banning):
    admin = await banning.appoint(DELETE_ONLY)
    earlier = await banning.member.says(HARMLESS)
    await banning.member.says(AD)
    assert "right to ban" in (await admin.presses(admin.inbox[-1], "Undo")).answer
    assert "right to ban" in (await admin.says("/ham", reply_to=earlier)).text
    assert banning.member.banned


async def test_an_owner_teaches_any_group_but_bans_only_as_its_admin(owner, group):
    await owner.at(group).says(f"/teach spam {AD}")
    assert await group.examples() == [("spam", AD)]
    assert "right to ban" in (await owner.at(group).says("/rule spam ban")).text


async def test_an_anonymous_admin_can_teach_and_moderate(group):
    post = await group.member.says(AD)
    await group.anonymous.says("/spam", reply_to=post)
    assert post.deleted
    assert await group.examples() == [("spam", AD)]


async def test_anonymous_admins_have_only_the_rights_that_they_share(group, moderate):
    await moderate(group, "spam tag")
    lesser = group.new_admin(rights=DELETE_ONLY, anonymous=True)
    asked = await group.anonymous.says("/rule spam ban")
    assert (await group.member.presses(asked, "I am an admin")).alert
    assert (await lesser.presses(asked, "I am an admin")).alert
    assert not (await group.member.says(AD)).deleted

    await group.anonymous.presses(asked, "I am an admin")
    await group.member.says(AD)
    assert group.member.banned


async def test_an_anonymous_admin_shows_who_they_are_before_seeing_the_log(deleting):
    await deleting.member.says(AD)
    asked = await deleting.anonymous.says("/log")
    assert "crypto" not in asked.text
    await deleting.admin.presses(asked, "I am an admin")
    assert "Recent decisions" in deleting.admin.inbox[-1].text


async def test_a_channel_has_no_rights(group):
    assert "Only" in (await group.new_channel().says(f"/teach spam {AD}")).text
    await group.channel.says(f"/teach spam {AD}")
    assert await group.examples() == []


async def test_renaming_cannot_hand_a_ban_to_another_category(group):
    await group.creator.says(f"/teach promo {AD}")
    await group.creator.says("/rule promo ban")
    answer = await group.new_admin(rights=DELETE_ONLY).says("/rename promo news")
    assert "right to ban" in answer.text
    assert await group.examples() == [("promo", AD)]


async def test_neither_a_mute_nor_its_lifting_ends_an_admins_restriction(group, moderate):
    await moderate(group, "spam mute")
    text_only = members.restricted(group.member.user, {"can_send_messages": True})
    group.chat.members[group.member.id] = text_only
    assert (await group.member.says(AD)).deleted
    await group.admin.presses(group.admin.inbox[-1], "Not spam")
    assert group.member.membership == text_only


async def test_a_member_whom_a_captcha_left_restricted_is_still_muted(group, moderate):
    await moderate(group, "spam mute")
    kinds = ("can_send_messages", "can_send_photos", "can_send_other_messages")
    allowed = dict.fromkeys((*kinds, "can_add_web_page_previews"), True)
    group.chat.members[group.member.id] = members.restricted(group.member.user, allowed)
    await group.member.says(AD)
    assert group.member.muted
