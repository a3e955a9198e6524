"""Methods about the bot itself, its command menus, its chats and their files."""

import re

from .. import members
from ..errors import bad_request
from .access import joined_chat, known_chat, known_member

DOWNLOAD_BYTES = 20 * 2**20

_GIFTS = (
    "gifts_from_channels",
    "limited_gifts",
    "premium_subscription",
    "unique_gifts",
    "unlimited_gifts",
)


def get_me(telegram, **_):
    reads_all = not telegram.privacy_mode
    return {**telegram.me, "can_join_groups": True, "can_read_all_group_messages": reads_all}


def get_chat(telegram, chat_id=None, **_):
    chat = known_chat(telegram, chat_id)
    info = {**chat.data, "accent_color_id": 0, "max_reaction_count": 11}
    info["accepted_gift_types"] = dict.fromkeys(_GIFTS, False)
    if chat.type != "private":
        info["permissions"] = dict.fromkeys(members.PERMISSIONS, True)
    if chat.reactions is not None:
        info["available_reactions"] = [{"type": "emoji", "emoji": one} for one in chat.reactions]
    if chat.linked_chat_id:
        info["linked_chat_id"] = chat.linked_chat_id
    return info


def get_chat_member(telegram, chat_id=None, user_id=None, **_):
    return known_member(telegram, joined_chat(telegram, chat_id), user_id)


def get_chat_administrators(telegram, chat_id=None, **_):
    chat = joined_chat(telegram, chat_id)
    if chat.type == "private":
        raise bad_request("there are no administrators in the private chat")
    return list(filter(members.is_admin, chat.members.values()))


def get_file(telegram, file_id=None, **_):
    if not (file := telegram.files.get(file_id)):
        raise bad_request("invalid file_id")
    if len(file.data) > DOWNLOAD_BYTES:
        raise bad_request("file is too big")
    return file.describe(file_path=f"files/{file.id}")


def set_my_commands(telegram, commands=(), **audience):
    if len(commands) > 100:
        raise bad_request("BOT_COMMANDS_TOO_MUCH")
    for command in commands:
        if not re.fullmatch("[a-z0-9_]{1,32}", command.get("command", "")):
            raise bad_request("BOT_COMMAND_INVALID")
        if not 1 <= len(command.get("description", "").strip()) <= 256:
            raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
    telegram.menus[_menu_key(telegram, **audience)] = commands
    return True


def get_my_commands(telegram, **audience):
    return telegram.menus.get(_menu_key(telegram, **audience), [])


def delete_my_commands(telegram, **audience):
    telegram.menus.pop(_menu_key(telegram, **audience), None)
    return True


def _menu_key(telegram, scope=None, language_code="", **_):
    scope = scope or {"type": "default"}
    if not re.fullmatch("([a-z]{2})?", language_code):
        raise bad_request("invalid language code specified")
    chat_id = known_chat(telegram, scope["chat_id"]).id if "chat_id" in scope else None
    return scope["type"], language_code, chat_id, scope.get("user_id")
