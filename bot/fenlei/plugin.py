"""The plugin: Fenlei inside any python-telegram-bot `Application`."""

import asyncio
import logging
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Self

from cachetools import LRUCache
from telegram import Update
from telegram.ext.filters import UpdateFilter

from fenlei.catalogue import Refusal
from fenlei.classifier import Verdict
from fenlei.naming import category_key, category_name
from fenlei.service import Service
from fenlei.settings import Settings
from fenlei.telegram import routes
from fenlei.telegram.hosting import AnyApplication, Observer, Predicate, around_host
from fenlei.telegram.reading import read_post
from fenlei.telegram.router import ALLOWED_UPDATES
from fenlei.telegram.runtime import DecisionHook, Feature
from fenlei.telegram.session import Session
from fenlei_storage import Unavailable

_log = logging.getLogger(__name__)

# A host has a greeting and a menu of its own.
GUEST_FEATURES = frozenset(Feature) - {Feature.HELP, Feature.MENUS}

_FIRST_GROUP = -(2**31)
_GRACE_SECONDS = 10


class Fenlei:
    """Construct it, then `attach` it.

    Args:
        settings: By default, those of the environment and `.env`.
        group: The handler group. The host's handlers get every update, whichever it is.
        features: The parts that are on.
        prefix: Goes before each command's name, as in `/fl_teach`.
        names: Other names for single commands, as in `{"teach": "learn"}`.
        on_decision: Gives the decision to carry out in place of the policy's, or None to veto it.
        patience_seconds: How long an update may wait for the database or Telegram to come back.
    """

    ALLOWED_UPDATES = ALLOWED_UPDATES

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        group: int = -10,
        features: Collection[Feature | str] = GUEST_FEATURES,
        prefix: str = "",
        names: Mapping[str, str] | None = None,
        on_decision: DecisionHook | None = None,
        patience_seconds: float = 5,
    ) -> None:
        self.service = Service(settings)
        self.session: Session | None = None
        self._group = group
        self._options = frozenset(map(Feature, features)), _renamed(prefix, names or {})
        self._on_decision = on_decision
        self._patience_seconds = patience_seconds
        self._application: AnyApplication | None = None
        self._changing = asyncio.Lock()
        self._shadow: asyncio.Task[None] | None = None
        self._verdicts: LRUCache[int, Verdict] = LRUCache(1_000)
        self._has_filters = False

    def attach(self, application: AnyApplication) -> Self:
        if self._application is not None:
            raise RuntimeError("This Fenlei is attached already. Make one for each application.")
        self._application = application
        application.add_handler(Observer(self.handle, self._group), self._group)
        around_host(application, self.start, self.stop)
        if self._has_filters:
            self._classify_first(application)
        return self

    async def start(self) -> None:
        """`run_polling` and `run_webhook` call this. Otherwise the first update does."""
        if self._application is None:
            raise RuntimeError("Attach Fenlei to an application before starting it.")
        async with self._changing:
            if self.session is None:
                hook, patience = self._on_decision, self._patience_seconds
                session = Session(
                    self._application.bot, self.service, *self._options, hook, patience
                )
                try:
                    await session.open()
                except BaseException:
                    await session.close(grace_seconds=0)
                    await self.service.close()
                    raise
                self.session = session

    async def stop(self, grace_seconds: float = _GRACE_SECONDS) -> None:
        async with self._changing:
            session, self.session = self.session, None
            if session:
                await session.close(grace_seconds)
            await self.service.close()

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def idle(self) -> None:
        """Wait until every queued call and job is done."""
        if self.session:
            await self.session.idle()

    async def verdict(self, update: Update) -> Verdict:
        """The verdict on an update's message, from its chat's layers or else the shared one."""
        if (known := self._verdicts.get(update.update_id)) is None:
            message = update.effective_message
            text, chat = (read_post(message).text, min(message.chat.id, 0)) if message else ("", 0)
            known = await self.service.classify(text, chat)
            if chat and not known.scores:
                known = await self.service.classify(text)
            self._verdicts[update.update_id] = known
        return known

    def labelled(self, *categories: str, confidence: float = 0) -> UpdateFilter:
        """A filter for messages with one of these labels, or with none given, any label."""
        keys = {category_key(category_name(category)) for category in categories}
        if self._application and not self._has_filters:
            self._classify_first(self._application)
        self._has_filters = True

        def accepts(update: Update) -> bool:
            verdict = self._verdicts.get(update.update_id)
            if verdict is None or verdict.label is None or verdict.confidence < confidence:
                return False
            return not keys or category_key(verdict.label) in keys

        return Predicate(accepts, f"labelled({', '.join(categories)})")

    def expect(self, updates: Sequence[Update]) -> None:
        """A host that gets updates in batches can have their vectors encoded together."""
        if meaning := self.service.writer.meaning:
            messages = filter(None, (update.message or update.edited_message for update in updates))
            meaning.expect([text for message in messages if (text := read_post(message).text)])

    async def handle(self, update: Update) -> None:
        """See an update through. The application calls this, once Fenlei is attached to it."""
        if session := self.session or await self._running():
            await session.dispatcher.dispatch(update)

    def _classify_first(self, application: AnyApplication) -> None:
        # A filter cannot wait, so the verdict has to be there before any handler is checked.
        async def classify(update: Update) -> None:
            if await self._running():
                await self.verdict(update)

        application.add_handler(Observer(classify, _FIRST_GROUP), _FIRST_GROUP)

    async def _running(self) -> Session | None:
        """The session, started now if the host runs its application by hand."""
        if self.session is None:
            try:
                await self.start()
            except (Refusal, Unavailable) as error:
                _log.error("Fenlei cannot start: %s", error)
            if self.session and (self._shadow is None or self._shadow.done()):
                self._shadow = asyncio.create_task(self._stop_with_host())
        return self.session

    async def _stop_with_host(self) -> None:
        assert self._application is not None
        was_running = self._application.running
        try:
            while self.session and self._application.running >= was_running:  # noqa: ASYNC110
                await asyncio.sleep(0.2)
        finally:
            await self.stop(grace_seconds=0)


def _renamed(prefix: str, names: Mapping[str, str]) -> dict[str, str]:
    if unknown := set(names) - set(routes.COMMANDS):
        raise ValueError(f"Fenlei has no command called {', '.join(sorted(unknown))}.")
    renamed = {name: names.get(name, prefix + name) for name in routes.COMMANDS}
    for name in renamed.values():
        if not re.fullmatch("[a-z0-9_]{1,32}", name):
            raise ValueError(f"/{name} cannot be a command: use 1 to 32 of a-z, 0-9 and _.")
    if len(set(renamed.values())) < len(renamed):
        raise ValueError("Two commands would have the same name.")
    return {name: other for name, other in renamed.items() if other != name}
