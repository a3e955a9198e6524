"""Being added to a group, approved, upgraded with it and removed from it."""

from dataclasses import replace

from telegram import Chat, ChatMember, ChatMemberUpdated, Message, User

from fenlei import limits
from fenlei.catalogue import Phrase, lines, paragraphs
from fenlei.service.groups import Group, Status
from fenlei.telegram.admins import Admin
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.replies import Button, button
from fenlei.telegram.runtime import Feature, Runtime

_GONE = (ChatMember.LEFT, ChatMember.BANNED)
_RIGHTS_NOTICES = {"cannot-delete", "cannot-restrict", "cannot-mute", "cannot-react"}


async def bot_membership_changed(runtime: Runtime, change: ChatMemberUpdated) -> list[Call]:
    groups, chat, member = runtime.service.groups, change.chat, change.new_chat_member
    runtime.admins.forget(chat.id)
    runtime.unreachable.pop(chat.id, None)
    present = member.status not in _GONE
    if chat.type == Chat.CHANNEL and present:
        voice = runtime.voice(runtime.language_of(change.from_user))
        return calls.send(change.from_user.id, voice.say(Phrase("channel-id", id=chat.id)))
    if chat.type not in (Chat.GROUP, Chat.SUPERGROUP):
        return []
    group = await groups.get(chat.id)
    if present and (group is None or not group.present):
        return await admit(runtime, chat, change.from_user, member)
    if group:
        await groups.change(
            group, lambda now: replace(now, present=present, told=now.told - _RIGHTS_NOTICES)
        )
    return []


async def admit(
    runtime: Runtime, chat: Chat, adder: User | None = None, me: ChatMember | None = None
) -> list[Call]:
    """Note a group that the bot finds itself in, and say once what happens next."""
    groups, known = runtime.service.groups, await runtime.service.groups.get(chat.id)
    by_owner = adder is not None and runtime.service.people.is_owner(adder.id)
    vouched = by_owner or await _has_owner_as_admin(runtime, chat.id)
    if not (known or vouched) and await groups.count_unapproved() >= limits.GUEST_GROUPS:
        return []
    language = runtime.language_of(adder) if adder else "en"
    group = known or Group(chat.id, "", language=language)
    if (vouched and group.status is Status.PENDING) or (
        by_owner and group.status is Status.REVOKED
    ):
        group = replace(group, status=Status.APPROVED, shared=True)
    told = group.told - _RIGHTS_NOTICES
    group = await groups.save(replace(group, title=chat.title or "", present=True, told=told))
    if groups.serves(group):
        is_admin = me and me.status == ChatMember.ADMINISTRATOR
        return welcome(runtime, group, Admin.of(me) if is_admin else None) if me else []
    if group.status is Status.REVOKED or not await groups.tell_once(group, "pending"):
        return []
    return runtime.notice(group, Phrase("pending", id=chat.id)) + _ask_owners(runtime, group)


async def reconsider(runtime: Runtime, group: Group) -> list[Call]:
    """Approve a waiting group if an owner has become one of its admins."""
    if await _has_owner_as_admin(runtime, group.chat_id):
        await runtime.service.groups.change(
            group, lambda now: replace(now, status=Status.APPROVED, shared=True)
        )
    return []


async def retitle(runtime: Runtime, group: Group, title: str) -> list[Call]:
    await runtime.service.groups.change(group, lambda now: replace(now, title=title))
    return []


async def migrate(runtime: Runtime, message: Message) -> list[Call]:
    """Telegram announces an upgrade in both the old chat and the new one."""
    old = message.migrate_from_chat_id or message.chat.id
    new = message.migrate_to_chat_id or message.chat.id
    await runtime.service.migrate(old, new)
    return []


def welcome(runtime: Runtime, group: Group, me: Admin | None) -> list[Call]:
    if Feature.MODERATION not in runtime.features:
        return []
    sees_all = me or runtime.bot.can_read_all_group_messages
    state = lines(
        Phrase("welcome-sees-all" if sees_all else "welcome-sees-commands"),
        None if me and me.deletes else Phrase("welcome-cannot-delete"),
        None if me and me.restricts else Phrase("welcome-cannot-restrict"),
    )
    return runtime.notice(group, paragraphs(Phrase("welcome"), state, Phrase("welcome-next")))


def approval_button(group: Group, status: Status, label: Phrase) -> Button:
    return button(label, "serve", 0, group.chat_id, status)


async def _has_owner_as_admin(runtime: Runtime, chat_id: int) -> bool:
    admins = await runtime.admins.of(chat_id, max_age_seconds=10)
    return not runtime.service.people.owners().isdisjoint(admins)


def _ask_owners(runtime: Runtime, group: Group) -> list[Call]:
    choices = [
        approval_button(group, Status.APPROVED, Phrase("button-approve")),
        approval_button(group, Status.REVOKED, Phrase("button-decline")),
    ]
    asked = []
    for owner in runtime.service.people.owners():
        voice = runtime.voice(runtime.service.people.get(owner).language or "en")
        text = voice.say(Phrase("approval-asked", group=group.title, id=group.chat_id))
        [call] = calls.send(owner, text, keyboard=voice.keyboard([choices]))
        asked.append(replace(call, digest=voice.say(Phrase("approvals-merged"))))
    return asked
