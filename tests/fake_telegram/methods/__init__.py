"""The Bot API's methods. Each takes the fake and the call's parameters, and returns the result."""

from . import lookups, messages, receiving, sanctions

_SERVED = [
    receiving.get_updates,
    receiving.set_webhook,
    receiving.delete_webhook,
    receiving.get_webhook_info,
    messages.send_message,
    messages.send_document,
    messages.send_photo,
    messages.edit_message_text,
    messages.edit_message_reply_markup,
    messages.delete_message,
    messages.delete_messages,
    messages.set_message_reaction,
    messages.answer_callback_query,
    sanctions.restrict_chat_member,
    sanctions.ban_chat_member,
    sanctions.unban_chat_member,
    sanctions.ban_chat_sender_chat,
    sanctions.unban_chat_sender_chat,
    sanctions.leave_chat,
    lookups.get_me,
    lookups.get_chat,
    lookups.get_chat_member,
    lookups.get_chat_administrators,
    lookups.get_file,
    lookups.set_my_commands,
    lookups.get_my_commands,
    lookups.delete_my_commands,
]

# Telegram ignores the case of a method's name.
METHODS = {method.__name__.replace("_", ""): method for method in _SERVED}
