"""Asking for a label and its reasons, and confirming or correcting it with a button."""

from itertools import islice

from fenlei.catalogue import Phrase, Refusal, lines, paragraphs
from fenlei.classifier import Verdict
from fenlei.telegram import wording
from fenlei.telegram.commands.teaching import teach_text
from fenlei.telegram.reading import read_post
from fenlei.telegram.replies import Button, Reply, button, in_rows
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.rights import seems_teacher
from fenlei.telegram.runtime import Feature

_RUNNERS_UP = 3
_CHOICES = 24
_WORDS = 8


async def label_text(request: Request, text: str) -> Reply:
    await need_examples(request)
    verdict = await request.service.classify(text, request.layer)
    mark = wording.fingerprint(text)
    request.runtime.in_mind[request.place.chat_id, mark] = (text,)
    why = button(Phrase("button-why"), "why", request.layer, mark)
    if Feature.TEACHING not in request.runtime.features or not await seems_teacher(request):
        return Reply(_verdict(verdict), [[why]])
    right = [_teaching(request, "button-right", mark, verdict.label)] if verdict.label else []
    lonely = Phrase("one-category") if len(verdict.scores) == 1 else None
    buttons = [[*right, why], *in_rows(_corrections(request, verdict, mark), 2)]
    return Reply(lines(_verdict(verdict), lonely), buttons)


async def need_examples(request: Request) -> None:
    """With nothing taught, tell teachers how to begin, and others whom to ask."""
    if not await request.service.is_taught(request.layer):
        raise Refusal("nothing-taught" if await seems_teacher(request) else "nothing-taught-ask")


@command("why", Access.ANYONE, Feature.LABELS)
async def why(request: Request) -> Reply:
    return Reply(await _reasons(request, request.subject(request.argument, "usage-why")))


@pressed("why", Access.ANYONE)
async def why_pressed(request: Request) -> Reply:
    return Reply(await _reasons(request, _labelled_text(request, request.argument)), separate=True)


@pressed("pick", Access.TEACHERS)
async def pick_category(request: Request) -> Reply:
    mark = request.argument
    choices = await category_buttons(request, _labelled_text(request, mark), "as", mark)
    back = button(Phrase("button-back"), "verdict", request.layer, mark)
    return Reply(Phrase("pick-category"), [*choices, [back]])


@pressed("verdict", Access.TEACHERS)
async def back_to_verdict(request: Request) -> Reply:
    return await label_text(request, _labelled_text(request, request.argument))


@pressed("as", Access.TEACHERS)
async def teach_as(request: Request) -> Reply:
    mark, chosen = request.fields(2)
    text = _labelled_text(request, mark)
    return await teach_text(request, await chosen_category(request, chosen), text)


async def category_buttons(
    request: Request, text: str, verb: str, *fields: object
) -> list[list[Button]]:
    """A button for each of the likeliest categories of a text."""
    verdict = await request.service.classify(text, request.layer)
    names = dict.fromkeys([*verdict.scores, *await request.service.known_categories(request.layer)])
    choices = [
        button(name, verb, request.layer, *fields, wording.fingerprint(name))
        for name in islice(names, _CHOICES)
    ]
    return in_rows(choices, 3)


async def chosen_category(request: Request, mark: str) -> str:
    return wording.by_fingerprint(await request.service.known_categories(request.layer), mark)


def _corrections(request: Request, verdict: Verdict, mark: str) -> list[Button]:
    """One press for each runner-up. Sorted by name, they stay where the thumb expects them."""
    others = _others(verdict)
    buttons = [_teaching(request, "button-it-is", mark, n) for n in sorted(others[:_RUNNERS_UP])]
    if len(others) > _RUNNERS_UP:
        buttons.append(button(Phrase("button-other"), "pick", request.layer, mark))
    return buttons


def _teaching(request: Request, key: str, mark: str, category: str) -> Button:
    label = Phrase(key, category=category)
    return button(label, "as", request.layer, mark, wording.fingerprint(category))


def _labelled_text(request: Request, mark: str) -> str:
    """The text under a label, exactly as it was labelled: its sender may have edited it since."""
    if remembered := request.runtime.in_mind.get((request.place.chat_id, mark)):
        return remembered[0]
    asked = request.message.reply_to_message if request.message else None
    return wording.by_fingerprint([read_post(asked).text] if asked else [], mark)


def _others(verdict: Verdict) -> list[str]:
    return [name for name in verdict.scores if name != verdict.label]


def _verdict(verdict: Verdict) -> Phrase:
    runners_up = [
        Phrase("runner-up", category=name, confidence=wording.percent(verdict.scores[name]))
        for name in _others(verdict)[:_RUNNERS_UP]
    ]
    if verdict.label is None:
        closest = [Phrase("closest"), *runners_up] if len(runners_up) > 1 else []
        return lines(Phrase("unknown"), *closest)
    confidence = wording.percent(verdict.confidence)
    return lines(Phrase("label", category=verdict.label, confidence=confidence), *runners_up)


async def _reasons(request: Request, text: str) -> Phrase:
    await need_examples(request)
    explanation = await request.service.explain(text, request.layer)
    best = next(iter(explanation.verdict.scores), "")
    reasons = [
        Phrase("why-copy") if explanation.verdict.copy else None,
        Phrase("why-meaning") if explanation.by_meaning else None,
        _words("why-towards", best, explanation.towards),
        _words("why-against", best, explanation.against),
    ]
    told = lines(*reasons) if any(reasons) else Phrase("why-nothing")
    return paragraphs(_verdict(explanation.verdict), told)


def _words(key: str, category: str, weighted: list[tuple[str, float]]) -> Phrase | None:
    words = wording.word_list(word for word, _ in weighted[:_WORDS])
    return Phrase(key, category=category, words=words) if words else None


ROUTES = (why, why_pressed, pick_category, back_to_verdict, teach_as)
