"""Files that come back: exports, and sheets with their labels."""

import csv
import io
import zipfile

import pytest

from tests.telegram.commands.samples import import_file, label_of, teach

AWKWARD = {
    "城市": ["北京", "第一行\n第二行"],
    "sums": ["=1+1", "'=2", "-5", "007", "1e5"],
    "quotes": ['say "hi", then; go\ton', "<b>&amp;"],
}


def rows_of(reply):
    return list(csv.reader(io.StringIO(reply.reply.file.data.decode("utf-8-sig"))))


@pytest.mark.parametrize(("asked", "suffix"), [("", "csv"), ("json", "jsonl"), ("Excel", "xlsx")])
async def test_importing_an_export_gives_the_same_examples(bot, owner, group, asked, suffix):
    await teach(owner, AWKWARD)
    file = (await owner.says(f"/export {asked}")).reply.file
    assert file.name == f"examples.{suffix}"
    await import_file(group.admin, file.name, file.data)
    assert set(await group.examples()) == set(await bot.examples())
    assert len(await group.examples()) == 9


async def test_export_names_its_formats(owner):
    assert "/export xlsx" in (await owner.says("/export pdf")).text


async def test_sheet_comes_back_labelled_with_its_other_columns_untouched(bot, owner):
    await teach(owner)
    sheet = "id,text,note\n007,yellow apple,a b\n008,London eye,\n009,ЩЖЮ,c\n"
    reply = await owner.sends_file("orders.csv", sheet, "/label")
    header, *rows = rows_of(reply)
    assert header == ["id", "text", "note", "label", "confidence"]
    assert [row[:4] for row in rows] == [
        ["007", "yellow apple", "a b", "fruit"],
        ["008", "London eye", "", "city"],
        ["009", "ЩЖЮ", "c", ""],
    ]
    assert reply.text == "Rows: 3. Unknown, and left without a label: 1."
    assert len(await bot.examples()) == 8


async def test_strangers_file_is_labelled_and_never_imported(owner, stranger):
    await teach(owner)
    reply = await stranger.sends_file("list.txt", "yellow apple\nLondon eye")
    assert [row[1] for row in rows_of(reply)[1:]] == ["fruit", "city"]


async def test_preview_of_a_plain_list_offers_to_label_it_instead(bot, owner):
    await teach(owner)
    preview = await owner.sends_file("list.txt", "yellow apple\nLondon eye")
    assert (await owner.presses(preview, "Label its rows")).text == "I labelled all 2 rows."
    assert len(await bot.examples()) == 8


async def test_reply_labels_the_file_unless_it_has_a_text_of_its_own(group):
    await teach(group.admin)
    file = await group.member.sends_file("list.txt", "yellow apple\nripe pear")
    assert (await group.member.says("/label", reply_to=file)).reply.file.name == "list-labelled.csv"
    assert label_of(await group.member.says("/label London eye", reply_to=file)) == "city"


async def test_unclear_text_column_is_chosen_by_button(owner):
    await teach(owner)
    sheet = "red apple,London eye\nripe pear,Paris wall\nold plum,Berlin zoo\n"
    question = await owner.sends_file("a.csv", sheet, "/label")
    assert "which column" in question.text
    assert rows_of(await owner.presses(question, "London eye"))[0][2] == "city"


async def test_file_that_telegram_refuses_is_reported(group, telegram):
    await teach(group.admin)
    telegram.fail("sendDocument", 400, description="Bad Request: not enough rights")
    reply = await group.admin.sends_file("list.txt", "yellow apple", "/label")
    assert "Check that I may send files" in reply.text


async def test_a_strangers_zip_counts_by_what_it_holds(owner, stranger):
    await teach(owner)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("list.txt", "a very long line " * 400_000)
    assert "unpack to 5,000 kB" in (await stranger.sends_file("a.zip", packed.getvalue())).text
