"""Methods that send, change and delete messages."""

from telegram.constants import ReactionEmoji

from .. import members
from ..entities import utf16_length
from ..errors import bad_request
from ..markup import formatted
from .access import joined_chat, writable_chat

TEXT_UNITS = 4096
CAPTION_UNITS = 1024
ANSWER_UNITS = 200
CALLBACK_BYTES = 64
MOST_BUTTONS = 100
DELETABLE_SECONDS = 48 * 3600


def send_message(telegram, chat_id=None, **options):
    chat = writable_chat(telegram, chat_id)
    return _send(telegram, chat, _text("message is too long", **options), **options).data


def send_document(telegram, chat_id=None, document=None, **options):
    chat, file = writable_chat(telegram, chat_id), _file(telegram, document, "document")
    content = {"document": file.as_document(), **_caption(**options)}
    return _send(telegram, chat, content, file, **options).data


def send_photo(telegram, chat_id=None, photo=None, **options):
    chat, file = writable_chat(telegram, chat_id), _file(telegram, photo, "photo")
    if not file.data.startswith((b"\x89PNG", b"\xff\xd8", b"GIF8", b"RIFF")):
        raise bad_request("IMAGE_PROCESS_FAILED")
    content = {"photo": file.as_photo(), **_caption(**options)}
    return _send(telegram, chat, content, file, **options).data


def edit_message_text(telegram, chat_id=None, message_id=None, reply_markup=None, **options):
    message = _own_message(telegram, chat_id, message_id)
    if "text" not in message.data:
        raise bad_request("there is no text in the message to edit")
    content = _text("MESSAGE_TOO_LONG", **options)
    return _edit(telegram, message, {**content, "reply_markup": _keyboard(reply_markup)})


def edit_message_reply_markup(telegram, chat_id=None, message_id=None, reply_markup=None, **_):
    message = _own_message(telegram, chat_id, message_id)
    return _edit(telegram, message, {"reply_markup": _keyboard(reply_markup)})


def delete_message(telegram, chat_id=None, message_id=None, **_):
    if not joined_chat(telegram, chat_id).find(message_id):
        raise bad_request("message to delete not found")
    return delete_messages(telegram, chat_id, [message_id])


def delete_messages(telegram, chat_id=None, message_ids=(), **_):
    chat = joined_chat(telegram, chat_id)
    if not message_ids:
        raise bad_request("message identifiers are not specified")
    if len(message_ids) > 100:
        raise bad_request("too many message identifiers specified")
    found = list(filter(None, map(chat.find, message_ids)))
    if not all(_deletable(telegram, message) for message in found):
        raise bad_request("message can't be deleted")
    for message in found:
        message.deleted = True
    return True


def set_message_reaction(telegram, chat_id=None, message_id=None, reaction=(), **_):
    chat = joined_chat(telegram, chat_id)
    if not (message := chat.find(message_id)):
        raise bad_request("message to react not found")
    if len(reaction) > 1:
        raise bad_request("REACTIONS_TOO_MANY")
    allowed = list(ReactionEmoji) if chat.reactions is None else chat.reactions
    if reaction and reaction[0].get("emoji") not in allowed:
        raise bad_request("REACTION_INVALID")
    message.reaction = reaction[0]["emoji"] if reaction else None
    return True


def answer_callback_query(telegram, callback_query_id=None, text="", show_alert=False, **_):
    press = telegram.presses.get(callback_query_id)
    if press is None or press.answer is not None:
        raise bad_request("query is too old and response timeout expired or query ID is invalid")
    if utf16_length(text) > ANSWER_UNITS:
        raise bad_request("MESSAGE_TOO_LONG")
    press.answer, press.alert = text, show_alert
    return True


def _send(telegram, chat, content, file=None, /, message_thread_id=None, **options):
    fields = {"from": telegram.me, "reply_markup": _keyboard(options.get("reply_markup"))}
    message = chat.add(
        {key: value for key, value in (fields | content).items() if value},
        reply_to=_replied(chat, **options),
        thread=_thread(chat, message_thread_id),
    )
    message.file = file
    telegram.sent.append(message)
    return message


def _text(too_long, /, text="", parse_mode=None, entities=(), **_):
    if not text:
        raise bad_request("message text is empty")
    text, entities = formatted(text, parse_mode, entities)
    if not text:
        raise bad_request("text must be non-empty")
    if utf16_length(text) > TEXT_UNITS:
        raise bad_request(too_long)
    return {"text": text, "entities": entities}


def _caption(caption="", parse_mode=None, caption_entities=(), **_):
    caption, entities = formatted(caption, parse_mode, caption_entities)
    if utf16_length(caption) > CAPTION_UNITS:
        raise bad_request("message caption is too long")
    return {"caption": caption, "caption_entities": entities}


def _file(telegram, source, kind):
    if source is None:
        raise bad_request(f"there is no {kind} in the request")
    if isinstance(source, str):
        if source not in telegram.files:
            raise bad_request("wrong file identifier/HTTP URL specified")
        return telegram.files[source]
    if not source.data:
        raise bad_request("file must be non-empty")
    return telegram.store(source.name, source.data)


def _keyboard(markup):
    buttons = [button for row in (markup or {}).get("inline_keyboard", []) for button in row]
    if len(buttons) > MOST_BUTTONS:
        raise bad_request("reply markup is too long")
    for button in buttons:
        if not any(value for key, value in button.items() if key != "text"):
            raise bad_request(
                "can't parse inline keyboard button: "
                "Text buttons are unallowed in the inline keyboard"
            )
        if len(button.get("callback_data", "").encode()) > CALLBACK_BYTES:
            raise bad_request("BUTTON_DATA_INVALID")
    return markup if buttons else None


def _replied(chat, /, reply_parameters=None, **_):
    if not reply_parameters:
        return None
    message = chat.find(reply_parameters.get("message_id"))
    if not message and not reply_parameters.get("allow_sending_without_reply"):
        raise bad_request("message to be replied not found")
    return message


def _thread(chat, thread_id):
    root = chat.find(thread_id)
    opens_thread = root and root.data.keys() & {"forum_topic_created", "is_automatic_forward"}
    if thread_id and not opens_thread:
        raise bad_request("message thread not found")
    return thread_id


def _own_message(telegram, chat_id, message_id):
    message = writable_chat(telegram, chat_id).find(message_id)
    if not message:
        raise bad_request("message to edit not found")
    if message.data.get("from") != telegram.me:
        raise bad_request("message can't be edited")
    return message


def _edit(telegram, message, fields):
    if all(message.data.get(key) == (value or None) for key, value in fields.items()):
        raise bad_request(
            "message is not modified: specified new message content and reply markup are "
            "exactly the same as a current content and reply markup of the message"
        )
    message.change({**fields, "edit_date": telegram.now})
    return message.data


def _deletable(telegram, message):
    chat, data = message.chat, message.data
    if telegram.now - data["date"] >= DELETABLE_SECONDS or "forum_topic_created" in data:
        return False
    if chat.type == "private" or data.get("from") == telegram.me:
        return True
    bot = chat.member(telegram.me)
    return members.is_admin(bot) if chat.type == "group" else bot.get("can_delete_messages")
