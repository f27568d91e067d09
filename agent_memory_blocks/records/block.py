"""A block as parsed from its file, the default blocks, and the rules for labels."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from agent_memory_blocks.base import limits, validity
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import printable
from agent_memory_blocks.base.paths import NOTES_FOLDER, subfolder_of
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import fold, one_line, quoted
from agent_memory_blocks.records.file_warning import FileWarning, secret_warnings
from agent_memory_blocks.records.markdown import document, lapse
from agent_memory_blocks.records.markdown.conflict_markers import merge_warnings
from agent_memory_blocks.records.markdown.front_matter import Value

Scope = Literal["global", "project", "team"]

DEFAULT_LIMIT = 5_000
# The label and description of each block that exists even without a file.
DEFAULTS: dict[Scope, dict[str, str]] = {
    "global": {
        "persona": "How you should behave: tone, role, boundaries",
        "human": "Who the user is: name, role, background, lasting facts",
        "preferences": "How the user likes work done, in every project",
    },
    "project": {
        "project": "This codebase: stack, commands, architecture, pitfalls",
        "conventions": "Rules for this codebase: style, naming, tests, commits",
    },
}
DEFAULTS["team"] = DEFAULTS["project"]
# A new block must have a label that the older OpenCode memory plugins accept too.
_NEW_LABEL = re.compile(r"[a-z0-9][a-z0-9_-]{1,60}", re.IGNORECASE | re.ASCII)


def is_device_name(name: str) -> bool:
    """Whether Windows reserves this name for a device, so that no file can have it."""
    return re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", name, re.IGNORECASE) is not None


def label_of(path: Path) -> str:
    """The label of a block's file: its name without the suffix, after `notes/` or `relations/` if it is there."""
    return f"{subfolder_of(path)}/{path.stem}" if subfolder_of(path) else path.stem


def check_new_label(label: str) -> None:
    if not _NEW_LABEL.fullmatch(label) or is_device_name(label):
        raise Refused(
            f"{quoted(label, 70)} cannot name a new block. Use 2 to 61 ASCII letters, digits, - or _, "
            "starting with a letter or digit, and no device name such as CON."
        )


@dataclass(frozen=True)
class Block:
    """A block's file as it was read at one moment. A note is also loaded as a `Block` when it is edited."""

    scope: Scope
    path: Path
    data: bytes | None
    """The file's content, or None if there is no file."""
    description: str
    limit: int
    read_only: bool
    value: str
    alias: str
    """The header's `label`, which may differ from the file's name."""
    header_text: str
    parse_warnings: tuple[FileWarning, ...]
    secrets: Secrets

    @classmethod
    def of(cls, scope: Scope, path: Path, data: bytes | None, secrets: Secrets) -> Block:
        """Parse the content of a block's file. Raises Unreadable."""
        parsed = document.parse(data or b"")
        header = parsed.header
        value = parsed.body
        description = one_line(header.text("description")) or DEFAULTS[scope].get(fold(path.stem), "")
        default_limit = limits.ENTRY_CHARS if subfolder_of(path) else DEFAULT_LIMIT
        limit = min(header.number("limit") or default_limit, limits.BLOCK_CHARS)
        read_only = header.flag("read_only", when_unclear=True)
        alias = header.text("label")
        warnings = tuple(warning._replace(message=secrets.hide(warning.message)) for warning in header.warnings)
        warnings += tuple(merge_warnings(header.source + value))
        return cls(scope, path, data, description, limit, read_only, value, alias, header.all_text, warnings, secrets)

    @functools.cached_property
    def redacted_value(self) -> str:
        """The value with any secret hidden, which is safe to show. Its lines match those of `value`."""
        return self.secrets.hide(self.value)

    @property
    def current_value(self) -> str:
        """`redacted_value` without the facts that have lapsed. This is what a prompt gets."""
        return lapse.without_lapsed(self.redacted_value)

    @property
    def chars(self) -> int:
        """How much of the limit is used. Lapsed facts cost no tokens, so they do not count."""
        return len(lapse.without_lapsed(self.value))

    @property
    def redacted_description(self) -> str:
        return self.secrets.hide(self.description)

    @property
    def all_text(self) -> str:
        """The label, the header's values and the value as one text, to check for secrets. Empty if there is no file."""
        return "\n".join([self.label, self.header_text, self.value]) if self.data is not None else ""

    @property
    def warnings(self) -> list[FileWarning]:
        warnings = list(self.parse_warnings)
        if self.chars > self.limit:
            message = f"it holds {self.chars:,} characters, over its limit of {self.limit:,}; shorten it"
            warnings.append(FileWarning("over-limit", message))
        for until in lapse.unreadable_times(self.redacted_value):
            message = f"the fact with [until {one_line(until)}] never lapses: write {validity.FORMS}"
            warnings.append(FileWarning("until", message))
        return warnings + secret_warnings(self.secrets, self.all_text)

    @property
    def is_note(self) -> bool:
        """Whether the file is a note. Notes share the writer and the undo history with blocks."""
        return self.path.parent.name == NOTES_FOLDER

    @property
    def is_in_prompt(self) -> bool:
        """False for a note, and for a file of relations."""
        return not subfolder_of(self.path)

    @property
    def label(self) -> str:
        return label_of(self.path)

    @property
    def name(self) -> str:
        return f"{self.scope}/{self.label}"

    def edited(
        self, value: str, description: str | None = None, limit: int | None = None, read_only: bool | None = None
    ) -> bytes:
        """The file's bytes with these changes. A header that needs no change keeps its bytes."""
        fields: dict[str, Value] = {}
        if description is not None and one_line(description) != self.description:
            fields["description"] = one_line(description)
        if limit is not None and limit != self.limit:
            fields["limit"] = limit
        if read_only is not None and read_only != self.read_only:
            fields["read_only"] = read_only
        if self.data is None:
            initial: dict[str, Value] = {"label": self.label, "description": self.description, "limit": self.limit}
            return document.compose(initial | {"read_only": False} | fields, value)
        try:
            return document.parse(self.data).edited(value, fields)
        except Unreadable as error:
            raise Refused(f"{self.path} was not changed: {error}.") from None


@dataclass(frozen=True)
class BrokenFile:
    """A block file, note file or block folder that cannot be read, and the reason."""

    scope: Scope
    path: Path
    reason: str

    @property
    def label(self) -> str:
        return printable(self.path.stem)

    @property
    def message(self) -> str:
        return f"{one_line(printable(self.path))} cannot be read: {self.reason}."
