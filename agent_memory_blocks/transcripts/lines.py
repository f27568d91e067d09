"""Stream the lines and JSON records of a file, which may be compressed or damaged."""

from __future__ import annotations

import codecs
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

from pydantic_core import from_json

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import read_bytes
from agent_memory_blocks.transcripts import skips

if TYPE_CHECKING:
    import io

    from agent_memory_blocks.transcripts.fields import Record
    from agent_memory_blocks.transcripts.transcript import SkipCounts

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_BUFFER_BYTES = 65_536


def _bounded_lines(file: IO[bytes] | io.BufferedIOBase, skipped: SkipCounts) -> Iterator[bytes]:
    limit = limits.TRANSCRIPT_RECORD_BYTES
    if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
        file.seek(0)
    while line := file.readline(limit):
        if len(line) < limit:
            yield line
        else:
            skipped[skips.OVERSIZED_RECORDS] += 1
            while line and not line.endswith(b"\n"):
                line = file.readline(_BUFFER_BYTES)


def _decompressed_lines(file: IO[bytes], skipped: SkipCounts) -> Iterator[bytes]:
    # Few files are compressed, so the library is loaded only for them.
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        with zstd.ZstdFile(file) as decompressed:
            yield from _bounded_lines(decompressed, skipped)
    except (EOFError, zstd.ZstdError):
        skipped[skips.DAMAGED_FILES] += 1


def read_lines(path: Path, skipped: SkipCounts) -> Iterator[bytes]:
    """The file's lines, with their ends. A line over the limit is passed over, and is never held whole."""
    try:
        if not path.is_file():  # to open a pipe would block
            raise FileNotFoundError(path)
        with open(path, "rb", buffering=_BUFFER_BYTES) as file:
            read = _decompressed_lines if file.read(len(ZSTD_MAGIC)) == ZSTD_MAGIC else _bounded_lines
            file.seek(0)
            yield from read(file, skipped)
    except OSError:
        skipped[skips.UNREADABLE_FILES] += 1


def parse_record(data: bytes) -> Record | None:
    """The JSON object in the data, or None if it is not one."""
    try:
        value = from_json(data)
    except ValueError:
        # The faster parser refuses half of a surrogate pair, which a host leaves when it cuts a text short.
        try:
            value = json.loads(data.decode())
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, dict) else None


def read_object(path: Path) -> Record:
    """A small JSON file beside a transcript. It is empty if the file is missing or cannot be read."""
    try:
        return parse_record(read_bytes(path) or b"") or {}
    except Unreadable:
        return {}


def records_in(lines: Iterable[bytes], skipped: SkipCounts) -> Iterator[Record]:
    for line in lines:
        if (record := parse_record(line)) is not None:
            yield record
        elif not line.isspace():
            skipped[skips.DAMAGED_LINES] += 1


def read_records(path: Path, skipped: SkipCounts) -> Iterator[Record]:
    return records_in(read_lines(path, skipped), skipped)
