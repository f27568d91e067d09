"""Private, atomic and durable writes; our own JSON state files; and fingerprints that show a change."""

from __future__ import annotations

import contextlib
import json
import os
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CREATE_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


def make_folder(folder: Path) -> None:
    """Create a folder and its missing parents, each private to the user."""
    if folder.is_dir():
        return
    if folder.parent != folder:
        make_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)
    flush_folder(folder.parent)


def flush_folder(folder: Path) -> None:
    """Make a rename or a removal in the folder durable. Does nothing on Windows and some network file systems."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _flush_file(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # On macOS, fsync does not flush the drive's own cache.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def rename(temporary: Path, target: Path) -> None:
    """Move `temporary` over `target`, retrying for a second on Windows.

    Windows refuses to replace a file while a reader or a virus scanner has it open.
    """
    for _ in range(40 if sys.platform == "win32" else 0):
        with contextlib.suppress(PermissionError):
            return os.replace(temporary, target)
        time.sleep(0.025)
    return os.replace(temporary, target)


@contextlib.contextmanager
def staged(
    path: Path, data: bytes, temporary_name: str | Path | None = None, *, durable: bool = True
) -> Iterator[tuple[Path, Path]]:
    """Flush `data` to a temporary file, by default beside `path`. Yields that file and the one it is to replace.

    A symlink stays a symlink, and a file keeps its permissions. Without `durable`, a power cut may damage it.
    """
    target = Path(os.path.realpath(path))
    make_folder(target.parent)
    temporary = target.parent / (temporary_name or f".{os.urandom(8).hex()}.tmp")
    try:
        temporary.unlink(missing_ok=True)
        with open(os.open(temporary, _CREATE_FLAGS, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            if durable:
                _flush_file(file.fileno())
        with contextlib.suppress(OSError):
            os.chmod(temporary, stat.S_IMODE(target.stat().st_mode))
        yield temporary, target
    except OSError as error:
        error.filename = os.fspath(path)
        raise
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
    if durable:
        flush_folder(target.parent)


def write_atomic(path: Path, data: bytes, temporary_name: str | Path | None = None, *, durable: bool = True) -> None:
    """Replace a file, so that a crash at any point leaves the old content or the new."""
    with staged(path, data, temporary_name, durable=durable) as (temporary, target):
        rename(temporary, target)


def is_write_protected(path: Path) -> bool:
    """Whether the file is read-only. Callers have to check, because a rename would replace it regardless."""
    try:
        return not path.stat().st_mode & 0o222
    except OSError:
        return False


def write_json(path: Path, value: object, temporary_name: str | Path | None = None, *, durable: bool = True) -> None:
    write_atomic(
        path, json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace"), temporary_name, durable=durable
    )


def read_json(path: Path) -> dict[str, Any]:
    """Read one of our own JSON state files. A missing or damaged file reads as an empty object."""
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def append_json(path: Path, value: object) -> None:
    """Append a value to a JSON Lines file."""
    make_folder(path.parent)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab") as file:
        file.write(json.dumps(value).encode("ascii") + b"\n")


def fingerprint_of(status: os.stat_result) -> int:
    """Like `fingerprint`, for a file whose status has already been read."""
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def fingerprint(path: str | Path) -> int | None:
    """A number that changes when the file does, or None when there is no file."""
    try:
        return fingerprint_of(os.stat(path))
    except OSError:
        return None
