"""Setting rules by command, and what each one does."""

import pytest

from tests.telegram.groups.texts import AD, ADS, CHINESE_AD, HARMLESS, TALK

NEW_AD = "Join our crypto channel now and earn guaranteed dollars from home every week"


async def test_by_default_a_new_advertisement_is_tagged_and_nothing_is_removed(seasoned):
    post = await seasoned.member.says(NEW_AD)
    assert post.text == "#spam"
    assert post.reply.reply_to is post.message
    assert not post.deleted
    assert (await seasoned.member.says(HARMLESS)).sent == []


@pytest.mark.parametrize(
    ("action", "notice", "deleted", "status", "card"),
    [
        ("tag", "#spam", False, "member", "Tagged"),
        ("react", None, False, "member", "Reacted"),
        ("review", None, False, "member", "Needs review"),
        ("warn", "strike", False, "member", "Warned"),
        ("delete", None, True, "member", "Deleted"),
        ("mute", "muted for 1 hour", True, "restricted", "muted"),
        ("ban", "banned", True, "kicked", "banned"),
    ],
)
async def test_a_rule_works_at_once(group, moderate, action, notice, deleted, status, card):
    await moderate(group, f"spam {action}")
    post = await group.member.says(AD)
    assert notice in post.text if notice else post.replies == []
    assert (post.deleted, group.member.status) == (deleted, status)
    assert (post.reaction == "👎") is (action == "react")
    assert card in group.admin.inbox[-1].text


async def test_off_is_silent(group, moderate):
    await moderate(group, "spam off")
    assert (await group.member.says(AD)).sent == []


async def test_any_category_can_have_a_rule(bot, group):
    await bot.service.teach("Lost keys", TALK[24], group.id)
    assert (await group.member.says(TALK[24])).sent == []
    await group.admin.says("/rule #lost_keys tag")
    assert (await group.member.says(TALK[24])).text == "#Lost_keys"
    assert (await group.admin.says(TALK[24])).text == "#Lost_keys"


async def test_a_rule_can_be_set_in_chinese(bot, telegram, group):
    await bot.service.teach("spam", CHINESE_AD, group.id)
    await group.admin.says("/rule\u3000广告\u3000禁言 ２ 小时")
    await group.member.says(CHINESE_AD)
    assert group.member.membership["until_date"] - telegram.now == pytest.approx(7200, abs=20)


async def test_a_rule_is_set_from_a_connected_private_chat(group, moderate):
    await moderate(group, "spam tag")
    await group.admin.says("/connect")
    assert "Group" in (await group.admin.private.says("/rule spam delete")).text
    assert (await group.member.says(AD)).deleted


async def test_rules_survive_a_restart(bot, deleting):
    await bot.restart()
    assert (await deleting.member.says(AD)).deleted


async def test_a_likely_case_under_the_threshold_goes_to_review(seasoned):
    await seasoned.admin.says("/rule spam delete 100%")
    assert not (await seasoned.member.says(ADS[0])).deleted
    assert "less sure" in seasoned.admin.inbox[-1].text


async def test_a_lower_threshold_removes_what_is_no_copy(seasoned):
    await seasoned.admin.says("/rule spam delete 0.6")
    assert (await seasoned.member.says(NEW_AD)).deleted


async def test_nothing_but_copies_is_removed_before_enough_ordinary_talk(bot, group):
    edits = dict.fromkeys(ADS, "spam") | dict.fromkeys(TALK[:12], "ham")
    await bot.service.teaching.teach_many(group.id, edits, group.admin.id)
    answer = await group.admin.says("/rule spam delete 0.6")
    assert "/collect" in answer.text
    assert not (await group.member.says(NEW_AD)).deleted
    assert "ordinary talk" in group.admin.inbox[-1].text


async def test_the_bot_never_learns_from_its_own_decisions(seasoned):
    await seasoned.admin.says("/rule spam delete 0.6")
    taught = await seasoned.examples()
    await seasoned.member.says(NEW_AD)
    await seasoned.member.says(HARMLESS)
    assert await seasoned.examples() == taught


