"""Methods that change who is in a group, and what they may do there."""

from .. import members
from ..errors import bad_request
from .access import joined_chat, known_member

_SHORTEST_SECONDS = 30
_LONGEST_SECONDS = 366 * 86_400
# A permission that is left out follows another.
_FOLLOWS = {
    "can_edit_tag": "can_pin_messages",
    "can_manage_topics": "can_pin_messages",
    "can_react_to_messages": "can_send_messages",
}


def restrict_chat_member(telegram, chat_id=None, user_id=None, permissions=(), until_date=0, **_):
    chat = _supergroup(telegram, chat_id, "method is available only for supergroups")
    member, given = _target(telegram, chat, user_id), dict(permissions)
    granted = {name: given.get(leader) for name, leader in _FOLLOWS.items()} | given
    if all(map(granted.get, members.PERMISSIONS)):
        changed = members.unsanctioned(member)
    else:
        until = _end(telegram, until_date)
        changed = members.restricted(member["user"], granted, until, members.is_present(member))
    telegram.change_member(chat, changed, by=telegram.me)
    return True


def ban_chat_member(telegram, chat_id=None, user_id=None, until_date=0, **_):
    chat = joined_chat(telegram, chat_id)
    if chat.type == "private":
        raise bad_request("can't ban members in private chats")
    user = _target(telegram, chat, user_id)["user"]
    until = 0 if chat.type == "group" else _end(telegram, until_date)
    telegram.change_member(chat, members.banned(user, until), by=telegram.me)
    return True


def unban_chat_member(telegram, chat_id=None, user_id=None, only_if_banned=False, **_):
    chat = _supergroup(telegram, chat_id)
    if only_if_banned and known_member(telegram, chat, user_id)["status"] != "kicked":
        return True
    user = _target(telegram, chat, user_id)["user"]
    telegram.change_member(chat, members.left(user), by=telegram.me)
    return True


def ban_chat_sender_chat(telegram, chat_id=None, sender_chat_id=None, **_):
    _channel_bans(telegram, chat_id, sender_chat_id).add(sender_chat_id)
    return True


def unban_chat_sender_chat(telegram, chat_id=None, sender_chat_id=None, **_):
    _channel_bans(telegram, chat_id, sender_chat_id).discard(sender_chat_id)
    return True


def leave_chat(telegram, chat_id=None, **_):
    chat = joined_chat(telegram, chat_id)
    if chat.type == "private":
        raise bad_request("chat member status can't be changed in private chats")
    telegram.change_member(chat, members.left(telegram.me), by=telegram.me)
    return True


def _supergroup(
    telegram, chat_id, refusal="method is available for supergroup and channel chats only"
):
    chat = joined_chat(telegram, chat_id)
    if chat.type != "supergroup":
        raise bad_request(refusal)
    return chat


def _target(telegram, chat, user_id):
    member = known_member(telegram, chat, user_id)
    if user_id == telegram.me["id"]:
        raise bad_request("can't restrict self")
    if member["status"] == "creator":
        raise bad_request("can't remove chat owner")
    _require_right(telegram, chat)
    if members.is_admin(member):
        raise bad_request("user is an administrator of the chat")
    return member


def _channel_bans(telegram, chat_id, channel_id):
    chat = _supergroup(telegram, chat_id)
    _require_right(telegram, chat)
    channel = telegram.chats.get(channel_id)
    if channel is None or channel.type != "channel":
        raise bad_request("PARTICIPANT_ID_INVALID")
    return chat.banned_channels


def _require_right(telegram, chat):
    if not chat.member(telegram.me).get("can_restrict_members"):
        raise bad_request("not enough rights to restrict/unrestrict chat member")


def _end(telegram, until_date):
    """The end date as Telegram takes it, where 0 is forever."""
    return until_date if _SHORTEST_SECONDS <= until_date - telegram.now <= _LONGEST_SECONDS else 0
