import pytest

from fenlei import limits
from fenlei.catalogue import Refusal
from fenlei.moderation import Rules
from fenlei.moderation.lists import Lists, list_entry


def entry_broken(text, blocked, allowed=(), links=()):
    lists = Lists(tuple(blocked), tuple(allowed))
    return lists.blocked_entry(lists.without_allowed(text), links)


@pytest.mark.parametrize(
    ("given", "entry"),
    [
        (" Free  Money ", "free money"),
        ("刷单", "刷单"),
        ("HTTPS://www.Bad.example:8080/offer?x=1", "bad.example"),
        ("t.me", "t.me"),
        ("https://telegram.me/s/Ours/12", "t.me/ours"),
        ("https://t.me/+AbC-1", "t.me/+abc-1"),
        ("t.me/joinchat/AbC", "t.me/joinchat/abc"),
        ("@seller", "@seller"),
        ("and/or", "and/or"),
    ],
)
def test_an_entry_is_a_phrase_or_a_site(given, entry):
    assert list_entry(given) == entry


@pytest.mark.parametrize("given", ["\u200b", "x" * (limits.LIST_ENTRY_CHARACTERS + 1)])
def test_an_unusable_entry_is_refused(given):
    with pytest.raises(Refusal):
        list_entry(given)


@pytest.mark.parametrize(
    ("entry", "text", "matches"),
    [
        ("cat", "my CAT!", True),
        ("cat", "a category", False),
        ("cat", "买cat粮", True),
        ("free money", "ＦＲＥＥ\n mo\u200bney", True),
        ("刷单", "招人刷單了", True),
        ("кот", "котлета", False),
        ("c++", "I write c++ daily", True),
        ("a.*b", "a and b", False),
        ("bad.example", "see bad.example.", True),
        ("bad.example", "访问shop.BAD.example/x领取", True),
        ("bad.example", "see notbad.example", False),
        ("bad.example", "see bad.example.org", False),
        ("t.me", "t.me/anyone", True),
        ("t.me/them", "telegram.me/Them/5", True),
        ("t.me/them", "t.me/theme", False),
    ],
)
def test_what_a_blocked_entry_matches(entry, text, matches):
    assert entry_broken(text, [entry]) == (entry if matches else None)


@pytest.mark.parametrize(
    ("link", "is_allowed"),
    [
        ("https://good.example/page", True),
        ("docs.good.example", True),
        ("https://t.me/ours/7", True),
        ("https://t.me/theirs", False),
        ("https://good.example.bad.example", False),
        ("https://good.example@bad.example", False),
        ("https://bad.example/good.example", False),
        ("https://bad.example\\@good.example", False),
        ("tg://resolve?domain=good.example", False),
    ],
)
def test_only_an_allowed_site_passes_a_block_on_all_links(link, is_allowed):
    broken = entry_broken(f"see {link}", ["*"], ["good.example", "t.me/ours"], [link])
    assert broken == (None if is_allowed else "*")


@pytest.mark.parametrize(
    ("text", "broken"),
    [("Casino Royale", None), ("Casino Royale at my casino", "casino")],
)
def test_an_allowed_phrase_excuses_only_itself(text, broken):
    assert entry_broken(text, ["casino"], ["casino royale"]) == broken


def test_an_entry_is_on_one_list_at_a_time():
    rules = Rules().with_blocked(["a", "b"]).with_allowed(["b"]).with_blocked(["a"])
    assert (rules.blocked, rules.allowed) == (("a",), ("b",))


def test_a_full_list_takes_no_more():
    full = Rules().with_blocked([f"word{number}" for number in range(limits.LIST_ENTRIES)])
    with pytest.raises(Refusal):
        full.with_blocked(["another"])
