"""A flagged post: what was decided, what is in force, and what the admins made of it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from fenlei.moderation.policy import Decision, Reason
from fenlei.moderation.posts import Post, is_learnable
from fenlei.moderation.rules import Action, Rules


class Outcome(StrEnum):
    CONFIRMED = "confirmed"
    REMOVED = "removed"  # With no word on what it was.
    CORRECTED = "corrected"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class Evidence:
    """Everything in a case that quotes the sender. It is erased before the case is."""

    text: str
    sender_name: str
    words: tuple[str, ...] = ()
    media_id: str | None = None
    incidental: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Case:
    chat_id: int
    key: str  # The post's.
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
    mute_until: int = 0
    strike_until: int = 0
    refused: frozenset[Action] = frozenset()  # What Telegram would not do.
    outcome: Outcome | None = None
    taught: str | None = None
    admin_id: int | None = None

    @classmethod
    def about(cls, post: Post, decision: Decision, words: tuple[str, ...], now: int) -> Self:
        return cls(
            chat_id=post.chat_id,
            key=post.key,
            sender_id=post.sender_id,
            created=now,
            message_ids=(post.message_id,),
            thread_id=post.thread_id,
            decision=decision,
            evidence=Evidence(post.text, post.sender_name, words, post.media_id, post.incidental),
            official=post.official,
        )

    @property
    def posted_in(self) -> int:
        """Message ids belong to the chat's id at the time, which an upgrade leaves behind."""
        return int(self.key.partition("/")[0])

    @property
    def flagged_text(self) -> str:
        """What a press on this case teaches."""
        if self.evidence is None or self.decision.category is None:
            return ""
        by_name = self.decision.reason is Reason.NAME
        return self.evidence.sender_name if by_name else self.evidence.text

    @property
    def is_learnable(self) -> bool:
        """Whether the flagged text says enough, without lines that honest posts have too."""
        incidental = self.evidence.incidental if self.evidence else ()
        lines = self.flagged_text.splitlines()
        return is_learnable(" ".join(line for line in lines if line not in incidental))

    @property
    def media_id(self) -> str | None:
        return self.evidence.media_id if self.evidence else None

    @property
    def in_force(self) -> bool:
        return bool(self.removed or self.sanction or self.strike_until)

    @property
    def waiting(self) -> bool:
        return self.decision.effect is Action.REVIEW and self.outcome is None

    def quotes(self, post: Post) -> bool:
        """Whether the post still reads and looks as the admins were shown it."""
        shown = self.evidence
        return shown is not None and (shown.text, shown.media_id) == (post.text, post.media_id)

    def as_of(self, now: int) -> Self:
        """Telegram ends a mute by itself, after which there is nothing to lift."""
        is_over = self.sanction is Action.MUTE and self.mute_until <= now
        return replace(self, sanction=None) if is_over else self

    def joined(self, message_ids: tuple[int, ...]) -> Self:
        return replace(self, message_ids=tuple(sorted({*self.message_ids, *message_ids})))

    def enforced(self, decision: Decision, rules: Rules, now: int) -> Self:
        case, action, seconds = self, decision.effect, decision.mute_seconds
        if action.punishes and not case.strike_until:
            case = replace(case, strike_until=now + rules.strike_seconds)
        if action.sanctions and case.sanction is not Action.BAN:
            case = replace(case, sanction=action, mute_seconds=seconds, mute_until=now + seconds)
        return replace(case, removed=case.removed or action.removes)

    def without(self, refused: Action) -> Self:
        case = replace(self, refused=self.refused | {refused})
        return replace(case, sanction=None) if refused.sanctions else replace(case, removed=False)

    def reversed(self) -> Self:
        return replace(self, removed=False, sanction=None, strike_until=0)

    def lifted(self) -> Self:
        """The sanction and its strike are gone. The post stays removed."""
        return replace(self, sanction=None, strike_until=0, edition=self.edition + 1)

    def closed(self, outcome: Outcome, admin_id: int, taught: str | None = None) -> Self:
        edition = self.edition + 1
        return replace(self, outcome=outcome, admin_id=admin_id, taught=taught, edition=edition)

    def reopened(self, newer: Self) -> Self:
        """The same case after an edit or a report, which is never a second strike."""
        return replace(
            self.joined(newer.message_ids),
            decision=newer.decision,
            evidence=newer.evidence,
            created=newer.created,
            edition=self.edition + 1,
            outcome=None,
            taught=None,
            admin_id=None,
        )
