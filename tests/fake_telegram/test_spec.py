import json

import pytest

from tests.fake_telegram import FakeTelegram
from tests.fake_telegram.server import Call
from tests.fake_telegram.spec import Specification


def fields(**types):
    return [{"name": name, "types": [kind], "required": True} for name, kind in types.items()]


@pytest.fixture
def specification(tmp_path):
    ban = {"fields": fields(users="Array of User"), "returns": ["Boolean"]}
    types = {"User": fields(id="Integer"), "Update": fields(update_id="Integer")}
    document = {"methods": {"ban": ban}, "types": {k: {"fields": v} for k, v in types.items()}}
    path = tmp_path / "botapi.json"
    path.write_text(json.dumps(document))
    return Specification(path)


@pytest.mark.parametrize(
    ("method", "parameters", "result", "violations"),
    [
        ("ban", {"users": [{"id": 1}]}, True, []),
        ("bam", {}, True, ["bam: unknown method"]),
        ("ban", {"user": []}, True, ["ban.user: unknown field", "ban.users: missing"]),
        ("ban", {"users": [{"id": True}]}, True, ["ban.users[].id: expected Integer, found bool"]),
        ("ban", {"users": []}, "ok", ["ban.result: expected Boolean, found str"]),
    ],
)
def test_calls_are_checked_to_any_depth(specification, method, parameters, result, violations):
    telegram = FakeTelegram()
    telegram.calls.append(Call(method, parameters, status=200, result=result))
    assert specification.violations(telegram) == violations


def test_updates_are_checked_unless_deliberately_malformed(specification):
    telegram = FakeTelegram()
    telegram.updates.push({"meant": 1}, malformed=True)
    telegram.updates.push({"slip": 1})
    assert specification.violations(telegram) == ["update.slip: unknown field"]
