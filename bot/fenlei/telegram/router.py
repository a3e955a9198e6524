"""Which way an update goes.

A group's message has up to three steps: admitting the group, screening the post and answering
its command. Each is a transaction of its own, so a refused command cannot undo a deletion.
"""

from collections.abc import Awaitable, Callable
from functools import partial

from telegram import CallbackQuery, Chat, ChatMember, ChatMemberUpdated, Message, Update

from fenlei.catalogue import Refusal
from fenlei.service.groups import Group, Status
from fenlei.telegram import conversation
from fenlei.telegram.delivery.calls import Call, Lane
from fenlei.telegram.delivery.once import Step, once
from fenlei.telegram.groups import admission
from fenlei.telegram.groups.screening import Screening
from fenlei.telegram.reading import invocation, read_post
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Request, Route, Unidentified
from fenlei.telegram.rights import seems_teacher
from fenlei.telegram.runtime import Feature, Runtime
from fenlei.telegram.throttle import Throttle

ALLOWED_UPDATES = ("message", "edited_message", "callback_query", "my_chat_member", "chat_member")

_Work = Callable[[], Awaitable[list[Call]]]


class Router:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._groups = runtime.service.groups
        self._standing = runtime.service.cases.watch.standing
        self._screening = Screening(runtime)
        self._throttle = Throttle(runtime)

    async def route(self, update: Update) -> None:
        if message := update.message or update.edited_message:
            if message.chat.type == Chat.PRIVATE:
                await self._private_message(update.update_id, message)
            else:
                await self._group_message(update.update_id, message)
        elif update.callback_query:
            await self._press(update.update_id, update.callback_query)
        elif change := update.my_chat_member:
            work = partial(admission.bot_membership_changed, self._runtime, change)
            await once(self._runtime, update.update_id, Step.ADMIT, work)
        elif update.chat_member:
            await self._member_changed(update.update_id, update.chat_member)

    async def _private_message(self, update_id: int, message: Message) -> None:
        self._runtime.unreachable.pop(message.chat.id, None)
        if found := conversation.route_for(self._runtime, message):
            route, argument = found
            request = await conversation.request_for(self._runtime, message, None, argument)
            await self._answer(update_id, request, route)

    async def _group_message(self, update_id: int, message: Message) -> None:
        group = await self._served_group(update_id, message)
        if group is None:
            return
        for user in message.new_chat_members:
            self._standing.start_afresh((group.chat_id, user.id), int(message.date.timestamp()))
        if (found := conversation.route_for(self._runtime, message)) is None:
            await self._screen(update_id, group, message)
            return
        route, argument = found
        request = await conversation.request_for(self._runtime, message, group, argument)
        made = [] if await seems_teacher(request) else await self._screen(update_id, group, message)
        if not any(call.lane is Lane.DELETION for call in made):
            await self._answer(update_id, request, route)

    async def _served_group(self, update_id: int, message: Message) -> Group | None:
        group = await self._groups.get(message.chat.id)
        if work := self._admission_work(message, group):
            await once(self._runtime, update_id, Step.ADMIT, work)
            group = await self._groups.get(message.chat.id)
        return group if group and group.present and self._groups.serves(group) else None

    def _admission_work(self, message: Message, group: Group | None) -> _Work | None:
        """What a message changes in what is known of its group, which is mostly nothing."""
        runtime, chat = self._runtime, message.chat
        if message.migrate_to_chat_id or message.migrate_from_chat_id:
            return partial(admission.migrate, runtime, message)
        if message.left_chat_member:  # It may be the bot.
            return None
        if group is None or not group.present:
            adds_bot = any(user.id == runtime.bot.id for user in message.new_chat_members)
            return partial(admission.admit, runtime, chat, message.from_user if adds_bot else None)
        if group.title != chat.title:
            return partial(admission.retitle, runtime, group, chat.title or "")
        # Telegram tells of promotions only to a bot that is an admin itself.
        if not self._groups.serves(group) and invocation(message):
            return partial(admission.reconsider, runtime, group)
        return None

    async def _screen(self, update_id: int, group: Group, message: Message) -> list[Call]:
        if Feature.MODERATION not in self._runtime.features:
            return []
        work = partial(self._screening.screen, group, read_post(message))
        try:
            return await once(self._runtime, update_id, Step.SCREEN, work)
        except Refusal:  # An admin ruled on this post's case in the meantime.
            return await once(self._runtime, update_id, Step.SCREEN, work)

    async def _answer(self, update_id: int, request: Request, route: Route) -> None:
        answer = partial(once, self._runtime, update_id, Step.ANSWER)
        try:
            if await self._throttle.admits(request):
                await answer(partial(conversation.run, request, route))
        except Refusal as refusal:
            await answer(partial(_refuse, request, refusal))
        except Unidentified:
            await answer(partial(conversation.ask_who, request))

    async def _press(self, update_id: int, query: CallbackQuery) -> None:
        runtime = self._runtime
        if (data := conversation.button_data(query)) is None:
            return
        try:
            self._throttle.check_press(query.from_user.id)
            work = partial(conversation.press, runtime, query, data)
            await once(runtime, update_id, Step.ANSWER, work)
        except Refusal as refusal:
            runtime.outbox.send([conversation.answer_press(runtime, query, refusal.phrase)])

    async def _member_changed(self, update_id: int, change: ChatMemberUpdated) -> None:
        old, new, chat_id = change.old_chat_member, change.new_chat_member, change.chat.id
        if {old.status, new.status} & {ChatMember.ADMINISTRATOR, ChatMember.OWNER}:
            self._runtime.admins.forget(chat_id)
            if (group := await self._groups.get(chat_id)) and group.status is Status.PENDING:
                work = partial(admission.reconsider, self._runtime, group)
                await once(self._runtime, update_id, Step.ADMIT, work)
        elif old.status in admission.GONE:
            self._standing.start_afresh((chat_id, new.user.id), int(change.date.timestamp()))


async def _refuse(request: Request, refusal: Refusal) -> list[Call]:
    if await seems_teacher(request):
        # Any write marks the update as answered. Repeated after a crash, an /undo that found
        # nothing would find the teaching that came after it.
        async with request.service.database.write():
            pass
    return conversation.say(request, Reply(refusal.phrase))
