"""What one conversation has been shown. It is kept on disk, so that all hooks and a resumed session share it."""

from __future__ import annotations

import contextlib
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.delivery import Delivery
from agent_memory_blocks.base.files.try_lock import try_lock
from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.text import count, fenced, join_first_few, one_line
from agent_memory_blocks.context.standing import Briefing
from agent_memory_blocks.context.templates import guidance

MAX_AGE_SECONDS = 60 * 24 * 3600
"""How long the files of a conversation are kept after their last change."""
_LOCK_SECONDS = 1.2
_MAX_NOTE_CHARS = 1_500
_MAX_SAVED = 30
_MAX_REPLIES = 4
HUB_VERSION = "version"


def _count_lines(value: str) -> Counter[str]:
    """How often each non-blank line occurs in a block's value."""
    return Counter(line for line in value.split("\n") if line.strip())


class ShownContext:
    """The record of what one conversation has been shown. Its attribute names are the keys of the stored JSON.

    The standing context stays fixed from the first request until a compaction, so that the model's prompt cache stays
    valid. Changes to the blocks in between are reported in notes.
    """

    def __init__(self) -> None:
        self.standing: list[str] | None = None
        """The standing context, in as many pieces as the host needs. None until it has been built."""
        self.made_for = ""
        """The id of the event for which the standing context was built."""
        self.seen: dict[str, str] | None = None
        """The value of each block as the agent last saw it, by block name."""
        self.blocks_fingerprint = 0
        """The fingerprint of the block files when they were last compared with `seen`."""
        self.next_lapse: float | None = None
        """The timestamp after which the first of the facts in `seen` lapses."""
        self.team_head = ""
        """The commit whose team memory the agent last heard of, or `HUB_VERSION` and a hub's."""
        self.team_section = ""
        """A hash of the team's section of AGENTS.md as the host loaded it for this conversation."""
        self.guided = False
        """Whether the full guide to the memory tools has been shown."""
        self.saved: list[str] = []
        """One line for each of the latest things that the agent has saved to memory."""
        self.notes: dict[str, str] = {}
        """What was added to each prompt, by message id, for a host that does not keep additions itself."""
        self.recalled: list[str] = []
        """The keys of the items that have been recalled, so that they are not recalled again."""
        self.prompts = 0
        """How many prompts with a subject of their own were searched for."""
        self.has_prompt = False
        """Whether the user has said anything yet. A compaction does not reset it."""
        self.ruled: dict[str, list[str]] = {}
        """For each rule that was shown, the calls that it was shown for."""
        self.recalls: list[dict[str, str | float]] = []
        """The latest recalled items with the reason for each, which the viewer shows."""
        self.summarised = False
        """Whether the model that writes the compaction summary was given our recap of the session."""
        self.summary = ""
        """The id of the last summary that was seen, in a host that does not announce compactions."""
        self.pending: list[str] = []
        """Texts that could not be sent when they were due. They are sent with the replies to the next events."""
        self.replies: list[tuple[str, str]] = []
        """The latest texts whose making changed this record, each after the id of its delivery."""

    def start(self, briefing: Briefing, fits: Callable[[str], bool] = lambda text: True) -> list[str]:
        """Build the standing context in pieces that each pass `fits`, and record the blocks as seen."""
        self.standing = briefing.pieces(fits)
        self.blocks_fingerprint = 0
        self._see(briefing)
        return self.standing

    def _see(self, briefing: Briefing) -> None:
        self.seen = {block.name: block.value for block in briefing.blocks}
        self.next_lapse = min(filter(None, (block.next_lapse for block in briefing.blocks)), default=None)

    def is_up_to_date(self, blocks_fingerprint: int) -> bool:
        """Whether no block file has changed and no fact has lapsed since the blocks were last compared with `seen`."""
        has_lapsed = self.next_lapse is not None and self.next_lapse < time.time()
        return blocks_fingerprint == self.blocks_fingerprint and not has_lapsed

    def describe_changes(self, briefing: Briefing) -> str:
        """A note on how others have changed the blocks since the agent last saw them. Empty if nothing has changed.

        The blocks then count as seen, so each change is reported once.
        """
        seen = self.seen or {}
        current = {block.name: block.value for block in briefing.blocks}
        lines: list[str] = []
        for name in dict.fromkeys([*current, *seen]):
            old, new = _count_lines(seen.get(name, "")), _count_lines(current.get(name, ""))
            if old != new:
                lines.append(f"{one_line(name)}:" if name in current else f"{one_line(name)} (deleted or unreadable):")
                lines += [f"(+) {one_line(line, 300)}" for line in new - old]
                lines += [f"(-) {one_line(line, 300)}" for line in old - new]
        changed = [name for name in current if _count_lines(seen.get(name, "")) != _count_lines(current[name])]
        self._see(briefing)
        if not lines:
            return ""
        kept = []
        size = 0
        for line in lines:
            size += len(line) + 1
            if size > _MAX_NOTE_CHARS:
                break
            kept.append(line)
        note = f"{guidance('changes', briefing.features)}\n{fenced(chr(10).join(kept))}"
        if len(kept) < len(lines):
            note += (
                f"\n({count(len(lines) - len(kept), 'more line')}; read {one_line(join_first_few(changed, 5))} again)"
            )
        return note

    def record_own_edit(self, name: str, before: str, after: str) -> None:
        """Record an edit that the agent made itself, so that it is not reported back as a change.

        Only the edit's own lines count as seen. A change that someone else made before it is still reported.
        """
        old, new = _count_lines(before), _count_lines(after)
        added, removed = new - old, old - new
        if self.seen is not None:
            seen_lines = _count_lines(self.seen.get(name, "")) - removed + added
            self.seen[name] = "\n".join(seen_lines.elements())
        for sign, lines in (("+", added), ("-", removed)):
            if lines:
                self.add_saved(f"{name} ({sign}) {' '.join(lines)}")

    def add_saved(self, description: str) -> None:
        self.saved = [*self.saved, one_line(description, 200)][-_MAX_SAVED:]

    def reset(self) -> None:
        """Forget what was shown. A compaction loses the prompt cache anyway, so the next request gets fresh blocks."""
        self.standing = None
        self.guided = False
        self.notes = {}
        self.pending = []
        self.recalled = []
        self.prompts = 0
        self.ruled = {}

    def saved_so_far(self) -> str:
        return "Saved so far:\n" + fenced("\n".join(self.saved)) if self.saved else "Nothing was saved so far."


