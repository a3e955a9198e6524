"""Moderating by reply: `/spam`, `/ham`, `/remove`, `/trust` and `/report`."""

from dataclasses import replace

from fenlei.catalogue import Phrase, Refusal, lines
from fenlei.moderation import Action, Case, Decision, Post, Reason
from fenlei.naming import HAM, SPAM
from fenlei.service.cases import TRUSTED
from fenlei.telegram.commands.teaching import still_needed
from fenlei.telegram.groups import enforcement, rulings
from fenlei.telegram.groups.cards import send_cards
from fenlei.telegram.groups.screening import sender_of, telling_words
from fenlei.telegram.replies import Reply, button
from fenlei.telegram.request import Access, Request, command, number, pressed
from fenlei.telegram.runtime import Feature

_CASES_SEARCHED = 50


@command("spam", Access.ADMINS, Feature.MODERATION)
async def spam(request: Request) -> Reply:
    ruling = await _uphold(request, _target(request, "usage-spam"), SPAM)
    if ruling.case.taught:
        phrase = lines(Phrase("spam-learned"), await still_needed(request, SPAM))
    else:
        phrase = Phrase("spam-media" if ruling.marked_media else "spam-too-short")
    return Reply(phrase, calls=ruling.calls)


@command("remove", Access.ADMINS, Feature.MODERATION)
async def remove(request: Request) -> Reply:
    ruling = await _uphold(request, _target(request, "usage-remove"), None)
    return Reply(Phrase("removed"), calls=ruling.calls)


@command("ham", Access.ADMINS, Feature.MODERATION)
async def ham(request: Request) -> Reply:
    post, cases = _target(request, "usage-ham"), request.service.cases
    own = await cases.about(post)
    history = await cases.recent(request.layer, _CASES_SEARCHED, sender_id=post.sender_id)
    sanctions = [case for case in history if case.sanction and case.post != post.key]
    if sanctions and request.is_anonymous:
        request.need_restrict_right()
    lifted, calls = sanctions if request.restricts else [], []
    if own:
        calls += (await rulings.overturn(request, own, HAM, post.text)).calls
    elif post.text:
        await request.service.teach(HAM, post.text, request.layer, author=request.author)
    if post.media_id:
        await cases.set_marked(request.layer, post.media_id, False)
    for case in lifted:
        await cases.save(case.lifted(), replacing=case)
        calls += enforcement.lift(case)
    phrase = lines(
        Phrase("ham-learned" if post.text else "ham-no-text"),
        Phrase("ham-lifted") if lifted or (own and own.sanction) else None,
        Phrase("restrict-right-needed") if sanctions and not lifted else None,
    )
    return Reply(phrase, calls=calls)


@command("trust", Access.ADMINS, Feature.MODERATION)
async def trust(request: Request) -> Reply:
    sender_id = _member(request, "usage-trust")
    await request.service.cases.set_standing(request.layer, sender_id, TRUSTED, True)
    undo = button(Phrase("button-undo"), "untrust", request.layer, sender_id)
    return Reply(Phrase("trusted", id=sender_id), [[undo]])


@command("untrust", Access.ADMINS, Feature.MODERATION)
async def untrust(request: Request) -> Reply:
    sender_id = _member(request, "usage-untrust")
    await request.service.cases.set_standing(request.layer, sender_id, TRUSTED, False)
    return Reply(Phrase("untrusted", id=sender_id))


untrust_pressed = pressed("untrust", Access.ADMINS)(untrust.handler)


@command("report", Access.ANYONE, Feature.MODERATION)
async def report(request: Request) -> Reply:
    post, group, service = _target(request, "usage-report"), request.the_group, request.service
    if (await sender_of(request.runtime, post)).exempt:
        raise Refusal("report-exempt")
    earlier = await service.cases.about(post)
    if earlier and _is_with_admins(earlier, post):
        return Reply(Phrase("report-known"))
    scores = (await service.classify(post.text, request.layer)).scores
    decision = Decision(
        Action.REVIEW, Reason.REPORT, SPAM, scores.get(SPAM) if len(scores) > 1 else None
    )
    case = _case(request, post, decision, await telling_words(request.runtime, post, decision))
    case = await service.cases.save(earlier.reopened(case) if earlier else case, earlier)
    return Reply(Phrase("reported"), calls=await send_cards(request.runtime, group, case))


async def _uphold(request: Request, post: Post, category: str | None) -> rulings.Ruling:
    earlier = await request.service.cases.about(post)
    case = _case(request, post, Decision(Action.DELETE, Reason.ADMIN, category), ())
    request.service.cases.watch.withdraw_talk(post)
    return await rulings.uphold(request, earlier.reopened(case) if earlier else case, earlier)


def _case(request: Request, post: Post, decision: Decision, words: tuple[str, ...]) -> Case:
    case = Case.about(post, decision, words, request.service.now())
    return replace(case, message_ids=request.service.cases.watch.album(post))


def _is_with_admins(case: Case, post: Post) -> bool:
    if case.outcome:
        return case.evidence is not None and case.evidence.text == post.text
    return case.decision.action.severity >= Action.REVIEW.severity


def _target(request: Request, usage: str) -> Post:
    post = request.replied_post()
    if post is None or post.chat_id != request.layer:
        raise Refusal(usage)
    return post


def _member(request: Request, usage: str) -> int:
    """The sender of the message replied to, or the id that was given."""
    if request.argument.removeprefix("-").isdecimal():
        return number(request.argument)
    return _target(request, usage).sender_id


ROUTES = (spam, ham, remove, trust, untrust, untrust_pressed, report)
