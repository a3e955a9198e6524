from tests.telegram.commands.samples import TOPICS, import_file, numbered, pairs, teach


async def actions(bot, group):
    rules = (await bot.service.groups.get(group.id)).rules
    return {category: rule.action for category, rule in rules.by_key.items()}


async def test_categories_are_listed_with_counts_largest_first(owner, stranger):
    await teach(owner, {"city": ["London"], "fruit": ["apple", "pear"]})
    assert (await stranger.says("/categories")).text == "2 categories\nfruit: 2\ncity: 1"


async def test_group_also_sees_the_names_that_it_borrows(owner, group):
    await teach(owner, {"city": ["London"]})
    await teach(group.admin, {"fruit": ["apple"]})
    listed = await group.member.says("/categories")
    assert listed.text == "1 category\nfruit: 1\n\nFrom the shared layer: city"


async def test_long_list_of_categories_comes_whole(owner):
    names = [f"category-with-a-long-name-{number}" for number in range(150)]
    rows = (f"{name},text {number}" for number, name in enumerate(names))
    await import_file(owner, "many.csv", "\n".join(["category,text", *rows]))
    replies = (await owner.says("/categories")).replies
    assert sorted(name for reply in replies for name in reply.marked("code")) == sorted(names)


async def test_rename_takes_the_rule_along_and_undo_brings_both_back(bot, group):
    await teach(group.admin)
    await group.admin.says("/rule fruit tag")
    assert "Its rule follows" in (await group.admin.says("/rename FRUIT food")).text
    assert await bot.service.categories(group.id) == {"food": 4, "city": 4}
    assert await actions(bot, group) == {"food": "tag"}
    await group.admin.says("/undo")
    assert set(await group.examples()) == pairs(TOPICS)
    assert await actions(bot, group) == {"fruit": "tag"}


async def test_rename_in_the_shared_layer_takes_groups_rules_along(bot, owner, group):
    await teach(owner)
    await group.admin.says("/rule fruit tag")
    await owner.says("/rename fruit food")
    assert await actions(bot, group) == {"food": "tag"}


async def test_merge_asks_first_takes_the_rule_along_and_can_be_undone(bot, group):
    await teach(group.admin)
    await group.admin.says("/rule fruit tag")
    question = await group.admin.says("/merge fruit city")
    assert "Merge fruit, with its 4 examples, into city?" in question.text
    assert set(await group.examples()) == pairs(TOPICS)
    await group.admin.presses(question, "Merge")
    assert await bot.service.categories(group.id) == {"city": 8}
    assert await actions(bot, group) == {"city": "tag"}
    assert "4 examples are back in fruit" in (await group.admin.says("/undo")).text
    assert set(await group.examples()) == pairs(TOPICS)
    assert await actions(bot, group) == {"fruit": "tag"}


async def test_drop_takes_the_rule_too_and_can_be_undone_after_a_restart(bot, group):
    await teach(group.admin)
    await group.admin.says("/rule fruit tag")
    await group.admin.presses(await group.admin.says("/drop fruit"), "Drop")
    assert await bot.service.categories(group.id) == {"city": 4}
    assert await actions(bot, group) == {}
    await bot.restart()
    await group.admin.says("/undo")
    assert set(await group.examples()) == pairs(TOPICS)
    assert await actions(bot, group) == {"fruit": "tag"}


async def test_large_category_is_dropped_and_brought_back_whole(bot, owner):
    await import_file(owner, "items.txt", numbered(250))
    before = set(await bot.examples())
    await owner.presses(await owner.says("/drop items"), "Drop")
    assert await bot.examples() == []
    await owner.says("/undo")
    assert set(await bot.examples()) == before


async def test_cancelled_question_cannot_be_confirmed_after_all(bot, owner):
    await teach(owner)
    question = await owner.says("/drop fruit")
    drop = question.reply.button("Drop")["callback_data"]
    assert "Nothing has changed" in (await owner.presses(question, "Cancel")).text
    assert "out of date" in (await owner.presses(question, data=drop)).answer
    assert set(await bot.examples()) == pairs(TOPICS)


async def test_member_can_neither_confirm_nor_cancel(group):
    await teach(group.admin)
    question = await group.admin.says("/drop fruit")
    for label in question.buttons:
        assert "admins" in (await group.member.presses(question, label)).answer
    assert "Dropped" in (await group.admin.presses(question, "Drop")).text


async def test_moving_or_ending_a_ban_rule_needs_the_right_to_ban(bot, group):
    await teach(group.admin)
    await group.admin.says("/rule fruit ban")
    cleaner = group.new_admin(rights=("can_delete_messages",))
    for command in ("/merge fruit city", "/drop fruit"):
        assert "right to ban" in (await cleaner.says(command)).text
    question = await group.admin.says("/merge fruit city")
    assert "right to ban" in (await cleaner.presses(question, "Merge")).answer
    assert await actions(bot, group) == {"fruit": "ban"}


async def test_underscore_spells_a_space_in_a_name(bot, owner):
    await import_file(owner, "card arrival.txt", "where is my card\nhas it been sent")
    await owner.says("/rename card_arrival delivery")
    assert await bot.service.categories() == {"delivery": 2}


async def test_bad_names_each_name_the_cause_and_change_nothing(bot, owner):
    await teach(owner)
    causes = {
        "/rename fruit": "/rename old new",
        "/rename fruit city": "use /merge",
        "/rename fruit fruit": "already",
        "/rename friut food": "Did you mean fruit?",
        "/merge fruit": "/merge first second",
        "/merge fruit Fruit": "same category",
        "/merge fruit tools": "no category tools",
        "/drop": "/drop category",
        "/drop tools": "/categories lists them",
    }
    for command, cause in causes.items():
        assert cause in (await owner.says(command)).text
    assert set(await bot.examples()) == pairs(TOPICS)


async def test_a_shared_merge_does_not_make_a_groups_rule_punish_more(bot, owner, group):
    await teach(owner, {"promo": ["cheap watches"], "news": ["the bridge is open"]})
    await group.creator.says("/rule promo ban")
    await owner.presses(await owner.says("/merge promo news"), "Merge")
    assert await actions(bot, group) == {"promo": "ban"}


async def test_a_shared_drop_leaves_a_groups_rule(bot, owner, group):
    await teach(owner, {"spam": ["cheap watches"]})
    await group.creator.says("/rule spam ban")
    await owner.presses(await owner.says("/drop spam"), "Drop")
    assert await actions(bot, group) == {"spam": "ban"}
