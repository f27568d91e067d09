"""Remove a text, an entry or a session for good: from the files, the history, the state and the index."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.base.files.write import append_json, flush_folder, read_json, write_json
from agent_memory_blocks.base.paths import RELATIONS_FOLDER, subfolder_of
from agent_memory_blocks.base.team_folder import TeamFolder, is_link
from agent_memory_blocks.base.text import count, one_line, strings_in
from agent_memory_blocks.base.text_locations import PurgeMethod, locations_purged_by
from agent_memory_blocks.context import agents_file, scratch
from agent_memory_blocks.hosts.agents_md import AGENTS_MD
from agent_memory_blocks.records import layout
from agent_memory_blocks.records.history import Version, VersionLog
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.purged import PurgedEntries, PurgedSessions, PurgedTexts
from agent_memory_blocks.records.scrub import (
    REPLACEMENT,
    check_purgeable,
    min_purged_chars,
    purge_pattern,
    scrub_event,
    scrub_markdown,
)
from agent_memory_blocks.relations.lines import relations_in
from agent_memory_blocks.sessions import log as session_log
from agent_memory_blocks.sessions.copies import turn_keys
from agent_memory_blocks.sessions.reader import read_header
from agent_memory_blocks.store import Store
from agent_memory_blocks.upkeep.purge import hub_copies, team_export, team_files
from agent_memory_blocks.upkeep.purge.finding import Finding, changed_just_now
from agent_memory_blocks.upkeep.sleep import summary_suffix

# The record of what a session was shown is truncated, so it may hold only the beginning of the text.
_PREFIX_CHARS = 16
# The section of AGENTS.md cuts its texts at this length or sooner.
_MAX_CUT_CHARS = 200
# Where nothing can tell how a cut line went on, a shorter start is too likely to be that of another text.
_MIN_SURE_CUT_CHARS = 10
_LESSON_STRUCTURE = ("id", "host", "session", "project", "project_id", "status")


def _cut_start_pattern(text: str, min_chars: int) -> re.Pattern[str]:
    """A pattern for the start of the text, where a line was cut in the middle of it."""
    line = one_line(text)
    starts = [line[:length] for length in range(min_chars, min(len(line), _MAX_CUT_CHARS))]
    return re.compile(f"(?:{'|'.join(purge_pattern(start).pattern for start in starts) or '(?!)'})…", re.IGNORECASE)


def _delete(*paths: Path) -> None:
    """Delete each file. For a symbolic link, its target is deleted too."""
    for path in paths:
        path.resolve().unlink(missing_ok=True)
        path.unlink(missing_ok=True)
        flush_folder(path.parent)


def _files_purged_by(store: Store, method: PurgeMethod) -> list[Path]:
    places = locations_purged_by(store.paths, method)
    return [path for place in places for path in (place, *place.rglob("*")) if path.is_file()]


def _markdown_files(store: Store, teams: Sequence[TeamFolder]) -> list[Path]:
    """The store's markdown files and those of every project that it has seen, including editors' backup copies.

    A link to a file of one of the `teams` is left out.
    """
    known = layout.projects(store.paths, store.identity().known_projects)
    paths = _files_purged_by(store, "markdown")
    for project in (store.project, *(project for project, _ in known)):
        for path in project.blocks.rglob("*"):
            with contextlib.suppress(Unreadable):
                project.check_inside(path)
                paths.append(path)
    unique = {path.resolve(): path for path in paths if path.is_file() and ".git" not in path.parts[-4:]}
    own = (path for target, path in unique.items() if not any(team.contains(target) for team in teams))
    return sorted(path for path in own if path.suffix != ".embedding")


def stored_texts(store: Store) -> Iterator[str]:
    """Yield every text that a purge searches."""
    teams = team_files.team_folders(store)
    yield from (agents_file.exported(team.project.top) for team in teams)
    for path in (*_markdown_files(store, teams), *(path for team in teams for path in team_files.paths_in(team))):
        with contextlib.suppress(Unreadable):
            text = decode(read_bytes(path) or b"")[0]
            yield from (path.name, text, text.replace("''", "'"))
    for method in ("history", "logs", "lessons", "delete", "reports"):
        for path in _files_purged_by(store, method):
            yield "\0".join(strings_in(list(session_log.read(path))))


def _cached_copies(store: Store, pattern: re.Pattern[str]) -> Iterator[Finding]:
    """Find the state files and the reports that match. They are simply deleted: nothing needs them to last."""
    for path in _files_purged_by(store, "delete"):
        if path.suffix == scratch.SUFFIX:
            continue  # no copy: see `_working_notes`
        if path.suffix == ".tmp" or any(map(pattern.search, strings_in(list(session_log.read(path))))):
            detail = "the error log" if path == store.paths.faults else "what an agent session was shown"
            yield Finding(str(path), detail, functools.partial(_delete, path))
    for path in _files_purged_by(store, "reports"):
        state = read_json(path)
        reports = [report for report in state.get("reports", []) if not pattern.search(report["text"])]
        if removed := len(state.get("reports", [])) - len(reports):
            rewrite = functools.partial(write_json, path, state | {"reports": reports})
            yield Finding(str(path), count(removed, "report of a sync conflict", "reports of sync conflicts"), rewrite)


def _working_notes(store: Store, pattern: re.Pattern[str]) -> Iterator[Finding]:
    """Find the working notes that match. A session's other notes stay."""
    for pad in scratch.all_scratchpads(store.paths):
        if found := sum(bool(pattern.search(note)) for note in pad.stored_notes()):
            yield Finding(str(pad.path), count(found, "working note"), functools.partial(pad.remove, pattern.search))


