"""Our own archive: a zip file of the memory's files, and a manifest that says whose they are."""

from __future__ import annotations

import contextlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.read import decode, printable, read_bytes
from agent_memory_blocks.base.files.write import write_atomic
from agent_memory_blocks.base.paths import NOTES, SETTINGS_FILE
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.records import layout
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.project_identity import KnownProject
from agent_memory_blocks.settings.load import parse_settings
from agent_memory_blocks.settings.schema import SearchSettings
from agent_memory_blocks.store import Store
from agent_memory_blocks.transfer.items import Skipped
from agent_memory_blocks.transfer.save import Added, AddedKind, ImportWriter, Report

NAME, VERSION = "agent-memory", 1
_MANIFEST = "manifest.json"
_ADDED_KINDS: dict[str, AddedKind] = {"journal": "entry", "sessions": "session"}


class _Folder(NamedTuple):
    path: Path
    kind: layout.Kind
    store: Store
    scope: Scope = "global"


def _global_folders(store: Store) -> dict[str, _Folder]:
    paths = store.paths
    return {
        "memory": _Folder(paths.blocks, "blocks", store),
        f"memory/{NOTES}": _Folder(paths.blocks / NOTES, "notes", store),
        "journal": _Folder(paths.journal, "journal", store),
        "sessions": _Folder(paths.sessions, "sessions", store),
    }


def _project_folders(name: str, store: Store) -> dict[str, _Folder]:
    blocks = store.project.blocks
    return {
        name: _Folder(blocks, "blocks", store, "project"),
        f"{name}/{NOTES}": _Folder(blocks / NOTES, "notes", store, "project"),
    }


def _projects(store: Store) -> Iterator[tuple[Store, KnownProject]]:
    for project, place in layout.projects(store.identity().known_projects):
        yield store.for_project(project), place


def _hidden(folder: _Folder, data: bytes) -> bytes:
    """A file that cannot be decoded goes as it is."""
    with contextlib.suppress(Unreadable):
        if folder.kind != "sessions":
            text, encoding = decode(data)
            return encoding.encode(folder.store.secrets.hide(text))
    return data


def write(store: Store, target: Path, *, sessions: bool) -> tuple[int, list[str]]:
    """Returns how many files it holds, and warnings."""
    folders = {name: folder for name, folder in _global_folders(store).items() if sessions or name != "sessions"}
    projects: dict[str, object] = {}
    times, warnings, buffer = {}, [], io.BytesIO()
    for inner, place in (each for each in _projects(store) if each[0].project.blocks.is_dir()):
        projects[name := f"projects/{len(projects)}"] = {"path": place.root, "ids": place.portable_ids}
        folders |= _project_folders(name, inner)
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for prefix, folder in folders.items():
            for path in (folder.path / name for name in sorted(layout.names_in(folder.path, folder.kind) or ())):
                try:
                    if folder.scope == "project":
                        folder.store.project.check_inside(path)
                    data = read_bytes(path, limits.SESSION_BYTES) or b""
                except Unreadable as error:
                    warnings.append(f"{printable(path)} is left out: {error}.")
                    continue
                archive.writestr(name := f"{prefix}/{printable(path.name)}", shown := _hidden(folder, data))
                times[name] = path.stat().st_mtime
                warnings += [f"{path} holds a secret or a private span; the archive has [hidden] for it."] * (
                    shown != data
                )
        if chosen := read_bytes(store.paths.settings):
            archive.writestr(SETTINGS_FILE, chosen)
        archive.writestr(
            _MANIFEST, json.dumps({"format": NAME, "version": VERSION, "projects": projects, "times": times})
        )
    write_atomic(target, buffer.getvalue())
    return len(times), warnings


def _find_projects(store: Store, listed: dict[str, Any], report: Report) -> dict[str, _Folder]:
    """Only among those that this store has seen: an archive cannot name a place to write to."""
    found: dict[str, _Folder] = {}
    here = list(_projects(store))
    for name, about in listed.items():
        ids = about["ids"][:1]
        same = [
            inner
            for inner, place in here
            if set(ids) & set(place.portable_ids) or (not ids and place.root == about["path"])
        ]
        if same:
            found |= _project_folders(name, next((s for s in same if s.project.root == store.project.root), same[0]))
        else:
            report.skipped.append(
                Skipped(f"the project {about['path']}", "it is not known here; import again from inside it")
            )
    return found


