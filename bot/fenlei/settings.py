"""Settings, from the environment or a `.env` file. `.env.example` explains each one."""

import io
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, Field, PositiveInt, ValidationError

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


def _default_database() -> str:
    return f"sqlite:///{user_data_path('fenlei', appauthor=False) / 'fenlei.db'}"


_Listener = Annotated[Address, _parsed(_address)]
_Ids = Annotated[frozenset[PositiveInt], _parsed(lambda text: re.findall(r"[^\s,，;]+", text))]
_Level = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], _parsed(str.upper)]
_DATABASE = r"^(sqlite(\+\w+)?:///[^:]|postgres(ql)?(\+\w+)?://)"


class Settings(BaseModel, frozen=True, hide_input_in_errors=True):
    token: str | None = Field(None, pattern=r"^[0-9]+:[A-Za-z0-9_-]+$", repr=False)
    owners: _Ids = frozenset()
    database_url: str = Field(default_factory=_default_database, pattern=_DATABASE, repr=False)
    api_url: str = Field("https://api.telegram.org", pattern=r"^https?://\S+$")
    proxy: str | None = Field(None, pattern=r"^(https?|socks5h?)://\S+$", repr=False)
    open: bool = False
    vectors: str | None = None
    send_limits: bool = True
    webhook_url: str | None = Field(None, pattern=r"^https?://\S+$")
    webhook_listen: _Listener = Address("127.0.0.1", 8443)
    webhook_secret: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{1,256}$", repr=False)
    http_listen: _Listener | None = None
    http_key: str | None = Field(None, pattern=r"^[!-~]+$", repr=False)
    log_level: _Level = "INFO"

    @classmethod
    def load(cls, env_file: Path = Path(".env"), **overrides: Any) -> Self:
        """The overrides, then the environment, then the file. An empty value is no value."""
        found = {
            name.upper().removeprefix(_PREFIX).lower(): value.strip()
            for source in (_read(env_file), os.environ)
            for name, value in source.items()
            if name.upper().startswith(_PREFIX) and value and value.strip()
        }
        try:
            return cls.model_validate(found | overrides)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            cure = Phrase(f"setting-{name.replace('_', '-')}")
            raise Refusal("setting-invalid", name=_PREFIX + name.upper(), cure=cure) from None


def _read(env_file: Path) -> dict[str, str | None]:
    if not env_file.is_file():
        return {}
    from charset_normalizer import from_path
    from dotenv import dotenv_values

    try:
        text = from_path(env_file, cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"]).best()
    except OSError as error:
        raise Refusal("env-unreadable", path=str(env_file), cause=str(error.strerror)) from None
    if text is None:
        raise Refusal("env-undecodable", path=str(env_file))
    return dotenv_values(stream=io.StringIO(str(text), newline=None), interpolate=False)