@pytest.mark.parametrize(
    ("command", "cure"),
    [
        ("/rule spam", "/rule category action"),
        ("/rule spam shred", "not an action"),
        ("/rule spam delete 0.2", "threshold"),
        ("/rule spam delete nan", "threshold"),
        ("/rule spam delete 2h", "/rule category action"),
        ("/rule spam mute 10s", "at least a minute"),
        ("/rule spam mute 400d", "365 days"),
        ("/dryrun maybe", "/dryrun on"),
        ("/strikes 0 ban", "whole number"),
        ("/strikes 2 tag", "/strikes 2 mute"),
        ("/flood lots", "/flood 5 10s"),
        ("/block", "/block free money"),
        ("/unlist absent", "neither list"),
        ("/logchat", "/logchat ID"),
    ],
)
async def test_a_bad_command_names_its_cure_and_changes_nothing(bot, group, command, cure):
    before = await bot.service.groups.get(group.id)
    assert cure in (await group.admin.says(command)).text
    assert await bot.service.groups.get(group.id) == before


async def test_a_rule_says_what_would_keep_it_from_working(bot):
    group = await bot.new_group(rights=())
    answer = await group.admin.says("/rule scam ban")
    for lack in ("no examples", "Delete messages", "Ban users"):
        assert lack in answer.text


async def test_a_dry_run_reports_and_does_nothing(banning):
    await banning.admin.says("/dryrun on")
    post = await banning.member.says(AD)
    card = banning.admin.inbox[-1]
    assert "would delete and ban" in card.text
    await banning.admin.presses(card, "Confirm")
    assert (post.deleted, post.replies, banning.member.banned) == (False, [], False)

    await banning.admin.says("/dryrun off")
    assert (await banning.member.says(AD)).deleted


async def test_a_dry_run_gives_no_strikes(deleting):
    await deleting.admin.says("/strikes 2 ban")
    await deleting.admin.says("/dryrun on")
    await deleting.member.says(AD)
    await deleting.admin.says("/dryrun off")
    await deleting.member.says(AD)
    assert not deleting.member.banned


async def test_strikes_escalate_as_chosen(bot, deleting):
    await deleting.admin.says("/strikes 2 mute 10m")
    await deleting.admin.says("/strikes 3 ban")
    statuses = []
    for _ in range(3):
        await deleting.member.says(AD)
        statuses.append(deleting.member.status)
        bot.skip(hours=1)
    assert statuses == ["member", "restricted", "kicked"]


@pytest.mark.parametrize(("hours", "banned"), [(23, True), (25, False)])
async def test_strikes_expire(bot, deleting, hours, banned):
    await deleting.admin.says("/strikes 2 ban")
    await deleting.admin.says("/strikes expire 1d")
    await deleting.member.says(AD)
    bot.skip(hours=hours)
    await deleting.member.says(AD)
    assert deleting.member.banned is banned


async def test_escalation_can_be_turned_off(deleting):
    await deleting.admin.says("/strikes 1 ban")
    await deleting.admin.says("/strikes off")
    await deleting.member.says(AD)
    assert not deleting.member.banned


async def test_a_blocked_word_gives_its_reason_until_it_is_unlisted(group):
    await group.admin.says("/block Free Money，刷单")
    assert (await group.member.says("Get ＦＲＥＥ  money here")).deleted
    assert "free money is on the block list" in group.admin.inbox[-1].text

    await group.admin.says("/unlist free money")
    assert not (await group.member.says("Get free money here")).deleted
    assert (await group.member.says("招人刷单")).deleted


async def test_every_link_can_be_blocked_but_the_allowed_ones(group):
    await group.admin.says("/block *")
    await group.admin.says("/allow example.org, https://t.me/our_channel")
    assert not (await group.member.says("See https://docs.example.org/start")).deleted
    assert not (await group.member.says("See https://t.me/our_channel/12")).deleted
    assert (await group.member.says("See https://t.me/their_channel")).deleted
    assert "not on the allow list" in group.admin.inbox[-1].text
    assert not (await group.admin.says("See https://t.me/their_channel")).deleted


