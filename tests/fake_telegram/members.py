"""A user's standing in a group, as the Bot API's ChatMember objects."""

MODERATOR = ("can_delete_messages", "can_restrict_members")
RIGHTS = (
    *MODERATOR,
    "can_change_info",
    "can_delete_stories",
    "can_edit_stories",
    "can_invite_users",
    "can_manage_topics",
    "can_manage_video_chats",
    "can_pin_messages",
    "can_post_stories",
    "can_promote_members",
)
PERMISSIONS = (
    "can_add_web_page_previews",
    "can_change_info",
    "can_edit_tag",
    "can_invite_users",
    "can_manage_topics",
    "can_pin_messages",
    "can_react_to_messages",
    "can_send_audios",
    "can_send_documents",
    "can_send_messages",
    "can_send_other_messages",
    "can_send_photos",
    "can_send_polls",
    "can_send_video_notes",
    "can_send_videos",
    "can_send_voice_notes",
)


def creator(user):
    return {"status": "creator", "user": user, "is_anonymous": False}


def administrator(user, rights=MODERATOR, anonymous=False):
    assert set(rights) <= set(RIGHTS), f"no such right: {set(rights) - set(RIGHTS)}"
    return {
        "status": "administrator",
        "user": user,
        "is_anonymous": anonymous,
        "can_be_edited": False,
        "can_manage_chat": True,
        **{right: right in rights for right in RIGHTS},
    }


def ordinary(user):
    return {"status": "member", "user": user}


def restricted(user, permissions, until_date=0, is_member=True):
    return {
        "status": "restricted",
        "user": user,
        "is_member": is_member,
        "until_date": until_date,
        **{name: bool(permissions.get(name)) for name in PERMISSIONS},
    }


def left(user):
    return {"status": "left", "user": user}


def banned(user, until_date=0):
    return {"status": "kicked", "user": user, "until_date": until_date}


def unsanctioned(member):
    return (ordinary if is_present(member) else left)(member["user"])


def is_admin(member):
    return member["status"] in ("creator", "administrator")


def is_present(member):
    return member.get("is_member", member["status"] not in ("left", "kicked"))


def is_muted(member):
    return not member.get("can_send_messages", True)
