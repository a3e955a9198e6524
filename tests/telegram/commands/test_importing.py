import io
import json
import zipfile

import pytest

from fenlei import limits
from fenlei.telegram.delivery import meter
from tests.telegram.commands.samples import import_file, label_of, numbered, teach

TABLE = "category,text\nfruit,apple\ncity,London\n"
UNCLEAR = "alpha,one\nbeta,two\ngamma,six\n"


async def test_preview_comes_first_and_one_press_imports(bot, owner):
    preview = await owner.sends_file("examples.csv", TABLE)
    assert "fruit: 1\ncity: 1" in preview.text
    assert await bot.examples() == []
    done = await owner.presses(preview, "Import 2")
    assert (done.text, done.buttons) == ("Imported 2 examples. /undo takes them all back.", [])
    assert set(await bot.examples()) == {("fruit", "apple"), ("city", "London")}


async def test_preview_sorts_the_rows_and_gives_their_numbers(owner):
    await teach(owner, {"fruit": ["apple", "orange"]})
    rows = "category,text\nfruit,pear\nfruit,apple\ncolour,orange\ncity,pear\ncity,\n"
    sections = (await owner.sends_file("a.csv", rows)).text.split("\n\n")[2:]
    expected = [
        ("New: 1", "2: fruit · pear"),
        ("Conflicting with what I was taught: 1", "4: colour · orange"),
        ("Repeated: 1", "3: fruit · apple"),
        ("Conflicting with an earlier row: 1", "5: city · pear"),
        ("Skipped: 1", "6: It has no text."),
    ]
    for section, (heading, row) in zip(sections, expected, strict=True):
        assert section.startswith(heading)
        assert section.endswith(row)


@pytest.mark.parametrize(
    ("caption", "category"),
    [
        (None, "list"),
        ("城市", "城市"),
        ("/import #城市", "城市"),
        ("/teach 城市", "城市"),
        ("/teach 城市 encoding=gbk", "城市"),
    ],
)
async def test_lists_category_comes_from_the_caption_or_its_name(bot, owner, caption, category):
    await import_file(owner, "list.txt", "北京\r\n上海\r\n广州\r\n".encode("gbk"), caption)
    assert await bot.service.categories() == {category: 3}


async def test_reply_to_a_file_imports_it(owner):
    file = await owner.sends_file("list.txt", "apple\npear")
    for command in ("/import fruit", "/teach fruit"):
        assert "fruit: 2" in (await owner.says(command, reply_to=file)).text


async def test_zip_of_lists_is_one_import(bot, owner):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("fruit.txt", "apple\npear")
        archive.writestr("city.txt", "London")
    await import_file(owner, "lists.zip", packed.getvalue())
    assert await bot.service.categories() == {"fruit": 2, "city": 1}


async def test_file_in_a_group_is_left_alone_until_an_admin_asks(bot, group):
    file = await group.member.sends_file("examples.csv", TABLE)
    assert file.sent == []
    preview = await group.admin.says("/import", reply_to=file)
    assert "admins" in (await group.member.presses(preview, "Import")).answer
    await group.admin.presses(preview, "Import")
    assert (len(await group.examples()), await bot.examples()) == (2, [])


async def test_gif_is_not_taken_for_a_list(owner, telegram):
    await teach(owner)
    gif = telegram.store("funny.mp4", b"moving picture")
    animation = gif.describe(width=1, height=1, duration=1)
    said = await owner.says(document=gif.as_document(), animation=animation, caption="red apple")
    assert label_of(said) == "fruit"


async def test_unclear_columns_are_chosen_by_button_or_caption(bot, owner):
    question = await owner.sends_file("a.csv", UNCLEAR)
    assert "cannot tell which columns" in question.text
    await owner.presses(question, question.buttons[0])
    await owner.presses(question, "Import 3")
    assert ("alpha", "one") in await bot.examples()
    assert "one · alpha" in (await owner.sends_file("a.csv", UNCLEAR, "columns=2,1")).text


