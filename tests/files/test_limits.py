import json
import struct

import pytest

from fenlei.files import limits


@pytest.mark.parametrize(
    ("limit", "key"),
    [
        ("FILE_BYTES", "file-too-large"),
        ("UNPACKED_BYTES", "file-unpacks-too-large"),
        ("FILES", "file-too-many-files"),
        ("ROWS", "file-too-many-rows"),
        ("LINES", "file-too-many-rows"),
        ("CELLS", "file-too-many-cells"),
    ],
)
def test_each_limit_is_refused_by_name(refusal, zipped, monkeypatch, limit, key):
    monkeypatch.setattr(limits, limit, 3)
    data = zipped({f"{name}.csv": "label,text\na,1\na,2\na,3\n" for name in "abcd"})
    assert refusal("a.zip", data).phrase.key == key


def test_the_row_limit_does_not_count_the_header(read, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 2)
    assert len(read("a.csv", "label,text\na,1\n\na,2\n")) == 2


def test_a_workbook_is_measured_unpacked(refusal, xlsx, monkeypatch):
    data = xlsx(Sheet1=[["x" * 30_000]])
    monkeypatch.setattr(limits, "UNPACKED_BYTES", len(data) * 2)
    assert refusal("a.xlsx", data).phrase.key == "file-unpacks-too-large"


@pytest.mark.parametrize("cell", ["XFD1048576", "A1048576", "XFD5000"])
def test_one_far_away_cell_is_refused(refusal, xlsx, cell):
    data = xlsx(lambda sheet: sheet.write(cell, "stray"), Sheet1=[["word"]])
    assert refusal("a.xlsx", data).phrase.key == "file-sheet-too-large"


def test_objects_that_share_no_keys_count_as_a_wide_table(refusal):
    items = [{f"key{number}": "x"} for number in range(3000)]
    assert refusal("a.json", json.dumps(items)).phrase.key == "file-too-many-cells"


def test_too_many_categories_point_at_the_columns(refusal):
    text = "label,text\n" + "".join(f"c{number},x\n" for number in range(501))
    assert "--columns" in str(refusal("a.csv", text))


def test_an_old_workbook_is_measured_before_it_is_loaded(refusal):
    dimensions = struct.pack("<HHIIHHH", 0x200, 14, 0, 65_536, 0, 256, 0)
    assert refusal("a.xls", b"\xd0\xcf\x11\xe0" + dimensions).phrase.key == "file-sheet-too-large"
