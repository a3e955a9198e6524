"""A member has one restriction, which a mute or its lifting replaces. A ban is one too."""

import math

from telegram import ChatMember, ChatMemberRestricted

from fenlei.telegram.delivery.calls import Call


def would_loosen(call: Call, member: ChatMember, now: int) -> bool:
    """Whether a mute, or its lifting, would take away a restriction that the bot did not set."""
    if not isinstance(member, ChatMemberRestricted):
        return member.status == ChatMember.BANNED
    until = member.until_date.timestamp() or math.inf
    if mute_seconds := call.parameters.get("for_seconds"):
        return _limits_posts(member) and until > now + mute_seconds
    return member.can_send_messages or until == math.inf


def _limits_posts(member: ChatMemberRestricted) -> bool:
    """Captcha bots leave people "restricted" for good, though they may post anything."""
    media = member.can_send_photos and member.can_send_other_messages
    return not (media and member.can_add_web_page_previews)
