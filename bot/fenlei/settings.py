"""Settings, from the environment or a `.env` file. `.env.example` explains each one."""

import io
import os
import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    AnyUrl,
    BaseModel,
    BeforeValidator,
    Field,
    PositiveInt,
    ValidationError,
)

from fenlei.catalogue import Phrase, Refusal

_PREFIX = "FENLEI_"


class Address(NamedTuple):
    host: str
    port: Annotated[int, Field(ge=1, le=65535)]


def _parsed(parse: Callable[[str], object]) -> BeforeValidator:
    return BeforeValidator(lambda value: parse(value) if isinstance(value, str) else value)


def _address(text: str) -> tuple[str, str]:
    host, _, port = text.rpartition(":")
    return host.strip("[]") or "127.0.0.1", port


def _url(text: str) -> str:
    AnyUrl(text)  # Raises if the host or the port is malformed.
    return text


def _database(url: str) -> str:
    from sqlalchemy import make_url

    make_url(url)  # Raises if the port is malformed.
    scheme, home, path = url.partition(":///~/")
    return f"{scheme}:///{Path.home() / path}" if home else url


def _default_database() -> str:
    return f"sqlite:///{user_data_path('fenlei', appauthor=False) / 'fenlei.db'}"


_Listener = Annotated[Address, _parsed(_address)]
_Ids = Annotated[frozenset[PositiveInt], _parsed(lambda text: re.findall(r"[^\s,，;]+", text))]
_Level = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], _parsed(str.upper)]
_Web = Annotated[str, Field(pattern=r"^https?://\S+$"), AfterValidator(_url)]
_Proxy = Annotated[str, Field(pattern=r"^(https?|socks5h?)://\S+$"), AfterValidator(_url)]
_DATABASE = r"^(sqlite(\+\w+)?:///[^:]|postgres(ql)?(\+\w+)?://)"
_Database = Annotated[str, Field(pattern=_DATABASE), AfterValidator(_database)]


class Settings(BaseModel, frozen=True, hide_input_in_errors=True):
    token: str | None = Field(None, pattern=r"^[0-9]+:[A-Za-z0-9_-]+$", repr=False)
    owners: _Ids = frozenset()
    database_url: _Database = Field(default_factory=_default_database, repr=False)
    api_url: _Web = "https://api.telegram.org"
    proxy: _Proxy | None = Field(None, repr=False)
    open: bool = False
    vectors: str | None = None
    send_limits: bool = True
    webhook_url: _Web | None = None
    webhook_listen: _Listener = Address("127.0.0.1", 8443)
    webhook_secret: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{1,256}$", repr=False)
    http_listen: _Listener | None = None
    http_key: str | None = Field(None, pattern=r"^[!-~]+$", repr=False)
    log_level: _Level = "INFO"

    @classmethod
    def load(cls, env_file: Path = Path(".env"), **overrides: Any) -> Self:
        """The overrides, then the environment, then the file. An empty value is no value."""
        found = _ours(_read(env_file)) | _ours(os.environ)
        for name in found.keys() - cls.model_fields.keys():
            # Other names pass: Kubernetes, for one, sets FENLEI_PORT beside a service so named.
            if meant := get_close_matches(name, cls.model_fields, n=1, cutoff=0.8):
                raise Refusal("setting-unknown", name=_variable(name), meant=_variable(meant[0]))
        try:
            return cls.model_validate(found | overrides)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            cure = Phrase(f"setting-{name.replace('_', '-')}")
            raise Refusal("setting-invalid", name=_variable(name), cure=cure) from None


def _variable(name: str) -> str:
    return _PREFIX + name.upper()


def _ours(variables: Mapping[str, str]) -> dict[str, str]:
    return {
        name[len(_PREFIX) :].lower(): value.strip()
        for name, value in variables.items()
        if name.upper().startswith(_PREFIX) and value.strip()
    }


def _read(env_file: Path) -> dict[str, str]:
    if not env_file.is_file():
        return {}
    from dotenv.parser import parse_stream

    variables = {}
    for key, value, (source, _), _ in parse_stream(io.StringIO(_text(env_file), newline=None)):
        if key and value is not None:
            variables[key] = value
        elif setting := re.match(rf"\s*(?:\w+ +)?({_PREFIX}\w+)", source, re.IGNORECASE | re.ASCII):
            raise Refusal("env-line-broken", path=str(env_file), name=setting[1])
    return variables


def _text(env_file: Path) -> str:
    from charset_normalizer import from_path

    try:
        text = from_path(env_file, cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"]).best()
    except OSError as error:
        raise Refusal("env-unreadable", path=str(env_file), cause=str(error.strerror)) from None
    if text is None:
        raise Refusal("env-undecodable", path=str(env_file))
    return str(text)
