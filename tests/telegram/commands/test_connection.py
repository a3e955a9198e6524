from tests.telegram.commands.samples import import_file, teach


async def test_connected_admin_manages_the_group_unseen_and_every_answer_names_it(bot, group):
    assert (await group.admin.says("/connect")).replies == []
    admin, said_before = group.admin.private, len(group.sent)
    assert "Connected to Group" in admin.inbox[-1].text
    await teach(admin, {"fruit": ["apple"]})
    await import_file(admin, "city.txt", "London\nParis")
    for text in ("apple", "/categories", "/rule fruit tag", "/teach", "/export", "/help"):
        await admin.says(text)
    assert all(message.text.startswith("👥 Group\n") for message in admin.inbox[1:])
    assert (len(await group.examples()), await bot.examples()) == (3, [])
    assert len(group.sent) == said_before


async def test_connection_lasts_until_disconnect_and_the_menu_follows(bot, group, telegram):
    admin = group.admin.private
    await admin.says(f"/connect {group.id}")
    await bot.restart()
    assert "Learned" in (await admin.says("/teach fruit apple")).text
    assert "rule" in telegram.menu("chat", chat_id=admin.id)
    assert (await admin.says("/disconnect")).text.startswith("Disconnected")
    assert "rule" not in telegram.menu("chat", chat_id=admin.id)
    assert "Only this bot's owners" in (await admin.says("/teach fruit pear")).text
    assert "not connected" in (await admin.says("/disconnect")).text


async def test_owner_picks_any_served_group(owner, group, other_group):
    await owner.says(f"/connect {group.id}")
    connected = await owner.presses(await owner.says("/connect"), "Other group")
    assert connected.text.startswith("Connected to Other group")
    await owner.says("/teach fruit apple")
    assert (await group.examples(), await other_group.examples()) == ([], [("fruit", "apple")])


async def test_others_cannot_connect_nor_learn_where_the_bot_is(group, other_group):
    assert "admins" in (await group.member.says("/connect")).text
    admin = group.admin.private
    real, unreal = [await admin.says(f"/connect {chat}") for chat in (other_group.id, -100123)]
    assert real.text == unreal.text
    usage = await admin.says("/connect")
    assert usage.buttons == []
    assert (await admin.says("/connect my group")).text == usage.text


async def test_demoted_admins_connection_gives_nothing(group):
    await teach(group.admin)
    await group.admin.says("/connect")
    await group.demote(group.admin)
    for text in ("red apple", "/examples", "/teach fruit plum"):
        assert "/disconnect" in (await group.admin.private.says(text)).text
    assert len(await group.examples()) == 8


async def test_button_stays_with_the_layer_that_it_was_made_for(bot, owner, group):
    preview = await owner.sends_file("fruit.txt", "apple\npear")
    await owner.says(f"/connect {group.id}")
    await owner.presses(preview, "Import")
    assert (len(await bot.examples()), await group.examples()) == (2, [])


async def test_connection_follows_a_group_that_becomes_a_supergroup(bot):
    group = await bot.new_group(kind="group")
    await group.admin.says("/connect")
    await group.migrate()
    await group.admin.private.says("/teach fruit apple")
    assert await group.examples() == [("fruit", "apple")]
