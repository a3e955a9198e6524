"""Moderating by reply: `/spam`, `/ham`, `/remove`, `/trust` and `/report`."""

from dataclasses import replace

from fenlei.catalogue import Phrase, Refusal, lines
from fenlei.moderation import Action, Case, Decision, Post, Reason
from fenlei.naming import HAM, SPAM
from fenlei.service.cases import TRUSTED
from fenlei.telegram.admins import rights_lacking
from fenlei.telegram.commands.arguments import parse_id
from fenlei.telegram.commands.teaching import still_needed
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.groups import enforcement, rulings
from fenlei.telegram.groups.audience import Audience
from fenlei.telegram.groups.screening import sender_of, telling_words
from fenlei.telegram.replies import Reply, button
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature


@command("spam", Access.ADMINS, Feature.MODERATION)
async def spam(request: Request) -> Reply:
    post = _target(request, "usage-spam")
    removal = await _removal(request)
    ruling = await rulings.uphold(request, *await _commanded(request, post, SPAM))
    if ruling.case.taught:
        lesson = lines(Phrase("spam-learned"), await still_needed(request, SPAM))
    else:
        lesson = ruling.not_learned or Phrase("spam-media" if post.media_id else "spam-too-short")
    return Reply(lines(removal, lesson), calls=ruling.calls)


@command("remove", Access.ADMINS, Feature.MODERATION)
async def remove(request: Request) -> Reply:
    post = _target(request, "usage-remove")
    removal = await _removal(request)
    ruling = await rulings.remove(request, *await _commanded(request, post, None))
    return Reply(lines(removal, Phrase("learned-nothing")), calls=ruling.calls)


@command("ham", Access.ADMINS, Feature.MODERATION)
async def ham(request: Request) -> Reply:
    post, cases = _target(request, "usage-ham"), request.service.cases
    history = await cases.of_sender(request.layer, post.sender_id)
    sanctioned = [case for case in history if case.sanction]
    if sanctioned and request.is_anonymous:
        request.need_restrict_right()
    learned, calls = await _clear(request, post)
    if not sanctioned:
        return Reply(learned, calls=calls)
    if not request.restricts:
        return Reply(lines(learned, Phrase("restrict-right-needed")), calls=calls)
    calls += await _lift(request, [case for case in sanctioned if case.key != post.key])
    return Reply(lines(learned, Phrase("ham-lifted")), calls=calls)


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
    post, cases = _target(request, "usage-report"), request.service.cases
    if (await sender_of(request.runtime, post)).exempt:
        raise Refusal("report-exempt")
    earlier = await cases.about(post)
    if earlier and _is_with_admins(earlier, post):
        return Reply(Phrase("report-known"))
    audience = await Audience.of(request.runtime, request.the_group)
    case = await _reported(request, post)
    case = await cases.save(earlier.reopened(case) if earlier else case, replacing=earlier)
    return Reply(Phrase("reported"), calls=await audience.show(case))


async def _removal(request: Request) -> Phrase:
    lacking = rights_lacking(await request.runtime.admins.me(request.layer), Action.DELETE)
    return lines(*lacking) if lacking else Phrase("removed")


async def _commanded(
    request: Request, post: Post, category: str | None
) -> tuple[Case, Case | None]:
    """The case that an admin's command makes of a post, and the one that it had before."""
    cases = request.service.cases
    cases.watch.talk.withdraw(post)
    case = cases.draft(post, Decision(Action.DELETE, Reason.ADMIN, category))
    if earlier := await cases.about(post):
        # The admin could reply to it, so it is still there, whatever the case says.
        case = replace(earlier.reopened(case), removed=False)
    return case, earlier


async def _clear(request: Request, post: Post) -> tuple[Phrase, list[Call]]:
    """Teach a post as ordinary talk, and overturn its case if it has one."""
    service, learned = request.service, Phrase("ham-learned" if post.text else "ham-no-text")
    if case := await service.cases.about(post):
        ruling = await rulings.overturn(request, case, HAM, post.text)
        return ruling.not_learned or learned, ruling.calls
    if post.text:
        await service.teach(HAM, post.text, request.layer, author=request.author)
    if post.media_id:
        await service.cases.set_marked(request.layer, post.media_id, False)
    return learned, []


async def _lift(request: Request, sanctioned: list[Case]) -> list[Call]:
    for case in sanctioned:
        await request.service.cases.save(case.lifted(), replacing=case)
    return [call for case in sanctioned for call in enforcement.lift(case)]


async def _reported(request: Request, post: Post) -> Case:
    scores = (await request.service.classify(post.text, request.layer)).scores
    confidence = scores.get(SPAM) if post.text and len(scores) > 1 else None
    decision = Decision(Action.REVIEW, Reason.REPORT, SPAM, confidence)
    words = await telling_words(request.runtime, post, decision)
    return request.service.cases.draft(post, decision, words)


def _is_with_admins(case: Case, post: Post) -> bool:
    """Whether they have ruled on these very words, or have them on a card that asks them to."""
    is_mere_mark = case.outcome is None and case.decision.effect.severity < Action.REVIEW.severity
    return case.quotes(post) and not is_mere_mark


def _target(request: Request, usage: str) -> Post:
    post = request.replied_post()
    if post is None or post.chat_id != request.layer:
        raise Refusal(usage)
    return post


def _member(request: Request, usage: str) -> int:
    """The sender of the message replied to, or the id that was given."""
    return parse_id(request.argument) or _target(request, usage).sender_id


ROUTES = (spam, ham, remove, trust, untrust, untrust_pressed, report)
