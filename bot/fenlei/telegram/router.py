"""Which way an update goes.

A group's message has up to three steps: admitting the group, screening the post and answering
its command. Each is a transaction of its own, so a refused command cannot undo a deletion.
"""

from functools import partial

from telegram import CallbackQuery, Chat, ChatMember, ChatMemberUpdated, Message, Update

from fenlei.catalogue import Refusal
from fenlei.service.groups import Group, Status
from fenlei.telegram import conversation
from fenlei.telegram.delivery.once import Step, once
from fenlei.telegram.groups import admission
from fenlei.telegram.groups.screening import Screening
from fenlei.telegram.reading import read_post
from fenlei.telegram.replies import Reply
from fenlei.telegram.request import Request, Route, Unidentified
from fenlei.telegram.rights import seems_teacher
from fenlei.telegram.runtime import Feature, Runtime
from fenlei.telegram.throttle import Throttle

ALLOWED_UPDATES = ("message", "edited_message", "callback_query", "my_chat_member", "chat_member")


class Router:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._groups = runtime.service.groups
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
            self._member_changed(update.chat_member)

    async def _private_message(self, update_id: int, message: Message) -> None:
        self._runtime.unreachable.pop(message.chat.id, None)
        if found := conversation.route_for(self._runtime, message):
            request = await conversation.request_for(self._runtime, message, None, found[1])
            await self._answer(update_id, request, found[0])

    async def _group_message(self, update_id: int, message: Message) -> None:
        group = await self._served_group(update_id, message)
        if group is None:
            return
        for user in message.new_chat_members:
            self._note_joined(group.chat_id, user.id, int(message.date.timestamp()))
        found = conversation.route_for(self._runtime, message)
        request = found and await conversation.request_for(self._runtime, message, group, found[1])
        removed = False
        if Feature.MODERATION in self._runtime.features and not (
            request and await seems_teacher(request)
        ):
            work = partial(self._screening.screen, group, read_post(message))
            calls = await once(self._runtime, update_id, Step.SCREEN, work)
            removed = any(call.method == "delete_message" for call in calls)
        if found and request and not removed:
            await self._answer(update_id, request, found[0])

    async def _served_group(self, update_id: int, message: Message) -> Group | None:
        runtime, chat = self._runtime, message.chat
        group = await self._groups.get(chat.id)
        if message.migrate_to_chat_id or message.migrate_from_chat_id:
            work = partial(admission.migrate, runtime, message)
        elif message.left_chat_member:
            return None
        elif group is None or not group.present:
            work = partial(admission.admit, runtime, chat)
        elif (
            not self._groups.serves(group)
            and group.status is Status.PENDING
            and _is_command(message)
        ):
            work = partial(admission.reconsider, runtime, group)
        elif group.title != chat.title:
            work = partial(admission.retitle, runtime, group, chat.title or "")
        else:
            return group if self._groups.serves(group) else None
        await once(runtime, update_id, Step.ADMIT, work)
        group = await self._groups.get(chat.id)
        return group if group and self._groups.serves(group) else None

    async def _answer(self, update_id: int, request: Request, route: Route) -> None:
        runtime = self._runtime
        try:
            if await self._throttle.admits(request):
                await once(
                    runtime, update_id, Step.ANSWER, partial(conversation.run, request, route)
                )
        except Refusal as refusal:
            runtime.outbox.send(conversation.say(request, Reply(refusal.phrase)))
        except Unidentified:
            await once(runtime, update_id, Step.ANSWER, partial(conversation.ask_who, request))

    async def _press(self, update_id: int, query: CallbackQuery) -> None:
        runtime = self._runtime
        if (data := conversation.button_data(query)) is None:
            return
        try:
            if not self._throttle.admits_press(query):
                raise Refusal("slow-down")
            await once(
                runtime, update_id, Step.ANSWER, partial(conversation.press, runtime, query, data)
            )
        except Refusal as refusal:
            runtime.outbox.send([conversation.answer_press(runtime, query, refusal.phrase)])

    def _member_changed(self, change: ChatMemberUpdated) -> None:
        old, new = change.old_chat_member, change.new_chat_member
        if {old.status, new.status} & {ChatMember.ADMINISTRATOR, ChatMember.OWNER}:
            self._runtime.admins.forget(change.chat.id)
        elif old.status in (ChatMember.LEFT, ChatMember.BANNED):
            self._note_joined(change.chat.id, new.user.id, int(change.date.timestamp()))

    def _note_joined(self, chat_id: int, user_id: int, date: int) -> None:
        self._runtime.service.cases.watch.note_joined(chat_id, user_id, date)


def _is_command(message: Message) -> bool:
    return (message.text or "").startswith("/")
