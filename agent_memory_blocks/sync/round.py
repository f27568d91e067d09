"""One round of sync: fetch, merge what came in, and push what is new here."""

from __future__ import annotations

import contextlib
import functools
import json
import platform
from typing import NamedTuple

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.text import count, join_first_few, quoted
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.conflict_markers import without_markers
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync import generation, note_clashes, old_copies, purge_orders, safety_checks
from agent_memory_blocks.sync.areas import Area, LeftOut, normalized_text
from agent_memory_blocks.sync.diffs import FileDiff, find_diffs
from agent_memory_blocks.sync.merge import merge, merge_logs
from agent_memory_blocks.sync.old_copies import OldCopy, fact_identities, find_old_copy
from agent_memory_blocks.sync.outcome import Outcome
from agent_memory_blocks.sync.purge_orders import Order, Orders
from agent_memory_blocks.sync.purge_steps import PurgeSteps
from agent_memory_blocks.sync.repository import Blob, Repository, blob_id
from agent_memory_blocks.sync.selection import SyncSelection, find_selection
from agent_memory_blocks.sync.state import HELD, State

_FILES_PER_BATCH = 500


class Options(NamedTuple):
    receive: bool = True
    send: bool = True
    dry_run: bool = False
    allow_deletes: bool = False
    progress: Progress | None = None


