"""Teaching and forgetting."""

from fenlei.catalogue import Phrase, Refusal, lines
from fenlei.naming import SPAM
from fenlei.telegram.commands.importing import preview_file
from fenlei.telegram.commands.uploads import attached, caption_words
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Access, Request, command
from fenlei.telegram.runtime import Feature
from fenlei_storage.examples import digest


@command("teach", Access.TEACHERS, Feature.TEACHING)
async def teach(request: Request) -> Reply:
    if _means_a_file(request):
        return await preview_file(request)
    category, given = request.first_word_and_rest()
    if not category:
        raise Refusal("usage-teach")
    text = request.subject(given, "usage-teach-text")
    # An edit replaces what its message taught. Ids are only unique within a chat.
    message_id = digest(f"{request.place.chat_id}/{request.place.message_id}")
    return await teach_text(request, category, text, message_id)


@command("forget", Access.TEACHERS, Feature.TEACHING)
async def forget(request: Request) -> Reply:
    return await forget_text(request, request.subject(request.argument, "usage-forget"))


async def teach_text(
    request: Request, category: str, text: str, message_id: int | None = None
) -> Reply:
    teaching = request.service.teaching
    taught = await teaching.teach(request.layer, category, text, request.author, message_id)
    return Reply(lines(taught.summary(), await still_needed(request, taught.category)))


async def forget_text(request: Request, text: str) -> Reply:
    category = await request.service.forget(text, request.layer, author=request.author)
    return Reply(Phrase("forgot", category=category) if category else Phrase("forgot-nothing"))


async def still_needed(request: Request, category: str) -> Phrase | None:
    """One category alone cannot be told from anything."""
    if set(await request.service.known_categories(request.layer)) - {category}:
        return None
    return Phrase("needs-ham" if category == SPAM and request.group else "needs-another")


def _means_a_file(request: Request) -> bool:
    """In a group, a reply to a file teaches that message, since files there may well be spam."""
    if request.message is None or not attached(request) or len(caption_words(request)) > 1:
        return False
    replied = request.message.reply_to_message
    is_bare_file = request.is_private and replied is not None and not replied.caption
    return request.message.document is not None or is_bare_file


ROUTES = (teach, forget)
