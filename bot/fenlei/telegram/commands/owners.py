"""What only owners do: approving groups, appointing teachers and extending the dictionary."""

import asyncio
import re
from dataclasses import dataclass, replace

from fenlei.catalogue import Phrase, Refusal, excerpt, lines, paragraphs
from fenlei.files import Source, read_texts
from fenlei.service.aside import Progress
from fenlei.service.groups import Group, Status
from fenlei.service.people import Invitation, Role
from fenlei.telegram import wording
from fenlei.telegram.commands.uploads import FileJob, Upload, attached, upload_of
from fenlei.telegram.groups.admission import approval_button, welcome
from fenlei.telegram.menus import personal_menu
from fenlei.telegram.replies import Button, Reply, button, page_buttons
from fenlei.telegram.request import Access, Request, command, number, pressed
from fenlei.telegram.runtime import Feature, Runtime

_PAGE = 10


@command("groups", Access.OWNERS)
async def groups(request: Request) -> Reply:
    return await _groups_page(request, 0)


@pressed("groups", Access.OWNERS)
async def turn_page(request: Request) -> Reply:
    return await _groups_page(request, max(number(request.argument), 0))


@pressed("serve", Access.OWNERS)
async def serve(request: Request) -> Reply:
    chat_id, choice = request.fields(2)
    group = await request.service.groups.find(number(chat_id))
    if group is None or choice not in (Status.APPROVED, Status.REVOKED):
        raise Refusal("offer-gone")
    begins = choice == Status.APPROVED and not request.service.groups.serves(group)
    me = (await request.runtime.admins.of(group.chat_id)).get(request.runtime.bot.id)
    group = await request.service.groups.change(
        group, lambda now: replace(now, status=Status(choice))
    )
    greeting = welcome(request.runtime, group, me) if begins else []
    return Reply(_group_line(request, group), [[_switch(group)]], calls=greeting)


@command("teachers", Access.OWNERS, Feature.TEACHING)
async def teachers(request: Request) -> Reply:
    appointed = request.service.people.having(Role.TEACHER)
    listed = [Phrase("teacher-line", name=each.name, id=user) for user, each in appointed.items()]
    dismissals = [
        [button(Phrase("button-dismiss-teacher", name=each.name), "dismiss", 0, user)]
        for user, each in appointed.items()
    ]
    phrase = lines(Phrase("teachers"), *listed) if listed else Phrase("teachers-none")
    return Reply(phrase, [*dismissals[:90], [button(Phrase("button-invite"), "invite", 0)]])


@pressed("invite", Access.OWNERS)
async def invite(request: Request) -> Reply:
    token = await request.make_offer(Invitation(Role.TEACHER))
    return Reply(Phrase("invitation", link=request.runtime.start_link(token)), separate=True)


@pressed("dismiss", Access.OWNERS)
async def dismiss(request: Request) -> Reply:
    user_id, people = number(request.argument), request.service.people
    if (person := people.get(user_id)).role is not Role.TEACHER:
        raise Refusal("offer-gone")
    menu = personal_menu(request.runtime, user_id, await people.change(user_id, role=None, name=""))
    return Reply(Phrase("teacher-dismissed", name=person.name), calls=menu)


def owner_settings(private_labels: bool) -> Reply:
    label = Phrase("button-private-labels", state=wording.switch(private_labels))
    switch = button(label, "private", 0, "off" if private_labels else "on")
    return Reply(Phrase("settings-owner"), [[switch]])


@pressed("private", Access.OWNERS)
async def private_labels(request: Request) -> Reply:
    await request.service.people.set_private_labels(allowed := request.argument == "on")
    return owner_settings(allowed)


@command("words", Access.OWNERS, Feature.TEACHING)
async def words(request: Request) -> Reply:
    if attached(request):
        return Reply(job=WordsJob(request.place, await upload_of(request)))
    match terms := _terms(request.argument):
        case []:
            known = await request.service.people.words()
            listed = Phrase("words", count=len(known), words=excerpt(" ".join(known), 1_500))
            return Reply(paragraphs(listed if known else None, Phrase("usage-words")))
        case ["remove" | "删除", *unwanted]:
            known = await request.service.people.change_words(remove=unwanted)
        case _:
            known = await request.service.people.change_words(add=terms[terms[0] == "add" :])
    return Reply(Phrase("words-changed", count=len(known)))


@pressed("words", Access.OWNERS)
async def reread_words(request: Request) -> Reply:
    return Reply(job=WordsJob(request.place, await request.offer(request.argument, Upload)))


@dataclass(frozen=True)
class WordsJob(FileJob):
    retry_verb = "words"

    async def work(self, runtime: Runtime, source: Source, progress: Progress) -> Reply:
        texts = await asyncio.to_thread(read_texts, [source], self.upload.options)
        # jieba's own dictionary files follow each term with a frequency and a part of speech.
        terms = [term for text in texts for term in _terms(text) if not term.isascii()]
        return Reply(
            Phrase("words-changed", count=len(await runtime.service.people.change_words(terms)))
        )


def _terms(text: str) -> list[str]:
    return re.findall(r"[^\s,，、;；]+", text)


async def _groups_page(request: Request, page: int) -> Reply:
    present = [group for group in await request.service.groups.all() if group.present]
    present.sort(key=lambda group: group.status is not Status.PENDING)
    if not (shown := present[page * _PAGE : (page + 1) * _PAGE]):
        return Reply(Phrase("groups-none"))
    rows = [
        [_switch(group), *([_revoke(group)] if group.status is Status.PENDING else [])]
        for group in shown
    ]
    pages = page_buttons(page, (page + 1) * _PAGE < len(present), "groups", 0)
    listed = (_group_line(request, group) for group in shown)
    return Reply(lines(Phrase("groups", count=len(present)), *listed), [*rows, pages])


def _group_line(request: Request, group: Group) -> Phrase:
    is_guest = group.status is Status.PENDING and request.service.groups.serves(group)
    return Phrase(
        f"group-{'guest' if is_guest else group.status}", group=group.title, id=group.chat_id
    )


def _switch(group: Group) -> Button:
    if group.status is Status.APPROVED:
        return _revoke(group)
    return approval_button(
        group, Status.APPROVED, Phrase("button-approve-group", group=group.title)
    )


def _revoke(group: Group) -> Button:
    return approval_button(group, Status.REVOKED, Phrase("button-revoke-group", group=group.title))


ROUTES = (groups, turn_page, serve, teachers, invite, dismiss, private_labels, words, reread_words)
