"""All the checks in order. One that fails holds up only those that depend on it."""

from collections.abc import Callable

from fenlei.catalogue import Refusal
from fenlei.doctor.connection import check_telegram
from fenlei.doctor.counts import check_counts
from fenlei.doctor.database import check_database
from fenlei.doctor.findings import Finding, Level, fault, fine, note
from fenlei.service import Service
from fenlei.service.groups import Group
from fenlei.settings import Settings
from fenlei.vectors import load_encoder
from fenlei_storage import Unavailable
from fenlei_storage.engine import describe


async def examine(settings: Settings, report: Callable[[Finding], None], repair: bool) -> None:
    groups: list[Group] = []
    try:
        groups = await _check_storage(Service(settings), report, repair)
    except Refusal as refusal:
        report(Finding(Level.FAULT, refusal.phrase))
    except Unavailable as error:
        where = describe(settings.database_url)
        report(fault("database-unavailable", database=where, cause=str(error)))
    report(_check_vectors(settings.vectors))
    async for finding in check_telegram(settings, groups):
        report(finding)


async def _check_storage(
    service: Service, report: Callable[[Finding], None], repair: bool
) -> list[Group]:
    """Gives the groups that the database knows."""
    async with service.database:
        if not await check_database(service, report):
            return []
        async for finding in check_counts(service, repair):
            report(finding)
        await service.refresh()
        if not service.people.owners():
            report(note("doctor-no-owner"))
        return await service.groups.all()


def _check_vectors(name: str | None) -> Finding:
    if name is None:
        return fine("doctor-vectors-off")
    try:
        load_encoder(name).encode(["Fenlei 分类"])
    except Refusal as refusal:
        return Finding(Level.FAULT, refusal.phrase)
    return fine("doctor-vectors", name=name)
