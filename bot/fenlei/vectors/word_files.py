"""Files in word2vec's text and binary formats."""

import re
import zlib
from pathlib import Path
from typing import Any

from fenlei.catalogue import Refusal
from fenlei.vectors.encoder import Vectors
from fenlei.vectors.runtime import digest, library
from fenlei.vectors.words import WordVectors

# Published files run to millions of words, commonest first. The tail costs gigabytes for little.
MOST_WORDS = 500_000
MOST_DIMENSIONS = 4_096
LARGEST_NUMBER = 1e9

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?[ \t]*\d+[ \t]+(\d+)[ \t\r]*\n")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_TEXT_ROW = re.compile(rb"[^ \n]*( [-+.\deE]+)+[ \r]*(\n|\Z)")
_PICKLE = b"\x80"


def read_word_vectors(path: Path) -> WordVectors:
    """Read either format, compressed or not. The text format may lack its header, as GloVe's do."""
    try:
        keyed = _load(path)
        identity = f"words:{digest([path])}"
    except Refusal:
        raise
    except PermissionError as error:
        raise Refusal("vectors-file-forbidden", name=str(path)) from error
    except (ValueError, TypeError, EOFError, OSError, zlib.error) as error:
        raise Refusal("vectors-file-unreadable", name=str(path)) from error
    words = list(keyed.key_to_index)  # A repeated word leaves an empty row at the end.
    if not _is_sane(keyed.vectors):
        raise Refusal("vectors-file-unreadable", name=str(path))
    # The original tool cuts long words in mid-character, so a few broken ones are usual.
    if sum("\ufffd" in word for word in words) > len(words) / 10:
        raise Refusal("vectors-file-not-utf8", name=str(path))
    return WordVectors(words, keyed.vectors[: len(words)], identity)


def _load(path: Path) -> Any:
    gensim = library("gensim", "word2vec")
    # gensim takes a name such as s3://… for an address, which an absolute path cannot be.
    name = str(path.absolute())
    with gensim.utils.open(name, "rb") as file:
        start = file.read(1 << 17)
    if start.startswith(_PICKLE):
        raise Refusal("vectors-file-pickled", name=str(path))
    header = _HEADER.match(start)
    if header and int(header[1]) > MOST_DIMENSIONS:
        raise ValueError("too many dimensions")
    return gensim.models.KeyedVectors.load_word2vec_format(
        name,
        binary=bool(header and _is_binary(start[header.end() :])),
        no_header=not header,
        encoding="utf-8-sig",
        unicode_errors="replace",
        limit=MOST_WORDS,
    )


def _is_binary(rows: bytes) -> bool:
    return not _TEXT_ROW.match(rows) and bool(_CONTROL.search(rows))


def _is_sane(vectors: Vectors) -> bool:
    """Whether there are numbers, none of them NaN or large enough for a sum to overflow."""
    return bool(vectors.size and -LARGEST_NUMBER < vectors.min() <= vectors.max() < LARGEST_NUMBER)
