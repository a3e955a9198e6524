"""Bytes to text.

charset-normalizer lists the possible readings. On a short word list it scores GBK and Big5 alike,
so the readings are compared by their odd characters, and a close call goes to the user.
"""

import math
import re
from dataclasses import replace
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
_CLEAR_LEAD = 2
_PLAIN = re.compile("[\t\n\r -~]+")


def decode(data: bytes, file: str, options: Options) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(
        data, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False
    )
    readings = {}
    for match in matches:
        encodings = match.could_be_from_charset
        if match.bom or ("utf_8" in encodings and _is_utf8(str(match), options)):
            return str(match)
        if b"\0" in data or not match.encoding.startswith("utf_16"):
            readings[match.encoding] = str(match)
    if options.encoding:
        return _decode_as(data, file, options.encoding)
    return _choose(readings, file, options)


def decode_names(names: list[bytes], file: str, options: Options) -> list[str]:
    """File names, decoded together because each alone is too short to tell."""
    return decode(b"/\n".join(names), file, options).split("/\n") if names else []


def _is_utf8(text: str, options: Options) -> bool:
    """Valid UTF-8 is UTF-8, unless it is so little that the user's word counts for more."""
    if "\0" in text:
        return False
    return (
        not options.encoding or text.isascii() or bool(re.search("[^\0-\u07ff]|[^\0-~]{4}", text))
    )


def _decode_as(data: bytes, file: str, encoding: str) -> str:
    try:
        return data.decode(_SUPERSETS.get(encoding.lower(), encoding))
    except LookupError as error:
        raise Refusal("file-encoding-unknown", encoding=encoding) from error
    except ValueError as error:
        raise Refusal("file-encoding-wrong", file=file, encoding=encoding) from error


def _choose(readings: dict[str, str], file: str, options: Options) -> str:
    samples = {encoding: _sample(text) for encoding, text in readings.items()}
    odd = {encoding: _odd(sample) for encoding, sample in samples.items() if _is_text(sample)}
    if not odd:
        raise Unusable("file-not-text", file=file)
    ranked = sorted(odd, key=lambda encoding: len(odd[encoding]))
    close = [e for e in ranked if len(odd[e]) < len(odd[ranked[0]]) + _CLEAR_LEAD]
    if len(close) > 1:
        close = [encoding for encoding in close if _suits_name(encoding, file)] or close
    if len(close) == 1 and len(odd[close[0]]) * 2 <= len(set(_PLAIN.sub("", samples[close[0]]))):
        return readings[close[0]]
    raise _question({encoding: samples[encoding] for encoding in ranked[:3]}, file, options)


def _sample(text: str) -> str:
    """The text from the first line on which encodings can differ."""
    plain = _PLAIN.match(text)
    start = text.rfind("\n", 0, plain.end()) + 1 if plain else 0
    return text[start : start + _SAMPLE_CHARACTERS]


def _is_text(sample: str) -> bool:
    controls = len(re.findall("[\0-\x08\x0e-\x19\ue000-\uf8ff]", sample))
    return controls <= max(1, len(sample) // 50)


def _odd(sample: str) -> set[str]:
    """The characters that are neither everyday Chinese nor part of a European word."""
    rest = re.sub(
        r"(?<![^\W\d])[А-ЯЁ]?[а-яё]+(?![^\W\d])|(?<=[A-Za-z])[ß-ÿ]{1,2}|[À-ÿ](?=[a-z])", "", sample
    )
    return set(_PLAIN.sub("", rest)) - _everyday()


@cache
def _everyday() -> frozenset[str]:
    """Usual signs, and the characters that GB 2312 and Big5 each class as frequently used."""
    levels = {"gb2312": range(0xB0A1, 0xD7FA), "big5": range(0xA440, 0xC67F)}
    han = (code.to_bytes(2).decode(e, "ignore") for e, codes in levels.items() for code in codes)
    return frozenset(han) | frozenset("\xa0\u3000，。、；：？！（）《》【】「」～‘’“”–—…·«»£€¥°×Φφ")


def _suits_name(encoding: str, file: str) -> bool:
    """A file named 规格.txt was not written on a Big5 system, which cannot spell that."""
    codec = "gb2312" if encoding == "gb18030" else encoding
    return file.encode(codec, "ignore").decode(codec) == file


def _question(samples: dict[str, str], file: str, options: Options) -> Ambiguous:
    choices = []
    for encoding, sample in samples.items():
        name, start = _ENCODINGS[encoding], excerpt(" ".join(sample[:100].split()), 16)
        label = Phrase("file-choice-encoding", encoding=name, sample=start)
        choices.append((label, replace(options, encoding=name)))
    labels = [label for label, _ in choices]
    return Ambiguous("file-which-encoding", choices, file=file, readings=labels)
