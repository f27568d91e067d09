"""Write and restore our own archive: a zip file of the memory's files, with a manifest of their projects and times."""

from __future__ import annotations

import contextlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.read import decode, printable, read_bytes
from agent_memory_blocks.base.files.write import write_atomic
from agent_memory_blocks.base.paths import SETTINGS_FILE, SUBFOLDERS
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.text import join_first_few
from agent_memory_blocks.records import layout
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.project_identity import KnownProject
from agent_memory_blocks.settings.load import parse_settings
from agent_memory_blocks.settings.schema import SearchSettings
from agent_memory_blocks.store import Store
from agent_memory_blocks.transfer.items import Skipped
from agent_memory_blocks.transfer.relations import RelationImporter
from agent_memory_blocks.transfer.save import Added, AddedKind, ImportWriter, Report

NAME = "agent-memory"
VERSION = 1
_MANIFEST = "manifest.json"
_ADDED_KINDS: dict[str, AddedKind] = {"journal": "entry", "sessions": "session"}


class _Folder(NamedTuple):
    """A local folder whose files go into an archive, or come out of one."""

    path: Path
    kind: layout.Kind
    store: Store
    scope: Scope = "global"


def _global_folders(store: Store) -> dict[str, _Folder]:
    """The store's global folders, by their paths in an archive."""
    paths = store.paths
    return {
        **_scope_folders("memory", store, "global"),
        "journal": _Folder(paths.journal, "journal", store),
        "sessions": _Folder(paths.sessions, "sessions", store),
    }


def _scope_folders(name: str, store: Store, scope: Scope) -> dict[str, _Folder]:
    return {
        f"{name}/{folder}".rstrip("/"): _Folder(store.blocks.folder(scope) / folder, kind, store, scope)
        for kind, folder in layout.FOLDERS.items()
    }


def _projects(store: Store) -> Iterator[tuple[Store, KnownProject]]:
    for project, known in layout.projects(store.paths, store.identity().known_projects):
        yield store.for_project(project), known


def _with_secrets_hidden(folder: _Folder, data: bytes) -> bytes:
    """A file's bytes with its secrets hidden. A session's log was redacted as it was written."""
    if folder.kind == "sessions":
        return data
    try:
        text, encoding = decode(data)
    except Unreadable:
        # Latin-1 keeps every byte, so a file in an unknown encoding is neither damaged nor left unchecked.
        return folder.store.secrets.hide(data.decode("latin-1")).encode("latin-1")
    return encoding.encode(folder.store.secrets.hide(text))


def _other_files(folder: _Folder) -> list[str]:
    """The names of what a user has put in a folder besides memory files, such as a picture or a subfolder."""
    return sorted(
        printable(path.name)
        for path in folder.path.glob("[!.~]*")
        if not layout.is_memory_file(folder.kind, path.name)
        and not path.name.endswith(("~", ".embedding"))
        and not (folder.kind == "blocks" and path.name in SUBFOLDERS)
    )


def write(store: Store, target: Path, *, sessions: bool) -> tuple[int, list[str]]:
    """Write an archive to `target`. Returns the number of memory files in it, and warnings."""
    folders = {name: folder for name, folder in _global_folders(store).items() if sessions or name != "sessions"}
    projects: dict[str, object] = {}
    settings_files = {SETTINGS_FILE: store.paths.settings}
    for project_store, known in _projects(store):
        project = project_store.project
        if project.blocks.is_dir() or project.settings.is_file():
            name = f"projects/{len(projects)}"
            with contextlib.suppress(Unreadable):  # a link out of the project is not read as its settings either
                project.check_inside(project.settings)
                settings_files[f"{name}/{SETTINGS_FILE}"] = project.settings
            projects[name] = {"path": known.root, "ids": known.portable_ids}
            folders |= _scope_folders(name, project_store, "project")
    times = {}
    warnings = [
        f"The project {root} is left out: it was moved or deleted. If it was moved, export from inside it."
        for root in layout.missing_projects(store.paths, store.identity().known_projects)
    ]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for prefix, folder in folders.items():
            if others := _other_files(folder):
                warnings.append(f"Left out of {folder.path}, as they are not memory files: {join_first_few(others)}.")
            for path in (folder.path / name for name in sorted(layout.names_in(folder.path, folder.kind) or ())):
                try:
                    if folder.scope == "project":
                        folder.store.project.check_inside(path)
                    data = read_bytes(path, limits.SESSION_BYTES) or b""
                except Unreadable as error:
                    warnings.append(f"{printable(path)} is left out: {error}.")
                    continue
                member = f"{prefix}/{printable(path.name)}"
                safe_data = _with_secrets_hidden(folder, data)
                archive.writestr(member, safe_data)
                times[member] = path.stat().st_mtime
                if safe_data != data:
                    warnings.append(f"{path} holds a secret or a private span; the archive has [hidden] for it.")
        for member, path in settings_files.items():
            try:
                if settings := read_bytes(path):
                    archive.writestr(member, settings)
            except Unreadable as error:
                warnings.append(f"{printable(path)} is left out: {error}.")
        archive.writestr(
            _MANIFEST, json.dumps({"format": NAME, "version": VERSION, "projects": projects, "times": times})
        )
    write_atomic(target, buffer.getvalue())
    return len(times), warnings


