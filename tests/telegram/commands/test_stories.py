"""Whole stories, from the first lesson to the last label."""

import csv
import io
import re
from pathlib import Path

from tests.fake_telegram import BotProcess, Person
from tests.telegram.commands.samples import import_file, label_of, teach

STEEL = Path(__file__).parents[3] / "docs" / "tutorial"


async def answer(person, text):
    """For a bot in another process, which the fake cannot see to be idle."""
    said = person.posts(text)
    await person.telegram.until(lambda: said.replies)
    return said


async def test_ten_names_outlive_a_kill_and_carry_over_to_others(telegram, database_url):
    owner = Person(telegram, "Owner", started=True)
    taught = {"城市": "北京 上海 广州 深圳", "人名": "张三 李四 赵五", "河流": "长江 黄河 黄浦江"}
    asked = {
        "城市": "杭州 苏州 南京",
        "人名": "王五 张伟",
        "河流": "淮河 珠江",
        "unknown": "qwerty",
    }
    settings = {"owners": [owner.id], "database_url": database_url, "send_limits": False}
    async with BotProcess(telegram, **settings) as bot:
        for category, names in taught.items():
            for name in names.split():
                await answer(owner, f"/teach {category} {name}")
        await bot.kill()
        await bot.start()
        for category, names in asked.items():
            for name in names.split():
                said = owner.posts(name)
                # The last confirmation may be repeated after the kill.
                await telegram.until(lambda said=said: said.replies and said.buttons)
                assert label_of(said) == category, name


async def test_admin_teaches_spam_and_ham_and_only_a_new_advertisement_is_tagged(group):
    advertisements = [
        "兼职刷单，日赚500元，加微信 abc123",
        "在家兼职，轻松日赚300元，详情加微信",
        "低息贷款，当天放款，加微信咨询",
        "招聘兼职，手机操作，日结200元，私聊我",
        "免费领取红包，加微信 vip888",
    ]
    talk = [
        "今天天气不错",
        "有人一起吃午饭吗",
        "这个问题我也遇到过",
        "谢谢，已经解决了",
        "明天几点开会？",
    ]
    await teach(group.admin, {"spam": advertisements, "ham": talk})
    assert (await group.member.says("手机兼职刷单，轻松日赚800元，加微信 xyz789")).text == "#spam"
    for text in ("周末有人去爬山吗", "这个版本我已经装好了", "good morning, everyone"):
        assert (await group.new_member().says(text)).sent == []


def kind_of(term):
    """The truth about the trader's sheet, in which each kind of term has a telltale."""
    if re.search(r"\d", term):
        return "规格"
    return "品种" if term[-1] in "钢板管螺" else "产地"


async def test_steel_traders_day(owner):
    for name in ("品种.txt", "规格.txt", "产地.txt"):
        done = await import_file(owner, name, (STEEL / name).read_bytes(), caption=None)
        assert "Imported 30" in done.text
    for term in ("冷轧带钢", "镀锌方管", "Φ22*9", "5.75*1500*C", "石家庄", "徐州"):
        assert label_of(await owner.says(term)) == kind_of(term)

    mistake = await owner.says("沙钢")  # A mill, whose name ends like a product's.
    assert label_of(mistake) != "产地"
    await owner.presses(mistake, "It is 产地")
    assert label_of(await owner.says("沙钢")) == "产地"

    sheet = await owner.sends_file("询价.csv", (STEEL / "询价.csv").read_bytes(), "/label")
    rows = list(csv.DictReader(io.StringIO(sheet.reply.file.data.decode("utf-8-sig"))))
    assert len(rows) == 1000
    assert sum(row["label"] == kind_of(row["词条"]) for row in rows) >= 950
