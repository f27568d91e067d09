"""What an install would change. Every file is read and checked before any is written."""

from __future__ import annotations

import contextlib
import copy
import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files import json_edit, jsonc
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.base.files.write import is_write_protected, write_json

# Claude Code's own state file grows to many megabytes.
_MOST_BYTES = 100_000_000
_OUR_FOLDERS = {"commands", "skills", "plugins"}
"""These, and the folders in them, go when we leave them empty."""


def text_of(path: Path) -> str:
    """Empty for a file that is missing or cannot be read."""
    try:
        return decode(read_bytes(path, _MOST_BYTES) or b"")[0]
    except Unreadable:
        return ""


def json_of(path: Path) -> dict[str, Any]:
    with contextlib.suppress(ValueError):
        if isinstance(value := jsonc.loads(text_of(path)), dict):
            return value
    return {}


class _Change(NamedTuple):
    before: bytes | None
    after: bytes | None
    what: str
    is_program: bool


class Plan:
    def __init__(self, inside: Path | None = None) -> None:
        """Files may not lead out of `inside`: a project's may have come with a clone."""
        self._inside = inside
        self.changes: dict[Path, _Change] = {}
        self.moves: dict[Path, Path] = {}
        """Made before the changes."""
        self._state: dict[Path, object] = {}
        self.notes: list[str] = []
        """For the user."""

    def refusal(self, path: Path, why: object) -> Refused:
        return Refused(f"{path} was left as it is: {str(why).rstrip('.')}. Mend it, then run this again.")

    def read(self, path: Path) -> str:
        if self._inside and not path.resolve().is_relative_to(self._inside):
            raise self.refusal(path, "it is a link out of the project")
        try:
            return decode(read_bytes(path, _MOST_BYTES) or b"")[0]
        except Unreadable as error:
            raise self.refusal(path, error) from None

    def write(self, path: Path, text: str | None, what: str, *, is_program: bool = False) -> None:
        """None deletes the file, unless it is a link, which is left empty."""
        before = None
        if path not in self.moves:
            self.read(path)
            before = read_bytes(path, _MOST_BYTES)
        after = None if text is None and not path.is_symlink() else decode(before or b"")[1].encode(text or "")
        if after != before:
            if is_write_protected(path):
                raise self.refusal(path, "it is write-protected")
            self.changes[path] = _Change(before, after, what, is_program)

    @contextlib.contextmanager
    def json(self, path: Path, what: str) -> Iterator[dict[str, Any]]:
        """Yields the file's content, to be changed in place. A file that is left with nothing goes."""
        text = self.read(path)
        try:
            old = jsonc.loads(text)
            json.dumps(old, allow_nan=False)
            if not isinstance(old, dict):
                raise ValueError("it should hold one JSON object")
            yield (new := copy.deepcopy(old))
            if new != old:
                text = json_edit.edited(text, new)
                self.write(path, text if text.strip() != "{}" or path.is_symlink() else None, what)
        except (ValueError, RecursionError) as error:
            raise self.refusal(path, f"it cannot be understood ({error})") from None

    def remember(self, path: Path, value: object) -> None:
        """In our own state. None forgets."""
        self._state[path] = value

    def apply(self) -> None:
        for path, value in self._state.items():
            write_json(path, value) if value else path.unlink(missing_ok=True)
        for path, target in self.moves.items():
            os.replace(path, target)
        for path, change in self.changes.items():
            if not replace_if_unchanged(path, change.before, change.after, most_bytes=_MOST_BYTES):
                raise Refused(f"{path} was changed by another program just now. Run this again.")
            if change.after is None:
                with contextlib.suppress(OSError):
                    for folder in itertools.takewhile(
                        lambda folder: _OUR_FOLDERS & set(folder.parts[-2:]), path.parents
                    ):
                        folder.rmdir()
            elif change.after and change.is_program:
                os.chmod(path, path.stat().st_mode | 0o100)

    def report(self, *, dry_run: bool) -> Iterator[str]:
        """A line for each file; for commands and skills, one for each folder."""
        yield from (f"{'would move' if dry_run else 'moved'} {path} to {to}" for path, to in self.moves.items())
        grouped: dict[tuple[str, str], list[Path]] = {}
        for path, change in self.changes.items():
            verb = "remove" if change.after is None else "write" if change.before is None else "change"
            done = {"remove": "removed", "write": "wrote", "change": "changed"}[verb]
            grouped.setdefault((f"would {verb}" if dry_run else done, change.what), []).append(path)
        for (verb, what), paths in grouped.items():
            where = paths[0] if len(paths) == 1 else f"{len(paths)} files in {os.path.commonpath(paths)}"
            yield f"{verb} {where} ({what})"


def put(tree: dict[str, Any], keys: tuple[str, ...], value: Any) -> None:
    """Set a nested value. An empty one takes the key out, with the objects that this leaves empty."""
    key, *rest = keys
    if rest:
        inner = tree.get(key, {})
        if not isinstance(inner, dict):
            raise ValueError(f"`{key}` should be an object")
        was_empty = not inner
        put(inner, tuple(rest), value)
        if inner or not was_empty:
            put(tree, (key,), inner)
    elif value or value is False:
        tree[key] = value
    else:
        tree.pop(key, None)


def get(tree: Any, keys: tuple[str, ...], default: Any) -> Any:
    """Raises ValueError if the value is not of the default's type."""
    for key in keys:
        if not isinstance(tree, dict):
            raise ValueError(f"what holds `{key}` should be an object")
        if key not in tree:
            return default
        tree = tree[key]
    if not isinstance(tree, type(default)):
        raise ValueError(f"`{'.'.join(keys)}` should be {'a list' if default == [] else 'an object'}")
    return tree
