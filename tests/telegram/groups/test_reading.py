"""Wherever an advertisement hides, it is read."""

import pytest

from tests.telegram.groups.texts import AD, HARMLESS, OTHER_AD

WORDS, LINK = "golden casino bonus", "https://casino.example/join"
FILE = {"file_id": "f", "file_unique_id": "u"}
CLIP = FILE | {"width": 1, "height": 1, "duration": 1}
ELSEWHERE = {"id": -1009, "type": "channel", "title": "Elsewhere"}


def origin(chat):
    return {"type": "channel", "chat": chat, "message_id": 1, "date": 1}


def poll(question="Which?", option="One"):
    options = [{"persistent_id": "a", "text": option, "voter_count": 0}]
    flags = "is_closed is_anonymous allows_multiple_answers allows_revoting members_only"
    facts = {"id": "1", "total_voter_count": 0, "type": "regular"}
    return {"question": question, "options": options} | facts | dict.fromkeys(flags.split(), False)


def keyboard(**button):
    return {"text": "Look", "reply_markup": {"inline_keyboard": [[button]]}}


def rich(text):
    return {"rich_message": {"blocks": [{"type": "paragraph", "text": text}]}}


HIDING_PLACES = {
    "caption": {"photo": [FILE | {"width": 1, "height": 1}], "caption": WORDS},
    "hidden link": {
        "text": "Look",
        "entities": [{"type": "text_link", "offset": 0, "length": 4, "url": LINK}],
    },
    "link preview": {"text": "Look", "link_preview_options": {"url": LINK}},
    "bare link preview": {"text": "Look", "link_preview_options": {"url": "casino.example"}},
    "button": keyboard(text=WORDS, callback_data="x"),
    "button link": keyboard(text="Open", url=LINK),
    "poll": {"poll": poll(question=WORDS)},
    "poll option": {"poll": poll(option=WORDS)},
    "checklist": {"checklist": {"title": "To do", "tasks": [{"id": 1, "text": WORDS}]}},
    "contact": {"contact": {"phone_number": "+100", "first_name": WORDS}},
    "venue": {
        "venue": {
            "location": {"latitude": 1.0, "longitude": 1.0},
            "title": "Here",
            "address": WORDS,
        }
    },
    "file name": {"document": FILE | {"file_name": f"{WORDS}.pdf"}},
    "video name": {"video": CLIP | {"file_name": f"{WORDS}.mp4"}},
    "outside quote": {
        "text": "Look",
        "quote": {"text": WORDS, "position": 0},
        "external_reply": {"origin": origin(ELSEWHERE), "chat": ELSEWHERE, "message_id": 1},
    },
    "forward's origin": {"text": "Look", "forward_origin": origin(ELSEWHERE | {"title": WORDS})},
    "rich message": rich(["golden ", {"type": "bold", "text": "casino"}, " bonus"]),
    "rich link": rich({"type": "url", "text": "Look", "url": LINK}),
}


@pytest.mark.parametrize("fields", HIDING_PLACES.values(), ids=HIDING_PLACES)
async def test_every_part_is_screened_and_taught_alike(group, fields):
    taught = await group.member.says(**fields)
    await group.admin.says("/teach offer", reply_to=taught)
    [(_, text)] = await group.examples()
    assert "casino" in text

    await group.admin.says(f"/block {WORDS}, casino.example")
    assert (await group.member.says(**fields)).deleted


@pytest.mark.parametrize("command", ["/start", "/x", "/label", "/teach spam", "/help@other_bot"])
async def test_an_advertisement_after_a_command_is_removed_unanswered(deleting, command):
    post = await deleting.member.says(f"{command} {AD}")
    assert post.deleted
    assert post.replies == []
    assert await deleting.examples() == [("spam", AD)]


async def test_an_edit_into_spam_is_removed(deleting):
    post = await deleting.member.says(HARMLESS)
    await deleting.member.edits(post, AD)
    assert post.deleted


async def test_many_edits_are_one_strike(group, moderate):
    await moderate(group, "spam warn")
    await group.admin.says("/strikes 2 ban")
    post = await group.member.says(AD)
    edits = [await group.member.edits(post, AD + "!" * count) for count in (1, 2, 3)]
    assert not group.member.banned
    assert [edit.sent for edit in edits] == [[], [], []]


async def test_an_edit_outdates_the_card_that_waits(bot, reviewing):
    await bot.service.teach("spam", OTHER_AD, reviewing.id)
    post = await reviewing.member.says(AD)
    await reviewing.member.edits(post, OTHER_AD)
    old, new = reviewing.admin.inbox
    assert OTHER_AD in new.text
    assert "changed" in (await reviewing.admin.presses(old, "Not spam")).answer


async def test_a_post_that_was_let_through_is_checked_again_when_edited(group):
    await group.admin.says("/block casino")
    await group.admin.says("/rule /block review")
    post = await group.member.says("We walked past the casino")
    await group.admin.presses(group.admin.inbox[-1], "Dismiss")
    [card] = (await group.member.edits(post, "Join my casino")).sent
    assert "Join my casino" in card.text


async def test_a_reply_to_spam_is_judged_on_its_own_words(reviewing):
    spam = await reviewing.new_member().says(AD)
    quote = {"text": AD, "position": 0}
    assert (await reviewing.member.says("This is a scam", reply_to=spam, quote=quote)).sent == []


async def test_a_quote_from_another_topic_is_not_the_quoters(deleting):
    await deleting.admin.says("/block crypto, casino.example")
    here = deleting.chat.data
    reply = {"origin": origin(ELSEWHERE), "chat": here, "link_preview_options": {"url": LINK}}
    quote = {"text": AD, "position": 0}
    assert not (await deleting.member.says("A scam", external_reply=reply, quote=quote)).deleted


@pytest.mark.parametrize("captions", [(AD, None, None), (None, AD, None), (None, AD, AD)])
async def test_an_album_goes_whole_for_one_strike(deleting, captions):
    await deleting.admin.says("/strikes 2 ban")
    items = await deleting.member.sends_album(*captions)
    assert all(item.deleted for item in items)
    assert not deleting.member.banned
    assert len(deleting.admin.inbox) == 1


async def test_spam_on_one_item_removes_its_album(group):
    items = await group.member.sends_album(AD, None, None)
    await group.admin.says("/spam", reply_to=items[0])
    assert all(item.deleted for item in items)


@pytest.mark.parametrize("name", ["animation.gif.mp4", "video_2025-01-02_10-11-12.mp4"])
async def test_a_cameras_file_name_is_not_learned(group, name):
    clip = await group.member.says(animation=CLIP | {"file_name": name})
    await group.admin.says("/spam", reply_to=clip)
    assert clip.deleted
    assert await group.examples() == []


async def test_a_post_tagged_with_a_topic_is_tagged_again_when_edited_into_spam(bot, group):
    await bot.service.teach("spam", AD, group.id)
    await bot.service.teach("news", HARMLESS, group.id)
    await group.admin.says("/rule news tag")
    post = await group.member.says(HARMLESS)
    await group.member.edits(post, AD)
    assert [message.text for message in group.sent[-2:]] == ["#news", "#spam"]
