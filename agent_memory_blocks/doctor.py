"""The health checks, which report what works and how to fix what does not."""

from __future__ import annotations

import contextlib
import math
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from agent_memory_blocks.base import dates, faults
from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.hub_copy import joined_copy
from agent_memory_blocks.base.team_folder import TeamFolder
from agent_memory_blocks.base.text import count
from agent_memory_blocks.embed.backend import NoRuntime
from agent_memory_blocks.search.index.database import has_fts5
from agent_memory_blocks.sessions.log import is_capture_allowed
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry

_FAULT_DAYS = 7
# If this share of the memory is not in English, an English-only model gets a warning.
_NON_ENGLISH_THRESHOLD = 0.1
_MULTILINGUAL_ADVICE = (
    'Run the installer with --sentence-transformers, and set "search": {"backend": "sentence-transformers", "model":'
    ' "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}.'
)
_NO_RUNTIME_ADVICE = (
    "To search by meaning, run the installer with PYTHON set to a Python that onnxruntime is built for, or use an"
    ' embedding server. To stay with keywords, set "search": {"backend": "none"}.'
)
_REINDEX_ADVICE = "Run `agent-memory reindex`."


def _is_writable(folder: Path) -> bool:
    """Whether the folder can be written to, or could be created if it does not exist yet."""
    existing = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    return existing.is_dir() and os.access(existing, os.W_OK | os.X_OK)


def _check_folders(store: Store) -> Iterator[Check]:
    paths = store.paths
    folders = {"home": paths.home, "project": store.project.blocks, "state": paths.state, "cache": paths.cache}
    for name, folder in folders.items():
        if _is_writable(folder):
            yield Check(name, "ok", str(folder))
        else:
            yield Check(name, "fail", f"{folder} cannot be written.", "Make it a writable folder.")


def _check_settings(store: Store) -> Iterator[Check]:
    warnings = registry.settings_warnings(store)
    yield from (Check("settings", "warn", str(warning), "Correct the file.") for warning in warnings)
    if not warnings:
        path = store.paths.settings
        yield Check("settings", "ok", str(path) if path.exists() else f"Defaults; there is no {path}.")


def _check_blocks(store: Store) -> Iterator[Check]:
    blocks, broken = store.blocks.scan()
    file_count = count(sum(block.data is not None for block in blocks), "file")
    yield Check(
        "blocks", "ok", f"{count(len(blocks), 'block')}, {file_count}." if store.blocks.scopes else "Switched off."
    )
    yield from (Check("blocks", "fail", file.message) for file in broken)
    yield from (Check("blocks", "warn", f"{block.path}: {warning}.") for block in blocks for warning in block.warnings)


def _check_notes(store: Store) -> Iterator[Check]:
    own = store.all_notes.with_team(None)
    notes, broken = own.scan()
    rules = [note for note in notes if note.is_meant_as_rule]
    other_folders = [folder for folder in own.folders if not folder.is_ours]
    also_read = "".join(f" Also read: {folder.path}." for folder in other_folders if folder.path.is_dir())
    yield Check("notes", "ok", f"{count(len(notes), 'note')}, of which {count(len(rules), 'rule')}.{also_read}")
    yield from (Check("notes", "fail", file.message) for file in broken)
    for rule in rules:
        rule.triggers.parsed(rule.warnings)  # adds a warning for each bad trigger
        yield from (Check("rules", "warn", f"{rule.path}: {warning}.") for warning in rule.warnings)
    for note in (note for note in notes if note not in rules):
        serious = (warning for warning in note.warnings if warning.kind == "merge")
        yield from (Check("notes", "warn", f"{note.path}: {warning}.") for warning in serious)
    for folder in own.folders:
        if not folder.is_ours and folder.scope == "global" and not folder.path.is_dir():
            yield Check("notes", "warn", f"{folder.path} is not a folder.", "See notes.folders and MEMORY_ROUTER_DIR.")


def _check_team(store: Store) -> Iterator[Check]:
    team = TeamFolder(store.paths, store.project)
    if joined_copy(store.paths, store.project):
        return  # the hub has its own checks
    if team.is_store_folder or not os.path.lexists(team.path):
        yield Check("team", "ok", "This project has no team memory. `agent-memory team init` starts it.")
    elif not store.settings.team.enabled:
        yield Check("team", "ok", f"Switched off, so {team.path} is not used.")
    else:
        from agent_memory_blocks.upkeep.team.health import team_checks  # most projects have no team

        yield from team_checks(team)


