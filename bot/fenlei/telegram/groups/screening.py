"""A group's post on its way through findings and the policy to a case."""

import logging

from cachetools import LRUCache, TTLCache

from fenlei.classifier import Verdict
from fenlei.moderation import Case, Decision, Findings, Post, Reason, Rules, Sender, decide
from fenlei.moderation.followup import reopens
from fenlei.moderation.lists import compile_lists
from fenlei.moderation.posts import Member, could_advertise
from fenlei.naming import SPAM
from fenlei.service.groups import Group
from fenlei.telegram.admins import RECENT_SECONDS
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.groups.audience import Audience
from fenlei.telegram.groups.enforcement import enforce
from fenlei.telegram.runtime import Runtime

_log = logging.getLogger(__name__)

_STRANGER = Sender()
_NOTHING = Verdict(None, 0.0, {})
_FLOODING = (Reason.FLOOD, Reason.REPEAT)
_ONE_FLOOD_SECONDS = 60
_NAME_PASSED_SECONDS = 600
_NAME_SHOWN_SECONDS = 86_400
_REMEMBERED = 10_000
_TELLING_WORDS = 6


class Screening:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._service = service = runtime.service
        self._watch = service.cases.watch
        # The hash of each sender's name that was judged, and when to judge it again.
        self._names: LRUCache[Member, tuple[int, int]] = LRUCache(_REMEMBERED)
        # The case of each flood that is under way, and the rules that it was judged by.
        self._floods: TTLCache[Member, tuple[int, Rules]] = TTLCache(
            _REMEMBERED, _ONE_FLOOD_SECONDS, service.clock
        )

    async def screen(self, group: Group, post: Post) -> list[Call]:
        if post.edited:
            self._watch.talk.withdraw(post)
        findings, decision = await self._find(group, post), None
        # Most posts pass here, and touch neither the database nor Telegram.
        if decide(findings, _STRANGER, group.rules):
            decision = await self._decide(group, post, findings)
        if findings.verdict.label != SPAM and (decision is None or decision.is_topic_mark):
            self._watch.note_ordinary(post)
        if decision:
            return await self._act(group, post, decision)
        if post.album_id:
            return await self._join(post, await self._service.cases.about(post))
        return []

    async def _find(self, group: Group, post: Post) -> Findings:
        rules, chat, text, blocked = group.rules, group.chat_id, post.text, None
        if rules.blocked or rules.allowed:
            lists = compile_lists(rules.blocked, rules.allowed)
            text = lists.without_allowed(text)
            blocked = lists.blocked_entry(text, post.links)
        media_id = post.media_id
        return Findings(
            verdict=await self._service.classify(text, chat) if text else _NOTHING,
            name_verdict=await self._judge_name(post)
            if could_advertise(post.sender_name)
            else None,
            blocked=blocked,
            excess=self._watch.floods.excess(post, rules),
            marked_media=await self._service.cases.is_marked(chat, media_id) if media_id else False,
        )

    async def _judge_name(self, post: Post) -> Verdict | None:
        """A name comes with every message, so it is not judged, or shown, every time."""
        judged, until = self._names.get(post.member, (0, 0))
        if judged == hash(post.sender_name) and post.date < until:
            return None
        verdict = await self._service.classify(post.sender_name, post.chat_id)
        if verdict.label != SPAM:
            self._pass_name(post, _NAME_PASSED_SECONDS)
        return verdict

    def _pass_name(self, post: Post, seconds: int) -> None:
        self._names[post.member] = hash(post.sender_name), post.date + seconds

    async def _decide(self, group: Group, post: Post, findings: Findings) -> Decision | None:
        decision = decide(findings, await sender_of(self._runtime, post), group.rules)
        if decision is None or self._runtime.hook is None:
            return decision
        try:
            return await self._runtime.hook(post, findings.verdict, decision)
        except Exception:
            _log.exception("The decision hook failed, so the post in chat %d stays", post.chat_id)
            return None

    async def _act(self, group: Group, post: Post, decision: Decision) -> list[Call]:
        earlier = await self._service.cases.about(post)
        if earlier and not reopens(post, decision, earlier):
            return await self._join(post, earlier)
        if decision.reason in _FLOODING and (flood := await self._flood_under_way(group, post)):
            return await self._join(post, flood)
        audience = await Audience.of(self._runtime, group)
        case = await self._open(group, post, decision, earlier)
        return [*enforce(self._runtime, group, case, decision.effect), *await audience.show(case)]

    async def _open(
        self, group: Group, post: Post, decision: Decision, earlier: Case | None
    ) -> Case:
        cases = self._service.cases
        case = cases.draft(post, decision, await telling_words(self._runtime, post, decision))
        case = earlier.reopened(case) if earlier else case
        case = await cases.save(case.enforced(decision, group.rules, case.created), earlier)
        if decision.reason is Reason.NAME:
            self._pass_name(post, _NAME_SHOWN_SECONDS)
        elif decision.reason in _FLOODING:
            self._floods[post.member] = case.id, group.rules
        self._runtime.events[decision.effect] += 1
        return case

    async def _flood_under_way(self, group: Group, post: Post) -> Case | None:
        """A flood is one case and one strike, however many messages it has."""
        case_id, rules = self._floods.get(post.member, (0, None))
        case = await self._service.cases.get(case_id) if rules == group.rules else None
        return case if case and (case.removed or not case.outcome) else None

    async def _join(self, post: Post, case: Case | None) -> list[Call]:
        """The later messages of an album or a flood share the fate of the one that was flagged."""
        message_ids = self._watch.album(post)
        if case is None:
            return []
        if (joined := case.joined(message_ids)) != case:
            await self._service.cases.save(joined, replacing=case)
        return [calls.delete(post.chat_id, post.message_id)] if case.removed else []


async def sender_of(runtime: Runtime, post: Post | Case) -> Sender:
    if post.sender_id < 0:
        is_admin = post.official or post.sender_id == await runtime.admins.channel(post.chat_id)
    else:
        admins = await runtime.admins.of(post.chat_id, RECENT_SECONDS)
        is_admin = post.sender_id in admins or runtime.service.people.is_owner(post.sender_id)
    return await runtime.service.cases.sender(post, is_admin)


async def telling_words(runtime: Runtime, post: Post, decision: Decision) -> tuple[str, ...]:
    if decision.confidence is None:
        return ()
    text = post.sender_name if decision.reason is Reason.NAME else post.text
    explanation = await runtime.service.explain(text, post.chat_id, decision.category)
    return tuple(words for words, _ in explanation.towards[:_TELLING_WORDS])
