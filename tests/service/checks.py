"""What has to hold of a layer, whatever was done to it."""

import pytest
from sqlalchemy import func, select

from fenlei.classifier import classify, recount
from fenlei_storage import counts, tables

PROBES = ("cheap pills now", "see you at lunch", "北京欢迎你", "word3 word7")


async def assert_sound(service, chat=0):
    """The stored counts equal a recount, and memory scores as a restart would."""
    live, stored = await service.layer(chat), await service.layers.read(chat)
    async with service.database.read() as connection:
        packed = await counts.packed(connection, stored.version.generation or 0)
    expected = recount(stored.layer.segmenter, list(stored.layer.examples()))
    assert [each.tolist() for each in counts.unpack(packed)] == [each.tolist() for each in expected]
    for probe in PROBES:
        restarted = classify([stored.layer], probe).scores
        assert classify([live], probe).scores == pytest.approx(restarted, abs=1e-6)


async def rows_in(service, table):
    async with service.database.read() as connection:
        return await connection.scalar(select(func.count()).select_from(getattr(tables, table)))


def many(count, categories=3, stem="text"):
    return {
        f"{stem} {n} word{n % 11} topic{n % categories}": f"c{n % categories}" for n in range(count)
    }
