import pytest
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, Update
from telegram.ext import CallbackQueryHandler, CommandHandler, TypeHandler

from tests.fake_telegram import Group, Person


async def ask(update, context):
    yes = InlineKeyboardButton("✓ Yes", callback_data="yes")
    await update.message.reply_text(
        f"{context.args[0]}?", reply_markup=InlineKeyboardMarkup([[yes]])
    )


async def tell(update, context):
    await context.bot.send_message(update.effective_user.id, "psst")


async def pressed(update, context):
    await update.callback_query.answer("noted")
    await update.callback_query.edit_message_text(f"pressed {update.callback_query.data}")


@pytest.fixture(autouse=True)
def seen(application):
    updates = []

    async def note(update, context):
        updates.append(update)

    application.add_handler(TypeHandler(Update, note), group=-1)
    application.add_handlers([CommandHandler("ask", ask), CommandHandler("tell", tell)])
    application.add_handler(CallbackQueryHandler(pressed))
    return updates


async def test_an_exchange_holds_only_its_own_replies(room):
    first, silence = await room.member.says("/ask tea"), await room.member.says("hello")
    told = await room.admin.says("/tell")
    assert (first.text, first.buttons, first.reply.reply_to) == ("tea?", ["✓ Yes"], first.message)
    assert silence.sent == told.replies == []
    assert told.elsewhere == room.admin.inbox != []


async def test_a_press_gives_the_answer_and_the_edited_message(room):
    question = await room.member.says("/ask tea")
    press = await room.admin.presses(question, "Yes")
    assert (press.answer, press.text, press.buttons) == ("noted", "pressed yes", [])
    assert (await room.member.presses(question, data="forged")).text == "pressed forged"


async def test_a_repeated_update_arrives_again(room, seen):
    said = await room.member.says("hello")
    await said.repeated()
    await said.repeated(new_id=True)
    assert [update.update_id - said.update["update_id"] for update in seen[-3:]] == [0, 0, 1]


async def test_each_kind_of_sender_looks_as_in_telegram(room, seen):
    for speaker in (room.anonymous, room.channel, room.new_channel()):
        await speaker.says("hello")
    await room.new_guest_bot(room.member).says("hello")
    *chats, guest = [update.message for update in seen[-4:]]
    assert [message.from_user.id for message in chats] == [1087968824, 777000, 136817688]
    assert chats[0].sender_chat.id == room.id
    assert guest.guest_bot_caller_user.id == room.member.id


async def test_a_topic_message_replies_to_the_topic_and_is_answered_in_it(telegram, seen):
    forum = Group(telegram, kind="forum")
    await forum.add_bot()
    topic = forum.new_topic()
    question = await forum.member.says("/ask tea", thread=topic)
    assert seen[-1].message.reply_to_message.forum_topic_created
    assert question.reply.thread == topic


async def test_media_and_edits_reach_the_bot(room, seen):
    first = await room.member.sends_sticker("cat")
    again = await room.member.sends_sticker("cat")
    album = await room.member.sends_album("caption", None)
    await room.member.sends_file("list.txt", "北京", "/import")
    await room.member.edits(album[0], "see example.com")
    assert len({said.message.data["sticker"]["file_unique_id"] for said in (first, again)}) == 1
    assert seen[-3].message.media_group_id == seen[-4].message.media_group_id
    assert (
        await (await seen[-2].message.document.get_file()).download_as_bytearray()
        == "北京".encode()
    )
    assert list(seen[-1].edited_message.parse_caption_entities().values()) == ["example.com"]


async def test_changes_of_membership_are_reported(telegram, room, seen):
    newcomer = Person(telegram, "Newcomer")
    await room.join(newcomer)
    await room.promote(newcomer)
    await room.demote(newcomer)
    await room.leave(newcomer)
    await room.remove_bot()
    changes = [update.chat_member for update in seen if update.chat_member]
    statuses = [change.new_chat_member.status for change in changes]
    assert statuses == ["member", "administrator", "member", "left"]
    assert seen[-1].my_chat_member.new_chat_member.status == "kicked"
    assert room.member.posts("unseen").update is None
