"""How often the bot answers one person, so that flooding it does not make it flood back."""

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
        self._guest_admin = Window(120, 60, clock)
        self._presses = Window(60, 60, clock)
        self._warnings = Window(1, 60, clock)

    async def admits(self, request: Request) -> bool:
        """Someone over the limit is told so once a minute in private, and never in a group."""
        chat_id, author = request.place.chat_id, request.author
        if self._service.people.teaches_shared(author):
            return True
        if request.group and await seems_teacher(request):
            is_guest = await self._service.groups.is_guest(request.layer)
            return not is_guest or self._guest_admin.admits(author)
        if not request.is_private:
            return self._member.admits((chat_id, author)) and self._all_members.admits(chat_id)
        if self._in_private.admits(author):
            return True
        if self._warnings.admits(author):
            raise Refusal("slow-down")
        return False

    def check_press(self, user_id: int) -> None:
        if not (self._service.people.teaches_shared(user_id) or self._presses.admits(user_id)):
            raise Refusal("slow-down")
