"""Whether the database is there, of this release, undamaged, writable and has room."""

import shutil
from collections.abc import Callable

from fenlei.catalogue import Refusal
from fenlei.doctor.findings import Finding, fault, fine, note
from fenlei.service import Service
from fenlei_storage import NewerDatabase, health
from fenlei_storage.engine import describe
from fenlei_storage.schema import revision, revisions

_ROOM_MEGABYTES = 200


async def check_database(service: Service, report: Callable[[Finding], None]) -> bool:
    """Says whether its content can be read. It is neither created nor upgraded."""
    database, where = service.database, describe(service.settings.database_url)
    try:
        found = await revision(database)
    except NewerDatabase as error:
        raise Refusal("database-newer", version=str(error)) from None
    if found != revisions()[-1]:
        report(note("doctor-database-older" if found else "doctor-database-new", database=where))
        return False
    if flaw := await health.damage(database):
        raise Refusal("doctor-database-damaged", database=where, cause=flaw)
    await health.try_writing(database)
    report(fine("doctor-database", database=where))
    if database.path and (free := shutil.disk_usage(database.path).free // 10**6) < _ROOM_MEGABYTES:
        report(fault("doctor-disk-full", free=free))
    return True
