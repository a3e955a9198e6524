"""From a command, a private message or a press to its handler, and from its reply to calls."""

from dataclasses import dataclass, replace
from typing import Any

from telegram import CallbackQuery, Message, User
from telegram.ext import InvalidCallbackData

from fenlei.catalogue import Phrase, Refusal, excerpt
from fenlei.service.groups import Group
from fenlei.telegram import routes
from fenlei.telegram.commands.importing import import_file
from fenlei.telegram.commands.labels import label_text
from fenlei.telegram.commands.sheets import label_file
from fenlei.telegram.commands.uploads import attached
from fenlei.telegram.delivery import calls
from fenlei.telegram.delivery.calls import Call
from fenlei.telegram.reading import invocation, read_post, responsible, thread_of
from fenlei.telegram.replies import BUTTON_PREFIX, Place, Reply, button
from fenlei.telegram.request import Access, Request, Route, number
from fenlei.telegram.rights import authorise, seems_teacher
from fenlei.telegram.runtime import LINK_PREFIX, Feature, Runtime

_ALERT_CHARACTERS = 195


@dataclass(frozen=True)
class Unconfirmed:
    """An anonymous admin's command, waiting for its sender to press a button."""

    message: dict[str, Any]


def route_for(runtime: Runtime, message: Message) -> tuple[Route, str] | None:
    """The route that a message asks for, with its argument."""
    private = message.chat.id > 0
    if (called := invocation(message)) is None:
        answers = private and Feature.PRIVATE in runtime.features and _is_new_content(message)
        return (_PLAIN, message.caption or "") if answers else None
    if called.addressee and called.addressee.lower() != runtime.bot.username.lower():
        return None
    route = runtime.commands.get(called.name)
    if called.name == "start" and called.argument.startswith(LINK_PREFIX):
        route = routes.COMMANDS["start"]
    if route is None and private and Feature.MENUS in runtime.features:
        route = _UNKNOWN
    if route is None or (message.edit_date and route.name != "teach"):
        return None
    return route, called.argument


def place_of(runtime: Runtime, message: Message, group: Group | None, user: User | None) -> Place:
    """`user` is None for a chat that posts in its own name."""
    of_group = group.language if group else "en"
    private = runtime.language_of(user, of_group) if user else of_group
    language = of_group if group and message.chat.id < 0 else private
    user_id = user.id if user else responsible(message).id
    where = message.message_id, thread_of(message)
    return Place(message.chat.id, user_id, language, private, *where)


async def request_for(
    runtime: Runtime, message: Message, group: Group | None, argument: str
) -> Request:
    sender = responsible(message)
    user = sender if isinstance(sender, User) else None
    if user and group is None and (chat_id := runtime.service.people.get(user.id).connected):
        group = await runtime.service.groups.find(chat_id)
    place = place_of(runtime, message, group, user)
    return Request(runtime, place, message, argument, user=user).about(group)


async def run(request: Request, route: Route) -> list[Call]:
    request = await authorise(request, route)
    reply = await route.handler(request)
    if reply.job:
        await request.runtime.jobs.owe(request.runtime, reply.job)
    return [*reply.calls, *say(request, replace(reply, private=reply.private or route.private))]


async def ask_who(request: Request) -> list[Call]:
    assert request.message is not None
    token = await request.make_offer(Unconfirmed(request.message.to_dict()))
    confirm = button(Phrase("button-its-me"), "me", request.layer, token)
    return say(request, Reply(Phrase("confirm-identity"), [[confirm]]))


def say(request: Request, reply: Reply) -> list[Call]:
    return request.place.answer(reply, request.runtime.renamed)


def button_data(query: CallbackQuery) -> str | None:
    """What follows the prefix, if this is one of Fenlei's buttons."""
    data: object = query.data
    # A host with arbitrary callback data takes everyone else's for invalid.
    data = data.callback_data if isinstance(data, InvalidCallbackData) else data
    ours = isinstance(data, str) and data.startswith(BUTTON_PREFIX)
    return str(data).removeprefix(BUTTON_PREFIX) if ours else None


async def press(runtime: Runtime, query: CallbackQuery, data: str) -> list[Call]:
    verb, _, fields = data.partition(":")
    request = await _request_for_press(runtime, query, fields)
    if verb == "me":
        made = await _confirmed(request)
    elif verb in routes.BUTTONS:
        made = await run(request, routes.BUTTONS[verb])
    else:
        raise Refusal("offer-gone")
    return [answer_press(runtime, query, None), *made]


def answer_press(runtime: Runtime, query: CallbackQuery, phrase: Phrase | None) -> Call:
    voice = runtime.voice(runtime.language_of(query.from_user))
    alert = excerpt(voice.plain(phrase), _ALERT_CHARACTERS) if phrase else None
    return calls.answer_press(query.from_user.id, query.id, alert, runtime.service.now())


async def _request_for_press(runtime: Runtime, query: CallbackQuery, fields: str) -> Request:
    first, _, argument = fields.partition(":")
    layer, user = number(first), query.from_user
    group = await runtime.service.groups.find(layer) if layer else None
    if not isinstance(query.message, Message) or (layer and group is None):
        raise Refusal("offer-gone")
    place = replace(place_of(runtime, query.message, group, user), pressed=True)
    return Request(runtime, place, query.message, argument, user=user).about(group)


async def _confirmed(request: Request) -> list[Call]:
    """Run an anonymous admin's command as whoever pressed, with their own rights."""
    runtime, token = request.runtime, request.argument
    message = Message.de_json((await request.offer(token, Unconfirmed)).message, runtime.bot)
    if (found := route_for(runtime, message)) is None:
        raise Refusal("offer-gone")
    route, argument = found
    place = replace(request.place, pressed=False, message_id=message.message_id)
    made = await run(replace(request, place=place, message=message, argument=argument), route)
    await runtime.service.offers.spend(request.layer, token)
    return [*made, calls.delete(place.chat_id, request.place.message_id or 0)]


def _is_new_content(message: Message) -> bool:
    """Neither an edit nor a notice, such as that of a pinned message."""
    content = message.text or message.effective_attachment or "rich_message" in message.api_kwargs
    return bool(content) and not message.edit_date


async def _plain_message(request: Request) -> Reply:
    assert request.message is not None
    if request.message.document and attached(request):
        if not await seems_teacher(request):
            return await label_file(request)
        return await import_file.handler(await authorise(request, import_file))
    if not (text := read_post(request.message).text):
        raise Refusal("message-has-no-text")
    return await label_text(request, text)


async def _unknown_command(_: Request) -> Reply:
    raise Refusal("command-unknown")


_PLAIN = Route("", _plain_message, Access.ANYONE)
_UNKNOWN = Route("", _unknown_command, Access.PERSONAL)
