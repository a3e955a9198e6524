"""Which chats and users a bot can reach."""

from .. import members
from ..errors import bad_request, forbidden


def joined_chat(telegram, chat_id):
    if chat_id is None:
        raise bad_request("chat_id is empty")
    chat = telegram.chats.get(int(chat_id)) if str(chat_id).lstrip("-").isdigit() else None
    if chat is None:
        raise bad_request("chat not found")
    if chat.migrated_to:
        reason = "group chat was upgraded to a supergroup chat"
        raise bad_request(reason, migrate_to_chat_id=chat.migrated_to)
    if chat.type != "private":
        _require_presence(chat, chat.members.get(telegram.me["id"]))
    return chat


def known_chat(telegram, chat_id):
    chat = joined_chat(telegram, chat_id)
    if chat.type == "private" and not chat.started:
        raise bad_request("chat not found")
    return chat


def writable_chat(telegram, chat_id):
    chat = joined_chat(telegram, chat_id)
    if chat.blocked:
        raise forbidden("bot was blocked by the user")
    if chat.type == "private" and not chat.started:
        raise forbidden("bot can't initiate conversation with a user")
    if members.is_muted(chat.member(telegram.me)):
        raise bad_request("not enough rights to send text messages to the chat")
    if telegram.send_limits:
        telegram.limits.admit(chat, telegram.clock())
    return chat


def known_member(telegram, chat, user_id):
    if user_id not in telegram.users:
        raise bad_request("PARTICIPANT_ID_INVALID")
    return chat.member(telegram.users[user_id])


def _require_presence(chat, bot):
    if bot is None:
        raise bad_request("chat not found")
    if bot["status"] == "kicked":
        raise forbidden(f"bot was kicked from the {chat.type} chat")
    if not members.is_present(bot):
        raise forbidden(f"bot is not a member of the {chat.type} chat")
