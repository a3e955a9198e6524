"""How long things are kept, and the deletion of whatever is older."""

from sqlalchemy import delete, update
from sqlalchemy.ext.asyncio import AsyncConnection

from fenlei_storage.tables import cases, handled, lessons, offers

DAY_SECONDS = 86_400

EVIDENCE_DAYS = 7
LESSON_DAYS = 7
CASE_DAYS = 90
# Telegram repeats an update for a day at most, and reuses its id after an idle week at least.
HANDLED_DAYS = 2


async def expire(connection: AsyncConnection, now: int) -> None:
    def days_ago(days: int) -> int:
        return now - days * DAY_SECONDS

    quoting = (cases.c.created < days_ago(EVIDENCE_DAYS)) & cases.c.evidence.is_not(None)
    spent = (cases.c.created < days_ago(CASE_DAYS)) & (cases.c.strike_until < now)
    await connection.execute(update(cases).where(quoting).values(evidence=None))
    await connection.execute(delete(cases).where(spent))
    await connection.execute(delete(lessons).where(lessons.c.created < days_ago(LESSON_DAYS)))
    await connection.execute(delete(handled).where(handled.c.created < days_ago(HANDLED_DAYS)))
    await connection.execute(delete(offers).where(offers.c.expires < now))
