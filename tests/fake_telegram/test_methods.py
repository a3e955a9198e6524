import pytest
from telegram import (
    Bot,
    BotCommandScopeChat,
    ChatPermissions,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    ReplyParameters,
)
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken

from tests.fake_telegram import Group, Person

SILENCE = ChatPermissions.no_permissions()


def button(data):
    return InlineKeyboardMarkup([[InlineKeyboardButton("Go", callback_data=data)]])


async def refused(reason, call):
    with pytest.raises(BadRequest, match=f"(?i){reason}"):
        await call


async def test_a_wrong_token_is_unauthorized(telegram):
    with pytest.raises(InvalidToken):
        async with Bot("1:wrong", f"{telegram.url}/bot", f"{telegram.url}/file/bot"):
            pass


async def test_limits_count_utf16_units_after_parsing_and_bytes_of_callback_data(api, room):
    await api.send_message(room.id, f"<b>{'😀' * 2048}</b>", "HTML", reply_markup=button("x" * 64))
    await refused("message is too long", api.send_message(room.id, "😀" * 2048 + "!"))
    await refused("non-empty", api.send_message(room.id, "<b> </b>", "HTML"))
    await refused("caption is too long", api.send_document(room.id, b"data", "x" * 1025))
    await refused("data_invalid", api.send_message(room.id, "1", reply_markup=button("字" * 22)))
    assert len(room.sent) == 1


async def test_a_bot_cannot_open_a_private_chat_or_pass_a_block(telegram, api, application):
    person = Person(telegram, "Member")
    with pytest.raises(Forbidden, match="can't initiate"):
        await api.send_message(person.id, "hello")
    await person.says("/start")
    await api.send_message(person.id, "123")
    await person.blocks_bot()
    with pytest.raises(Forbidden, match="blocked"):
        await api.send_message(person.id, "hello")
    assert [message.text for message in person.inbox] == ["123"]


async def test_deleting_needs_the_right_and_a_recent_message(telegram, api, room):
    old = await room.member.says("old", date=telegram.now - 49 * 3600)
    first, second = await room.member.says("one"), await room.member.says("two")
    await refused("can't be deleted", api.delete_message(room.id, old.message.id))
    await api.delete_messages(room.id, [first.message.id, 999])
    await refused("not found", api.delete_message(room.id, first.message.id))
    await room.promote_bot(["can_restrict_members"])
    await refused("can't be deleted", api.delete_message(room.id, second.message.id))
    assert (old.deleted, first.deleted, second.deleted) == (False, True, False)


async def test_a_reply_to_a_missing_message_must_be_allowed(api, room):
    await refused("not found", api.send_message(room.id, "x", reply_to_message_id=999))
    lenient = ReplyParameters(999, allow_sending_without_reply=True)
    assert not (await api.send_message(room.id, "x", reply_parameters=lenient)).reply_to_message


async def test_an_edit_must_change_something(api, room):
    sent = await api.send_message(room.id, "one", reply_markup=button("1"))
    await refused("not modified", sent.edit_text("one", reply_markup=button("1")))
    await sent.edit_reply_markup(button("2"))
    await sent.edit_text("two")
    assert (room.sent[-1].text, room.sent[-1].buttons) == ("two", [])


async def test_reactions_come_from_a_list_that_a_chat_can_narrow(api, room):
    said = await room.member.says("hello")
    await refused("invalid", api.set_message_reaction(room.id, said.message.id, "🚫"))
    room.chat.reactions = ["👍"]
    await refused("invalid", api.set_message_reaction(room.id, said.message.id, "👀"))
    await api.set_message_reaction(room.id, said.message.id, "👍")
    assert said.reaction == "👍"
    assert (await api.get_chat(room.id)).available_reactions[0].emoji == "👍"


async def test_sanctions_spare_admins_and_need_the_right(api, room):
    await refused("administrator", api.ban_chat_member(room.id, room.admin.id))
    await refused("owner", api.restrict_chat_member(room.id, room.creator.id, SILENCE))
    await room.demote_bot()
    await refused("not enough rights", api.ban_chat_member(room.id, room.member.id))


async def test_a_mute_lapses_unless_it_was_too_short_to_count(telegram, api, room):
    other, start = room.new_member(), telegram.now
    await api.restrict_chat_member(room.id, room.member.id, SILENCE, start + 600)
    await api.restrict_chat_member(room.id, other.id, SILENCE, start + 10)
    assert (await api.get_chat_member(room.id, room.member.id)).status == "restricted"
    telegram.clock = lambda: start + 601
    assert (room.member.muted, other.muted) == (False, True)
    await api.restrict_chat_member(room.id, other.id, ChatPermissions.all_permissions())
    assert other.status == "member"


async def test_unbanning_removes_a_current_member_unless_only_if_banned(api, room):
    await api.unban_chat_member(room.id, room.member.id, only_if_banned=True)
    assert room.member.status == "member"
    await api.unban_chat_member(room.id, room.member.id)
    assert room.member.status == "left"


async def test_a_channel_is_banned_as_a_sender_chat(api, room):
    channel = room.new_channel()
    await api.ban_chat_sender_chat(room.id, channel.id)
    assert channel.banned
    await api.unban_chat_sender_chat(room.id, channel.id)
    assert not channel.banned


async def test_a_basic_group_can_mute_only_once_it_has_migrated(telegram, api, application):
    group = Group(telegram, kind="group")
    await group.add_bot()
    old_id = group.id
    await refused("supergroups", api.restrict_chat_member(old_id, group.member.id, SILENCE))
    await group.migrate()
    with pytest.raises(ChatMigrated) as migrated:
        await api.send_message(old_id, "hello")
    await api.restrict_chat_member(migrated.value.new_chat_id, group.member.id, SILENCE)
    assert group.member.muted


async def test_a_bot_that_has_left_is_shut_out(api, room):
    assert len(await api.get_chat_administrators(room.id)) == 4
    await api.leave_chat(room.id)
    with pytest.raises(Forbidden, match="not a member"):
        await api.send_message(room.id, "hello")


async def test_files_travel_both_ways_up_to_twenty_megabytes(telegram, api, room):
    sent = await api.send_document(room.id, b"a,b", filename="样本.csv")
    assert await (await sent.document.get_file()).download_as_bytearray() == b"a,b"
    assert room.sent[-1].file.name == "样本.csv"
    assert (await api.send_photo(room.id, b"\x89PNG....")).photo
    await refused("too big", api.get_file(telegram.store("big", bytes(20 * 2**20 + 1)).id))


async def test_menus_are_kept_by_scope_and_language(telegram, api, room):
    audience = {"scope": BotCommandScopeChat(room.id), "language_code": "zh"}
    await refused("command_invalid", api.set_my_commands([("Teach", "Teach")]))
    await api.set_my_commands([("teach", "教")], **audience)
    assert telegram.menu("chat", "zh", room.id) == {"teach": "教"}
    assert await api.get_my_commands() == ()
    await api.delete_my_commands(**audience)
    assert await api.get_my_commands(**audience) == ()
