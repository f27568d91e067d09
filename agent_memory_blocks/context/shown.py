"""What one conversation has been shown. Kept on disk, so that every hook and a resumed session know the same."""

from __future__ import annotations

import contextlib
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.files.try_lock import try_lock
from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.text import count, fenced, one_line, some
from agent_memory_blocks.context.standing import Briefing
from agent_memory_blocks.context.templates import guidance

_KEPT_SECONDS = 60 * 24 * 3600
_WAIT_SECONDS = 1.2
_NOTE_CHARS = 1_500
_MOST_SAVED = 30


def _lines(value: str) -> Counter[str]:
    return Counter(line for line in value.split("\n") if line.strip())


class ShownContext:
    """The standing text is fixed from the session's first request until compaction, which keeps the prompt cache."""

    def __init__(self) -> None:
        self.standing: list[str] | None = None
        """In as many pieces as the host needs."""
        self.made_for = ""
        """The event for which the standing text was made."""
        self.seen: dict[str, str] | None = None
        """The lines of each block that the agent knows of."""
        self.blocks_fingerprint = 0
        self.guided = False
        self.saved: list[str] = []
        self.notes: dict[str, str] = {}
        """What was added to each prompt, by message id, for a host that does not keep additions itself."""
        self.recalled: list[str] = []
        self.ruled: dict[str, list[str]] = {}
        """For each rule that was shown, the calls that it was shown for."""
        self.recalls: list[dict[str, str | float]] = []
        """What was recalled lately, and why."""
        self.summarised = False
        """Whether the summariser was told where the work stands."""
        self.summary = ""
        """The id of the last summary that was seen, in a host that does not announce compactions."""
        self.pending: list[str] = []
        """What did not fit when it was due, and goes with the next events."""

    def start(self, briefing: Briefing, fits: Callable[[str], bool] = lambda text: True) -> list[str]:
        self.standing, self.blocks_fingerprint = briefing.pieces(fits), 0
        self.seen = {block.name: block.value for block in briefing.blocks}
        return self.standing

    def changes(self, briefing: Briefing) -> str:
        """What others have done to the blocks since the agent last heard."""
        seen, now = self.seen or {}, {block.name: block.value for block in briefing.blocks}
        lines: list[str] = []
        for name in dict.fromkeys([*now, *seen]):
            old, new = _lines(seen.get(name, "")), _lines(now.get(name, ""))
            if old != new:
                lines.append(f"{one_line(name)}:" if name in now else f"{one_line(name)} (deleted or unreadable):")
                lines += [f"(+) {one_line(line, 300)}" for line in new - old]
                lines += [f"(-) {one_line(line, 300)}" for line in old - new]
        changed = [name for name in now if _lines(seen.get(name, "")) != _lines(now[name])]
        self.seen = now
        if not lines:
            return ""
        size = 0
        shown = [line for line in lines if (size := size + len(line) + 1) <= _NOTE_CHARS]
        note = f"{guidance('changes', briefing.features)}\n{fenced(chr(10).join(shown))}"
        if len(shown) < len(lines):
            note += f"\n({count(len(lines) - len(shown), 'more line')}; read {one_line(some(changed, 5))} again)"
        return note

    def edited(self, name: str, before: str, after: str) -> None:
        """The agent made this change itself, so it needs no note. One made elsewhere before it still does."""
        old, new = _lines(before), _lines(after)
        if self.seen is not None:
            self.seen[name] = "\n".join((_lines(self.seen.get(name, "")) - (old - new) + (new - old)).elements())
        for sign, lines in (("+", new - old), ("-", old - new)):
            if lines:
                self.add_saved(f"{name} ({sign}) {' '.join(lines)}")

    def add_saved(self, what: str) -> None:
        self.saved = [*self.saved, one_line(what, 200)][-_MOST_SAVED:]

    def reset(self) -> None:
        """At a compaction the cache is lost anyway, so the next request gets fresh blocks."""
        self.standing, self.guided, self.notes, self.pending = None, False, {}, []
        self.recalled, self.ruled = [], {}

    def saved_so_far(self) -> str:
        return "Saved so far:\n" + fenced("\n".join(self.saved)) if self.saved else "Nothing was saved so far."


_unsaved: dict[str, ShownContext] = {}
"""Sessions whose state could not be written stay here, so that in one process their text is stable all the same."""


@contextlib.contextmanager
def open_shown_context(paths: Paths, conversation_key: str) -> Iterator[ShownContext]:
    """Hooks that run side by side take turns."""
    path = paths.context_of(conversation_key)
    with try_lock(path.with_suffix(".lock"), _WAIT_SECONDS):
        session, stored = ShownContext(), read_json(path)
        fields = vars(session)
        fields.update({key: value for key, value in stored.items() if key in fields})
        before = json.dumps(fields)
        session = _unsaved.pop(str(path), session)
        yield session
        try:
            if json.dumps(vars(session)) != before:
                if not stored:
                    _remove_old(paths)
                write_json(path, vars(session))
                flag = path.with_suffix(".pending")
                flag.touch(0o600) if session.pending else flag.unlink(missing_ok=True)
        except OSError as error:
            _unsaved[str(path)] = session
            faults.report(paths.faults, "session state", error)


def _remove_old(paths: Paths) -> None:
    for path in paths.contexts.glob("*"):
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                path.unlink()
