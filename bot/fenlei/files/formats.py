"""Telling a file's format, by its content first and its suffix second."""

import re
from collections.abc import Iterator, Sequence

from fenlei.files import delimited, json_files, limits, plain, workbooks
from fenlei.files.decoding import decode
from fenlei.files.options import Options, Unusable
from fenlei.files.sources import Source, is_zip, unzip
from fenlei.files.tables import Table

_ARCHIVE = re.compile(rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b|\xfd7zXZ|BZh\d1AY|.{257}ustar", re.DOTALL)
_BINARY = re.compile(
    rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....W|\{\\rtf|SQLite format 3\0", re.DOTALL
)
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xls")  # Some programs call their TSV .xls.
_MARKUP = re.compile(r"\s*<(!doctype html|html|\?xml)", re.IGNORECASE)


def unpacked(sources: Sequence[Source], options: Options) -> Iterator[Source]:
    """The sources, with each zip replaced by its files."""
    packed_bytes = unpacked_bytes = count = 0
    for source in sources:
        packed_bytes += len(source.data)
        limits.check_size(packed_bytes, source.name)
        files = unzip(source, options) if _is_plain_zip(source) else [source]
        unpacked_bytes += sum(len(file.data) for file in files)
        count += len(files)
        limits.check_unpacked_size(unpacked_bytes, source.name)
        limits.check_files(count, source.name)
        yield from files


def read_tables(source: Source, options: Options) -> list[Table]:
    limits.check_size(len(source.data), source.name)
    if workbooks.is_document(source):
        return workbooks.read_workbook(source)
    if is_zip(source) or _ARCHIVE.match(source.data):
        raise Unusable("file-archive", file=source.name)
    if _BINARY.match(source.data):
        raise Unusable("file-not-text", file=source.name)
    return _read_text(decode(source.data, source.name, options), source, options)


def _is_plain_zip(source: Source) -> bool:
    return is_zip(source) and not workbooks.is_document(source)


def _read_text(text: str, source: Source, options: Options) -> list[Table]:
    if not text or text.isspace():
        raise Unusable("file-empty", file=source.name)
    if _MARKUP.match(text):
        raise Unusable("file-markup", file=source.name)
    if source.suffix in (".json", ".jsonl", ".ndjson") or json_files.is_json(text):
        return json_files.read_json(text, source.name)
    return [_read_lines(plain.split_lines(text, source.name), source, options)]


def _read_lines(lines: list[str], source: Source, options: Options) -> Table:
    if plain.is_fasttext(lines) and source.suffix not in _TABLE_SUFFIXES:
        return plain.read_fasttext(lines, source.name)
    has_category_column = bool(options.columns and options.columns[0])
    is_table = source.suffix in _TABLE_SUFFIXES
    separator = delimited.find_separator(lines, expected=is_table or has_category_column)
    if separator or is_table:
        return delimited.read_delimited(lines, separator, source.name)
    return plain.read_list(lines, source.name)
