import asyncio
import json

import pytest

from fenlei import limits
from fenlei.web.errors import BODY_BYTES
from tests.standalone.troubles import full

APPLE = {"category": "fruit", "text": "apple"}
JSON = {"Content-Type": "application/json"}


def problem(answer):
    assert answer.json()["message"]
    return answer.status_code, answer.json()["error"]


async def test_teach_classify_and_forget(api, bot):
    taught = await api.post("/v1/teach", json=APPLE)
    assert taught.json() == {"category": "fruit", "previous": None, "examples": 1}
    await api.post("/v1/teach", json={"category": "城市", "text": "北京"})
    verdict = (await api.post("/v1/classify", json={"text": "北京"})).json()
    assert (verdict["label"], list(verdict["scores"])) == ("城市", ["城市", "fruit"])
    assert verdict["confidence"] == verdict["scores"]["城市"]
    for category in ("fruit", None):
        forgotten = await api.post("/v1/forget", json={"text": "apple"})
        assert forgotten.json() == {"category": category}
    assert await bot.examples() == [("城市", "北京")]


async def test_chat_chooses_a_groups_layer(api, bot, group):
    await api.post("/v1/teach", json=APPLE | {"chat": group.id})
    assert (await group.examples(), await bot.examples()) == ([("fruit", "apple")], [])
    for chat, label in ((group.id, "fruit"), (None, None)):
        answer = await api.post("/v1/classify", json={"text": "apple", "chat": chat})
        assert answer.json()["label"] == label


async def test_teachings_at_the_same_time_are_each_stored_once(api, bot):
    bodies = [{"category": "number", "text": f"text {number % 20}"} for number in range(40)]
    answers = await asyncio.gather(*(api.post("/v1/teach", json=body) for body in bodies))
    assert {answer.status_code for answer in answers} == {200}
    assert len(await bot.examples()) == 20


async def test_api_is_off_until_a_key_is_set(api, bot):
    await bot.restart(http_key=None)
    assert problem(await api.post("/v1/teach", json=APPLE)) == (403, "api-off")
    assert (await api.get("/health")).status_code == 200


async def test_key_is_checked_before_the_body_is_read(api):
    for given in ("", "Bearer wrong", "Basic a-key-for-tests", b"Bearer \xff"):
        answer = await api.post("/v1/teach", content="{", headers=JSON | {"Authorization": given})
        assert problem(answer) == (401, "key-wrong")


async def test_bad_requests_are_told_why(api, bot):
    too_long = "x" * (limits.TEXT_CHARACTERS + 1)
    cases = [
        ("teach", b"{", 400, "not-json"),
        ("teach", b"[]", 400, "not-json"),
        ("teach", b"", 400, "not-json"),
        ("teach", b'{"text": "\xff"}', 400, "not-json"),
        ("teach", b"[" * 100_000, 400, "not-json"),
        ("teach", b" " * (BODY_BYTES + 1), 413, "too-large"),
        ("teach", {"text": "apple"}, 422, "field-wrong"),
        ("teach", APPLE | {"chat_id": -1}, 422, "field-wrong"),
        ("teach", APPLE | {"chat": 5}, 422, "field-wrong"),
        ("teach", APPLE | {"chat": -(2**64)}, 422, "field-wrong"),
        ("teach", APPLE | {"text": " "}, 422, "text-missing"),
        ("teach", APPLE | {"category": "/start"}, 422, "category-unusable"),
        ("classify", {"text": too_long}, 422, "text-too-long"),
        ("guess", APPLE, 404, "no-route"),
    ]
    for path, body, *expected in cases:
        content = body if isinstance(body, bytes) else json.dumps(body)
        answer = await api.post(f"/v1/{path}", content=content, headers=JSON)
        assert problem(answer) == tuple(expected), content[:40]
    assert await bot.examples() == []


@pytest.mark.parametrize(
    "text", ["😀" * limits.TEXT_CHARACTERS, "a\0b", "a\ud800b"], ids=["longest", "nul", "surrogate"]
)
async def test_awkward_text_is_taken(api, text):
    for path, body in (("teach", APPLE), ("classify", {}), ("forget", {})):
        content = json.dumps(body | {"text": text})
        assert (await api.post(f"/v1/{path}", content=content, headers=JSON)).status_code == 200


async def test_errors_come_in_chinese_on_request(api):
    answer = await api.get("/nowhere", headers={"Accept-Language": "zh-CN"})
    assert "路径" in answer.json()["message"]


async def test_teaching_that_cannot_be_stored_is_not_claimed(api, bot):
    text = " ".join(f"word{number}" for number in range(400))
    async with full(bot.service.database):
        answer = await api.post("/v1/teach", json=APPLE | {"text": text})
    assert problem(answer) == (503, "database-unavailable")
    assert await bot.examples() == []


async def test_description_covers_every_path_and_no_page_loads_scripts(api):
    description = (await api.get("/openapi.json")).json()
    paths = {"/health", "/metrics", "/v1/classify", "/v1/teach", "/v1/forget"}
    assert description["paths"].keys() == paths
    assert description["paths"]["/v1/teach"]["post"]["security"] == [{"HTTPBearer": []}]
    assert [(await api.get(page)).status_code for page in ("/docs", "/redoc")] == [404, 404]
