"""What both kinds of vectors need from the machine: their library, cores and a file's digest."""

import hashlib
import logging
import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from fenlei.catalogue import Refusal


def library(name: str, extra: str) -> Any:
    """Import an extra's library, and quiet its running commentary."""
    try:
        module = import_module(name)
    except ModuleNotFoundError as error:
        raise Refusal("vectors-extra-missing", extra=extra) from error
    logging.getLogger(name).setLevel(logging.ERROR)
    return module


def spare_cores() -> int:
    """One core is left to the event loop, and batches of short texts gain little past four."""
    return min(4, max(1, (os.cpu_count() or 1) - 1))


def digest(paths: Iterable[Path]) -> str:
    """A short fingerprint of the files' contents, wherever they lie."""
    whole = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:16]
