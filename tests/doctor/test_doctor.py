import pytest

from fenlei.doctor import Level, examine
from fenlei.settings import Settings
from tests.fake_telegram import BotProcess
from tests.fake_telegram.process import FENLEI_RUN
from tests.standalone.listeners import free_port, webhook_settings
from tests.standalone.troubles import eventually, execute

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def doctor(bot):
    """Gives what is found at each level, as text. Every finding must also exist in Chinese."""

    async def run(repair=False, **settings):
        findings = []
        await examine(Settings(**bot.settings | settings), findings.append, repair)
        assert all(finding.line().plain("zh") for finding in findings)
        return {
            level: "\n".join(each.phrase.plain() for each in findings if each.level is level)
            for level in Level
        }

    return run


async def test_healthy_bot_has_no_fault_and_is_not_disturbed(doctor, telegram, owner, group):
    await owner.says("/teach 城市 北京欢迎你")
    await group.admin.says("/teach fruit apple")
    since, found = len(telegram.calls), await doctor()
    assert (found["fault"], found["note"]) == ("", "")
    assert "2 layers equal a recount" in found["fine"]
    assert "can delete and ban" in found["fine"]
    asked = {call.method for call in telegram.calls[since:]}
    assert asked == {"getMe", "getWebhookInfo", "getChatMember"}


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE counts SET count = count + 1",
        "DELETE FROM counts WHERE feature = (SELECT min(feature) FROM counts)",
        "DELETE FROM counts",
        "INSERT INTO counts SELECT id, 99, 1, 1 FROM generations",
        "UPDATE examples SET text = 'plum' WHERE text = 'pear'",
    ],
)
async def test_wrong_counts_are_found_and_repaired(doctor, bot, owner, harm):
    for line in ("fruit apple", "fruit pear", "city Paris"):
        await owner.says(f"/teach {line}")
    await execute(bot.service.database, harm)
    examples = sorted(await bot.examples())
    assert "shared layer differ" in (await doctor())["fault"]
    assert "Relearned the shared layer" in (await doctor(repair=True))["fine"]
    await owner.says("/teach city Rome")
    assert (await doctor())["fault"] == ""
    assert sorted(await bot.examples()) == sorted([*examples, ("city", "Rome")])


@on_sqlite
async def test_missing_right_is_a_fault_only_where_a_rule_needs_it(doctor, group):
    await group.promote_bot(rights=("can_restrict_members",))
    assert "Delete messages" in (await doctor())["note"]
    await group.admin.says("/block casino")
    assert "Delete messages" in (await doctor())["fault"]
    await group.promote_bot(rights=("can_delete_messages",))
    assert "Ban users" in (await doctor())["note"]


@on_sqlite
async def test_privacy_mode_is_a_fault_where_the_bot_is_no_admin(doctor, telegram, group):
    telegram.privacy_mode = True
    found = await doctor()
    assert "/setprivacy" in found["note"] and not found["fault"]
    await group.demote_bot()
    assert "Make it an admin" in (await doctor())["fault"]


@on_sqlite
async def test_groups_that_are_not_served_are_noted(doctor, bot, group):
    await bot.new_group("Stranger's", approved=False)
    await bot.stop()
    del group.chat.members[bot.telegram.me["id"]]
    notes = (await doctor())["note"]
    assert "no longer in Group" in notes and "approve it with /groups" in notes


@on_sqlite
async def test_webhook_is_held_against_the_settings(doctor, bot, telegram, owner):
    async def has_failed():
        return telegram.updates.webhook_error

    assert "has no webhook" in (await doctor(**webhook_settings()))["fault"]
    await bot.restart(**webhook_settings())
    assert (await doctor())["fault"] == ""
    assert "set to poll" in (await doctor(webhook_url=None))["fault"]
    assert "is not the one" in (await doctor(**webhook_settings()))["fault"]
    await bot.stop()
    owner.posts("hello")
    await eventually(has_failed)
    assert "Connection refused" in (await doctor())["fault"]


@on_sqlite
async def test_token_is_checked_through_the_proxy(doctor, telegram):
    # Nothing listens at this root, and the fake answers what is meant for a proxy too.
    found = await doctor(proxy=telegram.url, api_url=f"http://127.0.0.1:{free_port()}")
    assert "takes connections" in found["fine"] and "@fenlei_test_bot" in found["fine"]


@on_sqlite
async def test_each_bad_setting_is_named_without_its_secret(doctor):
    nowhere = f"127.0.0.1:{free_port()}"
    cases = [
        ({"token": None}, "/newbot"),
        ({"token": "1:hunter2"}, "rejected the token"),
        ({"api_url": f"http://{nowhere}"}, "FENLEI_API_URL"),
        ({"proxy": f"socks5://me:hunter2@{nowhere}"}, "FENLEI_PROXY"),
        ({"database_url": f"postgresql://me:hunter2@{nowhere}/db"}, "ostgre"),
        ({"vectors": "./missing/words.bin"}, "words.bin"),
    ]
    for settings, cure in cases:
        faults = (await doctor(**settings))["fault"]
        assert cure in faults and "hunter2" not in faults


@on_sqlite
async def test_damaged_file_is_found_and_telegram_is_still_checked(doctor, bot, owner):
    await owner.says("/teach fruit apple")
    await bot.stop()
    with bot.service.database.path.open("r+b") as file:
        file.seek(-4096, 2)
        file.write(b"\x01" * 4096)
    found = await doctor()
    assert "fenlei restore" in found["fault"]
    assert "@fenlei_test_bot" in found["fine"]


async def test_command_creates_nothing_and_fails_only_for_a_fault(telegram, tmp_path):
    command = (*FENLEI_RUN[:-1], "doctor")
    assert await (fresh := BotProcess(telegram, command)).run() == 0
    assert "There is no database" in fresh.output
    assert await (wrong := BotProcess(telegram, command, token="1:wrong")).run() == 1
    assert "FAULT  Telegram rejected the token" in wrong.output
    assert list(tmp_path.iterdir()) == []
