import pytest

from fenlei import limits
from tests.telegram.commands.samples import label_of, teach


async def test_very_next_message_feels_a_lesson(owner):
    await teach(owner)
    reply = await owner.says("/teach tool claw hammer")
    assert reply.text == "Learned. tool has 1 example.\ntool is a new category."
    assert label_of(await owner.says("claw hammer")) == "tool"


async def test_same_example_counts_once_and_another_category_moves_it(bot, owner):
    await teach(owner, {"fruit": ["orange", "apple"], "colour": ["blue"]})
    assert "counts once" in (await owner.says("/teach fruit   orange ")).text
    assert (await owner.says("/teach colour orange")).text == "Moved from fruit to colour."
    assert await bot.service.categories() == {"colour": 2, "fruit": 1}


@pytest.mark.parametrize(
    ("command", "example"),
    [
        ("/teach poem roses are red\n\nviolets too", ("poem", "roses are red\n\nviolets too")),
        ("/teach poem\nroses are red", ("poem", "roses are red")),
        ("/teach\u3000城市\u3000北京", ("城市", "北京")),
        ("/teach@Fenlei_Test_Bot fruit apple", ("fruit", "apple")),
        ("/Teach 广告 加微信", ("spam", "加微信")),
        ("/teach drink cafe\u0301", ("drink", "café")),
    ],
)
async def test_command_is_read_as_people_type_it(bot, owner, command, example):
    await owner.says(command)
    assert await bot.examples() == [example]


async def test_another_bots_command_is_left_alone(group):
    assert (await group.admin.says("/teach@other_bot fruit apple")).sent == []
    assert await group.examples() == []


async def test_spellings_of_a_category_are_one(bot, owner):
    await teach(owner, {"Spam": ["a"], "spam": ["b"], "#spam": ["c"], "News": ["d"], "NEWS": ["e"]})
    assert await bot.service.categories() == {"spam": 3, "News": 2}


async def test_reply_teaches_the_message_or_its_caption(group):
    text, photo = await group.member.says("ripe pear"), await group.member.sends_photo("old town")
    await group.admin.says("/teach fruit", reply_to=text)
    await group.admin.says("/teach city", reply_to=photo)
    assert await group.examples() == [("fruit", "ripe pear"), ("city", "old town")]


async def test_command_works_as_a_caption(bot, owner):
    await owner.sends_photo("/teach fruit ripe pear")
    assert await bot.examples() == [("fruit", "ripe pear")]


async def test_topics_first_message_is_not_taken_for_a_reply(bot):
    forum = await bot.new_group(kind="forum")
    topic = forum.new_topic()
    reply = await forum.admin.says("/teach fruit", thread=topic)
    assert "text is missing" in reply.text
    assert reply.reply.thread == topic


async def test_new_category_that_looks_like_a_typo_gets_a_hint(owner):
    await teach(owner)
    assert "Did you mean fruit?" in (await owner.says("/teach friut plum")).text
    assert "Did you mean" not in (await owner.says("/teach tool saw")).text


async def test_shared_layers_categories_count_as_existing_in_a_group(owner, group):
    await teach(owner)
    assert "Did you mean fruit?" in (await group.admin.says("/teach friut plum")).text
    assert "new category" not in (await group.admin.says("/teach city Rome")).text


async def test_first_category_asks_for_a_second(owner, group):
    assert "ordinary talk" in (await group.admin.says("/teach spam buy now")).text
    assert "second category" in (await owner.says("/teach fruit apple")).text
    assert "second category" not in (await owner.says("/teach city London")).text


async def test_edit_replaces_what_the_message_taught(bot, owner):
    said = await owner.says("/teach fruit aple")
    assert "replaces" in (await owner.edits(said, "/teach fruit apple")).text
    assert await bot.examples() == [("fruit", "apple")]


async def test_mistyped_category_leaves_no_trace_once_it_is_edited(bot, owner):
    said = await owner.says("/teach friut aple")
    assert "Did you mean" not in (await owner.edits(said, "/teach fruit aple")).text
    await owner.edits(said, "/teach fruit apple")
    assert await bot.examples() == [("fruit", "apple")]
    await owner.says("/undo")
    assert await bot.examples() == []


