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
from agent_memory_blocks.base.text import count, quoted, some
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.layout import belongs, is_portable
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync import generation, purges, safety_checks
from agent_memory_blocks.sync.areas import Area, LeftOut, text_of
from agent_memory_blocks.sync.merge import merge, merge_logs, without_markers
from agent_memory_blocks.sync.repository import Blob, Repository, blob_id
from agent_memory_blocks.sync.selection import SyncSelection, find_selection
from agent_memory_blocks.sync.state import HELD, State

_BATCH = 500


@dataclass
class Outcome:
    received: list[str] = field(default_factory=list)
    sent: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    """Those of the received and the sent that are deletions."""
    conflicts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    purges: int = 0


class Options(NamedTuple):
    receive: bool = True
    send: bool = True
    dry_run: bool = False
    allow_deletes: bool = False
    progress: Progress | None = None


class Step(NamedTuple):
    """A file that is not the same here, in the remote and in the version that they last shared."""

    area: Area
    name: str
    base: str
    local: str
    remote: str

    @property
    def path(self) -> str:
        return self.area.prefix + self.name


def select_for_sync(store: Store, state: State, tree: dict[str, Blob]) -> SyncSelection:
    scope = find_selection(store, tree, state.bases)
    settings = repr((store.settings.sync.exclude, store.secrets, sorted(scope.left_out)))
    if state.looked_with != settings:
        state.looks, state.looked_with = {}, settings
    return scope