def _find_projects(store: Store, archived: dict[str, _ArchivedProject], report: Report) -> dict[str, _Folder]:
    """The local folders for the manifest's projects, by their paths in the archive.

    Only projects that this store has seen are matched, so that an archive cannot choose where files are written.
    """
    folders: dict[str, _Folder] = {}
    local_projects = list(_projects(store))
    for name, project in archived.items():
        ids = project.ids[:1]
        matches = [
            project_store
            for project_store, known in local_projects
            if set(ids) & set(known.portable_ids) or (not ids and known.root == project.path)
        ]
        if matches:
            # If the project has several clones here, the current one is preferred.
            chosen = next((match for match in matches if match.project.root == store.project.root), matches[0])
            folders |= _scope_folders(name, chosen, "project")
        else:
            report.skipped.append(
                Skipped(f"the project {project.path}", "it is not known here; import again from inside it")
            )
    return folders


def _restore_file(writer: ImportWriter, folder: _Folder, path: Path, data: bytes) -> Path | None:
    """Restore one file. Returns the path that it got, or None if it was there already. Raises Refused."""
    if folder.scope == "project":
        folder.store.project.check_inside(path)
    if folder.kind in ("blocks", "notes") and document.is_markdown(path.name):
        with contextlib.suppress(Unreadable):
            return writer.add_file(folder.scope, path, data)
    if os.path.lexists(path):
        if not _with_secrets_hidden(folder, read_bytes(path, limits.SESSION_BYTES) or b"").startswith(data):
            raise Refused("another version of it is here")
        writer.report.present += 1
        return None
    if not writer.dry_run:
        with folder.store.lock.held():
            if not replace_if_unchanged(path, None, data):
                raise Refused("its name was taken just now")
    writer.report.added.append(Added(_ADDED_KINDS.get(folder.kind, "file"), path.stem))
    return path


def _restore_settings(store: Store, data: bytes, report: Report, *, dry_run: bool) -> None:
    """Restore the settings if there are none here, unless they could send data anywhere or read other folders."""
    if (existing := read_bytes(store.paths.settings)) == data:
        return
    try:
        settings = parse_settings(decode(data)[0])
    except (ValueError, Unreadable):
        report.skipped.append(Skipped(SETTINGS_FILE, "it cannot be read; copy it from the archive by hand"))
        return
    sensitive = [settings.sync.url, settings.summaries.url, settings.notes.folders, settings.secrets.allow]
    if existing is not None or any(sensitive) or settings.search != SearchSettings():
        why = "it names a server, model, folder or secret" if existing is None else "there are settings here"
        report.skipped.append(Skipped(SETTINGS_FILE, f"{why}; copy it from the archive by hand"))
        return
    if not dry_run:
        write_atomic(store.paths.settings, data)
    report.added.append(Added("settings", SETTINGS_FILE))


