"""`/undo`: taking back a teacher's last lesson."""

from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal, lines
from fenlei.moderation import Case
from fenlei.service.aside import Progress
from fenlei.service.lessons import COMMAND_LINE, Lesson
from fenlei.service.writer import FEW_EDITS
from fenlei.telegram import wording
from fenlei.telegram.delivery.jobs import Job
from fenlei.telegram.groups.cards import wrong_button
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.runtime import Feature, Runtime

_HOUR_SECONDS = wording.DURATION_UNITS["h"]
_CASES_SEARCHED = 20


@dataclass(frozen=True)
class OldLesson:
    id: int


@command("undo", Access.TEACHERS, Feature.TEACHING)
async def undo(request: Request) -> Reply:
    lesson = await _last_lesson(request)
    # After so long, they more likely mean something that is no lesson, such as a rule.
    if hours := max(request.service.now() - lesson.created, 0) // _HOUR_SECONDS:
        question = Phrase("undo-ask", duration=wording.duration(hours * _HOUR_SECONDS))
        offer = OldLesson(lesson.id)
        return await request.ask_first(question, Phrase("button-undo"), "unlearn", offer)
    return await _take_back(request, lesson)


@pressed("unlearn", Access.TEACHERS)
async def confirm(request: Request) -> Reply:
    offer = await request.offer(request.argument, OldLesson)
    return await _take_back(request, await _last_lesson(request, id=offer.id))


@dataclass(frozen=True)
class UndoJob(Job):
    lesson_id: int
    teaches = True

    async def run(self, runtime: Runtime, progress: Progress) -> Reply:
        teaching, layer = runtime.service.teaching, self.place.layer
        authors = [self.place.user_id, COMMAND_LINE]
        lesson = await teaching.last_lesson(layer, authors, id=self.lesson_id)
        return Reply(await teaching.undo(layer, lesson, progress))


async def _last_lesson(request: Request, **columns: int) -> Lesson:
    # The lesson that they mean to undo may be the one that is still being stored.
    if any(job.teaches for job in request.runtime.jobs.of(request.author).values()):
        raise Refusal("undo-wait")
    is_owner = request.service.people.is_owner(request.author)
    authors = [request.author, COMMAND_LINE] if is_owner else [request.author]
    return await request.service.teaching.last_lesson(request.layer, authors, **columns)


async def _take_back(request: Request, lesson: Lesson) -> Reply:
    if len(lesson.steps) > FEW_EDITS:
        return Reply(job=UndoJob(request.place, lesson.id))
    case = await _case_behind(request, lesson)
    undone = await request.service.teaching.undo(request.layer, lesson)
    if case is None:
        return Reply(undone)
    return Reply(lines(undone, Phrase("undo-case-stands")), [[wrong_button(case)]])


async def _case_behind(request: Request, lesson: Lesson) -> Case | None:
    """The removal that came with a lesson, which is not the lesson's to take back."""
    ruled = await request.service.cases.recent(
        request.layer, _CASES_SEARCHED, admin_id=request.author
    )
    in_force = (case for case in ruled if case.in_force and case.taught and case.flagged_text)
    return next((case for case in in_force if lesson.is_about(case.flagged_text)), None)


ROUTES = (undo, confirm)
