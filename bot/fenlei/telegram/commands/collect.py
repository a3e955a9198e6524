"""`/collect`: members' recent talk, offered for an admin to confirm as ordinary."""

from fenlei.catalogue import Phrase, Refusal, lines, paragraphs
from fenlei.naming import HAM, example_text
from fenlei.service.cases import ESTABLISHED, TRUSTED
from fenlei.telegram import wording
from fenlei.telegram.replies import Reply, button, in_rows
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature

_OFFERED = 10


@command("collect", Access.ADMINS, Feature.MODERATION)
async def collect(request: Request) -> Reply:
    cases, layer = request.service.cases, await request.service.layer(request.layer)
    vouched = {
        *await request.runtime.admins.of(request.layer, max_age_seconds=60),
        *await cases.holders(request.layer, TRUSTED),
        *await cases.holders(request.layer, ESTABLISHED),
    }
    texts = dict.fromkeys(
        example_text(post.text) for post in cases.watch.talk(request.layer, vouched)
    )
    return _offer(request, [text for text in texts if layer.example(text) is None][:_OFFERED])


@pressed("skip", Access.ADMINS)
async def leave_out(request: Request) -> Reply:
    mark, unwanted = request.fields(2)
    return _offer(
        request, [t for t in _offered(request, mark) if wording.fingerprint(t) != unwanted]
    )


@pressed("talk", Access.ADMINS)
async def confirm(request: Request) -> Reply:
    layer = await request.service.layer(request.layer)
    edits = {text: HAM for text in _offered(request, request.argument) if not layer.example(text)}
    steps = await request.service.teaching.teach_many(request.layer, edits, request.author)
    return Reply(Phrase("collected", count=len(steps)))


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


def _offered(request: Request, mark: str) -> tuple[str, ...]:
    if texts := request.runtime.in_mind.get((request.layer, f"talk {mark}")):
        return texts
    raise Refusal("offer-gone")


ROUTES = (collect, leave_out, confirm)