def _restore_project_settings(store: Store, data: bytes, report: Report, *, dry_run: bool) -> None:
    """Restore a project's settings if it has none. They are safe to take, as they can only switch things off."""
    project = store.project
    if project.settings == store.paths.settings:  # the home is in the project, so they would be the user's own
        _restore_settings(store, data, report, dry_run=dry_run)
        return
    try:
        project.check_inside(project.settings)
        if (existing := read_bytes(project.settings)) is None:
            if not dry_run:
                write_atomic(project.settings, data)
            report.added.append(Added("settings", str(project.settings)))
        elif existing != data:
            raise Refused("there are settings here; copy it from the archive by hand")
    except Refused as refusal:
        report.skipped.append(Skipped(str(project.settings), str(refusal)))


def _has_purged_since(store: Store, time: float) -> bool:
    return store.paths.purges.exists() and store.paths.purges.stat().st_mtime > time


class _ArchivedProject(BaseModel):
    path: str
    ids: list[str]


class _Manifest(BaseModel):
    projects: dict[str, _ArchivedProject]
    times: dict[str, Annotated[float, Field(gt=-1e10, lt=1e11)]]
    """The time at which each memory file was last changed, by its path in the archive."""


class _Archive:
    """An open archive. Only what goes wrong in reading it is reported as damage."""

    def __init__(self, source: Path, report: Report) -> None:
        self._source = source
        self._report = report
        with self._reading():
            self.zip = zipfile.ZipFile(source)

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, KeyError, TypeError, RuntimeError) as error:
            why = "its manifest is not valid" if isinstance(error, ValidationError) else error
            restored = f"{len(self._report.added):,} files were restored"
            raise Refused(f"{self._source} is not a whole agent-memory archive ({why}). {restored}.") from None

    def manifest(self) -> _Manifest:
        with self._reading():
            if any(member.file_size > limits.SESSION_BYTES for member in self.zip.infolist()):
                raise ValueError("a file in it is too large")
            manifest = json.loads(self.zip.read(_MANIFEST))
            if manifest["version"] > VERSION:
                raise Refused(f"{self._source} was written by a newer agent-memory. Upgrade, then import it.")
            return _Manifest.model_validate(manifest)

    def read(self, member: str) -> bytes:
        with self._reading():
            return self.zip.read(member)


def restore(store: Store, source: Path, progress: Progress, *, dry_run: bool) -> Report:
    """Add an archive's files to the store, without overwriting any. Raises Refused."""
    report = Report(NAME)
    writers: dict[Path, ImportWriter] = {}
    importers: dict[Path, RelationImporter] = {}
    archive = _Archive(source, report)
    with archive.zip:
        manifest = archive.manifest()
        folders = _global_folders(store) | _find_projects(store, manifest.projects, report)
        # These go first, so that a project that opts out of sync never has its memory here without saying so.
        for name in manifest.projects.keys() & folders.keys():
            if (member := f"{name}/{SETTINGS_FILE}") in archive.zip.namelist():
                _restore_project_settings(folders[name].store, archive.read(member), report, dry_run=dry_run)
        for done, (member, time) in enumerate(manifest.times.items(), 1):
            prefix, _, name = member.rpartition("/")
            progress("Importing", done, len(manifest.times))
            folder = folders.get(prefix)
            if folder is None and not manifest.projects.keys().isdisjoint([prefix, prefix.rpartition("/")[0]]):
                continue  # the whole project has been reported as skipped
            if folder is None or not name or not layout.is_memory_file(folder.kind, name) or name.startswith("."):
                report.skipped.append(Skipped(member, "its name is not safe"))
                continue
            data = _with_secrets_hidden(folder, archive.read(member))
            writer = writers.setdefault(folder.path, ImportWriter(folder.store, report, dry_run=dry_run))
            try:
                target = folder.path / layout.name_on_this_system(name)
                if folder.kind == "relations":
                    if folder.path not in importers:
                        importers[folder.path] = RelationImporter(folder.store, folder.scope, report, dry_run=dry_run)
                    importers[folder.path].restore(target, data)
                elif (path := _restore_file(writer, folder, target, data)) and not dry_run:
                    os.utime(path, (time, time))
            except Refused as refusal:
                report.skipped.append(Skipped(member, str(refusal).rstrip(".")))
        if report.added and _has_purged_since(store, max(manifest.times.values(), default=0)):
            report.warnings.append("You have purged since these files were saved. If they hold it, purge it again.")
        if SETTINGS_FILE in archive.zip.namelist():
            _restore_settings(store, archive.read(SETTINGS_FILE), report, dry_run=dry_run)
    return report
