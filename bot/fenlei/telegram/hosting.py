"""Fitting into someone else's `Application` without changing how it behaves."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from telegram import Update
from telegram.ext import Application, BaseHandler
from telegram.ext.filters import UpdateFilter

AnyApplication = Application[Any, Any, Any, Any, Any, Any]

_Hook = Callable[[AnyApplication], Coroutine[Any, Any, None]]
_Work = Callable[[], Awaitable[None]]


class Observer(BaseHandler[Update, Any, None]):
    """Sees every update, and leaves it to the host's handlers, even those in the same group."""

    def __init__(self, observe: Callable[[Update], Awaitable[None]], group: int) -> None:
        super().__init__(self._observe, block=True)
        self._observer = observe
        self._group = group

    def check_update(self, update: object) -> bool:
        return isinstance(update, Update)

    async def handle_update(
        self, update: Update, application: AnyApplication, check_result: object, context: Any
    ) -> None:
        await self.callback(update, context)
        # An application runs only the first handler of a group that matches.
        peers = application.handlers[self._group]
        for peer in peers[peers.index(self) + 1 :]:
            if (check := peer.check_update(update)) is not None and check is not False:
                handling = peer.handle_update(update, application, check, context)
                if peer.block:
                    await handling
                else:
                    application.create_task(handling, update)
                break

    async def _observe(self, update: Update, _context: object) -> None:
        await self._observer(update)


class Predicate(UpdateFilter):
    def __init__(self, accepts: Callable[[Update], bool], name: str) -> None:
        super().__init__(name)
        self._accepts = accepts

    def filter(self, update: Update) -> bool:
        return self._accepts(update)


def around_host(application: AnyApplication, start: _Work, stop: _Work) -> None:
    """Each hook is a single slot. Fenlei starts before the host's own, and stops after it."""
    application.post_init = _before(application.post_init, start)
    # `post_stop` can still send, but is skipped if the application never got to run.
    application.post_stop = _after(application.post_stop, stop)
    application.post_shutdown = _after(application.post_shutdown, stop)


def _before(host_hook: _Hook | None, work: _Work) -> _Hook:
    async def hook(application: AnyApplication) -> None:
        await work()
        if host_hook:
            await host_hook(application)

    return hook


def _after(host_hook: _Hook | None, work: _Work) -> _Hook:
    async def hook(application: AnyApplication) -> None:
        try:
            if host_hook:
                await host_hook(application)
        finally:
            await work()

    return hook