class Round:
    def __init__(self, store: Store, repository: Repository, state: State, options: Options, outcome: Outcome) -> None:
        self._store, self._repository, self._state = store, repository, state
        self._options, self._outcome = options, outcome
        self.is_last = True
        """False when another round has work: two clones here share a file."""

    def run(self) -> None:
        """Raises Unreachable, also for a push that another machine's came before."""
        repository, state, options = self._repository, self._state, self._options
        head = repository.fetch(state.branch)
        tree = repository.tree(head)
        marker = safety_checks.check_remote(self._store, repository, state, head, tree)
        for order in purges.orders(repository, tree, state.purges) if state.synced else ():
            self._outcome.purges += 1
            if not options.dry_run:
                purges.obey(self._store, order)
        state.purges = [path for path in tree if path.startswith(purges.PREFIX)]
        scope = select_for_sync(self._store, state, tree)
        steps = self._steps(scope, tree)
        if not options.allow_deletes:
            safety_checks.check_deletions(
                [(s.base, s.local, s.remote) for s in steps if s.area.kind != "sessions"], state
            )
        state.head = head
        self._save()
        try:
            outgoing = self._receive(steps)
            if options.send:
                new_marker = {} if safety_checks.MARKER in tree else {safety_checks.MARKER: json.dumps(marker).encode()}
                self._send(outgoing, scope, tree, new_marker)
        finally:
            for area in {step.area.key: step.area for step in steps if not options.dry_run}.values():
                generation.renew(area, state)

    def _save(self) -> None:
        if not self._options.dry_run:
            self._state.save(self._store.paths.sync)

    def _steps(self, scope: SyncSelection, tree: dict[str, Blob]) -> list[Step]:
        by_folder: dict[str, dict[str, Blob]] = defaultdict(dict)
        for path, blob in tree.items():
            cut = path.rfind("/") + 1
            by_folder[path[:cut]][path[cut:]] = blob
        steps, warnings = [], self._outcome.warnings
        for area in scope.areas:
            local, remote = self._state.local(area, warnings), by_folder[area.prefix]
            known, is_replaced = self._state.bases.get(area.key), generation.is_broken(area, self._state)
            if known and (is_replaced or safety_checks.has_vanished(area, local, known)):
                warnings.append(
                    f"{area.folder} was removed, emptied or replaced. That is not taken as a deletion: the remote"
                    " refills it."
                )
                self._state.bases[area.key] = {}
            if is_replaced:
                del self._state.generations[area.key]
            bases, local = self._state.bases.get(area.key, {}), local or {}
            folded = {name.casefold() for name in local}
            for name in sorted({*local, *remote, *bases}):
                step = Step(
                    area, name, bases.get(name, ""), local.get(name, ""), remote[name].id if name in remote else ""
                )
                if step.local == HELD or step.base == step.local == step.remote or not belongs(area.kind, name):
                    continue
                if name in remote and not (remote[name].is_plain_file and is_portable(name)):
                    warnings.append(
                        f"{quoted(step.path)} in the remote is a link or has an unsafe name, and is ignored."
                    )
                elif not step.local and name.casefold() in folded and os.path.lexists(area.folder / name):
                    warnings.append(f"{quoted(step.path)} differs only in case from a file here. Rename one.")
                else:
                    steps.append(step)
        return steps

    def _receive(self, steps: list[Step]) -> list[Step]:
        """Returns the steps that may have something to send."""
        options, incoming, outgoing = self._options, [], []
        for step in steps:
            if step.local == step.remote:
                self._state.set_base(step.area.key, step.name, step.remote)
            elif step.remote == step.base:
                outgoing.append(step)
            elif options.receive or step.local != step.base:
                incoming.append(step)
        for start in range(0, len(incoming), _BATCH):
            batch = incoming[start : start + _BATCH]
            wanted = [blob for step in batch for blob in (step.base, step.remote)]
            blobs = self._repository.read(wanted, max(step.area.most_bytes for step in batch))
            outgoing += [step._replace(base=step.remote) for step in batch if self._take(step, blobs)]
            if options.progress and len(incoming) > _BATCH:
                options.progress("Receiving", start + len(batch), len(incoming))
        return outgoing

    def _take(self, step: Step, blobs: dict[str, bytes]) -> bool:
        reports: list[str] = []
        area, outcome = step.area, self._outcome

        def merged(ours: str | None) -> str | None:
            if area.kind == "sessions":
                return merge_logs(base, ours, theirs)
            text, reports[:] = merge(base, ours, theirs, by_fact=area.kind == "blocks")
            if text and area.kind == "blocks":
                block = Block.of(area.scope, area.folder / step.name, text.encode(), area.store.secrets)
                if len(block.value) > block.limit:
                    reports.append(
                        f"it is kept whole, with {len(block.value):,} characters, over its limit of {block.limit:,}"
                    )
            return text

        try:
            if step.remote and (step.remote not in blobs or len(blobs[step.remote]) > area.most_bytes):
                raise Unreadable("it is too large")
            base, theirs = text_of(blobs.get(step.base)), text_of(blobs.get(step.remote))
            if theirs and area.kind != "sessions":
                theirs = area.store.secrets.hide(without_markers(theirs))
                document.parse(theirs.encode())
            if self._options.dry_run:
                merged(area.outgoing(step.name)[0])
            else:
                area.change(step.name, merged)
                self._state.merged(self._store.paths.sync, area.key, step.name, step.remote)
        except (Refused, LeftOut) as error:
            outcome.warnings.append(f"{quoted(step.path)} was not merged: {str(error).rstrip('.')}.")
            return False
        outcome.received.append(step.path)
        outcome.deleted += [step.path] * (not step.remote and step.local == step.base)
        outcome.conflicts += [f"{area.folder / step.name}: {report}." for report in reports]
        return not self._options.dry_run or step.local != step.base

    def _send(self, steps: list[Step], scope: SyncSelection, tree: dict[str, Blob], marker: dict[str, bytes]) -> None:
        state, changes, bases = self._state, dict[str, bytes | None](), []
        for step in steps:
            if state.look_at(step.area, step.name, self._outcome.warnings) in (HELD, step.base) or step.path in changes:
                continue
            text = step.area.outgoing(step.name)[0]
            changes[step.path] = None if text is None else text.encode()
            bases.append((step.area.key, step.name, blob_id(changes[step.path])))
        sent, orders = list(changes), purges.queued(self._store)
        for prefix, aliases in scope.aliases.items():
            if any(alias not in tree for alias in aliases) and any(path.startswith(prefix) for path in (*sent, *tree)):
                changes |= {alias: b"" for alias in aliases if alias not in tree}
        changes |= orders | marker
        if changes and not self._options.dry_run:
            names = some([path.rpartition("/")[2] for path in sent], 3)
            subject = f"Sync {count(len(sent), 'file')} from {platform.node()}: {names}".rstrip(": ")
            commit = self._repository.commit(state.head, changes, subject)
            state.pushing, state.purges = {"commit": commit, "bases": bases}, [*state.purges, *orders]
            self._save()
            self._repository.push(commit, state.branch)
            safety_checks.pushed(state)
            state.store_id = state.store_id or json.loads(marker[safety_checks.MARKER])["id"]
            for path in orders:
                (self._store.paths.sync / path).unlink()
            prefixes = [area.prefix for area in scope.areas]
            self.is_last = not any(prefixes.count(path[: path.rfind("/") + 1]) > 1 for path in sent)
        self._outcome.sent += sent
        self._outcome.deleted += [path for path in sent if changes[path] is None]
