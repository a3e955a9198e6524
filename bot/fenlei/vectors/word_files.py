"""Files in word2vec's text and binary formats."""

import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from fenlei.catalogue import Refusal
from fenlei.vectors.encoder import Vectors
from fenlei.vectors.runtime import digest, library
from fenlei.vectors.words import WordVectors

# Published files run to millions of words, commonest first. The tail costs gigabytes for little.
MOST_WORDS = 500_000
MOST_DIMENSIONS = 4_096
LARGEST_NUMBER = 1e9

_HEADER = re.compile(rb"\s*(?P<words>\d+)[ \t]+(?P<dimensions>\d+)[ \t\r]*\n")
_NUMBER = re.compile(rb"[-+]?\.?\d[-+.\deE]*")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_PICKLE = b"\x80"

Table = tuple[list[str], Vectors]


def read_word_vectors(path: Path) -> WordVectors:
    """Read either format, compressed or not. The text format may lack its header, like GloVe."""
    try:
        words, vectors = _read(path)
    except Refusal:
        raise
    except PermissionError as error:
        raise Refusal("vectors-file-forbidden", name=str(path)) from error
    except (ValueError, EOFError, OSError, zlib.error) as error:
        raise Refusal("vectors-file-unreadable", name=str(path)) from error
    # NaN fails these comparisons too. Either would spoil every sum that it entered.
    if not (vectors.size and -LARGEST_NUMBER < vectors.min() <= vectors.max() < LARGEST_NUMBER):
        raise Refusal("vectors-file-unreadable", name=str(path))
    # The original tool cuts long words in mid-character, so a few broken ones are usual.
    if sum("\ufffd" in word for word in words) > len(words) / 10:
        raise Refusal("vectors-file-not-utf8", name=str(path))
    return WordVectors(words, vectors, f"words:{digest([path])}")


def _read(path: Path) -> Table:
    # gensim takes a name such as s3://… for an address, which an absolute path cannot be.
    with library("gensim", "word2vec").utils.open(str(path.absolute()), "rb") as file:
        start = file.read(1 << 17).removeprefix(BOM_UTF8)
        if start.startswith(_PICKLE):
            raise Refusal("vectors-file-pickled", name=str(path))
        header = _HEADER.match(start)
        rows = start[header.end() :] if header else start
        first_row = rows.lstrip().partition(b"\n")[0].split()
        dimensions = int(header["dimensions"]) if header else len(first_row) - 1
        if not 0 < dimensions <= MOST_DIMENSIONS:
            raise ValueError("no usable dimensions")
        numbers = sum(bool(_NUMBER.fullmatch(field)) for field in first_row[1:])
        if header and numbers != dimensions and _CONTROL.search(rows):
            return _read_binary(path)
        file.seek(0)
        promised = int(header["words"]) if header else None
        return _read_text(file, dimensions, promised, str(path))


def _read_binary(path: Path) -> Table:
    keyed = library("gensim", "word2vec").models.KeyedVectors.load_word2vec_format(
        str(path.absolute()), binary=True, unicode_errors="replace", limit=MOST_WORDS
    )
    # A repeated word leaves an empty row at the end.
    return list(keyed.key_to_index), keyed.vectors[: len(keyed.key_to_index)]


def _read_text(file: Iterable[bytes], dimensions: int, promised: int | None, name: str) -> Table:
    """gensim's own reader fails on empty lines and on words with spaces, and names no line."""
    words, numbers = [], bytearray()
    for number, line in islice(_lines(file), int(promised is not None), None):
        try:
            word, vector = _row(line, dimensions)
        except ValueError:
            raise Refusal("vectors-file-line", name=name, line=number, count=dimensions) from None
        words.append(word)
        numbers += vector.tobytes()
        if len(words) == MOST_WORDS:
            break
    if len(words) < min(promised or 0, MOST_WORDS):
        raise EOFError
    return words, np.frombuffer(numbers, np.float32).reshape(-1, dimensions)


def _lines(file: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    lines = enumerate((line.removeprefix(BOM_UTF8).strip() for line in file), start=1)
    return ((number, line) for number, line in lines if line)


def _row(line: bytes, dimensions: int) -> tuple[str, Vectors]:
    word, *numbers = line.rsplit(maxsplit=dimensions)
    if len(numbers) < dimensions or any(map(_NUMBER.fullmatch, word.split()[1:])):
        raise ValueError("too few or too many numbers")
    return word.decode(errors="replace"), np.array(list(map(float, numbers)), np.float32)
