"""How often the bot answers one person, so that flooding it does not make it flood back."""

from telegram import CallbackQuery

from fenlei.catalogue import Refusal
from fenlei.telegram.delivery.pacing import Window
from fenlei.telegram.request import Request
from fenlei.telegram.rights import seems_teacher
from fenlei.telegram.runtime import Runtime


class Throttle:
    def __init__(self, runtime: Runtime) -> None:
        clock = runtime.service.clock
        self._service = runtime.service
        self._in_private = Window(20, 30, clock)
        self._member = Window(5, 60, clock)
        self._all_members = Window(12, 60, clock)
        self._admin = Window(120, 60, clock)
        self._presses = Window(60, 60, clock)
        self._warnings = Window(1, 60, clock)

    async def admits(self, request: Request) -> bool:
        """Someone over the limit is told so once a minute in private, and never in a group."""
        chat_id, author = request.place.chat_id, request.author
        if self._service.people.teaches_shared(author):
            return True
        if request.group and await seems_teacher(request):
            return not await self._service.groups.is_guest(request.layer) or self._admin.admits(
                author
            )
        if not request.is_private:
            return self._member.admits((chat_id, author)) and self._all_members.admits(chat_id)
        if self._in_private.admits(author):
            return True
        if self._warnings.admits(author):
            raise Refusal("slow-down")
        return False

    def admits_press(self, query: CallbackQuery) -> bool:
        user_id = query.from_user.id
        return self._service.people.teaches_shared(user_id) or self._presses.admits(user_id)