def _body(text: str) -> str:
    return document.parse(text.encode()).body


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
        self._new_orders: list[Order] = []
        self._head = ""
        self._histories = functools.cache(lambda: repository.file_histories(self._head))
        self.is_last = True
        """False if another round is needed, to pass a sent file on to a second clone of its project on this machine."""

    def run(self) -> None:
        """Raises Unreachable if git fails, which includes a push that is rejected because another machine was first."""
        repository, state, options = self._repository, self._state, self._options
        head = repository.fetch(state.branch)
        tree = repository.tree(head)
        marker = safety_checks.check_remote(self._store, repository, state, head, tree)
        state.use_format(repository.object_format)
        self._head = head
        orders = Orders(self._store, repository, tree, state.purge_blobs)
        purge_steps = PurgeSteps(self._store, state, orders, self._outcome, dry_run=options.dry_run)
        purge_steps.carry_out_new_orders()
        self._new_orders = purge_steps.new_orders
        selection = select_for_sync(self._store, state, tree)
        if not options.dry_run:
            self._outcome.notices += note_clashes.rename_clashing_notes(selection.areas, tree, state, repository)
        has_lost_state = not (state.bases or state.keeps_all) and any(map(generation.was_synced, selection.areas))
        diffs = self._find_diffs(selection, tree)
        if purge_steps.purge_again(diffs):
            diffs = self._find_diffs(selection, tree)
        if not options.allow_deletes:
            self._check_deletions([diff for diff in diffs if diff.area.kind != "sessions"])
        state.head = head
        self._save()
        try:
            outgoing = self._receive(diffs, orders)
            state.doubted = []
            if has_lost_state and self._outcome.received:
                self._outcome.notices.append(
                    "This machine's record of its last sync is lost. Whatever was deleted here since that sync may"
                    " have come back. `agent-memory history` lists what was received."
                )
            if options.send:
                new_marker = {} if safety_checks.MARKER in tree else {safety_checks.MARKER: json.dumps(marker).encode()}
                self._send(outgoing, selection, tree, orders, new_marker)
            purge_steps.purge_old_names(diffs)
        finally:
            for area in {diff.area.key: diff.area for diff in diffs if not options.dry_run}.values():
                generation.advance(area, state)

    def _save(self) -> None:
        if not self._options.dry_run:
            self._state.save(self._store.paths.sync)

    def _find_diffs(self, selection: SyncSelection, tree: dict[str, Blob]) -> list[FileDiff]:
        diffs = []
        has_old_copy = False
        for diff in find_diffs(selection.areas, tree, self._state, self._outcome.warnings):
            # The journal has no undo history to show a restore, so a restored block speaks for its entries too.
            is_doubted = diff.area.key in self._state.doubted or (has_old_copy and diff.area.kind == "journal")
            diffs.append(diff._replace(old_copy=self._old_copy(diff, is_doubted=is_doubted)))
            has_old_copy |= diffs[-1].old_copy is not None and diff.area.scope == "global"
        return diffs

    def _old_copy(self, diff: FileDiff, *, is_doubted: bool) -> OldCopy | None:
        area = diff.area
        may_be_copy = is_doubted or area.has_history
        is_meant = self._options.allow_deletes and diff.base and generation.was_synced(area)
        if not diff.is_changed_here or not may_be_copy or is_meant or self._state.keeps_all:
            return None
        in_remote = self._histories().get(diff.path)
        if not in_remote:
            return None
        return find_old_copy(area, diff.name, diff.base, in_remote, self._state.object_format, is_doubted=is_doubted)

    def _check_deletions(self, diffs: list[FileDiff]) -> None:
        known = sum(len(bases) for key, bases in self._state.bases.items() if key != "sessions")
        known += sum(bool(diff.local and not diff.base and (diff.old_copy or diff.remote)) for diff in diffs)
        # An old copy deletes nothing in the remote, but may be deleted here.
        versions = [(diff.local if diff.old_copy else diff.base, diff.local, diff.remote) for diff in diffs]
        safety_checks.check_deletions(versions, known)

    def _receive(self, diffs: list[FileDiff], orders: Orders) -> list[FileDiff]:
        """Merge the remote's changes into the local files. Returns the files that may have something to send."""
        options = self._options
        incoming, outgoing = [], []
        for diff in diffs:
            if diff.local == diff.remote:
                self._state.set_base(diff.area.key, diff.name, diff.remote)
            elif diff.remote == diff.base and not diff.old_copy:
                outgoing.append(diff)
            elif options.receive or diff.local != diff.base:
                incoming.append(diff)
        caught_up: list[str] = []
        for start in range(0, len(incoming), _FILES_PER_BATCH):
            batch = incoming[start : start + _FILES_PER_BATCH]
            wanted = [blob for diff in batch for blob in (diff.base, diff.remote)]
            wanted += [blob for diff in batch if diff.old_copy for blob in self._histories()[diff.path]]
            blobs = self._repository.read(wanted, max(diff.area.max_bytes for diff in batch))
            for diff in batch:
                if self._merge_file(diff, blobs, orders, caught_up):
                    outgoing.append(diff._replace(base=diff.remote))
            if options.progress and len(incoming) > _FILES_PER_BATCH:
                options.progress("Receiving", start + len(batch), len(incoming))
        if caught_up:
            self._outcome.notices.append(
                f"Missing here, or put back to an older version: {join_first_few(caught_up, 5)}. That is not taken as a"
                " deletion, nor as a wish to bring anything back, so sync brings them up to date. If you meant it, run"
                " `agent-memory undo <label>` after this sync (for a journal entry, `forget --id`), and sync again."
            )
        return outgoing

    def _remote_text(self, area: Area, data: bytes | None) -> str | None:
        text = normalized_text(data)
        if text and area.kind != "sessions":
            text = area.store.secrets.hide(without_markers(text) if area.is_list_of_facts else text)
            document.parse(text.encode())
        return text

    def _base_and_theirs(
        self, diff: FileDiff, blobs: dict[str, bytes], orders: Orders
    ) -> tuple[str | None, str | None]:
        """The two texts that the local file is merged with. Neither has anything that was purged."""
        area = diff.area
        if diff.remote and (diff.remote not in blobs or len(blobs[diff.remote]) > area.max_bytes):
            raise Unreadable("it is too large")
        in_force = orders.for_incoming_text()
        theirs = purge_orders.cleaned(in_force, area, diff.name, self._remote_text(area, blobs.get(diff.remote)))
        if not diff.old_copy:
            base = normalized_text(blobs.get(diff.base))
            return purge_orders.cleaned(in_force + self._new_orders, area, diff.name, base), theirs
        history: list[str] = []
        for blob in self._histories()[diff.path]:
            with contextlib.suppress(Unreadable):
                text = self._remote_text(area, blobs.get(blob))
                purged = purge_orders.cleaned(orders.inside_words.values(), area, diff.name, text)
                history += filter(None, {text, purged})
        return diff.old_copy.text, old_copies.caught_up(
            diff.old_copy.text, theirs, history, by_fact=area.is_list_of_facts
        )

    def _merge_file(self, diff: FileDiff, blobs: dict[str, bytes], orders: Orders, caught_up: list[str]) -> bool:
        """Merge one remote file into the local file. Returns whether the result may have to be sent.

        The path of an old copy that the user should hear of is added to `caught_up`.
        """
        conflicts: list[str] = []
        area, outcome = diff.area, self._outcome

        def merged(ours: str | None) -> str | None:
            if area.kind == "sessions":
                return merge_logs(base, ours, theirs)
            if area.kind == "journal" and not base and ours and theirs and _body(ours) == _body(theirs):
                return theirs  # `sleep` or an import wrote the same entry on both machines
            text, conflicts[:] = merge(base, ours, theirs, by_fact=area.is_list_of_facts)
            if text and area.kind == "blocks":
                block = Block.of(area.scope, area.folder / diff.name, text.encode(), area.store.secrets)
                if block.chars > block.limit:
                    conflicts.append(
                        f"it is kept whole, with {block.chars:,} characters, over its limit of {block.limit:,}"
                    )
            return text

        try:
            base, theirs = self._base_and_theirs(diff, blobs, orders)
            if self._options.dry_run:
                merged(area.outgoing(diff.name)[0])
            else:
                area.change(diff.name, merged)
                self._state.record_merge(self._store.paths.sync, area.key, diff.name, diff.remote)
        except (Refused, LeftOut) as error:
            outcome.warnings.append(f"{quoted(diff.path)} was not merged: {str(error).rstrip('.')}.")
            return False
        if diff.old_copy and base != theirs and (diff.base or fact_identities(base) - fact_identities(theirs)):
            caught_up.append(diff.path)
        if area.kind != "sessions" and area.store.secrets.find(normalized_text(blobs.get(diff.remote)) or ""):
            outcome.notices.append(
                f"{quoted(diff.path)} came with what looks like a secret, which is now hidden for all machines. If it"
                " is none, list it under secrets.allow, and get it back from the remote's git history."
            )
        outcome.received.append(diff.path)
        if theirs is None and (diff.local == diff.base or diff.old_copy):
            outcome.deleted.append(diff.path)
        outcome.conflicts += [f"{area.folder / diff.name}: {conflict}." for conflict in conflicts]
        return not self._options.dry_run or (diff.local != diff.base and not diff.old_copy)

    def _count_removed_facts(self, diffs: list[FileDiff], changes: dict[str, bytes | None]) -> None:
        kept = {path for path, data in changes.items() if data is not None}
        edited = [diff for diff in diffs if diff.base and diff.path in kept and diff.area.has_history]
        bases = self._repository.read((diff.base for diff in edited), limits.FILE_BYTES)
        for diff in edited:
            with contextlib.suppress(Unreadable):
                old, new = (
                    fact_identities(normalized_text(data)) for data in (bases.get(diff.base), changes[diff.path])
                )
                if old - new:
                    self._outcome.removed_facts[diff.path] = len(old - new)

    def _send(
        self,
        diffs: list[FileDiff],
        selection: SyncSelection,
        tree: dict[str, Blob],
        orders: Orders,
        marker: dict[str, bytes],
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
            bases.append((diff.area.key, diff.name, blob_id(changes[diff.path], state.object_format)))
        sent = list(changes)
        self._count_removed_facts(diffs, changes)
        for prefix, aliases in selection.aliases.items():
            if any(alias not in tree for alias in aliases) and any(path.startswith(prefix) for path in (*sent, *tree)):
                changes |= {alias: b"" for alias in aliases if alias not in tree}
        unsent_orders = orders.unsent()
        changes |= unsent_orders | marker
        if changes and not self._options.dry_run:
            names = join_first_few([path.rpartition("/")[2] for path in sent], 3)
            subject = f"Sync {count(len(sent), 'file')} from {platform.node()}: {names}".rstrip(": ")
            commit = self._repository.commit(state.head, changes, subject)
            # The state is saved before the push, so that after a kill the next sync can tell whether it arrived.
            state.pushing = {"commit": commit, "bases": bases}
            state.purges = [*state.purges, *orders.queued]
            state.purge_blobs |= {path: blob_id(data, state.object_format) for path, data in unsent_orders.items()}
            self._save()
            self._repository.push(commit, state.branch)
            safety_checks.confirm_push(state)
            state.store_id = state.store_id or json.loads(marker[safety_checks.MARKER])["id"]
            for file in orders.queued.values():
                file.unlink()
            prefixes = [area.prefix for area in selection.areas]
            self.is_last = not any(prefixes.count(path[: path.rfind("/") + 1]) > 1 for path in sent)
        self._outcome.sent += sent
        self._outcome.deleted += [path for path in sent if changes[path] is None]
