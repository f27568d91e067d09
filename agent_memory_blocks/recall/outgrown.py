"""Notice memory that the code has outgrown: the files that it names are gone, renamed or much changed.

Much that looks like a path is none, or is not this project's. So a file counts as gone if the history shows that it
was there. Only where there is no history to ask, and in a thorough check, is its name enough.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from agent_memory_blocks.base.named_paths import (
    NamedPath,
    is_bare_name,
    is_build_output,
    is_placeholder,
    is_source_file,
    named_paths,
)
from agent_memory_blocks.base.text import join_first_few, quoted
from agent_memory_blocks.recall.repository import FileChange, NoAnswer, Repository
from agent_memory_blocks.store import Store

# How long git may take for all the items of one prompt or search.
_AGENT_SECONDS = 0.5
_COMMAND_SECONDS = 5
# How many of an item's paths are looked up for recall, and how many go into one git command.
_MAX_PATHS = 30
_MAX_SHOWN = 3
# The author of an item knew of a deletion that came more than this before it.
_KNOWN_SECONDS = 30 * 86_400
# An item often describes work that is committed up to this much later.
_COMMIT_DELAY_SECONDS = 24 * 3600


class Mention(NamedTuple):
    """A text from memory, with what is known about it."""

    text: str
    is_local: bool
    """Whether it is about this project. Global memory also names the files of other projects."""
    written: datetime | None = None
    expected_paths: Sequence[str] = ()
    """The paths that it declares it relies on, as a note does under `verify`."""
    is_statement: bool = False
    """True for a fact or a note, which says how things are. An account of work also names plans and sample data."""


class Outgrown(NamedTuple):
    """A file that is no longer as memory knew it."""

    name: str
    is_gone: bool = True
    """False if it is still there, but has changed much."""
    renamed_to: str = ""

    def __str__(self) -> str:
        if self.renamed_to:
            return f"{quoted(self.name)} was renamed to {quoted(self.renamed_to)}"
        return f"{quoted(self.name)} {'is gone' if self.is_gone else 'has changed much since'}"


class FileCheck:
    """Checks texts against the project's files. Make one for each prompt or search: its texts share a time limit."""

    def __init__(self, store: Store, *, thorough_seconds: float | None = None) -> None:
        """With `thorough_seconds`, all names and all history are looked at, for at most that long."""
        self._store = store
        self._is_thorough = thorough_seconds is not None
        seconds = thorough_seconds or (_COMMAND_SECONDS if store.mode == "command" else _AGENT_SECONDS)
        self.repository = Repository(store.project, seconds)

    def warning(self, mention: Mention, *, with_changes: bool = True) -> str:
        """One line on the files that a text names, or nothing. What git cannot tell in time is left out."""
        found: list[Outgrown] = []
        with contextlib.suppress(NoAnswer):
            found.extend(self.outgrown(mention, with_changes=with_changes))
        listed = self._store.secrets.hide(join_first_few(map(str, found), _MAX_SHOWN, "; "))
        return f"Check this before you rely on it: {listed}." if found else ""

    def outgrown(self, mention: Mention, *, with_changes: bool) -> Iterator[Outgrown]:
        """The files that are gone, and then those that have changed much. Raises NoAnswer."""
        repository = self.repository
        lacking = [path for path in mention.expected_paths if not repository.exists(path)]
        yield from (Outgrown(path, renamed_to=self._new_path(path)) for path in lacking)
        named = {each.path: each for each in named_paths(mention.text, str(repository.top))}
        # In global memory, a name without a folder could be any project's file.
        names = [each for each in named.values() if not each.is_example and (mention.is_local or "/" in each.path)]
        names = [each for each in names if each.path not in lacking and self._may_be_file(each)]
        # The words of a name with spaces are no names themselves.
        wholes = {each.path for each in names if " " in each.path and self._present_paths(each.path, mention)}
        names = [each for each in names if each.part_of not in wholes]
        present = {path: path for path in mention.expected_paths if path not in lacking}
        missing = []
        for name in names if self._is_thorough else names[:_MAX_PATHS]:
            if paths := self._present_paths(name.path, mention):
                present |= {paths[0]: name.path} if len(paths) == 1 else {}
            elif not name.is_said_to_be_gone:
                missing.append(name)
        for start in range(0, len(missing), _MAX_PATHS):
            for gone in self._gone(missing[start : start + _MAX_PATHS], mention):
                # A text that has the new name too knows of the change.
                if not any(repository.means(other, gone.renamed_to) for other in named if "." in other):
                    yield gone
        if with_changes and mention.written:
            yield from self._changed(present, mention.written.timestamp())

    def _may_be_file(self, name: NamedPath) -> bool:
        """Whether a name is worth a question to git. Most dotted words are code, and most slashes mean "or"."""
        path = name.path
        if " " in path:  # a command, if it ends in the whole path of a file
            last_word = path.rpartition(" ")[2]
            return not ("/" in last_word and self.repository.on_disk(last_word))
        if self._is_thorough or is_source_file(path) or is_bare_name(path) or path.endswith("/"):
            return True
        if "/" in path:
            return name.is_quoted or bool(self.repository.on_disk(path.partition("/")[0]))
        return self.repository.has_files_like(path)

    def _present_paths(self, name: str, mention: Mention) -> list[str]:
        repository = self.repository
        if path := repository.on_disk(name):
            return [path]
        return list(filter(repository.exists, repository.committed(name))) if mention.is_local else []

    def _new_path(self, path: str) -> str:
        """The path that a declared file has now. It is gone either way, so a failure of git does not matter."""
        with contextlib.suppress(NoAnswer):
            if found := self._removed([path], exactly=True, since=0):
                return found[path][1]
        return ""

    def _removed(self, names: Sequence[str], *, exactly: bool, since: float) -> dict[str, tuple[str, str]]:
        """For each name that git knows to be gone: a path that it stood for, and that file's new path if it has one."""
        repository = self.repository
        at_head = {name: repository.committed(name) for name in names}
        committed = [path for paths in at_head.values() for path in paths]
        uncommitted = repository.uncommitted_removals(committed) if committed else {}
        changes = repository.changes([name for name in names if not at_head[name]], since)
        deletions = {change.path: change for change in reversed(changes) if change.status == "D"}
        found = {}
        for name in names:
            removed = uncommitted if at_head[name] else deletions
            if paths := [path for path in removed if repository.means(name, path, exactly=exactly)]:
                path, new_path = paths[0], ""
                if len(paths) == 1 and f"/{path}".endswith(f"/{name}"):
                    new_path = uncommitted[path] if at_head[name] else repository.path_now(deletions[path])
                found[name] = path, new_path
        return found

    def _gone(self, names: Sequence[NamedPath], mention: Mention) -> list[Outgrown]:
        repository = self.repository
        since = mention.written.timestamp() - _KNOWN_SECONDS if mention.written and not self._is_thorough else 0
        found = self._removed([name.path for name in names], exactly=not mention.is_local, since=since)
        if mention.is_local and (self._is_thorough or not repository.has_whole_history):
            unknown = [name for name in names if name.path not in found and name.part_of not in found]
            found |= {name.path: (name.path, "") for name in unknown if self._looks_gone(name, mention)}
        for name in names:
            if name.part_of in found:
                found.pop(name.path, None)
        ignored = repository.ignored([path for path, _ in found.values()])
        by_path: dict[str, Outgrown] = {}  # a warning names a file once, and `stale` each spelling
        for spelling, (path, new_path) in found.items():
            # A file that has only moved may still answer to its name.
            if path not in ignored and not (new_path and repository.means(spelling, new_path)):
                is_folder = not f"/{path}".endswith(f"/{spelling}")
                by_path.setdefault(
                    spelling if is_folder or self._is_thorough else path, Outgrown(spelling, renamed_to=new_path)
                )
        return list(by_path.values())

    def _looks_gone(self, name: NamedPath, mention: Mention) -> bool:
        """Whether a missing path that the history does not know was still meant as one of this project's files."""
        repository, path = self.repository, name.path
        if not is_source_file(path) or is_placeholder(path) or is_build_output(path) or repository.committed(path):
            return False
        if " " in path or name.is_near_removal:  # it may be a command, or a file that the text knows to be gone
            return False
        first, _, rest = path.partition("/")
        if not (self._is_thorough and mention.is_statement):
            is_meant = bool(rest and not first.startswith(".") and repository.on_disk(path.rpartition("/")[0]))
        elif rest:
            # Neither a host name, as in `github.com/owner/file.py`, nor a pair, as in `a.py/b.py`.
            is_meant = "." not in path.rpartition("/")[0].lstrip(".")
        else:
            is_meant = name.is_quoted and path[0].islower()
        return is_meant and not any(
            repository.exists(file) for file in repository.files if path in file and repository.means(path, file)
        )

    def _changed(self, names: dict[str, str], written: float) -> Iterator[Outgrown]:
        """The files that commits have changed much since a time. `names` has the name of each path."""
        repository = self.repository
        touched = [path for path in names if repository.modified(path) > written and repository.is_file(path)]
        changes = repository.changes(touched, written, are_paths=True)
        for path in touched:
            own = [change for change in reversed(changes) if change.path == path and change.time >= int(written)]
            content_id = self._content_when_written(own, written) if own else ""
            if content_id and (lines := repository.difference(path, content_id)) and lines.is_large:
                yield Outgrown(names[path], is_gone=False)

    def _content_when_written(self, changes: Sequence[FileChange], written: float) -> str:
        """The id of the content that the author knew, given the file's later changes, oldest first.

        The first commit may hold what was already on disk. It does not if the file was last saved between the two.
        """
        first = changes[0]
        was_edited_later = len(changes) == 1 and self.repository.modified(first.path) < first.time + 1
        is_described = first.status == "A" or (first.time < written + _COMMIT_DELAY_SECONDS and not was_edited_later)
        if is_described:
            return first.after if len(changes) > 1 else ""
        return first.before