def _texts_of(lesson: dict[str, Any]) -> Iterator[str]:
    return strings_in([value for key, value in lesson.items() if key not in _LESSON_STRUCTURE])


def _lessons(store: Store, is_purged: Callable[[dict[str, Any]], bool]) -> Iterator[Finding]:
    for path in _files_purged_by(store, "lessons"):
        if is_purged(read_json(path)):
            yield Finding(f"lesson {path.stem}", "a lesson in the inbox", functools.partial(_delete, path))


class TextPurge:
    """Replaces a text wherever it is stored: in files, in the undo history and in session logs."""

    def __init__(self, store: Store, text: str, *, whole_words: bool = False) -> None:
        check_purgeable(text)
        self._store = store
        self.pattern = purge_pattern(text, whole_words=whole_words)
        self.text = text
        # A quotation in a report has single quotes in place of double ones.
        prefix = text.strip()[:_PREFIX_CHARS]
        in_state = f"{purge_pattern(prefix).pattern}|{_cut_start_pattern(prefix, _MIN_SURE_CUT_CHARS).pattern}"
        self._prefix = re.compile(in_state.replace('"', "[\"']"), re.IGNORECASE)
        self._cut_start = _cut_start_pattern(text, min_purged_chars(text))
        # A note's file is named after its name, with hyphens between the words.
        self._in_name = re.compile(self.pattern.pattern.replace(r"\s+", r"[\s_-]+"), re.IGNORECASE)
        self.audit = {"purged": "text"}

    def keep_out(self) -> None:
        PurgedTexts(self._store.paths).add(self.text)

    def findings(self) -> Iterator[Finding]:
        teams = team_files.team_folders(self._store)
        for path in _markdown_files(self._store, teams):
            yield from self._findings_in_own_file(path)
        for team in teams:
            found = [finding._replace(working_tree=team.project.top) for finding in self._findings_in_team(team)]
            yield from found
            changed = [Path(finding.place) for finding in found if finding.remove]
            yield from team_export.findings(team, self.pattern, self._cut_start, changed)
        yield from hub_copies.findings(self._store, self.pattern, self._findings_in_own_file)
        yield from self._unused_mutes(teams)
        for folder, path in self._store.all_notes.all_files():
            if not folder.is_ours and self._may_contain_text(path):
                yield Finding(str(path), "another tool's file, which we never change; edit it by hand", None)
        for log in (
            log for root in locations_purged_by(self._store.paths, "history") for log in VersionLog.all_of(root)
        ):
            if (last := log.last()) and self._in_name.search(last.file):
                yield Finding(f"history of {last.file}", "all of it, as the name has the text", log.delete)
            elif versions := [version for version in log.versions() if self._scrubbed_version(version) != version]:
                detail = count(len(versions), "version")
                yield Finding(
                    f"history of {versions[-1].file}", detail, functools.partial(self._rewrite_history, log, versions)
                )
        for path in _files_purged_by(self._store, "logs"):
            if event_count := sum(scrub_event(event, self.pattern) != event for event in session_log.read(path)):
                place = f"session {read_header(path).id or path.name}"
                yield Finding(place, count(event_count, "event"), functools.partial(self._rewrite_session, path))
        yield from _lessons(self._store, lambda lesson: any(map(self.pattern.search, _texts_of(lesson))))
        yield from _working_notes(self._store, self.pattern)
        yield from _cached_copies(self._store, self._prefix)

    def _rewrite_session(self, path: Path) -> None:
        logs = self._store.logs._replace(folder=path.parent)
        with logs.held(limits.LOCK_SECONDS):
            logs.rewrite(path, [scrub_event(event, self.pattern) for event in session_log.read(path)])

    def is_in_team_file(self, path: str, text: str) -> bool:
        if path == AGENTS_MD:
            exported = agents_file.exported_in(text)
            has_cut_start = any(len(start) > _MIN_SURE_CUT_CHARS for start in self._cut_start.findall(exported))
            return has_cut_start or bool(self.pattern.search(exported))
        return bool(self._in_name.search(path.partition("/")[2]) or self.pattern.search(text))

    def _findings_in_team(self, team: TeamFolder) -> Iterator[Finding]:
        for path in team_files.paths_in(team):
            if path.is_file():
                yield from self._findings_in_file(path, functools.partial(team_files.rewrite, team, self.pattern))
            elif path.parent != team.path and self._in_name.search(path.name):
                yield Finding(str(path), "the folder's name has the text; rename it by hand, and purge again", None)

    def _unused_mutes(self, teams: Sequence[TeamFolder]) -> Iterator[Finding]:
        """A mute is named after its note. It has to stay until that note has been renamed."""
        for path in self._store.paths.muted.glob("*"):
            if self._in_name.search(path.name) and not any(
                team.mute_file(name[:-3]) == path for team in teams for name in team.all_names(team.notes)
            ):
                yield Finding(str(path), "the name of a team's note that you muted", functools.partial(_delete, path))

    def _findings_in_own_file(self, path: Path) -> Iterator[Finding]:
        return self._findings_in_file(path, self._rewrite_file)

    def _findings_in_file(self, path: Path, rewrite: Callable[[Path, bytes], None]) -> Iterator[Finding]:
        if self._in_name.search(path.name):
            yield Finding(str(path), "the file's name has the text; rename it by hand, and purge again", None)
        try:
            data = read_bytes(path) or b""
            scrubbed = scrub_markdown(data, self.pattern)
        except Unreadable:
            if self._may_contain_text(path):
                yield Finding(str(path), "it cannot be read safely; edit or delete it by hand", None)
            return
        if scrubbed != data:
            text = data.decode(document.parse(data).encoding.name)
            matches = list(self.pattern.finditer(text))
            detail = f"{count(len(matches), 'time')}: …{self._excerpt(text, matches[0])}…"
            yield Finding(str(path), detail, functools.partial(rewrite, path, data))
        if subfolder_of(path) == RELATIONS_FOLDER and self._is_across_names(scrubbed):
            yield Finding(str(path), "a relation says it; purge one of its names, or delete its line by hand", None)

    def _excerpt(self, text: str, match: re.Match[str]) -> str:
        """The text around a match. It ends short of any secret, except for the part that the user has typed."""
        start, end = max(0, match.start() - 30), match.end() + 30
        for secret in self._store.secrets.find(text):
            if secret.start < match.start():
                start = max(start, min(secret.end, match.start()))
            if secret.end > match.end():
                end = min(end, max(secret.start, match.end()))
        return one_line(text[start:end], 160)

    def _is_across_names(self, data: bytes) -> bool:
        """Whether a file of relations has the text as recall shows it, without the arrows."""
        relations = relations_in(document.parse(data).body).values()
        texts = (" ".join(relation[:3]).replace(REPLACEMENT, "\0") for relation in relations)
        return any(map(self.pattern.search, texts))

    def _may_contain_text(self, path: Path) -> bool:
        """Search the file's raw bytes in the common encodings. A file that cannot be searched counts as a match."""
        try:
            if path.stat().st_size > 10 * limits.FILE_BYTES:
                return True  # too large to search
            data = path.read_bytes()
        except OSError:
            return True
        return any(
            self.pattern.search(data.decode(encoding, "replace")) for encoding in ("utf-8", "cp1252", "utf-16-le")
        )

    def _rewrite_file(self, path: Path, data: bytes) -> None:
        if not replace_if_unchanged(path, data, scrub_markdown(data, self.pattern), self._store.lock.temporary_name):
            raise changed_just_now(path)
        _delete(path.with_suffix(".embedding"))

    def _scrubbed_version(self, version: Version) -> Version:
        if version.text is None or not self.pattern.search(version.text):
            return version
        return dataclasses.replace(version, text=scrub_markdown(version.text.encode(), self.pattern).decode())

    def _rewrite_history(self, log: VersionLog, versions: list[Version]) -> None:
        for version in versions:
            log.put(self._scrubbed_version(version))


