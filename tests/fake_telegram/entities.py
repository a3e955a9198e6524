"""The entities that Telegram finds in plain text. Their offsets are in UTF-16 units."""

import re

_TOP_LEVEL_DOMAINS = (
    "ai app biz cc club cn co com de dev gg hk info io link ly md me net online org py ru sh "
    "shop site to top tv tw uk us vip xyz zip"
)
_DOMAIN = rf"(?:[a-z0-9-]+\.)+(?:{_TOP_LEVEL_DOMAINS.replace(' ', '|')})(?![a-z0-9])"
_DETECTED = re.compile(
    rf"""
      (?P<email>       (?<![a-z0-9.+_-]) [a-z0-9.+_-]+ @ {_DOMAIN} )
    | (?P<url>         (?:https?|tg)://[^\s<>"]+ | (?<![a-z0-9.-]) {_DOMAIN} (?:/[^\s<>"]*)? )
    | (?P<bot_command> (?<![\w/<>]) /[a-z0-9_]{{1,64}} (?:@[a-z0-9_]{{3,32}})? (?![\w/<>]) )
    | (?P<mention>     (?<!\w) @[a-z0-9_]{{4,32}} (?!\w) )
    | (?P<hashtag>     (?<!\w) \#(?!\d+\b)\w+ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OPAQUE = {"code", "pre", "text_link", "text_mention"}


def utf16_length(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def covered_text(text, entity):
    start, end = entity["offset"], entity["offset"] + entity["length"]
    units = text.encode("utf-16-le", "surrogatepass")
    return units[2 * start : 2 * end].decode("utf-16-le", "surrogatepass")


def with_detected(text, entities=()):
    """The given entities, and the commands, mentions, hashtags and links outside code."""
    opaque = [entity for entity in entities if entity["type"] in _OPAQUE]
    found = [new for new in _detect(text) if not any(_overlap(new, old) for old in opaque)]
    return sorted([*entities, *found], key=lambda entity: (entity["offset"], -entity["length"]))


def _detect(text):
    for match in _DETECTED.finditer(text):
        offset = utf16_length(text[: match.start()])
        length = utf16_length(match[0].rstrip(".,:;!?)"))
        yield {"type": match.lastgroup, "offset": offset, "length": length}


def _overlap(one, other):
    start = max(one["offset"], other["offset"])
    return start < min(one["offset"] + one["length"], other["offset"] + other["length"])