async def test_chat_history_asks_for_its_category(bot, owner):
    message = {"id": 1, "type": "message", "date": "2024-05-01T09:00:00", "text": "good morning"}
    history = {"name": "Chat", "type": "private_supergroup", "id": 7, "messages": [message]}
    question = await owner.sends_file("result.json", json.dumps(history))
    await owner.presses(question, "All as ham")
    await owner.presses(question, "Import 1")
    assert await bot.examples() == [("ham", "good morning")]


async def test_file_with_nothing_new_has_nothing_to_confirm(owner):
    await import_file(owner, "a.csv", TABLE)
    again = await owner.sends_file("a.csv", TABLE)
    assert "nothing new" in again.text
    assert again.buttons == []


async def test_double_press_imports_once(bot, owner):
    preview = await owner.sends_file("a.csv", TABLE)
    owner.taps(preview, "Import")
    assert "out of date" in (await owner.presses(preview, "Import")).answer
    await owner.says("/undo")
    assert await bot.examples() == []


@pytest.mark.parametrize("rows", [5, 250])
async def test_one_undo_takes_an_import_back_with_what_it_moved(bot, owner, rows):
    await owner.says("/teach fruit item number 1")
    await import_file(owner, "items.txt", numbered(rows))
    assert await bot.service.categories() == {"items": rows}
    assert f"{rows} examples" in (await owner.says("/undo")).text
    assert await bot.examples() == [("fruit", "item number 1")]


async def test_long_import_shows_progress_while_the_bot_answers(owner, telegram, monkeypatch):
    await teach(owner)
    preview = await owner.sends_file("items.txt", numbered(5))
    monkeypatch.setattr(meter, "QUIET_SECONDS", 0.01)
    slow = telegram.fail("download", "hang")
    owner.taps(preview, "Import")
    await telegram.until(lambda: owner.inbox[-1].text.startswith("Working…"))
    progress, asked, undo = owner.inbox[-1], owner.posts("yellow apple"), owner.posts("/undo")
    await telegram.until(lambda: len(asked.replies) == 2)
    assert label_of(asked.replies[0]) == "fruit"
    assert "still storing" in undo.text
    slow.release()
    await telegram.settle()
    assert "Imported 5" in preview.text
    assert progress.deleted


async def test_confirmed_import_is_taken_up_again_after_a_stop(bot, owner, telegram):
    preview = await owner.sends_file("a.csv", TABLE)
    slow = telegram.fail("download", "hang")
    owner.taps(preview, "Import")
    await telegram.until(lambda: slow.hits and not telegram.updates.unconfirmed)
    await bot.plugin.stop(grace_seconds=0)
    assert await bot.examples() == []
    await bot.restart()
    await telegram.settle()
    assert len(await bot.examples()) == 2


async def test_bad_files_each_name_the_cause(bot, owner, telegram):
    assert "has no texts" in (await owner.sends_file("empty.txt", "\n")).text
    assert "not a list or a table" in (await owner.sends_file("a.pdf", b"%PDF-1.7")).text
    assert "caption /import" in (await owner.says("/import")).text
    huge = telegram.store("huge.csv", b"a").as_document() | {"file_size": 21 * 1024**2}
    assert "up to 20 MB" in (await owner.says(document=huge)).text
    telegram.fail("getFile", 400, description="Bad Request: wrong file_id")
    assert "Send it again" in (await owner.sends_file("a.csv", TABLE)).text
    assert await bot.examples() == []


async def test_file_past_a_layers_limit_is_refused_before_the_preview(owner, monkeypatch):
    monkeypatch.setattr(limits, "LAYER_EXAMPLES", 4)
    refusal = await owner.sends_file("items.txt", numbered(5))
    assert "more than 4 examples" in refusal.text
    assert refusal.buttons == []


async def test_unapproved_group_and_strangers_may_send_only_small_files(
    bot, owner, stranger, monkeypatch
):
    monkeypatch.setattr(limits, "GUEST_FILE_BYTES", 1000)
    await bot.restart(open=True)
    guest = await bot.new_group(approved=False)
    await import_file(owner, "items.txt", numbered(100))
    assert "up to 1 kB" in (await guest.admin.sends_file("a.txt", numbered(100), "/import")).text
    assert "up to 1 kB" in (await stranger.sends_file("a.txt", numbered(100))).text