async def test_an_allowed_word_is_no_pass_for_the_rest(deleting):
    await deleting.admin.says("/allow garden club")
    assert (await deleting.member.says(f"{AD} garden club")).deleted


async def test_a_list_holds_for_an_established_member_short_of_a_sanction(group, establish):
    member = await establish(group.member)
    await group.admin.says("/block casino")
    await group.admin.says("/rule /block ban")
    assert (await member.says("casino")).deleted
    assert not member.banned


async def test_a_flood_is_one_case_and_one_strike(bot, group):
    await group.admin.says("/flood 3 30s")
    await group.admin.says("/strikes 2 ban")
    posts = [await group.member.says(text) for text in TALK[:7]]
    assert [post.deleted for post in posts] == [False] * 3 + [True] * 4
    assert len(group.admin.inbox) == 1
    assert not group.member.banned

    bot.skip(minutes=2)
    assert not (await group.member.says(HARMLESS)).deleted


async def test_confirming_a_flood_removes_all_of_it(group):
    await group.admin.says("/flood 1 30s")
    await group.admin.says("/rule /flood review")
    posts = [await group.member.says(text) for text in TALK[:4]]
    await group.admin.presses(group.admin.inbox[-1], "Confirm: delete")
    assert [post.deleted for post in posts] == [False, True, True, True]


async def test_a_new_rule_applies_to_a_flood_under_way(group):
    await group.admin.says("/flood 1 30s")
    await group.admin.says("/rule /flood warn")
    for text in TALK[:2]:
        await group.member.says(text)
    await group.admin.says("/rule /flood delete")
    assert (await group.member.says(HARMLESS)).deleted


async def test_an_album_is_one_message_to_the_flood_limit(group):
    await group.admin.says("/flood 2 30s")
    assert not any(item.deleted for item in await group.member.sends_album(*[None] * 5))


async def test_repeats_are_limited_for_each_sender(group):
    await group.admin.says("/flood repeats 2")
    posts = [await group.member.says("anyone here?") for _ in range(3)]
    assert [post.deleted for post in posts] == [False, False, True]
    assert not (await group.new_member().says("anyone here?")).deleted


@pytest.mark.parametrize("rule", ["ham warn", "ham delete", "正常 ban"])
async def test_no_rule_can_punish_ordinary_talk(group, rule):
    await group.admin.says("/teach ham see you all at lunch")
    assert "hit everyone" in (await group.admin.says(f"/rule {rule}")).text
    said = await group.member.says("see you all at lunch")
    assert not said.deleted
    assert not said.sent


async def test_rule_for_a_misspelt_category_names_the_likely_one(group):
    assert "Did you mean spam?" in (await group.admin.says("/rule spma delete")).text
    assert "Did you mean" not in (await group.admin.says("/rule spam delete")).text


@pytest.mark.parametrize(
    ("entries", "text"),
    [
        ("刷单 兼职 代开发票", "有人做兼职吗"),
        ("赌博、博彩；六合彩", "来玩博彩"),
        ("*.xyz", "visit shop.xyz today"),
        ("*.bad.example", "visit shop.bad.example today"),
    ],
)
async def test_block_takes_entries_as_admins_write_them(group, entries, text):
    await group.admin.says(f"/block {entries}")
    assert (await group.member.says(text)).deleted
    assert not (await group.member.says("周末 visit shop.example")).deleted


@pytest.mark.parametrize(
    ("rule", "answer"),
    [
        ("廣告 刪除", "spam → delete"),
        ("spam 禁言 1周", "7 days"),
        ("spam 禁言 永久", "Write a length of time"),
        ("flood mute 10m", "Did you mean /flood"),
    ],
)
async def test_a_rule_in_other_words_is_understood_or_explained(group, rule, answer):
    assert answer in (await group.creator.says(f"/rule {rule}")).text
