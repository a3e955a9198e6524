"""Frozen values to and from the JSON that storage keeps."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


def dump(value: object) -> dict[str, Any]:
    kind: type = type(value)
    content: dict[str, Any] = _adapter(kind).dump_python(value, mode="json")
    return content


def load(kind: type[T], content: object) -> T:
    value: T = _adapter(kind).validate_python(content)  # type: ignore[arg-type]
    return value


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
