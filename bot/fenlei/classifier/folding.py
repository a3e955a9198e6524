"""Undoing disguises, so that what reads the same is the same."""

import re
import unicodedata
from collections import Counter
from functools import cache

import regex

from fenlei.classifier.lookalikes import in_one_script

INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\u2800]+")

# Small capitals and enclosed letters, which NFKC leaves alone or brackets.
_STYLED = re.compile(
    "[\u0262-\u029f\u1d00-\u1d22\u249c-\u24b5\ua730\ua731\ua7af\U0001f110-\U0001f189]"
)
_STYLED_NAME = re.compile(r"(?:LATIN LETTER SMALL CAPITAL|.+D LATIN \w+ LETTER) (\w)")
# Accents and overlays that fit any letter. The vowel signs of other scripts are not among them.
_MARK = re.compile(
    "[\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]"
)
_HAN = re.compile("[\u3400-\u9fff]")
_KANA = re.compile("[\u3041-\u30fa]")

_GAP = regex.compile(r"([^\p{L}\p{N}\p{M}]+)")
# Four or more characters that each stand alone. The standard library is the faster at this.
_SPREAD = re.compile(r"(?<![^\W_])[^\W_](?:[\W_]{1,9}[^\W_](?![^\W_])){3,}")
_LONE_HAN = re.compile(r"\W[\u3400-\u9fff](?=\W)")
_HAN_GAP = re.compile(r"(?<=[\u3400-\u9fff])[^\w,。!?]{1,2}(?=[\u3400-\u9fff])")


def fold(text: str) -> str:
    """Text in lower case, without its disguises.

    >>> fold("Ｆ.Ｒ.Ｅ.Ｅ mоnеy, 免 費 領 取")
    'free money, 免费领取'
    """
    return unmask(text).casefold()


def unmask(text: str) -> str:
    """Text without its disguises, in the case it was written in."""
    if text.isascii():
        return _unspread(text)
    text = _unspread(_without_stray_marks(plain(text)))
    return in_one_script(_plain_chinese(text) if _HAN.search(text) else text)


def looks_spread(text: str) -> bool:
    return any(map(_is_spread, _SPREAD.findall(text)))


def plain(text: str) -> str:
    """Text without invisible characters, and with ordinary letters for styled ones."""
    return unicodedata.normalize("NFKC", _STYLED.sub(_unstyled, INVISIBLE.sub("", text)))


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _MARK.sub("", unicodedata.normalize("NFD", text)))


def _unstyled(match: re.Match[str]) -> str:
    named = _STYLED_NAME.fullmatch(unicodedata.name(match[0], ""))
    return named[1].lower() if named else match[0]


def _without_stray_marks(text: str) -> str:
    """Honest accents compose with their letters. A mark that does not was sprinkled on."""
    strays = _MARK.findall(text)
    if len(strays) < 3:
        return _MARK.sub("", text) if strays else text
    if len(set(strays)) > 3:
        return without_accents(text)
    # The same marks will have composed with other letters by chance.
    bare = unicodedata.normalize("NFD", text).translate(dict.fromkeys(map(ord, strays)))
    return unicodedata.normalize("NFC", bare)


def _unspread(text: str) -> str:
    if not (spread := _SPREAD.search(text)):
        return text
    filler, count = Counter(text).most_common(1)[0]
    if count > 0.35 * len(text) and not filler.isalnum() and _is_spread(spread[0]):
        # It follows every character, and so the text's own punctuation too.
        text = re.sub(f"(?s)(.){re.escape(filler)}", r"\1", text)
    return _SPREAD.sub(_closed_up, text)


def _closed_up(match: re.Match[str]) -> str:
    """Join characters that were spread out, keeping the wider gaps as breaks between words."""
    if not _is_spread(match[0]):
        return match[0]
    parts = _GAP.split(match[0])
    gaps = parts[1::2]
    filler = min(Counter(gaps).most_common(), key=lambda each: len(each[0]) - each[1] / 2)[0]
    parts[1::2] = [_without_filler(gap, filler) for gap in gaps]
    return "".join(parts)


def _is_spread(run: str) -> bool:
    characters = _GAP.split(run)[::2]
    letters = [each for each in characters if each.isalpha()]
    # A Korean word may well be one syllable, and vowel signs join what looks like lone letters.
    least = 7 if any("가" <= letter <= "힣" for letter in letters) else 3
    return len(letters) >= least and all(len(each) == 1 for each in characters)


def _without_filler(gap: str, filler: str) -> str:
    if gap == filler or (len(gap) == 1 and not gap.isspace() and not filler.isspace()):
        return ""
    return gap.removeprefix(filler).removesuffix(filler) or " "


def _plain_chinese(text: str) -> str:
    if len(_KANA.findall(text)) * 10 > len(text):
        return text  # Japanese keeps its own forms of the characters.
    if len(_LONE_HAN.findall(text)) >= 2:
        text = _HAN_GAP.sub("", text)
    return text.translate(_simplified())


@cache
def _simplified() -> dict[int, str]:
    """OpenCC's simplified form of each traditional character."""
    import opencc

    characters = [chr(point) for point in range(0x3400, 0xA000)]
    converted = opencc.OpenCC("t2s").convert("\n".join(characters)).split("\n")
    return {ord(old): new for old, new in zip(characters, converted, strict=True) if old != new}
