"""Arguments, button data and messages that nobody would think of testing one by one."""

ARGUMENTS = (
    *("spam", "ham", "news", "News", "#news", "广告", "城市", "/block", "/flood", "/nothing"),
    *("off", "on", "tag", "react", "review", "warn", "delete", "mute", "ban", "禁言", "zh", "auto"),
    *("expire", "repeats", "remove", "csv", "xlsx", "encoding=gbk", "encoding=hex", "columns=9,"),
    *("0", "1", "3", "-1", "0.5", "95%", "1e9", "nan", "²", "٣", "9" * 19, "-" + "9" * 17),
    *("2h", "0s", "10 分钟", "99999999d", "*", ",", "#", "_", ":", "%", "'", "\\", "(", "{0}", "{"),
    *("<b>", "</code>", "&amp;", "@everyone", "bad.example", "https://[", "t.me/", "=1+1"),
    *("\n", "\u3000", "\0", "\u200b", "\u202e", "\ufdfa" * 60, "İß", "e\u0301", "👨‍👩‍👧"),
    *("x" * 65, "🙂" * 600, "<&>" * 400, "北京欢迎你" * 200),
)
FORMS = {
    "teach": ("news {}", "{} some text"),
    "rename": ("news {}",),
    "merge": ("news spam",),
    "drop": ("news",),
    "keywords": ("spam",),
    "examples": ("", "spam {}"),
    "export": ("", "xlsx"),
    "rule": ("{} tag", "spam {}", "spam mute {}"),
    "strikes": ("2 {}", "{} ban", "expire {}"),
    "flood": ("5 {}", "{} 10s", "repeats {}"),
    "erase": ("",),
}
FIELDS = ("", "0", "1", "2", "-1", "99", "9" * 18, "-" + "9" * 19, "x", "on", "all", "²", "\0", "<")
FILES = (
    ("news.txt", "rates rise again\n北京下雪了"),
    ("@everyone <b>.csv", "text,label\n=1+1,@everyone\nbad.example,<b>"),
    ("two.csv", "a,b\nc,d"),
    ("blank.txt", "\n"),
    ("broken.xlsx", b"PK\3\4"),
    ("broken.json", '{"messages": [1, null, {"text": 2}]}'),
    ("", b"\xff\xfe\0"),
)


def shapes(text, telegram):
    """The fields of each kind of message, with the text wherever that kind has room for one."""
    file = telegram.store(text[:100], b"x")
    moving = file.describe(width=1, height=1, duration=1, file_name=file.name)
    place, elsewhere = {"latitude": 0, "longitude": 0}, {"id": -1001, "type": "channel"}
    hidden = {"type": "hidden_user", "date": 1, "sender_user_name": text}
    link = {"type": "text_link", "offset": 0, "length": 1, "url": "https://bad.example/"}
    return [
        {"text": text},
        {"text": text, "date": 1},
        {"text": text, "forward_origin": hidden},
        {"text": text, "via_bot": telegram.me},
        {"text": "x", "entities": [link], "link_preview_options": {"url": text}},
        {"text": "x", "reply_markup": {"inline_keyboard": [[{"text": text, "url": link["url"]}]]}},
        {"text": "x", "external_reply": {"origin": hidden}, "quote": {"text": text, "position": 0}},
        {"photo": file.as_photo()},
        {"photo": file.as_photo(), "caption": text[:500], "media_group_id": "1"},
        {"animation": moving, "document": file.as_document()},
        {"voice": file.describe(duration=1)},
        {"contact": {"phone_number": "1", "first_name": text}},
        {"location": place, "venue": {"location": place, "title": text, "address": text}},
        {"dice": {"emoji": "🎲", "value": 1}},
        {"story": {"chat": elsewhere, "id": 1}},
        {"rich_message": {"blocks": [{"type": "paragraph", "text": text}]}},
        {"new_chat_title": text[:100]},
    ]
