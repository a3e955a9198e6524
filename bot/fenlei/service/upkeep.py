"""What a running process does in the background to keep its layers and database in order."""

import asyncio
import logging
from dataclasses import replace
from typing import TYPE_CHECKING, NoReturn

from fenlei.service.layers import Loaded, Recipe
from fenlei.service.retrying import repeat
from fenlei_storage import retention
from fenlei_storage.layers import Version

if TYPE_CHECKING:
    from fenlei.service import Service

_log = logging.getLogger(__name__)

_FOLLOW_SECONDS = 0.5
_EXPIRE_SECONDS = 600


class Upkeep:
    def __init__(self, service: "Service") -> None:
        self._service = service
        self._checked: dict[int, tuple[Version, Recipe]] = {}
        self._tidying = asyncio.Lock()

    async def follow(self) -> NoReturn:
        """Notice what other processes change. Every process that stays up runs this."""
        await repeat(self._service.follow, _FOLLOW_SECONDS)

    async def maintain(self) -> None:
        """The chores that only the process in charge does."""
        async with asyncio.TaskGroup() as chores:
            chores.create_task(repeat(self.tidy, _FOLLOW_SECONDS))
            chores.create_task(repeat(self.expire, _EXPIRE_SECONDS))

    async def tidy(self) -> None:
        async with self._tidying:
            await self._service.cases.store_standing()
            await self._rebuild_outdated()
            await self._service.staging.sweep()

    async def expire(self) -> None:
        async with self._service.database.transaction() as transaction:
            await retention.expire(transaction.connection, self._service.now())
            transaction.erases = True

    async def _rebuild_outdated(self) -> None:
        """Layers are rebuilt as they come into use, so no record of the need has to be kept."""
        wanted, in_use = await self._service.writer.recipe(), self._service.layers.in_memory()
        self._checked = {chat: self._checked[chat] for chat in self._checked.keys() & in_use}
        for chat, loaded in in_use.items():
            state = loaded.version, wanted
            if self._checked.get(chat) != state and (recipe := _better_recipe(loaded, wanted)):
                _log.info("Rebuilding layer %d from its %d examples", chat, len(loaded.layer))
                await self._service.writer.rebuild(chat, recipe)
            self._checked[chat] = state


def _better_recipe(loaded: Loaded, wanted: Recipe) -> Recipe | None:
    # With vectors switched off, the stored ones lie idle, and save the encoding when they return.
    recipe = replace(wanted, vectors=wanted.vectors or loaded.recipe.vectors)
    gaps = wanted.vectors and not all(example.vector for example in loaded.layer.examples())
    taught = loaded.version.generation is not None
    return recipe if taught and (recipe != loaded.recipe or gaps) else None
