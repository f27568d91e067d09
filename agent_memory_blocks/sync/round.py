"""One round of sync: fetch, merge what came in, and push what is new here."""

from __future__ import annotations

import json
import os
import platform
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.text import count, join_first_few, quoted
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.layout import is_memory_file, is_portable
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync import generation, purges, safety_checks
from agent_memory_blocks.sync.areas import Area, LeftOut, normalized_text
from agent_memory_blocks.sync.merge import merge, merge_logs, without_markers
from agent_memory_blocks.sync.repository import Blob, Repository, blob_id
from agent_memory_blocks.sync.selection import SyncSelection, find_selection
from agent_memory_blocks.sync.state import HELD, State

_FILES_PER_BATCH = 500


@dataclass
class Outcome:
    """What a sync did, over all of its rounds. Files are named by their paths in the remote."""

    received: list[str] = field(default_factory=list)
    sent: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    """The paths in `received` and `sent` that were deletions."""
    conflicts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    purges: int = 0


class Options(NamedTuple):
    receive: bool = True
    send: bool = True
    dry_run: bool = False
    allow_deletes: bool = False
    progress: Progress | None = None


class FileDiff(NamedTuple):
    """A file whose base, local and remote versions are not all the same.

    Each version is a blob id, which is empty if the file does not exist there. The base is the version that the two
    sides last had in common.
    """

    area: Area
    name: str
    base: str
    local: str
    remote: str

    @property
    def path(self) -> str:
        """The file's path in the remote."""
        return self.area.prefix + self.name


def select_for_sync(store: Store, state: State, tree: dict[str, Blob]) -> SyncSelection:
    """Choose the areas to sync, and empty the state's cache of blob ids if the settings behind it have changed."""
    selection = find_selection(store, tree, state.bases)
    settings = repr((store.settings.sync.exclude, store.secrets, sorted(selection.left_out)))
    if state.looked_with != settings:
        state.looks = {}
        state.looked_with = settings
    return selection


