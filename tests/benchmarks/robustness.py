"""What disguises and small edits cost: tables of the accuracy benchmark."""

import random
import unicodedata
from functools import cache

import opencc

from tests.benchmarks.datasets import SPAM_SETS
from tests.benchmarks.lab import heading, is_sure_spam, percent, row, texts, top

_LATIN, _CYRILLIC = "aceopxyABCEHKMOPTX", "асеорхуАВСЕНКМОРТХ"
_SWAPPED = str.maketrans(_LATIN + _CYRILLIC, _CYRILLIC + _LATIN)


def _each(change, share=1.0):
    """A disguise that changes some share of a text's characters."""
    return lambda text, rng: "".join(change(c, rng) if rng.random() < share else c for c in text)


def _between(fillers):
    """A disguise that puts a filler between the characters of every word."""
    return lambda text, rng: " ".join(map(rng.choice(fillers).join, text.split()))


def _bold(character, _):
    if not (character.isascii() and character.isalpha()):
        return character
    case = "CAPITAL" if character.isupper() else "SMALL"
    return unicodedata.lookup(f"MATHEMATICAL BOLD {case} {character.upper()}")


@cache
def _traditional():
    return opencc.OpenCC("s2t")


DISGUISES = {
    "invisible characters": _each(lambda c, rng: c + rng.choice("\u200b\u200d\u2060\xad"), 0.5),
    "filler characters": _each(lambda c, rng: c + rng.choice("\u3164\u115f\u2800"), 0.5),
    "look-alike letters": _each(lambda c, _: c.translate(_SWAPPED), 0.7),
    "styled letters": _each(_bold),
    "full-width letters": _each(lambda c, _: chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c),
    "combining marks": _each(lambda c, rng: c + rng.choice("\u0301\u0336\u0332"), 0.5),
    "spaces": lambda text, _: " ".join(text),
    "spaces, with word breaks lost": _between(" "),
    "punctuation": _between(".-*_·"),
    "emoji": _between("🔥💰✅"),
    "traditional characters": lambda text, _: _traditional().convert(text),
}


def disguises(lab):
    heading("spam on top / at 0.99", *SPAM_SETS)
    for label, disguise in {"no disguise": lambda text, _: text, **DISGUISES}.items():
        cells, rng = [], random.Random(0)
        for name in SPAM_SETS:
            asked = [disguise(text, rng) for text in texts(lab.test(name), "spam")]
            verdicts = lab.ask(lab.full(name), asked)
            on_top = percent(top(verdict) == "spam" for verdict in verdicts)
            cells.append(f"{on_top:.1f} / {percent(map(is_sure_spam, verdicts)):.1f}")
        row(label, *cells)


def corrections(lab):
    """Teach a full layer a label that it would not give, then ask with one word changed."""
    heading("after a correction", "the text", "with a word changed")
    for name in (*SPAM_SETS, "news_zh", "banking_en"):
        (layer,), rng, same, edited = lab.teach(lab.train(name)), random.Random(0), [], []
        long = [t.strip() for t in texts(lab.test(name)) if len(lab.segmenter.words(t)) >= 8]
        for text in long[:200]:
            category = list(lab.ask([layer], [text])[0].scores)[-1]
            layer.learn({text: category})
            verdicts = lab.ask([layer], [text, _edited(lab, text, rng)])
            layer.learn({text: None})
            same.append(verdicts[0].label == category)
            edited.append(verdicts[1].label == category)
        row(name, percent(same), percent(edited))


def _edited(lab, text, rng):
    word = rng.choice(lab.segmenter.words(text))
    start = max(text.lower().find(word), 0)
    return text[:start] + ("orange" if word < "\u3400" else "橘子") + text[start + len(word) :]


TABLES = (disguises, corrections)
