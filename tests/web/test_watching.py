"""Health and metrics."""

from prometheus_client.parser import text_string_to_metric_families

from fenlei.settings import Settings
from fenlei_storage import Unavailable
from tests.standalone.troubles import eventually, full


async def status_becomes(api, status):
    async def has_status():
        answer = await api.get("/health")
        return answer.json()["status"] == status and answer.status_code

    return await eventually(has_status)


def test_bare_port_means_loopback():
    assert Settings(http_listen="8080").http_listen == ("127.0.0.1", 8080)


async def test_health_needs_no_key(api):
    del api.headers["Authorization"]
    assert (await api.get("/health")).json() == {"status": "ok", "role": "active"}


async def test_health_shows_an_outage_of_telegram(api, telegram):
    await telegram.server.stop()
    assert await status_becomes(api, "no-telegram") == 503
    await telegram.server.start()
    assert await status_becomes(api, "ok") == 200


async def test_health_shows_an_update_that_cannot_be_stored(api, bot, owner):
    async with full(bot.service.database):
        owner.posts("/teach long " + " ".join(f"word{number}" for number in range(400)))
        assert await status_becomes(api, "stalled") == 503
    assert await status_becomes(api, "ok") == 200


async def test_health_shows_a_database_out_of_reach(api, monkeypatch):
    async def unreachable(database):
        raise Unavailable("connection refused")

    monkeypatch.setattr("fenlei.web.app.try_reading", unreachable)
    assert await status_becomes(api, "no-database") == 503


async def test_metrics_count_the_work_and_name_nobody(api, group):
    await group.admin.says("/teach confidential apple")
    await group.admin.says("/block casino")
    await group.member.says("casino")
    text = (await api.get("/metrics")).text
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["fenlei_events_total", "update"] >= 3
    assert samples["fenlei_events_total", "delete"] == 1
    assert samples["fenlei_calls_total", "made"] >= 3
    assert samples["fenlei_active",] == samples["fenlei_examples_in_memory",] == 1
    assert samples["fenlei_calls_waiting",] == 0
    for private in ("confidential", "apple", "casino", str(-group.id), str(group.member.id)):
        assert private not in text
