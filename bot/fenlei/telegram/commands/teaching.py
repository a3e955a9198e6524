"""Teaching, forgetting and undoing."""

from dataclasses import dataclass

from fenlei.catalogue import Phrase, Refusal, lines
from fenlei.naming import SPAM
from fenlei.service import Taught
from fenlei.service.aside import Progress
from fenlei.service.lessons import COMMAND_LINE
from fenlei.service.writer import FEW_EDITS
from fenlei.telegram.commands.importing import preview_file
from fenlei.telegram.delivery.jobs import Job
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command
from fenlei.telegram.runtime import Feature, Runtime
from fenlei_storage.examples import digest


@command("teach", Access.TEACHERS, Feature.TEACHING)
async def teach(request: Request) -> Reply:
    category, *given = request.argument.split(maxsplit=1) or [""]
    if not category:
        raise Refusal("usage-teach")
    if request.message and request.message.document and not given:
        return await preview_file(request)
    text = request.subject("".join(given), "usage-teach-text")
    # An edit replaces what its message taught. Ids are only unique within a chat.
    message_id = digest(f"{request.place.chat_id}/{request.place.message_id}")
    teaching = request.service.teaching
    taught = await teaching.teach(request.layer, category, text, request.author, message_id)
    return Reply(await taught_phrase(request, taught))


@command("forget", Access.TEACHERS, Feature.TEACHING)
async def forget(request: Request) -> Reply:
    text = request.subject(request.argument, "usage-forget")
    return Reply(await forget_text(request, text))


@command("undo", Access.TEACHERS, Feature.TEACHING)
async def undo(request: Request) -> Reply:
    # The lesson that they mean to undo may be the one that is still being stored.
    if any(job.teaches for job in request.runtime.jobs.of(request.author).values()):
        raise Refusal("undo-wait")
    is_owner = request.service.people.is_owner(request.author)
    authors = [request.author, COMMAND_LINE] if is_owner else [request.author]
    lesson = await request.service.teaching.last_lesson(request.layer, authors)
    if len(lesson.steps) > FEW_EDITS:
        return Reply(job=UndoJob(request.place, lesson.id))
    return Reply(lesson.undone(await request.service.teaching.undo(request.layer, lesson)))


@dataclass(frozen=True)
class UndoJob(Job):
    lesson_id: int
    teaches = True

    async def run(self, runtime: Runtime, progress: Progress) -> Reply:
        teaching, layer = runtime.service.teaching, self.place.layer
        lesson = await teaching.last_lesson(
            layer, [self.place.user_id, COMMAND_LINE], id=self.lesson_id
        )
        return Reply(lesson.undone(await teaching.undo(layer, lesson, progress)))


async def forget_text(request: Request, text: str) -> Phrase:
    category = await request.service.forget(text, request.layer, author=request.author)
    return Phrase("forgot", category=category) if category else Phrase("forgot-nothing")


async def taught_phrase(request: Request, taught: Taught) -> Phrase:
    return lines(taught.summary(), await still_needed(request, taught.category))


async def still_needed(request: Request, category: str) -> Phrase | None:
    """One category alone cannot be told from anything."""
    layers = await request.service.layers_behind(request.layer)
    if any(name != category for layer in layers for name in layer.categories.values()):
        return None
    return Phrase("needs-ham" if category == SPAM and request.group else "needs-another")


ROUTES = (teach, forget, undo)
