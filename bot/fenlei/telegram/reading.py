"""From a Telegram message to what was said and by whom."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from telegram import Chat, ExternalReplyInfo, Message, MessageEntity, MessageOrigin, User

from fenlei import limits
from fenlei.moderation import Post

_COMMAND = re.compile(r"/([A-Za-z0-9_]+)(?:@([A-Za-z0-9_]+))?(?![A-Za-z0-9_/])\s*(.*)", re.DOTALL)
# Names like IMG_2034.MOV and animation.gif.mp4 are everyone's, and must not be learned as spam.
_CAMERA_NAME = re.compile(r"[A-Za-z]{0,10}[-_ ().0-9]*(?:\.[A-Za-z0-9]{3,4}){1,2}")
_RICH_INLINE = ("text", "expression", "alternative_text")
_RICH_NESTED = ("summary", "blocks", "items", "cells", "caption", "credit", "url")


class Invocation(NamedTuple):
    name: str
    addressee: str | None
    argument: str


def invocation(message: Message) -> Invocation | None:
    """The command that starts a message's text or caption. Line breaks in the rest are kept."""
    match = _COMMAND.match(message.text or message.caption or "")
    if match is None or _is_secondhand(message):
        return None
    return Invocation(match[1].lower(), match[2], match[3].strip())


def replied_to(message: Message) -> Message | None:
    """In a topic or a comment thread, a message that replies to nothing still names the root."""
    replied = message.reply_to_message
    if replied is None or replied.forum_topic_created:
        return None
    is_root = replied.message_id == message.message_thread_id
    in_thread = message.is_topic_message or replied.is_automatic_forward
    return None if is_root and in_thread else replied


def thread_of(message: Message) -> int | None:
    return message.message_thread_id if message.is_topic_message else None


def responsible(message: Message) -> User | Chat:
    """Beside `sender_chat`, `from` is a placeholder. A guest bot posts for its caller."""
    caller = message.guest_bot_caller_chat or message.guest_bot_caller_user
    return caller or message.sender_chat or message.from_user or message.chat


def read_post(message: Message) -> Post:
    sender, links = responsible(message), tuple(_links(message))
    return Post(
        chat_id=message.chat.id,
        message_id=message.message_id,
        sender_id=sender.id,
        sender_name=name_of(sender),
        text=_text(message, links),
        date=int(message.date.timestamp()),
        links=links,
        media_id=_media_id(message),
        album_id=message.media_group_id,
        thread_id=thread_of(message),
        edited=message.edit_date is not None,
        official=sender.id == message.chat.id or bool(message.is_automatic_forward),
        incidental=tuple(filter(None, _incidental(message))),
    )


def name_of(sender: User | Chat) -> str:
    return sender.full_name if isinstance(sender, User) else sender.effective_name or ""


def _is_secondhand(message: Message) -> bool:
    """Whether someone else wrote it. A command in it would run with the wrong person's rights."""
    by_guest = message.guest_bot_caller_user or message.guest_bot_caller_chat
    return bool(message.forward_origin or message.via_bot or by_guest)


def _text(message: Message, links: tuple[str, ...]) -> str:
    text = "\n".join(filter(None, _parts(message)))
    hidden = [link for link in dict.fromkeys(links) if _bare(link) not in text]
    return "\n".join([text, *hidden]).strip()[: limits.TEXT_CHARACTERS]


def _bare(link: str) -> str:
    return link.split("://", 1)[-1].rstrip("/")


def _parts(message: Message) -> Iterator[str | None]:
    own = message.text or message.caption
    command = invocation(message) if own and own[0] == "/" else None
    yield command.argument if command and command.argument else own
    if not message.text:
        yield from _attachments(message)
    if rich := message.api_kwargs.get("rich_message"):
        yield _rich_text(rich)
    if message.reply_markup:
        yield from (key.text for key in chain(*message.reply_markup.inline_keyboard))
    if message.forward_origin:
        yield _origin(message.forward_origin)
    if outside := _outside_reply(message):
        yield message.quote.text if message.quote else None
        yield _origin(outside.origin)
        yield from _attachments(outside)


def _incidental(message: Message) -> Iterator[str | None]:
    if message.forward_origin:
        yield _origin(message.forward_origin)
    file = message.document or message.audio
    if file and _CAMERA_NAME.fullmatch(file.file_name or ""):
        yield file.file_name


def _outside_reply(message: Message) -> ExternalReplyInfo | None:
    """A quote from this chat is someone else's words, and was judged when they said them."""
    reply = message.external_reply
    return reply if reply and reply.chat != message.chat else None


def _attachments(post: Message | ExternalReplyInfo) -> Iterator[str | None]:
    if poll := post.poll:
        yield from (poll.question, poll.description, *(option.text for option in poll.options))
    if checklist := post.checklist:
        yield from (checklist.title, *(task.text for task in checklist.tasks))
    if contact := post.contact:
        yield from (contact.first_name, contact.last_name, contact.phone_number)
    if venue := post.venue:
        yield from (venue.title, venue.address)
    if audio := post.audio:
        yield from (audio.title, audio.performer)
    if offer := post.invoice or post.game:
        yield from (offer.title, offer.description)
    if story := post.story:
        yield name_of(story.chat)
    if clip := post.animation or post.video:
        yield None if _CAMERA_NAME.fullmatch(clip.file_name or "") else clip.file_name
    elif file := post.document or post.audio:
        yield file.file_name


def _origin(origin: MessageOrigin) -> str | None:
    senders = (getattr(origin, name, None) for name in ("chat", "sender_chat", "sender_user"))
    sender = next(filter(None, senders), None)
    return name_of(sender) if sender else getattr(origin, "sender_user_name", None)


def _links(message: Message) -> Iterator[str]:
    if message.entities or message.caption_entities:
        parse = message.parse_entities if message.text else message.parse_caption_entities
        for entity, text in parse([MessageEntity.URL, MessageEntity.TEXT_LINK]).items():
            yield entity.url or text
    for part in (message, _outside_reply(message)):
        if part and part.link_preview_options and isinstance(part.link_preview_options.url, str):
            yield part.link_preview_options.url
    if message.reply_markup:
        yield from (key.url for key in chain(*message.reply_markup.inline_keyboard) if key.url)
    if rich := message.api_kwargs.get("rich_message"):
        yield from re.findall(r"https?://\S+", _rich_text(rich))


def _media_id(message: Message) -> str | None:
    if message.photo:
        return message.photo[-1].file_unique_id
    moving = message.sticker or message.animation or message.video or message.video_note
    media = moving or message.document or message.voice or message.audio
    return media.file_unique_id if media else None


def _rich_text(node: object, separator: str = "\n") -> str:
    """The library does not model rich messages, so this walks their JSON."""
    if isinstance(node, list):
        return separator.join(filter(None, (_rich_text(child, separator) for child in node)))
    if not isinstance(node, dict):
        return node if isinstance(node, str) else ""
    inline = "".join(_rich_text(node.get(name), "") for name in _RICH_INLINE)
    nested = _rich_text([node.get(name) for name in _RICH_NESTED])
    return f"{inline}\n{nested}\n".lstrip() if nested else inline
