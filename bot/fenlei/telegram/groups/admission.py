"""Being added to a group, approved, upgraded with it and removed from it."""

from contextlib import suppress
from dataclasses import replace

from telegram import Chat, ChatMember, ChatMemberUpdated, Message, User
from telegram.error import BadRequest, ChatMigrated, Forbidden

from fenlei.catalogue import Phrase, lines, paragraphs
from fenlei.moderation import Action
from fenlei.service.groups import Group, Status
from fenlei.telegram.admins import Admin, rights_lacking
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.groups.trouble import RIGHTS_NOTICES
from fenlei.telegram.replies import Button, button
from fenlei.telegram.runtime import Feature, Runtime

GONE = (ChatMember.LEFT, ChatMember.BANNED)

_ADMINS_AGE_SECONDS = 10


async def bot_membership_changed(runtime: Runtime, change: ChatMemberUpdated) -> list[Call]:
    chat, present = change.chat, change.new_chat_member.status not in GONE
    arrived = present and change.old_chat_member.status in GONE
    runtime.admins.forget(chat.id)
    runtime.unreachable.pop(chat.id, None)
    if chat.type == Chat.CHANNEL and arrived:
        voice = runtime.voice(runtime.language_of(change.from_user))
        return calls.send(change.from_user.id, voice.say(Phrase("channel-id", id=chat.id)))
    if chat.type not in (Chat.GROUP, Chat.SUPERGROUP):
        return []
    if arrived:
        return await admit(runtime, chat, change.from_user)
    if group := await runtime.service.groups.get(chat.id):
        # With other rights, or on another visit, the same notices are news again.
        told = group.told - RIGHTS_NOTICES if present else frozenset()
        await runtime.service.groups.amend(group, present=present, told=told)
    return []


async def admit(runtime: Runtime, chat: Chat, adder: User | None) -> list[Call]:
    """Note a group that the bot finds itself in, and say once what happens next."""
    groups = runtime.service.groups
    known = await groups.find(chat.id)
    if known and known.chat_id != chat.id:  # A late word from before an upgrade.
        return []
    if known is None and (former := await _upgraded_from(runtime, chat)):
        await runtime.service.migrate(former.chat_id, chat.id)
        return []
    overruled = await _overruled_by_owner(runtime, chat.id, adder)
    if not (known or overruled or await groups.make_room_for_guest()):
        return []

    def arrived(group: Group) -> Group:
        return _approved(replace(group, title=chat.title or "", present=True), overruled)

    language = runtime.language_of(adder) if adder else "en"
    group = await groups.change(Group(chat.id, "", language=language), arrived)
    if groups.serves(group):
        return await _greet(runtime, group) if adder else []
    return await _await_approval(runtime, group, adder)


async def reconsider(runtime: Runtime, group: Group) -> list[Call]:
    """Approve a waiting group if an owner has become one of its admins."""
    overruled = await _overruled_by_owner(runtime, group.chat_id, adder=None)
    if group.status not in overruled:
        return []
    group = await runtime.service.groups.change(group, lambda now: _approved(now, overruled))
    return await _greet(runtime, group)


async def retitle(runtime: Runtime, group: Group, title: str) -> list[Call]:
    await runtime.service.groups.amend(group, title=title)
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
    sight = Phrase("welcome-sees-all" if sees_all else "welcome-sees-commands")
    state = lines(sight, *rights_lacking(me, Action.BAN))
    return runtime.notice(group, paragraphs(Phrase("welcome"), state, Phrase("welcome-next")))


def approval_button(group: Group, status: Status, label: Phrase) -> Button:
    return button(label, "serve", 0, group.chat_id, status)


async def _upgraded_from(runtime: Runtime, chat: Chat) -> Group | None:
    """The bot can hear of a new supergroup before it hears of the upgrade that made it."""
    namesakes = [group for group in await runtime.service.groups.all() if group.title == chat.title]
    for group in filter(Group.can_be_upgraded, namesakes):
        try:
            with suppress(BadRequest, Forbidden):
                await runtime.bot.get_chat_administrators(group.chat_id)
        except ChatMigrated as upgrade:
            if upgrade.new_chat_id == chat.id:
                return group
    return None


async def _overruled_by_owner(runtime: Runtime, chat_id: int, adder: User | None) -> set[Status]:
    """An owner among the admins ends a wait. Only an owner's own act ends a revocation."""
    owners = runtime.service.people.owners()
    admins = await runtime.admins.of(chat_id, _ADMINS_AGE_SECONDS)
    if adder and adder.id in owners:
        return {Status.PENDING, Status.REVOKED}
    return set() if owners.isdisjoint(admins) else {Status.PENDING}


def _approved(group: Group, overruled: set[Status]) -> Group:
    if group.status in overruled:
        return replace(group, status=Status.APPROVED, shared=True)
    return group


async def _greet(runtime: Runtime, group: Group) -> list[Call]:
    me = await runtime.admins.me(group.chat_id)
    is_due = await runtime.service.groups.tell_once(group, "welcome")
    return welcome(runtime, group, me) if is_due else []


async def _await_approval(runtime: Runtime, group: Group, adder: User | None) -> list[Call]:
    if group.status is Status.REVOKED:
        return []
    if not await runtime.service.groups.tell_once(group, "pending"):
        return []
    asked = [_ask_owner(runtime, group, owner) for owner in runtime.service.people.owners()]
    # As a guest, Fenlei keeps quiet in the groups that its host was in before it.
    features = runtime.features
    if Feature.HELP in features or (adder and Feature.MODERATION in features):
        return [*runtime.notice(group, Phrase("pending", id=group.chat_id)), *asked]
    return asked


def _ask_owner(runtime: Runtime, group: Group, owner: int) -> Call:
    choices = [
        approval_button(group, Status.APPROVED, Phrase("button-approve")),
        approval_button(group, Status.REVOKED, Phrase("button-decline")),
    ]
    voice = runtime.voice(runtime.service.people.get(owner).language or "en")
    text = voice.say(Phrase("approval-asked", group=group.title, id=group.chat_id))
    [call] = calls.send(owner, text, keyboard=voice.keyboard([choices]))
    return replace(call, digest=voice.say(Phrase("approvals-merged")))
