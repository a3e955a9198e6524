"""Who gets a group's cards: its log chat, or else each admin in private."""

from dataclasses import dataclass, replace
from typing import Self

from fenlei.catalogue import Phrase, lines, paragraphs
from fenlei.moderation import Case
from fenlei.service.groups import Group
from fenlei.telegram.admins import RECENT_SECONDS, Admin, rights_lacking
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.groups.cards import card
from fenlei.telegram.runtime import Runtime

_MOST_ADMINS = 20
_LOG_CHAT_AGE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Audience:
    """Found before a case is stored, so that no transaction waits for Telegram."""

    runtime: Runtime
    group: Group
    languages: dict[int, str]  # By chat.
    me: Admin | None

    @classmethod
    async def of(cls, runtime: Runtime, group: Group) -> Self:
        admins = await runtime.admins.of(group.chat_id, RECENT_SECONDS)
        users = [admin.user for admin in admins.values() if admin.deletes and not admin.user.is_bot]
        if group.log_chat and await _is_in_hand(runtime, group.log_chat, {u.id for u in users}):
            languages = {group.log_chat: group.language}
        else:
            reachable = [user for user in users if user.id not in runtime.unreachable]
            languages = {
                user.id: runtime.language_of(user, group.language)
                for user in reachable[:_MOST_ADMINS]
            }
        return cls(runtime, group, languages, admins.get(runtime.bot.id))

    async def show(self, case: Case) -> list[Call]:
        is_mark = case.decision.effect.marks
        if is_mark and not self.group.cards_for_marks:
            return []
        if self.languages:
            return [call for chat_id in self.languages for call in self._card(chat_id, case)]
        if is_mark or not await self.runtime.service.groups.tell_once(self.group, "cases-wait"):
            return []
        return self.runtime.notice(self.group, Phrase("cases-wait"))

    def _card(self, chat_id: int, case: Case) -> list[Call]:
        voice, title = self.runtime.voice(self.languages[chat_id]), self.group.title
        reply = card(self.runtime, self.group, case)
        headed = lines(Phrase("in-group", group=title), reply.phrase)
        text = voice.say(paragraphs(headed, *rights_lacking(self.me, case.decision.effect)))
        digest = voice.say(Phrase("cards-merged", group=title))
        sent = calls.send(chat_id, text, keyboard=voice.keyboard(reply.buttons))
        return [replace(call, digest=digest, card_of=case.id) for call in sent]


async def _is_in_hand(runtime: Runtime, log_chat: int, moderators: set[int]) -> bool:
    """A former admin's log chat must not go on getting what the group's members write."""
    if log_chat in runtime.unreachable:
        return False
    keepers = await runtime.admins.of(log_chat, _LOG_CHAT_AGE_SECONDS)
    return not (moderators | runtime.service.people.owners()).isdisjoint(keepers)