def capture_notice(store: Store) -> str:
    """A message that tells the user whether sessions are captured, and how to stop that."""
    capture = store.settings.capture
    kept_for = (
        f"for {capture.max_days:g} days" if math.isfinite(capture.max_days) else "until the settings are corrected"
    )
    if not (capture.enabled and is_capture_allowed()):
        return "Capture is off: nothing of agent sessions is stored."
    return (
        f"Capture is on: prompts, replies and tool calls are kept, redacted, in {store.paths.sessions}"
        f' {kept_for}. To stop it, set "capture": {{"enabled": false}} in {store.paths.settings}.'
    )


def _check_capture(store: Store) -> Iterator[Check]:
    if _is_writable(store.paths.sessions):
        yield Check("capture", "ok", capture_notice(store))
    else:
        yield Check("capture", "fail", f"{store.paths.sessions} cannot be written.", "Make it a writable folder.")


def _check_search(store: Store) -> Iterator[Check]:
    if not store.settings.journal.enabled:
        yield Check("journal", "ok", "Switched off.")
        return
    if not has_fts5():
        yield Check("journal", "fail", "This Python's SQLite has no FTS5.", "Install with another Python.")
        return
    status = store.index_status()
    yield Check("journal", "ok", f"{count(status.entries, 'entry', 'entries')} in {store.paths.journal}.")
    yield from (Check("journal", "fail", problem) for problem in status.unreadable)
    if (model := store.engine.model) and model.english_only and status.foreign_share >= _NON_ENGLISH_THRESHOLD:
        detail = f"{status.foreign_share:.0%} of the memory is not in English, so only keywords find it."
        yield Check("language", "warn", detail, _MULTILINGUAL_ADVICE)
    with contextlib.suppress(Refused):  # the model's own check says why it cannot run
        if status.without_vectors and model and model.download.is_available():
            waiting = count(status.without_vectors, "item")
            yield Check("vectors", "ok", f"{waiting} still to embed, which searches will do.")


def _check_model(store: Store) -> Iterator[Check]:
    model = store.engine.model
    try:
        if model is None:
            yield Check("model", "ok", 'search.backend is "none", so search uses keywords.')
        elif model.download.is_available():
            yield Check("model", "ok", f"{model.name} gives {model.embed(['probe']).shape[1]} dimensions.")
        else:
            yield Check("model", "warn", f"{model.name} is not downloaded, so search uses keywords.", _REINDEX_ADVICE)
    except NoRuntime as reason:
        yield Check("model", "warn", f"Search uses keywords only: {reason}.", _NO_RUNTIME_ADVICE)
    except Refused as reason:
        yield Check("model", "fail", f"Search uses keywords only: {reason}.")


def _check_reranker(store: Store) -> Iterator[Check]:
    download = store.engine.reranker_download
    name = store.settings.search.reranker
    try:
        if download and download.is_available():
            yield Check("reranker", "ok", f"{name} is available.")
        elif download:
            yield Check("reranker", "warn", f"{name} is not downloaded.", _REINDEX_ADVICE)
    except Refused as reason:
        yield Check("reranker", "fail", f"Search is not reranked: {reason}.")


def _check_warm_hooks(store: Store) -> Iterator[Check]:
    if (marker := store.paths.last_warm_hook).exists():
        yield Check("hooks", "ok", f"An MCP server last did a hook's work at {dates.minute(marker.stat().st_mtime)}.")


def _check_faults(store: Store) -> Iterator[Check]:
    if recent := faults.recent(store.paths.faults, _FAULT_DAYS * 24 * 3600):
        last = recent[-1][1].rstrip(".")
        detail = (
            f"{count(len(recent), 'fault')} in {_FAULT_DAYS} days. The last, at {dates.minute(recent[-1][0])}: {last}."
        )
        yield Check("faults", "warn", detail, f"All are in {store.paths.faults}; delete it to clear them.")


def examine(store: Store, extra_checks: Iterable[Callable[[], Iterable[Check]]] = ()) -> list[Check]:
    """Run the store's checks and the `extra_checks`. A check that raises is reported, and the others still run."""
    results: list[Check] = []
    store_checks = (
        _check_folders,
        _check_settings,
        _check_blocks,
        _check_notes,
        _check_team,
        _check_capture,
        _check_search,
        _check_model,
        _check_reranker,
        _check_warm_hooks,
    )
    for checks in (
        *(check(store) for check in store_checks),
        *(check() for check in extra_checks),
        _check_faults(store),
    ):
        try:
            results.extend(checks)
        except Exception as error:
            results.append(Check("doctor", "fail", faults.report(store.paths.faults, "doctor", error)))
    return results