class Round:
    """One fetch, merge and push. It updates `state`, and adds what it did to `outcome`."""

    def __init__(self, store: Store, repository: Repository, state: State, options: Options, outcome: Outcome) -> None:
        self._store = store
        self._repository = repository
        self._state = state
        self._options = options
        self._outcome = outcome
        self.is_last = True
        """False if another round is needed, to pass a sent file on to a second clone of its project on this machine."""

    def run(self) -> None:
        """Raises Unreachable if git fails, which includes a push that is rejected because another machine was first."""
        repository, state, options = self._repository, self._state, self._options
        head = repository.fetch(state.branch)
        tree = repository.tree(head)
        marker = safety_checks.check_remote(self._store, repository, state, head, tree)
        for order in purges.remote_orders(repository, tree, state.purges) if state.synced else ():
            self._outcome.purges += 1
            if not options.dry_run:
                purges.apply_order(self._store, order)
        state.purges = [path for path in tree if path.startswith(purges.PREFIX)]
        selection = select_for_sync(self._store, state, tree)
        diffs = self._find_diffs(selection, tree)
        if not options.allow_deletes:
            safety_checks.check_deletions(
                [(diff.base, diff.local, diff.remote) for diff in diffs if diff.area.kind != "sessions"], state
            )
        state.head = head
        self._save()
        try:
            outgoing = self._receive(diffs)
            if options.send:
                new_marker = {} if safety_checks.MARKER in tree else {safety_checks.MARKER: json.dumps(marker).encode()}
                self._send(outgoing, selection, tree, new_marker)
        finally:
            for area in {diff.area.key: diff.area for diff in diffs if not options.dry_run}.values():
                generation.advance(area, state)

    def _save(self) -> None:
        if not self._options.dry_run:
            self._state.save(self._store.paths.sync)

    def _find_diffs(self, selection: SyncSelection, tree: dict[str, Blob]) -> list[FileDiff]:
        """The files that need syncing. Files that cannot be synced safely get a warning instead."""
        by_folder: dict[str, dict[str, Blob]] = defaultdict(dict)
        for path, blob in tree.items():
            name_start = path.rfind("/") + 1
            by_folder[path[:name_start]][path[name_start:]] = blob
        diffs = []
        warnings = self._outcome.warnings
        for area in selection.areas:
            local = self._state.local_blobs(area, warnings)
            remote = by_folder[area.prefix]
            old_bases = self._state.bases.get(area.key)
            is_replaced = generation.is_replaced(area, self._state)
            if old_bases and (is_replaced or safety_checks.has_vanished(area, local, old_bases)):
                warnings.append(
                    f"{area.folder} was removed, emptied or replaced. That is not taken as a deletion: the remote"
                    " refills it."
                )
                self._state.bases[area.key] = {}
            if is_replaced:
                del self._state.generations[area.key]
            bases = self._state.bases.get(area.key, {})
            local = local or {}
            folded_names = {name.casefold() for name in local}
            for name in sorted({*local, *remote, *bases}):
                diff = FileDiff(
                    area, name, bases.get(name, ""), local.get(name, ""), remote[name].id if name in remote else ""
                )
                if diff.local == HELD or diff.base == diff.local == diff.remote or not is_memory_file(area.kind, name):
                    continue
                if name in remote and not (remote[name].is_plain_file and is_portable(name)):
                    warnings.append(
                        f"{quoted(diff.path)} in the remote is a link or has an unsafe name, and is ignored."
                    )
                elif not diff.local and name.casefold() in folded_names and os.path.lexists(area.folder / name):
                    warnings.append(f"{quoted(diff.path)} differs only in case from a file here. Rename one.")
                else:
                    diffs.append(diff)
        return diffs

    def _receive(self, diffs: list[FileDiff]) -> list[FileDiff]:
        """Merge the remote's changes into the local files. Returns the files that may have something to send."""
        options = self._options
        incoming, outgoing = [], []
        for diff in diffs:
            if diff.local == diff.remote:
                self._state.set_base(diff.area.key, diff.name, diff.remote)
            elif diff.remote == diff.base:
                outgoing.append(diff)
            elif options.receive or diff.local != diff.base:
                incoming.append(diff)
        for start in range(0, len(incoming), _FILES_PER_BATCH):
            batch = incoming[start : start + _FILES_PER_BATCH]
            wanted = [blob for diff in batch for blob in (diff.base, diff.remote)]
            blobs = self._repository.read(wanted, max(diff.area.max_bytes for diff in batch))
            for diff in batch:
                if self._merge_file(diff, blobs):
                    outgoing.append(diff._replace(base=diff.remote))
            if options.progress and len(incoming) > _FILES_PER_BATCH:
                options.progress("Receiving", start + len(batch), len(incoming))
        return outgoing

    def _merge_file(self, diff: FileDiff, blobs: dict[str, bytes]) -> bool:
        """Merge one remote file into the local file. Returns whether the result may have to be sent."""
        conflicts: list[str] = []
        area, outcome = diff.area, self._outcome

        def merged(ours: str | None) -> str | None:
            if area.kind == "sessions":
                return merge_logs(base, ours, theirs)
            text, conflicts[:] = merge(base, ours, theirs, by_fact=area.kind == "blocks")
            if text and area.kind == "blocks":
                block = Block.of(area.scope, area.folder / diff.name, text.encode(), area.store.secrets)
                if len(block.value) > block.limit:
                    conflicts.append(
                        f"it is kept whole, with {len(block.value):,} characters, over its limit of {block.limit:,}"
                    )
            return text

        try:
            if diff.remote and (diff.remote not in blobs or len(blobs[diff.remote]) > area.max_bytes):
                raise Unreadable("it is too large")
            base, theirs = normalized_text(blobs.get(diff.base)), normalized_text(blobs.get(diff.remote))
            if theirs and area.kind != "sessions":
                theirs = area.store.secrets.hide(without_markers(theirs))
                document.parse(theirs.encode())
            if self._options.dry_run:
                merged(area.outgoing(diff.name)[0])
            else:
                area.change(diff.name, merged)
                self._state.record_merge(self._store.paths.sync, area.key, diff.name, diff.remote)
        except (Refused, LeftOut) as error:
            outcome.warnings.append(f"{quoted(diff.path)} was not merged: {str(error).rstrip('.')}.")
            return False
        outcome.received.append(diff.path)
        if not diff.remote and diff.local == diff.base:
            outcome.deleted.append(diff.path)
        outcome.conflicts += [f"{area.folder / diff.name}: {conflict}." for conflict in conflicts]
        return not self._options.dry_run or diff.local != diff.base

    def _send(
        self, diffs: list[FileDiff], selection: SyncSelection, tree: dict[str, Blob], marker: dict[str, bytes]
    ) -> None:
        """Push one commit with the local changes, new aliases, queued purge orders and, if it is new, the marker."""
        state = self._state
        changes: dict[str, bytes | None] = {}
        bases = []
        for diff in diffs:
            local = state.local_blob(diff.area, diff.name, self._outcome.warnings)
            if local in (HELD, diff.base) or diff.path in changes:
                continue
            text = diff.area.outgoing(diff.name)[0]
            changes[diff.path] = None if text is None else text.encode()
            bases.append((diff.area.key, diff.name, blob_id(changes[diff.path])))
        sent = list(changes)
        orders = purges.queued_orders(self._store)
        for prefix, aliases in selection.aliases.items():
            if any(alias not in tree for alias in aliases) and any(path.startswith(prefix) for path in (*sent, *tree)):
                changes |= {alias: b"" for alias in aliases if alias not in tree}
        changes |= orders | marker
        if changes and not self._options.dry_run:
            names = join_first_few([path.rpartition("/")[2] for path in sent], 3)
            subject = f"Sync {count(len(sent), 'file')} from {platform.node()}: {names}".rstrip(": ")
            commit = self._repository.commit(state.head, changes, subject)
            # The state is saved before the push, so that after a kill the next sync can tell whether it arrived.
            state.pushing = {"commit": commit, "bases": bases}
            state.purges = [*state.purges, *orders]
            self._save()
            self._repository.push(commit, state.branch)
            safety_checks.confirm_push(state)
            state.store_id = state.store_id or json.loads(marker[safety_checks.MARKER])["id"]
            for path in orders:
                (self._store.paths.sync / path).unlink()
            prefixes = [area.prefix for area in selection.areas]
            self.is_last = not any(prefixes.count(path[: path.rfind("/") + 1]) > 1 for path in sent)
        self._outcome.sent += sent
        self._outcome.deleted += [path for path in sent if changes[path] is None]
