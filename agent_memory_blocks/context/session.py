"""What one agent session has been shown. Kept on disk, so that a resumed session gets the same bytes."""

from __future__ import annotations

import contextlib
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from agent_memory_blocks.base.files import read_json, write_json
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import count, fenced, one_line, some
from agent_memory_blocks.context.intent import shows_memory_intent
from agent_memory_blocks.context.standing import Briefing
from agent_memory_blocks.context.texts import guidance

_KEPT_SECONDS = 60 * 24 * 3600
_NOTE_CHARS = 1_500
_MOST_SAVED = 30


def _lines(value: str) -> Counter[str]:
    return Counter(line for line in value.split("\n") if line.strip())


class Session:
    """The standing text is fixed from the session's first request until compaction, which keeps the prompt cache."""

    def __init__(self, folder: Path, session_id: str, brief: Callable[[], Briefing]) -> None:
        self._path = folder / f"{short_hash(session_id)}.json"
        self._brief = brief
        state = read_json(self._path)
        self._standing: str | None = state.get("standing")
        self._seen: dict[str, str] = state.get("seen", {})
        """The lines of each block that the agent knows of."""
        self._guided: bool = state.get("guided", False)
        self._saved: list[str] = state.get("saved", [])
        self.notes: dict[str, str] = state.get("notes", {})
        """What was added to each prompt, by message id, for a host that does not keep additions itself."""
        self._on_disk = self._state()

    def _state(self) -> dict[str, object]:
        kept = {"seen": dict(self._seen), "saved": list(self._saved), "notes": dict(self.notes)}
        return {"standing": self._standing, "guided": self._guided, **kept}

    def save(self) -> None:
        state = self._state()
        if state != self._on_disk:
            if not self._path.exists():
                self._remove_old()
            write_json(self._path, state)
            self._on_disk = state

    def _remove_old(self) -> None:
        for path in self._path.parent.glob("*"):
            with contextlib.suppress(OSError):
                if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                    path.unlink()

    def standing(self) -> str:
        if self._standing is None:
            briefing = self._brief()
            self._standing = briefing.standing()
            self._seen = {block.name: block.value for block in briefing.blocks}
        return self._standing

    def for_prompt(self, prompt: str) -> str:
        """What to add to this prompt; most often nothing."""
        self.standing()
        briefing = self._brief()
        parts = [self._changes(briefing)]
        if not self._guided and briefing.features and shows_memory_intent(prompt):
            guide = guidance("guide", briefing.features)
            parts.append("" if guide in prompt else guide)
            self._guided = True
        return "\n\n".join(filter(None, parts))

    def _changes(self, briefing: Briefing) -> str:
        now = {block.name: block.value for block in briefing.blocks}
        lines: list[str] = []
        for name in dict.fromkeys([*now, *self._seen]):
            old, new = _lines(self._seen.get(name, "")), _lines(now.get(name, ""))
            if old != new:
                lines.append(f"{one_line(name)}:" if name in now else f"{one_line(name)} (deleted or unreadable):")
                lines += [f"(+) {one_line(line, 300)}" for line in new - old]
                lines += [f"(-) {one_line(line, 300)}" for line in old - new]
        changed = [name for name in now if _lines(self._seen.get(name, "")) != _lines(now[name])]
        self._seen = now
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
        known = _lines(self._seen.get(name, "")) - (old - new) + (new - old)
        self._seen[name] = "\n".join(known.elements())
        for sign, lines in (("+", new - old), ("-", old - new)):
            if lines:
                self.saved(f"{name} ({sign}) {' '.join(lines)}")

    def saved(self, what: str) -> None:
        self._saved = [*self._saved, one_line(what, 200)][-_MOST_SAVED:]

    def compact(self) -> str:
        """The text for the summariser. The cache is lost anyway, so the next request gets fresh blocks."""
        briefing = self._brief()
        self._standing, self._guided, self.notes = None, False, {}
        if not briefing.features:
            return ""
        saved = "Saved so far:\n" + fenced("\n".join(self._saved)) if self._saved else "Nothing was saved so far."
        return "\n\n".join([guidance("compaction", briefing.features), briefing.rules(), saved])
