"""A flagged post: what was decided, what is in force, and what the admins made of it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from fenlei.moderation.policy import Decision, Reason
from fenlei.moderation.posts import Post
from fenlei.moderation.rules import Action


class Outcome(StrEnum):
    CONFIRMED = "confirmed"
    CORRECTED = "corrected"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class Evidence:
    """Everything in a case that quotes the sender. It is erased before the case is."""

    text: str
    sender_name: str
    words: tuple[str, ...] = ()
    media_id: str | None = None


@dataclass(frozen=True, slots=True)
class Case:
    chat_id: int
    post: str
    sender_id: int
    created: int
    message_ids: tuple[int, ...]
    thread_id: int | None
    decision: Decision
    evidence: Evidence | None
    official: bool = False
    id: int = 0
    # Goes up with every change, so that a button made for an earlier state does nothing.
    edition: int = 0
    removed: bool = False
    sanction: Action | None = None
    mute_seconds: int = 0
    strike_until: int = 0
    outcome: Outcome | None = None
    taught: str | None = None
    admin_id: int | None = None

    @classmethod
    def about(cls, post: Post, decision: Decision, words: tuple[str, ...], now: int) -> Self:
        evidence = Evidence(post.text, post.sender_name, words, post.media_id)
        where = (post.message_id,), post.thread_id
        return cls(
            post.chat_id, post.key, post.sender_id, now, *where, decision, evidence, post.official
        )

    @property
    def posted_in(self) -> int:
        """Message ids belong to the chat's id at the time, which an upgrade leaves behind."""
        return int(self.post.partition("/")[0])

    @property
    def flagged_text(self) -> str:
        """What a press on this case teaches."""
        if self.evidence is None or self.decision.category is None:
            return ""
        by_name = self.decision.reason is Reason.NAME
        return self.evidence.sender_name if by_name else self.evidence.text

    @property
    def in_force(self) -> bool:
        return bool(self.removed or self.sanction or self.strike_until)

    def enforced(self, action: Action, mute_seconds: int, strike_until: int) -> Self:
        case = replace(self, removed=self.removed or action.removes)
        if action.punishes:
            case = replace(case, strike_until=self.strike_until or strike_until)
        if action.sanctions and self.sanction is not Action.BAN:
            case = replace(case, sanction=action, mute_seconds=mute_seconds)
        return case

    def reversed(self) -> Self:
        return replace(self, removed=False, sanction=None, strike_until=0)

    def lifted(self) -> Self:
        """The sanction and its strike are gone. The post stays removed."""
        return replace(self, sanction=None, strike_until=0, edition=self.edition + 1)

    def closed(self, outcome: Outcome, admin_id: int, taught: str | None) -> Self:
        edition = self.edition + 1
        return replace(self, outcome=outcome, admin_id=admin_id, taught=taught, edition=edition)

    def reopened(self, newer: Self) -> Self:
        """The same case after an edit or a report, which is never a second strike."""
        case = replace(self, decision=newer.decision, evidence=newer.evidence)
        case = replace(case, created=newer.created, edition=self.edition + 1)
        case = replace(case, message_ids=tuple(sorted({*self.message_ids, *newer.message_ids})))
        return replace(case, outcome=None, admin_id=None, taught=None)
