import re
from pathlib import Path

import pytest

from fenlei.catalogue import Refusal
from fenlei.settings import Settings

ROOT = Path(__file__).parents[1]
MALFORMED = {
    "TOKEN": ["secret", "bot123:secret", "123:sec ret"],
    "OWNERS": ["@secret", "12,-3"],
    "DATABASE_URL": ["secret.db", "mysql://u:secret@h/d", "postgresql://u:secret@h:port/d"],
    "API_URL": ["secret.test", "http://secret.test:port"],
    "PROXY": ["secret.test:1080", "socks4://secret.test", "socks5://u:secret@h:99999"],
    "OPEN": ["secret"],
    "SEND_LIMITS": ["secret"],
    "WEBHOOK_URL": ["secret.test/hook"],
    "WEBHOOK_LISTEN": ["secret", "0"],
    "WEBHOOK_SECRET": ["a secret"],
    "HTTP_LISTEN": ["secret:99999"],
    "HTTP_KEY": ["a secret"],
    "LOG_LEVEL": ["secret"],
}


def load(text, encoding="utf-8"):
    Path(".env").write_bytes(text.encode(encoding))
    return Settings.load()


def test_example_file_gives_the_defaults():
    assert Settings.load(ROOT / ".env.example") == Settings()


@pytest.mark.parametrize("page", [".env.example", "docs/settings.md"])
def test_every_setting_is_explained(page):
    named = re.findall(r"^(?:\| `)?FENLEI_(\w+)", (ROOT / page).read_text("utf-8"), re.MULTILINE)
    assert {name.lower() for name in named} == Settings.model_fields.keys()


def test_environment_wins_over_the_file_unless_it_is_empty(monkeypatch):
    monkeypatch.setenv("FENLEI_OWNERS", "2")
    monkeypatch.setenv("FENLEI_OPEN", "")
    settings = load("FENLEI_OWNERS=1\nFENLEI_OPEN=true")
    assert (settings.owners, settings.open) == ({2}, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_file_is_read_as_editors_save_it(encoding):
    lines = ["FENLEI_TOKEN = '1:a'", "# 主人的用户编号", "export fenlei_owners=1， 2 # 两位主人"]
    settings = load("\r\n".join(lines), encoding)
    assert (settings.token, settings.owners) == ("1:a", {1, 2})


def test_tilde_is_the_home_folder():
    url = load("FENLEI_DATABASE_URL=sqlite:///~/bot.db").database_url
    assert url == f"sqlite:///{Path.home() / 'bot.db'}"


@pytest.mark.parametrize(
    ("name", "value"), [(name, value) for name, values in MALFORMED.items() for value in values]
)
def test_malformed_setting_is_named_with_its_cure_but_never_quoted(name, value):
    with pytest.raises(Refusal, match=rf"^FENLEI_{name} is malformed\. \w") as refusal:
        load(f"FENLEI_{name}={value}")
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("line", ["FENLEI_TOKEN: 1:a", "FENLEI_TOKEN＝1:a", 'FENLEI_TOKEN="1:a'])
def test_broken_line_is_not_passed_over(line):
    with pytest.raises(Refusal, match="line of FENLEI_TOKEN"):
        load(f"# The token\n\n{line}\n")


def test_misspelt_setting_is_refused_and_others_variables_pass():
    assert load("FENLEI_SERVICE_PORT=80\nFENLEI_PORT=80\nOTHER: 1") == Settings()
    with pytest.raises(Refusal, match="Did you mean FENLEI_OWNERS"):
        load("FENLEI_OWNER=1")


def test_secrets_stay_out_of_the_repr():
    secrets = {"token": "1:secret", "proxy": "http://u:secret@h", "http_key": "secret"}
    assert "secret" not in repr(Settings(**secrets, database_url="postgresql://u:secret@h/d"))
