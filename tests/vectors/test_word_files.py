import bz2
import gzip
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest

from fenlei.catalogue import Refusal
from fenlei.vectors import load_encoder, word_files
from tests.vectors.extras import needs_extras

pytestmark = needs_extras

ROWS = {"退款": (3, 4), "refund": (1, 0), "weather": (0, -0.5)}
LINES = "".join(f"{word} {x} {y}\n" for word, (x, y) in ROWS.items())
TEXT = f"3 2\n{LINES}".encode()
BINARY = b"3 2\n" + b"".join(
    f"{word} ".encode() + struct.pack("<2f", *row) + b"\n" for word, row in ROWS.items()
)


@pytest.fixture
def load(tmp_path):
    def load(content, name="vectors"):
        (tmp_path / name).write_bytes(content)
        return load_encoder(str(tmp_path / name))

    return load


FORMS = {
    "text": TEXT,
    "binary": BINARY,
    "headless": LINES.encode(),
    "windows": b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n"),
    "trailing-spaces": TEXT.replace(b"\n", b" \n") + b"\n",
    "tabs-and-gaps": LINES.replace(" ", "\t").replace("\n", "\n \n").encode(),
    "word-with-spaces": f"{LINES}. . . 1 1\n".encode(),
    "repeated-binary": BINARY.replace(b"3 2", b"4 2") + b"refund " + struct.pack("<2f", 0, 1),
    "repeated-word": f"4 2\n{LINES}refund 0 1\n".encode(),
    "text.bz2": bz2.compress(TEXT),
    "binary.gz": gzip.compress(BINARY),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_published_form_gives_the_same_vectors(load, name):
    rows = load(FORMS[name], name).encode(list(ROWS))
    assert rows == pytest.approx(np.array([[0.6, 0.8], [1, 0], [0, -1]]))


DAMAGED = {
    "empty": b"",
    "no-words": b"0 2\n",
    "word-list": b"hello\nthere\n",
    "short-text": TEXT.replace(b"3 2", b"4 2"),
    "short-binary": BINARY[:-4],
    "not-a-number": TEXT.replace(b"1 0", b"nan 0"),
    "huge-header": b"999999999 999999999\n",
    "cut.gz": gzip.compress(TEXT)[:-12],
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_refused(load, name):
    with pytest.raises(Refusal, match="not in word2vec's text or binary format"):
        load(DAMAGED[name], name)


@pytest.mark.parametrize("numbers", [b"", b"1", b"1 0 0", b"1,0 0,0"])
def test_a_bad_line_is_named(load, numbers):
    with pytest.raises(Refusal, match="Line 3 of"):
        load(TEXT.replace(b"1 0", numbers))


def test_another_encoding_is_refused_rather_than_garbled(load):
    with pytest.raises(Refusal, match="not UTF-8"):
        load(TEXT.decode().encode("gbk"))


def test_a_pickle_is_never_run(load, tmp_path):
    class Toucher:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    with pytest.raises(Refusal, match="is a pickle"):
        load(pickle.dumps(Toucher()), "word2vec.model")
    assert not (tmp_path / "ran").exists()


def test_identity_follows_the_content_and_not_the_name(load):
    identity = load(TEXT, "first").identity
    assert load(TEXT, "second").identity == identity
    assert load(TEXT.replace(b"3 4", b"4 3"), "first").identity != identity


@pytest.mark.parametrize("name", ["text", "binary"])
def test_only_the_commonest_words_of_a_huge_file_are_kept(load, name, monkeypatch):
    monkeypatch.setattr(word_files, "MOST_WORDS", 2)
    assert load(FORMS[name]).encode(list(ROWS)).any(axis=1).tolist() == [True, True, False]
