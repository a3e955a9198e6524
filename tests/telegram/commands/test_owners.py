"""What only owners do: becoming one, appointing teachers, listing groups, and the dictionary."""

import re
import time

from tests.fake_telegram import Person
from tests.telegram.commands.samples import label_of, teach


def start_command(text):
    """What Telegram sends when the last link in a text is opened."""
    return "/start " + re.findall(r"https://t\.me/fenlei_test_bot\?start=(\w{1,64})\b", text)[-1]


async def invitation(owner):
    return start_command((await owner.presses(await owner.says("/teachers"), "Invite")).text)


async def cut(bot, text):
    await bot.service.upkeep.tidy()
    return (await bot.service.layer()).segmenter.words(text)


async def test_first_to_open_the_start_up_link_becomes_the_owner(bot, stranger, telegram, caplog):
    await bot.restart(owners=[])
    earlier = start_command(caplog.text)
    await bot.restart()
    link, latecomer = start_command(caplog.text), Person(telegram, "Latecomer")
    assert "now this bot's owner" in (await stranger.says(link)).text
    assert "groups" in telegram.menu("chat", chat_id=stranger.id)
    for used in (link, earlier):
        assert "has been used" in (await latecomer.says(used)).text
    caplog.clear()
    await bot.restart()
    assert "no owner" not in caplog.text
    assert "Learned" in (await stranger.says("/teach fruit apple")).text


async def test_configured_owners_replace_one_who_came_by_the_link(bot, owner, stranger, caplog):
    await bot.restart(owners=[])
    await stranger.says(start_command(caplog.text))
    await bot.restart(owners=[owner.id])
    assert "Only this bot's owners" in (await stranger.says("/teach fruit apple")).text


async def test_link_appoints_one_teacher_who_is_no_owner(bot, owner, stranger, telegram):
    link = await invitation(owner)
    assert "owner already" in (await owner.says(link)).text
    assert "now a teacher" in (await stranger.says(link)).text
    assert "has been used" in (await Person(telegram, "Latecomer").says(link)).text
    await stranger.says("/teach fruit apple")
    assert await bot.examples() == [("fruit", "apple")]
    for command in ("/teachers", "/groups", "/words 盘螺"):
        assert "Only this bot's owners" in (await stranger.says(command)).text


async def test_teacher_has_no_rights_in_groups(owner, stranger, group):
    await stranger.says(await invitation(owner))
    assert "admins" in (await stranger.at(group).says("/teach fruit apple")).text


async def test_removed_teacher_stops_teaching_and_their_examples_stay(
    bot, owner, stranger, telegram
):
    await stranger.says(await invitation(owner))
    await stranger.says("/teach fruit apple")
    listing = await owner.says("/teachers")
    assert f"Stranger ({stranger.id})" in listing.text
    await owner.presses(listing, "Remove Stranger")
    await stranger.says("/teach fruit pear")
    assert await bot.examples() == [("fruit", "apple")]
    assert "teach" not in telegram.menu("chat", chat_id=stranger.id)


async def test_link_expires(bot, owner, stranger):
    link = await invitation(owner)
    bot.service.clock = lambda: time.time() + 3 * 86_400
    assert "expired" in (await stranger.says(link)).text


async def test_owners_commands_stay_out_of_groups(owner, group):
    assert "private chat" in (await owner.at(group).says("/teachers")).text


async def test_groups_are_listed_in_pages_with_the_waiting_ones_first(bot, owner):
    assert "no group yet" in (await owner.says("/groups")).text
    for number in range(10):
        await bot.new_group(f"Served {number}")
    await bot.new_group("Waiting", approved=False)
    page = await owner.says("/groups")
    assert page.buttons[:2] == ["Approve Waiting", "Revoke Waiting"]
    assert (await owner.presses(page, "Next")).text.count("approved") == 1


async def test_owner_approves_and_revokes_a_group(bot, owner):
    group = await bot.new_group("Waiting", approved=False)
    listing = await owner.says("/groups")
    await owner.presses(listing, "Approve")
    await group.admin.says("/teach fruit apple")
    await owner.presses(listing, "Revoke")
    assert (await group.admin.says("/teach fruit pear")).sent == []
    assert await group.examples() == [("fruit", "apple")]


async def test_terms_are_kept_whole_once_the_counts_are_rebuilt(bot, owner):
    await teach(owner, {"品种": ["盘螺", "高线"], "产地": ["唐山", "邯郸"]})
    before = await bot.examples()
    assert await cut(bot, "盘螺") == ["盘", "螺"]
    assert "2 terms" in (await owner.says("/words 盘螺，热轧卷板")).text
    assert await cut(bot, "盘螺") == ["盘螺"]
    assert "盘螺" in (await owner.says("/keywords 品种")).text
    assert label_of(await owner.says("盘螺")) == "品种"
    assert set(await bot.examples()) == set(before)
    await owner.says("/words remove 盘螺")
    assert await cut(bot, "盘螺") == ["盘", "螺"]
    assert "Your terms (1):\n热轧卷板" in (await owner.says("/words")).text


async def test_terms_come_and_go_as_a_file_in_jiebas_format_too(bot, owner):
    await owner.sends_file("terms.txt", "盘螺 10 n\n热轧卷板 5 n\n".encode("gbk"), "/words")
    assert await bot.service.people.words() == ["热轧卷板", "盘螺"]
    await owner.sends_file("terms.txt", "盘螺\n", "/words remove")
    assert await bot.service.people.words() == ["热轧卷板"]


async def test_unusable_terms_each_name_the_cause(bot, owner):
    causes = {
        "rebar": "Chinese",
        "remove": "no term",
        "钢" * 33: "32",
        "删除 盘螺": "changes nothing",
    }
    for terms, cause in causes.items():
        assert cause in (await owner.says(f"/words {terms}")).text
    assert await bot.service.people.words() == []
