"""What to do about a post. Pure and synchronous: no SQL, no Telegram, no clock."""

from fenlei.moderation.cases import Case, Evidence, Outcome
from fenlei.moderation.policy import Decision, Doubt, Findings, Reason, Sender, decide
from fenlei.moderation.posts import Post
from fenlei.moderation.rules import BLOCKLIST, FLOOD, Action, FloodLimit, Rule, Rules, is_category

__all__ = [
    "BLOCKLIST",
    "FLOOD",
    "Action",
    "Case",
    "Decision",
    "Doubt",
    "Evidence",
    "Findings",
    "FloodLimit",
    "Outcome",
    "Post",
    "Reason",
    "Rule",
    "Rules",
    "Sender",
    "decide",
    "is_category",
]
