"""Where files come from: paths, folders and zip archives."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from fenlei.catalogue import Refusal
from fenlei.files import limits
from fenlei.files.decoding import decode_names
from fenlei.files.options import Options

_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}
_NOTES = {"readme", "license", "licence"}
# A chat's export keeps these beside its result.json, often by the thousand.
_MEDIA = {".jpg", ".jpeg", ".png", ".gif", ".webp", ".tgs", ".mp4", ".webm", ".mov", ".ogg", ".mp3"}
_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    data: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


def open_sources(paths: Sequence[Path]) -> list[Source]:
    """The files at these paths, and the files in these folders."""
    try:
        found = [entry for path in paths for entry in _files_at(path)]
        size_bytes = 0
        for name, path in found:
            size_bytes += path.stat().st_size
            limits.check_size(size_bytes, name)
        return [_read(name, path) for name, path in found]
    except FileNotFoundError as error:
        raise Refusal("file-missing", file=str(error.filename)) from error
    except OSError as error:
        raise Refusal(
            "file-unreadable", file=str(error.filename), cause=str(error.strerror)
        ) from error


def _read(name: str, path: Path) -> Source:
    with path.open("rb") as file:
        data = file.read(limits.FILE_BYTES + 1)  # A pipe does not tell its size.
    limits.check_size(len(data), name)
    return Source(name, data)


def _files_at(path: Path) -> list[tuple[str, Path]]:
    if not path.is_dir():
        return [(path.name, path)]
    found = []
    for file in _walk(path):
        found.append((file.relative_to(path).as_posix(), file))
        limits.check_files(len(found), str(path))
    if not found:
        raise Refusal("file-folder-empty", file=str(path))
    return found


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if _is_wanted(path.name):
            if path.is_file():
                yield path
            elif path.is_dir() and not path.is_symlink():
                yield from _walk(path)


def _is_wanted(name: str) -> bool:
    path = PurePosixPath(name.lower())
    litter = any(part.startswith((".", "~$")) or part in _LITTER for part in path.parts)
    return not litter and path.stem not in _NOTES and path.suffix not in _MEDIA


def is_zip(source: Source) -> bool:
    return source.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unpacked_bytes(source: Source) -> int:
    if not is_zip(source):
        return len(source.data)
    with open_zip(source) as archive:
        return _stated_bytes(archive)


@contextmanager
def open_zip(source: Source) -> Iterator[zipfile.ZipFile]:
    """An archive that is safe to unpack: `zipfile` never reads past a member's stated size."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            members = archive.infolist()
            limits.check_unpacked_size(_stated_bytes(archive), source.name)
            if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
                raise Refusal("file-password", file=source.name)
            if any(member.compress_type > zipfile.ZIP_DEFLATED for member in members):
                raise Refusal("file-compression", file=source.name)
            yield archive
    except Refusal:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise Refusal("file-damaged", file=source.name) from error


def unzip(source: Source, options: Options) -> list[Source]:
    with open_zip(source) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and _is_wanted(m.filename)]
        limits.check_files(len(members), source.name)
        if not members:
            raise Refusal("file-folder-empty", file=source.name)
        names = _member_names(members, source.name, options)
        return [Source(name, archive.read(m)) for name, m in zip(names, members, strict=True)]


def _stated_bytes(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def _member_names(members: list[zipfile.ZipInfo], file: str, options: Options) -> list[str]:
    """Windows writes names in its own code page, which `zipfile` takes for cp437."""
    unmarked = [m.orig_filename for m in members if not m.flag_bits & _UTF8_FLAG]
    decoded = decode_names([name.encode("cp437") for name in unmarked], file, options)
    respelled = dict(zip(unmarked, decoded, strict=True))
    return [respelled.get(m.orig_filename, m.filename).replace("\\", "/") for m in members]
