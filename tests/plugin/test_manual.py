import re
from pathlib import Path

from fenlei import Action, Decision
from fenlei.moderation import Reason

PAGE = Path(__file__).parents[2] / "docs" / "plugin.md"
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


async def test_the_manuals_examples_work(host, monkeypatch):
    monkeypatch.setenv("FENLEI_DATABASE_URL", host.settings["database_url"])
    names = {"application": host.application}
    exec("\n".join(EXAMPLES), names)
    host.plugin = names["fenlei"]
    await host.start()
    await host.plugin.start()
    await names["teach_basics"]()

    said = await host.owner.says("I want my money back")
    assert any("refunds desk" in reply.text for reply in said.replies)
    softened = await names["never_ban"](None, None, Decision(Action.BAN, Reason.LABEL))
    assert softened.action is Action.MUTE