async def test_edit_puts_back_an_example_that_the_message_had_moved(bot, owner):
    await owner.says("/teach fruit orange")
    await owner.edits(await owner.says("/teach colour orange"), "/teach colour amber")
    assert set(await bot.examples()) == {("fruit", "orange"), ("colour", "amber")}


async def test_repeated_update_takes_effect_once(bot, owner):
    await teach(owner, {"fruit": ["apple", "pear"]})
    assert (await (await owner.says("/undo")).repeated()).sent == []
    assert await bot.examples() == [("fruit", "apple")]


async def test_bad_lessons_each_name_the_cause_and_teach_nothing(bot, owner):
    causes = {
        "/teach": "category is missing",
        "/teach fruit": "text is missing",
        "/teach # apple": "has no name",
        "/teach /fruit apple": "cannot start with a slash",
        f"/teach {'x' * 65} apple": "the limit is 64",
        f"/teach fruit {'x' * 10_001}": "the limit is 10,000",
        "/forget": "/forget the text",
        "/taech fruit apple": "/help",
    }
    for command, cause in causes.items():
        assert cause in (await owner.says(command)).text
    picture = await owner.sends_photo()
    assert "has no text" in (await owner.says("/teach fruit", reply_to=picture)).text
    assert await bot.examples() == []


async def test_only_teachers_may_change_or_see_a_layer(bot, owner, stranger, group):
    await teach(owner, {"fruit": ["apple"]})
    await teach(group.admin, {"fruit": ["pear"]})
    powerless = group.new_admin(rights=("can_pin_messages",))
    commands = "teach a b|forget apple|undo|rename fruit a|drop fruit|examples|export|stats|import"
    for command in commands.split("|"):
        assert "Only this bot's owners" in (await stranger.says(f"/{command}")).text
    for sender in (group.member, powerless, group.new_channel()):
        assert "Only the group's admins" in (await sender.says("/teach a b")).text
    assert await bot.examples() == [("fruit", "apple")]
    assert await group.examples() == [("fruit", "pear")]


async def test_demoted_admin_stops_teaching_at_once(group):
    await group.admin.says("/teach fruit apple")
    await group.demote(group.admin)
    await group.admin.says("/teach fruit pear")
    assert await group.examples() == [("fruit", "apple")]


async def test_what_one_group_is_taught_shows_nowhere_else(owner, group, other_group):
    await teach(group.admin)
    for asker in (owner, other_group.admin):
        assert "not been taught anything" in (await asker.says("/label red apple")).text


async def test_group_uses_the_shared_layer_and_wins_on_the_same_text(owner, group):
    await teach(owner)
    assert label_of(await group.member.says("/label red apple")) == "fruit"
    await group.admin.says("/teach city red apple")
    assert label_of(await group.member.says("/label red apple")) == "city"
    assert label_of(await owner.says("red apple")) == "fruit"


async def test_layer_refuses_to_grow_past_its_limits(bot, owner, monkeypatch):
    monkeypatch.setattr(limits, "CATEGORIES", 2)
    monkeypatch.setattr(limits, "LAYER_EXAMPLES", 3)
    await teach(owner, {"fruit": ["apple", "pear"], "city": ["London"]})
    assert "more than 2 categories" in (await owner.says("/teach tool saw")).text
    assert "more than 3 examples" in (await owner.says("/teach city Paris")).text
    assert "Moved" in (await owner.says("/teach city apple")).text
    assert len(await bot.examples()) == 3


async def test_unapproved_group_has_a_quota_that_undo_respects(bot, monkeypatch):
    monkeypatch.setattr(limits, "GUEST_EXAMPLES", 2)
    monkeypatch.setattr(limits, "GUEST_CHARACTERS", 20)
    await bot.restart(open=True)
    guest = await bot.new_group(approved=False)
    assert "ask an owner" in (await guest.admin.says(f"/teach fruit {'x' * 21}")).text
    await teach(guest.admin, {"fruit": ["apple", "pear"]})
    assert "ask an owner" in (await guest.admin.says("/teach fruit plum")).text
    await guest.admin.says("/forget pear")
    await guest.creator.says("/teach fruit plum")
    assert "ask an owner" in (await guest.admin.says("/undo")).text
    assert len(await guest.examples()) == 2


async def test_a_category_in_quotes_may_have_spaces(bot, owner):
    await owner.says('/teach "customer service" my order is "late"')
    assert await bot.service.examples() == [("customer service", 'my order is "late"')]
