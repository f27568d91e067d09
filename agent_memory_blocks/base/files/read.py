"""Read a text file as an editor saved it, or say why that cannot be done safely."""

from __future__ import annotations

import codecs
import json
import os
import stat
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Unreadable


class Encoding(NamedTuple):
    """A file's text encoding, with the byte order mark that the file starts with, if any."""

    name: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.name)


def printable(name: str | Path) -> str:
    """A file name that is safe to print. Bytes in it that are not valid text become `?`."""
    return str(name).encode("utf-8", "replace").decode("utf-8")


def check_name(name: str) -> None:
    if printable(name) != name:
        raise Unreadable("its name is not UTF-8. Rename it")


def read_bytes(path: str | Path, max_bytes: int = limits.FILE_BYTES) -> bytes | None:
    """A regular file's content, or None if there is no file. Raises Unreadable for any other problem."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not a regular file. Move it away")
        if status.st_size > max_bytes:
            raise Unreadable(f"it is larger than {max_bytes:,} bytes. Split or shorten it")
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        if os.path.islink(path):
            raise Unreadable("it is a link to a file that does not exist. Fix or remove the link") from None
        return None
    except OSError as error:
        raise Unreadable(f"{error.strerror}. Check the path and its permissions") from None


def _encoding_of(data: bytes) -> Encoding:
    """Detect the encoding, with an explicit byte order so that an edit can write the file back in the same form."""
    name: str = json.detect_encoding(data)
    mark = data[: len("".encode(name))]
    if not mark and not data[:8].decode(name, "replace")[:2].isascii():
        return Encoding()  # more likely UTF-8 with a stray NUL, which would read as noise in a wide encoding
    if name in ("utf-16", "utf-32"):
        name += "-le" if mark.startswith(codecs.BOM_LE) else "-be"
    return Encoding(name.removesuffix("-sig"), mark)


def decode(data: bytes) -> tuple[str, Encoding]:
    """Decode UTF-8, UTF-16 or UTF-32. Legacy code pages cannot be told apart, so they raise Unreadable."""
    encoding = _encoding_of(data)
    content = data[len(encoding.mark) :]
    try:
        text = content.decode(encoding.name)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"line {line} is not {encoding.name.upper()} text. Save the file as UTF-8") from None
    if "\0" in text:
        raise Unreadable("it holds NUL bytes, so it is not text in a known encoding. Save the file as UTF-8")
    return text, encoding
