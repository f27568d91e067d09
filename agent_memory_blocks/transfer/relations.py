"""Save imported relations, many at a time, and none of them twice."""

from __future__ import annotations

import contextlib
import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.secrets.find import HIDDEN
from agent_memory_blocks.base.text import count, one_line
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.blocks import require_readable
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.purged import PurgedTexts
from agent_memory_blocks.relations.files import RelationFiles
from agent_memory_blocks.relations.index import open_relations
from agent_memory_blocks.relations.lines import problem_of, relations_in
from agent_memory_blocks.relations.relate import as_statement
from agent_memory_blocks.relations.relation import Relation
from agent_memory_blocks.store import Store
from agent_memory_blocks.transfer.items import Skipped
from agent_memory_blocks.transfer.save import Added, Report

# Looking for secrets costs much for each text, so this many relations are checked as one.
_CHECKED_TOGETHER = 200
# More than one file has room for.
_SAVED_TOGETHER = 5_000

_Identity = tuple[tuple[str, str, str], int]


def _identity(relation: Relation) -> _Identity:
    return relation.key, relation.start


def _title(relation: Relation) -> str:
    return one_line(" ".join(relation[:3]), 70)


class RelationImporter:
    """Adds relations to one scope. One that is there already only gains an `until` that it lacks."""

    def __init__(self, store: Store, scope: Scope, report: Report, *, dry_run: bool) -> None:
        self._store = store
        self._scope = scope
        self._report = report
        self._dry_run = dry_run
        self._purged = PurgedTexts(store.paths)
        self._files = RelationFiles(store.writer, scope, "import")
        # The files are read whatever the settings switch off, so that nothing is added twice.
        with open_relations(dataclasses.replace(store.blocks, scopes=("global", "project"))) as index:
            lines = index.in_scope(scope)
            self._known = {_identity(line.written): (line.folder, line.file, line.written) for line in lines}

    def _without_secrets(self, relations: Sequence[Relation]) -> Iterator[Relation]:
        secrets = self._store.secrets
        for start in range(0, len(relations), _CHECKED_TOGETHER):
            batch = relations[start : start + _CHECKED_TOGETHER]
            text = "\n".join(map(as_statement, batch))
            if not secrets.find(text) and not self._purged.patterns_in(text):
                yield from batch
                continue
            for relation in batch:
                subject, predicate, object_name = (secrets.hide(name) for name in relation[:3])
                if secrets.find(as_statement(Relation(subject, predicate, object_name))):
                    object_name = HIDDEN
                subject, predicate, object_name = map(self._purged.hide, (subject, predicate, object_name))
                yield relation._replace(subject=subject, predicate=predicate, object=object_name)

    def _end_known(self, relations: Sequence[Relation]) -> None:
        """Count these relations as present, or add their ends to the lines that have none."""
        ends: dict[Path, dict[Relation, str]] = defaultdict(dict)
        for relation in relations:
            folder, file, known = self._known[_identity(relation)]
            if relation.until and not known.until:
                ends[Path(folder, file)][known] = relation.until
            else:
                self._report.present += 1
        for path, in_file in ends.items():
            with self._skipping_if_refused(len(in_file)):
                if not self._dry_run:
                    self._files.set_until(path, in_file)
                self._report.added += [Added("addition", _title(relation)) for relation in in_file]

    @contextlib.contextmanager
    def _skipping_if_refused(self, number: int) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self._report.skipped.append(Skipped(count(number, "relation"), str(refusal).rstrip(".")))

    def _note_added(self, relations: Sequence[Relation]) -> None:
        self._report.added += [Added("relation", _title(relation)) for relation in relations]
        self._report.redacted += sum(HIDDEN in as_statement(relation) for relation in relations)

    def add(self, relations: Sequence[Relation]) -> None:
        """Add another tool's relations."""
        valid = []
        for relation in dict.fromkeys(self._without_secrets(relations)):
            if problem := problem_of(relation):
                self._report.skipped.append(Skipped(_title(relation), problem))
            else:
                valid.append(relation)
        self._end_known([relation for relation in valid if _identity(relation) in self._known])
        new = [relation for relation in valid if _identity(relation) not in self._known]
        done = 0
        try:
            while done < len(new) and not self._dry_run:
                done += self._files.add_some(new[done : done + _SAVED_TOGETHER])
        except Refused as refusal:
            self._report.skipped.append(Skipped(count(len(new) - done, "relation"), str(refusal).rstrip(".")))
        self._note_added(new if self._dry_run else new[:done])
        if done:
            with open_relations(self._store.blocks):
                pass  # they are indexed now, so that no agent has to wait for that

    def restore(self, path: Path, data: bytes) -> None:
        """Add what a file from an archive has to the file of that name. Raises Refused."""
        body = document.parse(data).body
        relations = relations_in(body)
        known = {at: relation for at, relation in relations.items() if _identity(relation) in self._known}
        current = require_readable(self._store.blocks.read(self._scope, path))
        self._end_known(list(known.values()))
        present = set(filter(None, current.redacted_value.split("\n")))
        lines = [line for at, line in enumerate(body.split("\n")) if at not in known and line not in present]
        if any(map(str.strip, lines)) and not self._dry_run:
            self._files.edit(path, lambda old: old + lines, template=data)
        self._note_added([relation for at, relation in relations.items() if at not in known])
