"""Telegram's HTML, parsed into text and entities as strictly as Telegram parses it."""

import re

from .entities import utf16_length, with_detected
from .errors import bad_request

MOST_ENTITIES = 100

_TYPES = {
    **dict.fromkeys(["b", "strong"], "bold"),
    **dict.fromkeys(["i", "em"], "italic"),
    **dict.fromkeys(["u", "ins"], "underline"),
    **dict.fromkeys(["s", "strike", "del"], "strikethrough"),
    **dict.fromkeys(["span", "tg-spoiler"], "spoiler"),
    "a": "text_link",
    "blockquote": "blockquote",
    "code": "code",
    "pre": "pre",
}
_TOKEN = re.compile(r"<(?P<end>/?)(?P<name>[^\s>]*)(?P<attributes>[^>]*)(?P<closed>>?)|[^<]+")
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_REFERENCE = re.compile(r"&(?:(lt|gt|amp|quot)|#(\d{1,6})|#x([0-9a-fA-F]{1,5}));")
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}


def formatted(source, parse_mode=None, entities=()):
    """The text and entities of a message that a bot sends. Markdown is taken as plain text."""
    mode = (parse_mode or "").lower()
    if mode not in ("", "html", "markdown", "markdownv2"):
        raise bad_request("unsupported parse_mode")
    if mode == "html":
        source, entities = _Parser(source).parse()
    text, entities = _trimmed(source, entities)
    # Formatting past the limit is dropped without a word.
    return text, with_detected(text, entities[:MOST_ENTITIES])


class _Parser:
    def __init__(self, source):
        self.source = source
        self.text = ""
        self.entities = []
        self.open = []

    def parse(self):
        for token in _TOKEN.finditer(self.source):
            if token["name"] is None:
                self.text += _unescaped(token[0])
            elif token["end"]:
                self._end(token)
            else:
                self._start(token)
        if self.open:
            raise _broken(f'Can\'t find end tag corresponding to start tag "{self.open[-1][0]}"')
        return self.text, self.entities

    def _start(self, token):
        name = token["name"].lower()
        if name not in _TYPES:
            raise _broken(f'Unsupported start tag "{name}" {self._place(token)}')
        if not token["closed"]:
            raise _broken(f"Unclosed start tag {self._place(token)}")
        found = _ATTRIBUTE.findall(token["attributes"])
        attributes = {key: _unescaped("".join(value)) for key, *value in found}
        if name == "span" and attributes.get("class") != "tg-spoiler":
            raise _broken(f'Tag "span" must have class "tg-spoiler" {self._place(token)}')
        entity = {"offset": utf16_length(self.text), **_meaning(name, attributes)}
        self.entities.append(entity)
        self.open.append((name, entity))

    def _end(self, token):
        if not self.open:
            raise _broken(f"Unexpected end tag {self._place(token)}")
        if not token["closed"]:
            raise _broken(f"Unclosed end tag {self._place(token)}")
        name, entity = self.open.pop()
        if token["name"].lower() not in (name, ""):
            tags = f'expected "</{name}>", found "</{token["name"]}>"'
            raise _broken(f"Unmatched end tag {self._place(token)}, {tags}")
        entity["length"] = utf16_length(self.text) - entity["offset"]

    def _place(self, token):
        return f"at byte offset {len(self.source[: token.start()].encode())}"


def _meaning(tag, attributes):
    if tag == "a":
        return _link(attributes.get("href", ""))
    if tag == "blockquote" and "expandable" in attributes:
        return {"type": "expandable_blockquote"}
    return {"type": _TYPES[tag]}


def _link(url):
    if mention := re.fullmatch(r"tg://user\?id=(\d+)", url):
        user = {"id": int(mention[1]), "is_bot": False, "first_name": "User"}
        return {"type": "text_mention", "user": user}
    return {"type": "text_link", "url": url}


def _unescaped(text):
    def character(match):
        name, decimal, hexadecimal = match.groups()
        return _NAMED[name] if name else chr(int(decimal) if decimal else int(hexadecimal, 16))

    return _REFERENCE.sub(character, text)


def _trimmed(source, entities):
    text = source.strip()
    shift, size = len(source) - len(source.lstrip()), utf16_length(text)
    kept = []
    for entity in entities:
        start = entity["offset"] - shift
        start, end = max(start, 0), min(start + entity["length"], size)
        if start < end:
            kept.append({**entity, "offset": start, "length": end - start})
    return text, kept


def _broken(reason):
    return bad_request(f"can't parse entities: {reason}")
