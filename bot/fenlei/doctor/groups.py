"""The bot's rights in a group, held against what the group's rules ask of it."""

from telegram import Bot, ChatMember
from telegram.error import BadRequest, ChatMigrated, Forbidden

from fenlei.catalogue import Phrase
from fenlei.doctor.findings import Finding, Level
from fenlei.moderation import Action, Rules
from fenlei.moderation.rules import BLOCKLIST, FLOOD
from fenlei.service.groups import Group, Status
from fenlei.telegram.admins import Admin
from fenlei.telegram.groups.admission import GONE


async def check_group(bot: Bot, group: Group, is_open: bool) -> Finding:
    level, key = await _standing(bot, group, is_open)
    return Finding(level, Phrase(key, group=group.title, chat=group.chat_id))


async def _standing(bot: Bot, group: Group, is_open: bool) -> tuple[Level, str]:
    if group.status is Status.REVOKED or (group.status is Status.PENDING and not is_open):
        return Level.NOTE, "doctor-group-unapproved"
    try:
        member = await bot.get_chat_member(group.chat_id, bot.id)
    except (BadRequest, Forbidden, ChatMigrated):
        return Level.NOTE, "doctor-group-gone"
    if member.status in GONE:
        return Level.NOTE, "doctor-group-gone"
    if member.status != ChatMember.ADMINISTRATOR and not bot.bot.can_read_all_group_messages:
        return Level.FAULT, "doctor-group-blind"
    return _rights(Admin.of(member), _actions(group.rules))


def _rights(rights: Admin, actions: set[Action]) -> tuple[Level, str]:
    """A missing right is a fault only where a rule needs it."""
    if not rights.deletes:
        needed = any(action.removes for action in actions)
        return Level.FAULT if needed else Level.NOTE, "doctor-group-cannot-delete"
    if not rights.restricts:
        needed = any(action.sanctions for action in actions)
        return Level.FAULT if needed else Level.NOTE, "doctor-group-cannot-restrict"
    return Level.FINE, "doctor-group"


def _actions(rules: Rules) -> set[Action]:
    in_use = [*rules.by_key.values(), *rules.escalation.values()]
    in_use += [rules.rule(BLOCKLIST)] if rules.blocked else []
    in_use += [rules.rule(FLOOD)] if rules.flood or rules.repeats else []
    return {rule.action for rule in in_use}
