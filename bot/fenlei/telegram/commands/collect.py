"""`/collect`: members' recent talk, offered for an admin to confirm as ordinary."""

from fenlei.catalogue import Phrase, Refusal, lines, paragraphs
from fenlei.naming import HAM, example_text
from fenlei.service.cases import ESTABLISHED, TRUSTED
from fenlei.telegram import wording
from fenlei.telegram.admins import RECENT_SECONDS
from fenlei.telegram.replies import Reply, button, in_rows
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature

_OFFERED = 10


@command("collect", Access.ADMINS, Feature.MODERATION, private=True)
async def collect(request: Request) -> Reply:
    layer, vouched = await request.service.layer(request.layer), await _vouched_for(request)
    talk = request.service.cases.watch.talk_to_offer(
        request.layer, vouched, is_new=lambda text: layer.example(example_text(text)) is None
    )
    return _offer(request, list(dict.fromkeys(map(example_text, talk)))[:_OFFERED])


more = pressed("collect", Access.ADMINS, private=True)(collect.handler)


@pressed("skip", Access.ADMINS, private=True)
async def leave_out(request: Request) -> Reply:
    offer, mark = request.fields(2)
    texts = _offered(request, offer)
    unwanted = wording.by_fingerprint(texts, mark)
    talk = request.service.cases.watch.talk
    talk.drop(request.layer, lambda post: example_text(post.text) == unwanted)
    return _offer(request, [text for text in texts if text != unwanted])


@pressed("talk", Access.ADMINS)
async def confirm(request: Request) -> Reply:
    layer = await request.service.layer(request.layer)
    edits = {text: HAM for text in _offered(request, request.argument) if not layer.example(text)}
    steps = await request.service.teaching.teach_many(request.layer, edits, request.author)
    again = button(Phrase("button-collect-more"), "collect", request.layer)
    return Reply(Phrase("collected", count=len(steps)), [[again]])


async def _vouched_for(request: Request) -> set[int]:
    admins = await request.runtime.admins.of(request.layer, RECENT_SECONDS)
    trusted = await request.service.cases.holders(request.layer, TRUSTED)
    established = await request.service.cases.holders(request.layer, ESTABLISHED)
    return {*admins, *trusted, *established}


def _offer(request: Request, texts: list[str]) -> Reply:
    """A press teaches exactly what is shown here, whatever is edited in the meantime."""
    if not texts:
        return Reply(Phrase("collect-nothing"))
    mark, layer = wording.fingerprint("\0".join(texts)), request.layer
    request.runtime.in_mind[layer, f"talk {mark}"] = tuple(texts)
    numbered = list(enumerate(texts, 1))
    listed = (Phrase("collect-line", number=n, text=" ".join(text.split())) for n, text in numbered)
    skips = [button(f"✕ {n}", "skip", layer, mark, wording.fingerprint(t)) for n, t in numbered]
    accept = button(Phrase("button-all-ordinary", count=len(texts)), "talk", layer, mark)
    return Reply(paragraphs(Phrase("collect"), lines(*listed)), [*in_rows(skips, 5), [accept]])


def _offered(request: Request, mark: str) -> list[str]:
    if texts := request.runtime.in_mind.get((request.layer, f"talk {mark}")):
        return list(texts)
    raise Refusal("offer-gone")


ROUTES = (collect, more, leave_out, confirm)