def _restore_file(writer: ImportWriter, folder: _Folder, path: Path, data: bytes) -> Path | None:
    """Returns where it was put."""
    if folder.scope == "project":
        folder.store.project.check_inside(path)
    if folder.kind in ("blocks", "notes") and document.is_markdown(path.name):
        with contextlib.suppress(Unreadable):
            return writer.add_file(folder.scope, path, data)
    if os.path.lexists(path):
        if not _hidden(folder, read_bytes(path, limits.SESSION_BYTES) or b"").startswith(data):
            raise Refused("another version of it is here")
        writer.report.present += 1
        return None
    with contextlib.nullcontext() if writer.dry_run else folder.store.lock.held():
        if not writer.dry_run and not replace_if_unchanged(path, None, data):
            raise Refused("its name was taken just now")
    writer.report.added.append(Added(_ADDED_KINDS.get(folder.kind, "file"), path.stem))
    return path


def _restore_settings(store: Store, data: bytes, report: Report, *, dry_run: bool) -> None:
    """Not if they would send anything anywhere, or read other folders."""
    if (present := read_bytes(store.paths.settings)) == data:
        return
    chosen = parse_settings(decode(data)[0])
    reaches_out = [chosen.sync.url, chosen.summaries.url, chosen.notes.folders, chosen.secrets.allow]
    if present is not None or any(reaches_out) or chosen.search != SearchSettings():
        why = "it names a server, model, folder or secret" if present is None else "there are settings here"
        report.skipped.append(Skipped(SETTINGS_FILE, f"{why}; copy it from the archive by hand"))
        return
    if not dry_run:
        write_atomic(store.paths.settings, data)
    report.added.append(Added("settings", SETTINGS_FILE))


def _has_purged_since(store: Store, time: float) -> bool:
    return store.paths.purges.exists() and store.paths.purges.stat().st_mtime > time


def restore(store: Store, source: Path, progress: Progress, *, dry_run: bool) -> Report:
    report, writers = Report(NAME), dict[Path, ImportWriter]()
    try:
        with zipfile.ZipFile(source) as archive:
            if any(member.file_size > limits.SESSION_BYTES for member in archive.infolist()):
                raise ValueError("a file in it is too large")
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["version"] > VERSION:
                raise Refused(f"{source} was written by a newer agent-memory. Upgrade, then import it.")
            folders = _global_folders(store) | _find_projects(store, manifest["projects"], report)
            for done, (member, time) in enumerate(manifest["times"].items(), 1):
                prefix, _, name = member.rpartition("/")
                progress("Importing", done, len(manifest["times"]))
                if (folder := folders.get(prefix)) is None and prefix.removesuffix(f"/{NOTES}") in manifest["projects"]:
                    continue
                try:
                    if folder is None or not (layout.is_portable(name) and layout.belongs(folder.kind, name)):
                        raise Refused("its name is not safe")
                    writer = writers.setdefault(folder.path, ImportWriter(folder.store, report, dry_run=dry_run))
                    path = _restore_file(writer, folder, folder.path / name, _hidden(folder, archive.read(member)))
                    if path and not dry_run:
                        os.utime(path, (time, time))
                except Refused as refusal:
                    report.skipped.append(Skipped(member, str(refusal).rstrip(".")))
            if report.added and _has_purged_since(store, max(manifest["times"].values())):
                report.warnings.append("You have purged since these files were saved. If they hold it, purge it again.")
            if SETTINGS_FILE in archive.namelist():
                with contextlib.suppress(ValueError, TypeError, Unreadable):
                    _restore_settings(store, archive.read(SETTINGS_FILE), report, dry_run=dry_run)
    except (
        zipfile.BadZipFile,
        zlib.error,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        OverflowError,
    ) as error:
        raise Refused(
            f"{source} is not a whole agent-memory archive ({error}). {len(report.added):,} files were restored."
        ) from None
    return report
