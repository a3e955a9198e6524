import re

from tests.telegram.commands.samples import label_of, teach


async def test_private_text_gets_its_label_confidence_and_runners_up(owner, stranger):
    await teach(owner)
    reply = await stranger.says("yellow apple")
    assert re.fullmatch(r"fruit [\d.]+%\n· city \d+%", reply.text)
    assert reply.reply.reply_to is reply.message


async def test_text_unlike_anything_taught_is_unknown(owner):
    await teach(owner)
    assert label_of(await owner.says("ЩЖЮ")) == "unknown"


async def test_with_nothing_taught_a_teacher_is_shown_how_and_a_stranger_whom_to_ask(
    owner, stranger
):
    for text in ("hello", "/why hello", "/categories"):
        assert "/teach fruit apple" in (await owner.says(text)).text
        assert "An admin or owner can teach me" in (await stranger.says(text)).text


async def test_one_category_alone_asks_for_a_second(owner):
    await owner.says("/teach fruit apple")
    assert "only one category" in (await owner.says("pear")).text


async def test_caption_is_labelled_and_a_bare_picture_is_refused(owner):
    await teach(owner)
    assert label_of(await owner.sends_photo("yellow apple")) == "fruit"
    assert "has no text" in (await owner.sends_photo()).text
    assert "has no text" in (await owner.sends_sticker()).text


async def test_edits_and_notices_in_private_get_no_answer(owner):
    await teach(owner)
    said = await owner.says("yellow apple")
    assert (await owner.edits(said, "London eye")).sent == []
    assert (await owner.says(pinned_message=said.message.data)).sent == []


async def test_group_gets_labels_only_when_asked(group):
    await teach(group.admin)
    talk = await group.member.says("yellow apple")
    assert talk.sent == []
    assert label_of(await group.member.says("/label London eye")) == "city"
    reply = await group.member.says("/label", reply_to=talk)
    assert label_of(reply) == "fruit"
    assert reply.reply.reply_to is talk.message


async def test_label_needs_a_text_that_is_not_the_bots_own(owner):
    await teach(owner)
    usage = await owner.says("/label")
    assert "/label some text" in usage.text
    assert "my own message" in (await owner.says("/label", reply_to=usage.reply)).text


async def test_owners_can_close_private_labels_to_strangers(bot, owner, stranger):
    await teach(owner)
    await owner.presses(await owner.says("/settings"), "Labels for anyone")
    await bot.restart()
    for text in ("yellow apple", "/why yellow apple", "/categories", "/start"):
        assert "closed" in (await stranger.says(text)).text
    assert label_of(await owner.says("yellow apple")) == "fruit"


async def test_why_shows_the_words_as_they_were_written(owner, stranger):
    await teach(owner)
    by_command = await stranger.says("/why A yellow APPLE")
    assert re.search(r"For fruit: .*APPLE", by_command.text)
    label = await stranger.says("A yellow APPLE")
    by_button = await stranger.presses(label, "Why?")
    assert by_button.text == by_command.text
    assert label.buttons == ["Why?"]


async def test_why_shows_the_words_against_too(owner):
    await teach(owner)
    asked = await owner.says("ripe banana and green apple in London")
    assert "Against fruit: London" in (await owner.says("/why", reply_to=asked)).text


async def test_why_quotes_no_stored_example(owner, stranger):
    await teach(owner, {"fruit": ["apple from the secret orchard"], "city": ["London"]})
    assert "secret" not in (await stranger.says("/why apple from the orchard")).text


async def test_one_press_confirms_a_label(bot, owner):
    await teach(owner)
    press = await owner.presses(await owner.says("yellow apple"), "Right")
    assert (press.text, press.buttons) == ("Learned. fruit has 5 examples.", [])
    assert ("fruit", "yellow apple") in await bot.examples()


async def test_one_press_corrects_a_label(owner):
    await teach(owner)
    await owner.presses(await owner.says("big apple"), "It is city")
    assert label_of(await owner.says("big apple")) == "city"


async def test_further_categories_are_behind_a_button_with_a_way_back(bot, owner):
    await teach(
        owner, {name: [f"{name} thing"] for name in ["one", "two", "three", "four", "five", "six"]}
    )
    label = await owner.says("one thing")
    shown = label.buttons
    await owner.presses(label, "Another")
    assert len(label.buttons) == 7
    await owner.presses(label, "Back")
    assert label.buttons == shown
    await owner.presses(label, "Another")
    await owner.presses(label, "six")
    assert ("six", "one thing") in await bot.examples()


async def test_label_buttons_work_after_a_restart(bot, owner):
    await teach(owner)
    label = await owner.says("/label big apple")
    await bot.restart()
    await owner.presses(label, "It is city")
    assert ("city", "big apple") in await bot.examples()


async def test_button_teaches_the_text_as_it_was_labelled(group):
    await teach(group.admin)
    talk = await group.member.says("yellow apple")
    label = await group.admin.says("/label", reply_to=talk)
    await group.member.edits(talk, "something else entirely")
    await group.admin.presses(label, "Right")
    assert (await group.examples())[-1] == ("fruit", "yellow apple")


async def test_member_cannot_press_a_teachers_button(group):
    await teach(group.admin)
    label = await group.admin.says("/label big apple")
    assert "admins" in (await group.member.presses(label, "It is city")).answer
    assert len(await group.examples()) == 8


async def test_button_that_makes_no_sense_is_called_out_of_date(owner):
    await teach(owner)
    label = await owner.says("yellow apple")
    for data in ("as", "as:0:x", "as:0:x:y", "why:-5:x", "nothing:0:x", "example:0:zz"):
        assert "out of date" in (await owner.presses(label, data=f"fenlei:{data}")).answer
