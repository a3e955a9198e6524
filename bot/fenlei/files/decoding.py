"""Bytes to text.

charset-normalizer lists the possible readings. On a short word list it scores GBK and Big5 alike,
so the readings are compared by their odd characters, and a close call goes to the user.
"""

import math
import re
from dataclasses import dataclass, replace
from functools import cache

from fenlei.catalogue import Phrase, Refusal, excerpt
from fenlei.files.options import Ambiguous, Options, Unusable

# Python's name for each encoding that users bring, and theirs.
_ENCODINGS = {
    "utf_8": "utf-8",
    "utf_16": "utf-16",
    "utf_32": "utf-32",
    "gb18030": "gbk",
    "cp950": "big5",
    "cp1252": "cp1252",
    "cp1251": "cp1251",
    "utf_16_le": "utf-16-le",
    "utf_16_be": "utf-16-be",
}
_SUPERSETS = {"gbk": "gb18030", "gb2312": "gb18030", "big5": "cp950"}
_SAMPLE_CHARACTERS = 20_000
_SIGNS = "\xa0\u3000，。、；：？！（）《》【】「」～‘’“”–—…·•«»£€¥™°℃㎡×Φφ"
_PLAIN = re.compile("[\t\n\r -~]+")
_EUROPEAN = re.compile(
    r"(?<![^\W\d])(?:[А-ЯЁ]?[а-яё]+|[А-ЯЁ]{3,})(?![^\W\d])"  # A Russian word.
    r"|(?<=[A-Za-z])[ß-ÿ]{1,2}|[À-ÿ](?=[a-z])| à "  # Accents in a Latin one.
)


@dataclass(frozen=True, slots=True)
class _Reading:
    encoding: str
    sample: str
    odd_share: float  # Of the characters beyond ASCII.
    odd_kinds: int

    @property
    def is_plausible(self) -> bool:
        # Russian spam mixes in Latin letters, which makes its other letters look like accents.
        return self.odd_share <= (0.1 if self.encoding == "cp1252" else 0.5)

    def beats(self, other: "_Reading") -> bool:
        # One rare character proves little, but Chinese almost never passes for flawless Latin.
        lead = 1 if self.encoding == "cp1252" and not self.odd_kinds else 2
        enough = other.odd_kinds >= min(self.odd_kinds + lead, 10)
        return enough and other.odd_share > self.odd_share * 2


def decode(data: bytes, file: str, options: Options) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(
        data, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False
    )
    for match in matches:
        if match.bom or ("utf_8" in match.could_be_from_charset and _is_surely_utf8(str(match))):
            return str(match)
    if options.encoding:
        return _decode_as(data, file, options.encoding)
    texts = {m.encoding: str(m) for m in matches if b"\0" in data or "utf_16" not in m.encoding}
    return texts[_choose(texts, file, options)]


def decode_names(names: list[bytes], file: str, options: Options) -> list[str]:
    """File names, decoded together because each alone is too short to tell."""
    return decode(b"/\n".join(names), file, options).split("/\n") if names else []


def _is_surely_utf8(text: str) -> bool:
    """UTF-16 can pass for UTF-8 with NULs in it, and a single word in GBK for a few odd letters."""
    if len(text) < 12 and max(text, default="") < "\u0800" and _odd(text):
        return False
    return "\0" not in text or (len(text) > 20 and _is_text(text[:_SAMPLE_CHARACTERS]))


def _decode_as(data: bytes, file: str, encoding: str) -> str:
    try:
        return data.decode(_SUPERSETS.get(encoding.lower(), encoding))
    except LookupError as error:
        raise Refusal("file-encoding-unknown", encoding=encoding) from error
    except ValueError as error:
        raise Refusal("file-encoding-wrong", file=file, encoding=encoding) from error


def _choose(texts: dict[str, str], file: str, options: Options) -> str:
    readings = [_weigh(encoding, texts[encoding]) for encoding in _ENCODINGS if encoding in texts]
    readings = sorted((r for r in readings if _is_text(r.sample)), key=lambda r: r.odd_share)
    if not readings:
        raise Unusable("file-not-text", file=file)
    close = [r for r in readings if r.encoding == "utf_8" or not readings[0].beats(r)]
    close = [r for r in close if _suits_name(r.encoding, file)] or close
    if len(close) > 1 or not close[0].is_plausible:
        raise _question(readings[:4], file, options)
    return close[0].encoding


def _weigh(encoding: str, text: str) -> _Reading:
    """Judge a text from the first line on which encodings can differ."""
    plain = _PLAIN.match(text)
    start = max(text.rfind("\n", 0, plain.end()) + 1, plain.end() - 100) if plain else 0
    sample = text[start : start + _SAMPLE_CHARACTERS]
    odd = _odd(sample)
    return _Reading(encoding, sample, len(odd) / (len(_PLAIN.sub("", sample)) or 1), len(set(odd)))


def _is_text(sample: str) -> bool:
    controls = len(re.findall("[\0-\x08\x0e-\x19\ue000-\uf8ff]", sample))
    return controls <= max(1, len(sample) // 50)


def _odd(sample: str) -> list[str]:
    """The characters that are neither everyday Chinese nor part of a European word."""
    everyday = _everyday()
    return [c for c in _PLAIN.sub("", _EUROPEAN.sub("", sample)) if c not in everyday]


@cache
def _everyday() -> frozenset[str]:
    """Usual signs, and the characters that GB 2312 and Big5 each class as frequently used."""
    levels = {"gb2312": range(0xB0A1, 0xD7FA), "big5": range(0xA440, 0xC67F)}
    han = (code.to_bytes(2).decode(e, "ignore") for e, codes in levels.items() for code in codes)
    return frozenset(han) | frozenset(_SIGNS)


def _suits_name(encoding: str, file: str) -> bool:
    """A file named 规格.txt was not written on a Big5 system, which cannot spell that."""
    codec = "gb2312" if encoding == "gb18030" else encoding
    return file.encode(codec, "ignore").decode(codec) == file


def _question(readings: list[_Reading], file: str, options: Options) -> Ambiguous:
    choices = []
    for reading in readings:
        name, line = _ENCODINGS[reading.encoding], " ".join(reading.sample[:200].split())
        start = max(0, plain.end() - 6) if (plain := _PLAIN.match(line)) else 0
        label = Phrase("file-choice-encoding", encoding=name, sample=excerpt(line[start:], 16))
        choices.append((label, replace(options, encoding=name)))
    labels = [label for label, _ in choices]
    return Ambiguous("file-which-encoding", choices, file=file, readings=labels)