class EntryPurge:
    """Deletes a journal entry, with the cached copies of it."""

    def __init__(self, store: Store, entry_id: str) -> None:
        self._store = store
        self.is_personal = store.journal.has(entry_id)
        """False for an entry of a team's."""
        if not self.is_personal:
            hub_copies.refuse_entry(store, entry_id)
        self._journals = [store.journal] if self.is_personal else team_files.journals_with(store, entry_id)
        self._id = next(iter(self._journals), store.journal).path(entry_id).stem
        self.audit = {"purged": "entry", "id": self._id}

    def keep_out(self) -> None:
        PurgedEntries(self._store.paths).add(self._id)

    def is_in_team_file(self, path: str, text: str) -> bool:
        return path.lower().endswith(f"/journal/{self._id}.md".lower())

    def findings(self) -> Iterator[Finding]:
        for journal in self._journals:
            path = journal.path(self._id)
            try:
                detail = f"the whole entry: {journal.read(self._id).title}"
            except Unreadable:
                detail = "the whole entry"
            if not (team := journal.team):
                copies = path.with_suffix(".embedding"), Path(f"{path}~")
                yield Finding(str(path), detail, functools.partial(_delete, path, *copies))
            elif is_link(path):
                yield Finding(str(path), "it is a link; delete it by hand", None, team.project.top)
            else:
                yield Finding(str(path), detail, functools.partial(team_files.delete, team, path), team.project.top)
                yield from team_export.findings(team, re.compile(re.escape(f"journal/{path.name}")))
        yield from _cached_copies(self._store, re.compile(rf"journal[ /\\]{re.escape(self._id)}"))


