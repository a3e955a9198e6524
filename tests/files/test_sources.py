import pytest

from fenlei.catalogue import Refusal
from fenlei.files import Source, limits, open_sources, read_examples

LITTER = [".DS_Store", "Thumbs.db", "~$a.xlsx", "__MACOSX/a.txt", ".git/HEAD", "README.md", "1.jpg"]


def test_a_folder_gives_its_files_in_order_without_litter(tmp_path):
    for name in ["b.txt", "a/c.txt", *LITTER]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"word")
    assert open_sources([tmp_path]) == [Source("a/c.txt", b"word"), Source("b.txt", b"word")]


def test_missing_paths_and_empty_folders_are_refused(tmp_path):
    with pytest.raises(Refusal, match=r"no file or folder at .*nowhere"):
        open_sources([tmp_path / "nowhere"])
    with pytest.raises(Refusal, match="holds no files"):
        open_sources([tmp_path])


def test_the_size_limit_counts_all_files(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    for name in "ab":
        (tmp_path / name).write_bytes(b"sixsix")
    with pytest.raises(Refusal, match="past the limit"):
        open_sources([tmp_path])


def test_a_zip_reads_like_a_folder(read, zipped):
    data = zipped({"词表/": "", "词表/产地.txt": "唐山"} | dict.fromkeys(LITTER, "litter"))
    assert read("a.zip", data) == [("产地", "唐山")]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("gbk", ["品种", "产地"]), ("big5", ["品種", "產地"]), ("utf-8", ["品种", "产地"])],
)
def test_names_in_a_zip_may_be_in_the_local_code_page(read, zipped, encoding, names):
    stand_ins = {letter * len(n.encode(encoding)): n for letter, n in zip("XY", names, strict=True)}
    data = zipped({f"{stand_in}.txt": "word" for stand_in in stand_ins})
    for stand_in, name in stand_ins.items():
        data = data.replace(stand_in.encode(), name.encode(encoding))
    assert read("a.zip", data) == [(name, "word") for name in names]


def test_an_unusable_file_among_others_is_only_skipped(zipped):
    data = zipped({"a.txt": "word", "b.pdf": "%PDF-", "c.txt": "", "d.zip": zipped({"e.txt": "x"})})
    reading = read_examples([Source("a.zip", data)])
    assert [row.text for row in reading.rows] == ["word"]
    assert [skipped.place.phrase.plain() for skipped in reading.skipped] == [
        "b.pdf",
        "c.txt",
        "d.zip",
    ]


def test_a_zip_with_a_password_is_refused(refusal, zipped):
    data = bytearray(zipped({"a.txt": "word"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert refusal("a.zip", bytes(data)).phrase.key == "file-password"
