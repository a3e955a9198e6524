"""A group's post on its way through findings and the policy to a case."""

import logging
from dataclasses import replace

from cachetools import TTLCache

from fenlei.classifier import Verdict
from fenlei.moderation import Action, Case, Decision, Findings, Post, Reason, Sender, decide
from fenlei.moderation.lists import compile_lists
from fenlei.moderation.posts import is_substantial
from fenlei.naming import SPAM
from fenlei.service.groups import Group
from fenlei.telegram.admins import RECENT_SECONDS
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.groups.cards import send_cards
from fenlei.telegram.groups.enforcement import enforce
from fenlei.telegram.runtime import Runtime

_log = logging.getLogger(__name__)

_STRANGER = Sender()
_NOTHING = Verdict(None, 0.0, {})
_TELLING_WORDS = 6


class Screening:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._service = runtime.service
        self._watch = runtime.service.cases.watch
        self._names_shown: TTLCache[tuple[int, int, str], bool] = TTLCache(10_000, ttl=86_400)

    async def screen(self, group: Group, post: Post) -> list[Call]:
        message_ids = self._watch.album(post)
        findings = await self._find(group, post)
        # Most posts end here, having touched neither the database nor Telegram.
        if decide(findings, _STRANGER, group.rules) and (
            decision := await self._decide(group, post, findings)
        ):
            return await self._open_case(group, post, decision, message_ids)
        if findings.verdict.label != SPAM:
            self._watch.note_ordinary(post)
        return await self._join_album(post, message_ids) if post.album_id else []

    async def _find(self, group: Group, post: Post) -> Findings:
        rules, chat, text, blocked = group.rules, group.chat_id, post.text, None
        if rules.blocked or rules.allowed:
            lists = compile_lists(rules.blocked, rules.allowed)
            text = lists.without_allowed(text)
            blocked = lists.blocked_entry(text, post.links)
        name = post.sender_name
        telling = is_substantial(name) and (chat, post.sender_id, name) not in self._names_shown
        return Findings(
            verdict=await self._service.classify(text, chat) if text else _NOTHING,
            name_verdict=await self._service.classify(name, chat) if telling else None,
            blocked=blocked,
            excess=self._watch.excess(post, rules),
            marked_media=bool(
                post.media_id and await self._service.cases.is_marked(chat, post.media_id)
            ),
        )

    async def _decide(self, group: Group, post: Post, findings: Findings) -> Decision | None:
        decision = decide(findings, await sender_of(self._runtime, post), group.rules)
        if decision is None or self._runtime.hook is None:
            return decision
        try:
            return await self._runtime.hook(post, findings.verdict, decision)
        except Exception:
            _log.exception("The decision hook failed, so the post in chat %d stays", post.chat_id)
            return None

    async def _open_case(
        self, group: Group, post: Post, decision: Decision, message_ids: tuple[int, ...]
    ) -> list[Call]:
        self._watch.withdraw_talk(post)
        now, earlier = self._service.now(), await self._service.cases.about(post)
        case = Case.about(post, decision, await telling_words(self._runtime, post, decision), now)
        if earlier and not _is_news(case, earlier):
            return await self._join_album(post, message_ids)
        case = replace(case, message_ids=message_ids)
        case = earlier.reopened(case) if earlier else case
        action = Action.OFF if decision.dry_run else decision.action
        case = case.enforced(action, decision.mute_seconds, now + group.rules.strike_seconds)
        case = await self._service.cases.save(case, replacing=earlier)
        if decision.reason is Reason.NAME:
            self._names_shown[post.chat_id, post.sender_id, post.sender_name] = True
        self._runtime.events[action] += 1
        cards = await send_cards(self._runtime, group, case)
        return [*enforce(self._runtime, group, case, action), *cards]

    async def _join_album(self, post: Post, message_ids: tuple[int, ...]) -> list[Call]:
        """An album's later items share the fate of the one that was flagged."""
        case = await self._service.cases.about(post)
        if case is None:
            return []
        if not set(message_ids) <= set(case.message_ids):
            joined = replace(case, message_ids=tuple(sorted({*case.message_ids, *message_ids})))
            await self._service.cases.save(joined, replacing=case)
        return [calls.delete(post.chat_id, post.message_id)] if case.removed else []


async def sender_of(runtime: Runtime, post: Post) -> Sender:
    admins = await runtime.admins.of(post.chat_id, RECENT_SECONDS)
    is_admin = post.sender_id in admins or runtime.service.people.is_owner(post.sender_id)
    return await runtime.service.cases.sender(post, is_admin)


async def telling_words(runtime: Runtime, post: Post, decision: Decision) -> tuple[str, ...]:
    if decision.confidence is None:
        return ()
    text = post.sender_name if decision.reason is Reason.NAME else post.text
    explanation = await runtime.service.explain(text, post.chat_id, decision.category)
    return tuple(words[:40] for words, _ in explanation.towards[:_TELLING_WORDS])


def _is_news(case: Case, earlier: Case) -> bool:
    """Whether an edit, or an album's next item, is worth another look."""
    if earlier.outcome and not earlier.removed:
        return case.evidence is None or earlier.flagged_text != case.flagged_text
    return case.decision.action.severity > earlier.decision.action.severity
