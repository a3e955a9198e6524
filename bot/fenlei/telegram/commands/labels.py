"""Asking for a label and its reasons, and confirming or correcting it with a button."""

from itertools import islice

from fenlei.catalogue import Phrase, Refusal, lines, paragraphs
from fenlei.classifier import Verdict
from fenlei.telegram import wording
from fenlei.telegram.commands.teaching import taught_phrase
from fenlei.telegram.reading import read_post
from fenlei.telegram.replies import Button, Reply, button, in_rows
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.rights import seems_teacher
from fenlei.telegram.runtime import Feature

_RUNNERS_UP = 3
_CHOICES = 24
_WORDS = 8


async def label_text(request: Request, text: str) -> Reply:
    teaches = await seems_teacher(request)
    if not any(map(len, await request.service.layers_behind(request.layer))):
        return Reply(Phrase("nothing-taught" if teaches else "nothing-taught-ask"))
    verdict = await request.service.classify(text, request.layer)
    mark = wording.fingerprint(text)
    request.runtime.in_mind[request.place.chat_id, mark] = (text,)
    buttons = [button(Phrase("button-why"), "why", request.layer, mark)]
    if teaches and verdict.label:
        right = wording.fingerprint(verdict.label)
        buttons.append(button(Phrase("button-right"), "as", request.layer, mark, right))
    if teaches:
        label = Phrase("button-wrong" if verdict.label else "button-teach")
        buttons.append(button(label, "pick", request.layer, mark))
    lonely = Phrase("one-category") if teaches and len(verdict.scores) == 1 else None
    return Reply(lines(_verdict(verdict), lonely), [buttons])


@command("why", Access.ANYONE, Feature.LABELS)
async def why(request: Request) -> Reply:
    return Reply(await _reasons(request, request.subject(request.argument, "usage-why")))


@pressed("why", Access.ANYONE)
async def why_pressed(request: Request) -> Reply:
    [mark] = request.fields(1)
    return Reply(await _reasons(request, _labelled_text(request, mark)), separate=True)


@pressed("pick", Access.TEACHERS)
async def pick_category(request: Request) -> Reply:
    [mark] = request.fields(1)
    choices = await category_buttons(request, _labelled_text(request, mark), "as", mark)
    return Reply(Phrase("pick-category"), choices)


@pressed("as", Access.TEACHERS)
async def teach_as(request: Request) -> Reply:
    mark, chosen = request.fields(2)
    text, category = _labelled_text(request, mark), await chosen_category(request, chosen)
    taught = await request.service.teach(category, text, request.layer, author=request.author)
    return Reply(await taught_phrase(request, taught))


async def category_buttons(
    request: Request, text: str, verb: str, *fields: object
) -> list[list[Button]]:
    """A button for each of the likeliest categories of a text."""
    verdict = await request.service.classify(text, request.layer)
    names = dict.fromkeys([*verdict.scores, *await _categories(request)])
    choices = [
        button(name, verb, request.layer, *fields, wording.fingerprint(name))
        for name in islice(names, _CHOICES)
    ]
    return in_rows(choices, 3)


async def chosen_category(request: Request, mark: str) -> str:
    return wording.by_fingerprint(await _categories(request), mark)


async def _categories(request: Request) -> list[str]:
    layers = await request.service.layers_behind(request.layer)
    return [name for layer in layers for name in layer.categories.values()]


def _labelled_text(request: Request, mark: str) -> str:
    """The text under a label, exactly as it was labelled: its sender may have edited it since."""
    if remembered := request.runtime.in_mind.get((request.place.chat_id, mark)):
        return remembered[0]
    asked = request.message.reply_to_message if request.message else None
    return wording.by_fingerprint([read_post(asked).text] if asked else [], mark)


def _verdict(verdict: Verdict) -> Phrase:
    others = [(name, share) for name, share in verdict.scores.items() if name != verdict.label]
    runners_up = [
        Phrase("runner-up", category=name, confidence=wording.percent(share))
        for name, share in others[:_RUNNERS_UP]
    ]
    if verdict.label is None:
        closest = [Phrase("closest"), *runners_up] if len(runners_up) > 1 else []
        return lines(Phrase("unknown"), *closest)
    confidence = wording.percent(verdict.confidence)
    return lines(Phrase("label", category=verdict.label, confidence=confidence), *runners_up)


async def _reasons(request: Request, text: str) -> Phrase:
    if not any(map(len, await request.service.layers_behind(request.layer))):
        raise Refusal("nothing-taught")
    explanation = await request.service.explain(text, request.layer)
    best = next(iter(explanation.verdict.scores), "")
    reasons = lines(
        Phrase("why-copy") if explanation.verdict.copy else None,
        Phrase("why-meaning") if explanation.by_meaning else None,
        _words("why-towards", best, explanation.towards),
        _words("why-against", best, explanation.against),
    )
    return paragraphs(
        _verdict(explanation.verdict),
        reasons if reasons.arguments["lines"] else Phrase("why-nothing"),
    )


def _words(key: str, category: str, weighted: list[tuple[str, float]]) -> Phrase | None:
    words = " · ".join(wording.one_line(word, 40) for word, _ in weighted[:_WORDS])
    return Phrase(key, category=category, words=words) if words else None


ROUTES = (why, why_pressed, pick_category, teach_as)