class SessionPurge:
    """Deletes a session's log, its queued events, its summary, its lessons, and the record of what it was shown."""

    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        exact = (path for path in _files_purged_by(store, "logs") if read_header(path).id == name.strip())
        self._path = next(exact, None) or store.sessions.find_log(name)
        self._header = read_header(self._path)
        self.audit = {"purged": "session", "id": self._header.id}

    def keep_out(self) -> None:
        turns = turn_keys(session_log.read(self._path))
        PurgedSessions(self._store.paths).add(self._header.id, self._header.host, turns)

    def findings(self) -> Iterator[Finding]:
        shown_path = self._store.paths.context_file(f"{self._header.host}:{self._header.id}")
        logs = [path for path in _files_purged_by(self._store, "logs") if path.name == self._path.name]
        for path in self._store.paths.journal.glob(f"*-{summary_suffix(self._header)}.md"):
            yield from EntryPurge(self._store, path.stem).findings()
        yield from _lessons(self._store, lambda lesson: lesson.get("session") == self._header.id)
        if shown_path.exists():
            yield Finding(str(shown_path), "what it was shown", functools.partial(_delete, shown_path))
        for pad in scratch.all_scratchpads(self._store.paths):
            if pad.session == self._header.id:
                yield Finding(str(pad.path), "its working notes", functools.partial(_delete, pad.path))
            elif handed := {note for note, author in pad.authors().items() if author == self._header.id}:
                remove = functools.partial(pad.remove, handed.__contains__)
                yield Finding(str(pad.path), "the working notes that it handed over", remove)
        # The log goes last, because an interrupted purge needs it to find the rest.
        yield Finding(f"session {self._header.id}", "its whole log", functools.partial(_delete, *logs))


Purge = TextPurge | EntryPurge | SessionPurge
"""Each kind has `findings`, which changes nothing, and `audit`, which describes the purge without the purged text.

`keep_out` records the purge, so that no import brings back what it removed.
"""


def run_purge(store: Store, purge: Purge, *, changes_teams: bool = True) -> list[Finding]:
    """Remove everything that the purge finds, clean the index, and log the purge. It is safe to repeat.

    The search is made again under the lock, so that nothing written since the preview is missed. Without
    `changes_teams`, what is found in a team's files is left for the user.
    """
    with store.lock.held(), store.blocks.recorder.writing():
        purge.keep_out()
        findings = [
            finding._replace(remove=None) if finding.working_tree and not changes_teams else finding
            for finding in purge.findings()
        ]
        for finding in findings:
            if finding.remove:
                finding.remove()
    store.scrub_index()
    # A server that was running when the cache moved has built another one.
    for unused in {store.paths.usual_cache, store.paths.sandbox_cache} - {store.paths.cache}:
        shutil.rmtree(unused, ignore_errors=True)
    store.report_changes()
    removed = sum(finding.remove is not None for finding in findings)
    audit_line = {"time": dates.iso(datetime.now(UTC)), "by": store.origin.who, **purge.audit, "places": removed}
    append_json(store.paths.purges, audit_line)
    return findings
