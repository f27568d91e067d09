"""Put what was found into the store: beside what is there, never over it, and never twice."""

from __future__ import annotations

import contextlib
import functools
import itertools
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.paths import NOTES, short_hash
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.block import DEFAULT_LIMIT, Block, Scope, is_device_name
from agent_memory_blocks.records.journal import dated_id
from agent_memory_blocks.records.layout import is_portable, names_in
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.records.writer import Edit
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.notes import note_id
from agent_memory_blocks.transfer.items import ImportedItem, Skipped

AddedKind = Literal["block", "note", "entry", "session", "file", "settings", "addition"]
"""An `addition` extends a block or a note that was imported earlier."""


class Added(NamedTuple):
    kind: AddedKind
    name: str
    """A block's or a note's name, an entry's id, or a file's name."""
    title: str = ""

    def __str__(self) -> str:
        if self.kind == "addition":
            return f"addition to {self.name}"
        return " ".join(filter(None, self))


@dataclass
class Report:
    format: str
    added: list[Added] = field(default_factory=list)
    present: int = 0
    """How many were there already."""
    redacted: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def _label(name: str) -> str:
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-_")[:50]
    return plain if len(plain) > 1 and not is_device_name(plain) else f"imported-{plain or short_hash(name)[:6]}"


class ImportWriter:
    def __init__(self, store: Store, report: Report, *, dry_run: bool) -> None:
        self.store, self.report, self.dry_run = store, report, dry_run
        self._folders: dict[Path, tuple[set[str], set[str]]] = {}

    def _folder(self, folder: Path, scope: Scope) -> tuple[set[str], set[str]]:
        """The names that are taken, and the marks of what is there: of each body now, and as it was imported."""
        if folder not in self._folders:
            names, marks = self._folders[folder] = set(), set()
            for name in names_in(folder, "notes") or ():
                names.add(name.casefold())
                with contextlib.suppress(Unreadable):
                    parsed = document.parse(self.store.blocks.read_bytes(scope, folder / name) or b"")
                    marks |= {
                        short_hash(self.store.secrets.hide(parsed.body)),
                        parsed.header.text("source").rpartition(" ")[2],
                    }
        return self._folders[folder]

    def add_file(self, scope: Scope, path: Path, data: bytes) -> Path | None:
        """A block or a note, under the next free name. The same text is a repeat only if its name is taken too."""
        names, marks = self._folder(path.parent, scope)
        mark = short_hash(document.parse(data).body)
        if mark in marks and path.name.casefold() in names:
            self.report.present += 1
            return None
        others = (f"{path.stem}-imported{f'-{n}' * (n > 1)}{path.suffix}" for n in itertools.count(1))
        path = path.with_name(next(n for n in itertools.chain([path.name], others) if n.casefold() not in names))

        def if_still_free(now: Block) -> bytes:
            if now.data is not None:
                raise Refused("its name was taken just now; import again")
            return data

        if not self.dry_run:
            self.store.writer.apply(
                Block.of(scope, path, None, self.store.secrets), Edit("import", if_still_free, by_hand=True)
            )
        names.add(path.name.casefold())
        marks.add(mark)
        self.report.added.append(Added("note" if path.parent.name == NOTES else "block", f"{scope}/{path.stem}"))
        return path

    @functools.cached_property
    def _entries(self) -> dict[str, str]:
        """The ids, by the mark that each ends with, and by the part of it that tells the origin."""
        ids = [name[:-3] for name in sorted(names_in(self.store.paths.journal, "journal") or ())]
        return {each.rpartition("-")[2][:length]: each for each in ids for length in (8, 14)}

    def _add_entry(self, found: ImportedItem, title: str, body: str, fields: dict[str, Value]) -> None:
        # Its id tells where it came from and what it said, so a log that has grown corrects its earlier entry.
        origin = short_hash(f"{fields['source']} {found.created}")[:8]
        if (mark := origin + short_hash(title + body)[:6]) in self._entries:
            self.report.present += 1
            return
        created, everywhere = found.created or datetime.now(UTC), found.scope == "global"
        earlier = self._entries.get(origin, "") if found.created and self.report.format == "daily-logs" else ""
        header = {"title": title or one_line(body, 100), "supersedes": earlier} | {k: v for k, v in fields.items() if v}
        if not self.dry_run:
            self.store.journal.keep(mark, created, header, body, everywhere=everywhere or bool(fields.get("project")))
        self._entries[mark] = self._entries[origin] = dated_id(created, mark)
        self.report.added.append(Added("entry", self._entries[mark], one_line(str(header["title"]), 70)))

    def add(self, found: ImportedItem) -> None:
        hide = self.store.secrets.hide
        name, body, origin = (
            one_line(hide(found.name), 200),
            document.tidy(hide(found.body)),
            one_line(hide(found.origin), 200),
        )
        fields = {k: one_line(hide(v), limits.LINE_CHARS) if isinstance(v, str) else v for k, v in found.fields.items()}
        fields["source"], before = f"{self.report.format} {origin}", len(self.report.added)
        try:
            if not (body or (found.kind == "entry" and name)) or len(body) > limits.ENTRY_CHARS:
                raise Refused(f"it is longer than {limits.ENTRY_CHARS:,} characters" if body else "it is empty")
            if found.kind == "entry":
                self._add_entry(found, name, body, fields)
            else:
                self._add_text(found, name, body, fields)
        except Refused as refusal:
            self.report.skipped.append(Skipped(origin, str(refusal).rstrip(".")))
        self.report.redacted += len(self.report.added) > before and body != document.tidy(found.body)

    def _add_text(self, found: ImportedItem, name: str, body: str, fields: dict[str, Value]) -> None:
        store = self.store
        scope = found.scope if store.settings.blocks.global_ else "project"
        fields["source"] = f"{fields['source']} {short_hash(body)}"
        start = document.parse(
            f"---\n{store.secrets.hide(found.header)}---\n".encode() if found.header.strip() else b""
        )
        if found.created and not any(
            re.search(rf"\b{key}\b", found.header) for key in ("created", "modified", "updatedAt")
        ):
            fields["created"] = dates.iso(found.created)
        if found.kind == "block":
            path = store.blocks.folder(scope) / f"{_label(name)}.md"
            wished = fields.get("limit")
            limit = wished if isinstance(wished, int) and wished else DEFAULT_LIMIT
            fields["limit"] = min(limit if len(body) <= limit else len(body) + DEFAULT_LIMIT, limits.BLOCK_CHARS)
        else:
            keeps_name = found.header and is_portable(name) and name[0] not in ".~" and name != "MEMORY"
            path = store.blocks.folder(scope) / NOTES / f"{name if keeps_name else note_id(name)}.md"
            fields = ({} if found.header else {"name": name}) | fields
        if not self._extend(scope, path, body, fields):
            self.add_file(scope, path, start.edited(body, {key: value for key, value in fields.items() if value}))

    def _extend(self, scope: Scope, path: Path, body: str, fields: dict[str, Value]) -> bool:
        """A source that has only grown extends its earlier import, as long as nobody has edited that."""
        names, marks = self._folder(path.parent, scope)
        if path.name.casefold() not in names or short_hash(body) in marks:
            return False
        block = self.store.blocks.read(scope, path)
        if not isinstance(block, Block):
            return False
        earlier, source = document.parse(block.data or b""), str(fields["source"])
        is_untouched = earlier.header.text("source") == f"{source.rpartition(' ')[0]} {short_hash(earlier.body)}"
        lines = iter(body.split("\n"))
        if not (is_untouched and all(line in lines for line in earlier.body.split("\n"))):
            return False
        room: dict[str, Value] = {"limit": fields["limit"]} if "limit" in fields and len(body) > block.limit else {}

        def if_still_so(now: Block) -> bytes:
            if now.data != block.data:
                raise Refused("it was changed just now; import again")
            return earlier.edited(body, {"source": source, **room})

        if not self.dry_run:
            self.store.writer.apply(block, Edit("import", if_still_so, by_hand=True))
        marks.add(short_hash(body))
        self.report.added.append(Added("addition", block.name))
        return True
