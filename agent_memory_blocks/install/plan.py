"""Collect the changes that an install would make, so that every file is read and checked before any is written."""

from __future__ import annotations

import contextlib
import copy
import itertools
import json
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files import json_edit, jsonc
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.base.files.write import is_write_protected, write_json

# Claude Code's own state file grows to many megabytes.
_MAX_FILE_BYTES = 100_000_000
_REMOVABLE_FOLDERS = {"commands", "skills", "plugins"}
"""These folders and their direct subfolders are removed when we delete their last file, as is any in a project."""


def text_or_empty(path: Path) -> str:
    """A file's text, or an empty string if it is missing or cannot be read."""
    try:
        return decode(read_bytes(path, _MAX_FILE_BYTES) or b"")[0]
    except Unreadable:
        return ""


def json_or_empty(path: Path) -> dict[str, Any]:
    """A file's JSON object, or an empty dict if it does not hold one."""
    with contextlib.suppress(ValueError):
        if isinstance(value := jsonc.loads(text_or_empty(path)), dict):
            return value
    return {}


class _Change(NamedTuple):
    """A planned change to one file. None stands for no file."""

    before: bytes | None
    after: bytes | None
    what: str
    """Describes the change to the user."""
    is_executable: bool


class Plan:
    """Changes to files, none of which is made until `apply` is called."""

    def __init__(self, inside: Path | None = None) -> None:
        """Links that lead out of the folder `inside` are refused, because a cloned project could contain any link."""
        self._inside = inside
        self.changes: dict[Path, _Change] = {}
        self.moves: dict[Path, Path] = {}
        """The new path for each file to rename. Files are renamed before `changes` are made."""
        self.preparations: list[Callable[[], None]] = []
        """Work on our own folders, which is done first and not reported."""
        self._state: dict[Path, object] = {}
        self.notes: list[str] = []
        """Messages to show the user with the report."""

    def refusal(self, path: Path, why: object) -> Refused:
        """The error to raise for a file that cannot be changed safely."""
        return Refused(f"{path} was left as it is: {str(why).rstrip('.')}. Fix it, then run this again.")

    def read(self, path: Path) -> str:
        """A file's text, or an empty string if it is missing. Raises Refused."""
        if self._inside and self._inside in path.parents and not path.resolve().is_relative_to(self._inside):
            raise self.refusal(path, "it is a link out of the project")
        try:
            return decode(read_bytes(path, _MAX_FILE_BYTES) or b"")[0]
        except Unreadable as error:
            raise self.refusal(path, error) from None

    def write(self, path: Path, text: str | None, what: str, *, is_executable: bool = False) -> None:
        """Plan to write a file in its present encoding. A `text` of None deletes it, or empties it if it is a link."""
        before = None
        if path not in self.moves:
            self.read(path)  # only for its checks
            before = read_bytes(path, _MAX_FILE_BYTES)
        after = None
        if text is not None or path.is_symlink():
            _, encoding = decode(before or b"")
            after = encoding.encode(text or "")
        if after != before:
            if is_write_protected(path):
                raise self.refusal(path, "it is write-protected")
            self.changes[path] = _Change(before, after, what, is_executable)

    @contextlib.contextmanager
    def edit_json(self, path: Path, what: str) -> Iterator[dict[str, Any]]:
        """Yield a file's JSON object to be changed in place, then plan to write it. An emptied file is deleted."""
        text = self.read(path)
        try:
            old = jsonc.loads(text)
            json.dumps(old, allow_nan=False)  # raises ValueError for NaN and Infinity
            if not isinstance(old, dict):
                raise ValueError("it should hold one JSON object")
            new = copy.deepcopy(old)
            yield new
            if new != old:
                text = json_edit.edited(text, new)
                self.write(path, text if text.strip() != "{}" or path.is_symlink() else None, what)
        except (ValueError, RecursionError) as error:
            raise self.refusal(path, f"it cannot be understood ({error})") from None

    def remember(self, path: Path, value: object) -> None:
        """Plan to save a value in one of our own state files, which is not reported. None deletes the file."""
        self._state[path] = value

    @property
    def is_empty(self) -> bool:
        return not (self.changes or self.moves or self._state)

    def _is_removable(self, folder: Path) -> bool:
        return self._inside in folder.parents or bool(_REMOVABLE_FOLDERS & set(folder.parts[-2:]))

    def apply(self) -> None:
        for prepare in self.preparations:
            prepare()
        for path, value in self._state.items():
            if value:
                write_json(path, value)
            else:
                path.unlink(missing_ok=True)
        for path, target in self.moves.items():
            os.replace(path, target)
        for path, change in self.changes.items():
            if not replace_if_unchanged(path, change.before, change.after, max_bytes=_MAX_FILE_BYTES):
                raise Refused(f"{path} was changed by another program just now. Run this again.")
            if change.after is None:
                with contextlib.suppress(OSError):
                    for folder in itertools.takewhile(self._is_removable, path.parents):
                        folder.rmdir()  # fails, and ends the loop, at the first folder that is not empty
            elif change.after and change.is_executable:
                os.chmod(path, path.stat().st_mode | 0o100)

    def report(self, *, dry_run: bool) -> Iterator[str]:
        """Describe the plan with a line for each file. Files with the same kind of change share a line."""
        yield from (f"{'would move' if dry_run else 'moved'} {path} to {target}" for path, target in self.moves.items())
        grouped: dict[tuple[str, str], list[Path]] = {}
        for path, change in self.changes.items():
            if change.after is None:
                verb = "would remove" if dry_run else "removed"
            elif change.before is None:
                verb = "would write" if dry_run else "wrote"
            else:
                verb = "would change" if dry_run else "changed"
            grouped.setdefault((verb, change.what), []).append(path)
        for (verb, what), paths in grouped.items():
            where = paths[0] if len(paths) == 1 else f"{len(paths)} files in {os.path.commonpath(paths)}"
            yield f"{verb} {where} ({what})"


def set_nested(tree: dict[str, Any], keys: tuple[str, ...], value: Any) -> None:
    """Set the value at a path of keys. An empty value, other than False, removes the key and any parents it empties."""
    key, *rest = keys
    if rest:
        inner = tree.get(key, {})
        if not isinstance(inner, dict):
            raise ValueError(f"`{key}` should be an object")
        was_empty = not inner
        set_nested(inner, tuple(rest), value)
        if inner or not was_empty:
            set_nested(tree, (key,), inner)
    elif value or value is False:
        tree[key] = value
    else:
        tree.pop(key, None)


def set_listed(tree: dict[str, Any], keys: tuple[str, ...], items: Sequence[str], *, wanted: bool) -> None:
    """Add `items` to the list at a path of keys, or remove them if `wanted` is False."""
    listed = get_nested(tree, keys, [])
    added = [item for item in items if item not in listed]
    changed = listed + added if wanted else [item for item in listed if item not in items]
    if changed != listed:
        set_nested(tree, keys, changed)


def get_nested(tree: Any, keys: tuple[str, ...], default: Any) -> Any:
    """The value at a path of keys, or `default`. Raises ValueError if the value is not of the default's type."""
    for key in keys:
        if not isinstance(tree, dict):
            raise ValueError(f"what holds `{key}` should be an object")
        if key not in tree:
            return default
        tree = tree[key]
    if not isinstance(tree, type(default)):
        raise ValueError(f"`{'.'.join(keys)}` should be {'a list' if default == [] else 'an object'}")
    return tree