_unsaved: dict[str, ShownContext] = {}
"""The records that could not be written, by path. This keeps their standing context stable within one process."""


def open_shown_context(
    paths: Paths, conversation_key: str, delivery: Delivery | None = None
) -> contextlib.AbstractContextManager[ShownContext]:
    """Load a conversation's record, and save it afterwards if it has changed. Parallel hooks take turns."""
    return _opened(paths, paths.context_file(conversation_key), delivery)


def forget_hub_texts(paths: Paths) -> None:
    """Erase what conversations were shown of a hub. One that goes on is told so, and gets the team's facts anew."""
    for path in paths.contexts.glob("*.json"):
        with _opened(paths, path, None) as shown:
            own = {name: value for name, value in (shown.seen or {}).items() if not name.startswith("team/")}
            if shown.team_head.startswith(HUB_VERSION) or (not shown.team_head and own != (shown.seen or {})):
                shown.reset()
                shown.seen, shown.blocks_fingerprint = own, 0
                shown.saved, shown.recalls, shown.replies, shown.pending = [], [], [], [guidance("hub-reset")]


@contextlib.contextmanager
def _opened(paths: Paths, path: Path, delivery: Delivery | None) -> Iterator[ShownContext]:
    with try_lock(path.with_suffix(".lock"), _LOCK_SECONDS):
        shown = ShownContext()
        stored = read_json(path)
        fields = vars(shown)
        fields.update({key: value for key, value in stored.items() if key in fields})
        before = json.dumps(fields)
        shown = _unsaved.pop(str(path), shown)
        yield shown
        try:
            if json.dumps(vars(shown)) != before and not (delivery and delivery.is_overdue):
                if not stored:
                    remove_old_files(paths.contexts)
                write_json(path, vars(shown), durable=False)
                # This empty file lets a tool hook check for pending text without loading the record.
                pending_flag = path.with_suffix(".pending")
                if shown.pending:
                    pending_flag.touch(0o600)
                else:
                    pending_flag.unlink(missing_ok=True)
        except OSError as error:
            if not (delivery and delivery.id):  # a hook's process would repeat the work, and might save it
                _unsaved[str(path)] = shown
            faults.report(paths.faults, "session state", error)


def reply_once(
    paths: Paths, conversation_key: str, delivery: Delivery, make_reply: Callable[[ShownContext], str]
) -> str:
    """Make a text from the conversation's record. A repeat of the delivery gets the same text, and changes nothing.

    Otherwise a server that ended just before it answered would leave text recorded as shown that was never sent.
    """
    with open_shown_context(paths, conversation_key, delivery) as shown:
        if text := dict(shown.replies).get(delivery.id):
            return text
        before = json.dumps(vars(shown))
        text = make_reply(shown)
        if text and delivery.id and json.dumps(vars(shown)) != before:
            shown.replies = [*shown.replies, (delivery.id, text)][-_MAX_REPLIES:]
        return text


def remove_old_files(folder: Path) -> None:
    """It is done once a day, because there may be thousands of files. A marker file has the time."""
    marker = folder / "cleaned"
    if marker.exists() and abs(time.time() - marker.stat().st_mtime) < 24 * 3600:
        return
    marker.touch(0o600)
    for path in folder.glob("*"):
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > MAX_AGE_SECONDS:
                path.unlink()
