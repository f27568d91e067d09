"""The requests and responses of a hub's routes."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Literal, get_args
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from agent_memory_blocks.base import limits
from agent_memory_blocks.hub import file_names

Role = Literal["reader", "writer", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each may do all that those before it may."""
Kind = Literal["fact", "note", "rule", "entry", "relation"]
SPACE_NAME = r"^[a-z0-9][a-z0-9._-]{0,62}$"
USER_NAME = r"^\w(?:[\w.@+ -]{0,38}\w)?$"
MAX_VERSION = 2**62

Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
"""PostgreSQL stores no NUL."""
Version = Annotated[int, Field(ge=0, le=MAX_VERSION)]
Mark = Annotated[str, Field(pattern=r"^(\d{1,18}-[0-9a-f]{8})?$")]
"""A change's version and a random tag. A hub that was restored from an older backup does not know it."""


def _valid_path(path: str) -> str:
    if not file_names.is_valid(path):
        raise ValueError(file_names.BAD_NAME)
    return path


class Message(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, use_attribute_docstrings=True
    )


class Error(Message):
    error: str
    """What went wrong, and what to do."""
    code: str
    """One of `unauthorized`, `forbidden`, `not_found`, `restored`, `too_large`, `invalid`, `refused`, `rate_limited`,
    `unavailable` and `fault`."""


class Me(Message):
    user: str
    spaces: dict[str, Role]


class File(Message):
    path: Annotated[str, AfterValidator(_valid_path)]
    """As in a team's folder, such as `notes/deploys-1a2b3c.md`."""
    text: str | None
    """Null if the file was removed."""
    version: Version
    author: str
    time: datetime


class Files(Message):
    user: str
    role: Role
    files: list[File]
    """Those that have changed since the cursor, oldest first."""
    cursor: Version
    more: bool
    mark: Mark
    """That of the space's latest change."""
    last_purge: Version
    """When this rises, read all files again, and drop every other copy."""


class Change(Message):
    id: UUID
    """Chosen by the client. A change that is sent again is not applied again."""
    path: Annotated[Text, Field(max_length=limits.PATH_CHARS)]
    base: Text | None = None
    """The text that was edited. If the file has changed since, both edits are merged."""
    text: Text | None
    """Null removes the file."""
    only_if_new: bool = False
    """Leave the file alone if the space has it, or ever had it."""


class Changes(Message):
    changes: Annotated[list[Change], Field(max_length=limits.HUB_CHANGES)]
    mark: Mark = ""
    """The latest that the client has seen."""


class Outcome(Message):
    id: UUID
    status: Literal["applied", "unchanged", "in conflict", "skipped", "refused"]
    """In conflict, both texts are kept, but only one value of each field of the header."""
    notices: list[str] = Field(default_factory=list)
    """Why it was refused or skipped, or how it differs from what was sent."""
    file: File | None = None
    """The file as it is now."""


class Outcomes(Message):
    outcomes: list[Outcome]
    mark: Mark


class LogEntry(Message):
    version: Version
    action: Literal["write", "remove", "revert", "purge", "role"]
    author: str
    time: datetime
    path: str | None
    text: str | None
    """The file's text after the change."""
    detail: str


class Log(Message):
    changes: list[LogEntry]
    """Newest first."""


class Revert(Message):
    version: Version


class Purge(Message):
    text: Annotated[Text, Field(max_length=limits.QUERY_CHARS)] | None = None
    path: Annotated[Text, Field(max_length=limits.PATH_CHARS)] | None = None
    """A whole file with all its versions, in place of a text."""
    dry_run: bool = False


class Purged(Message):
    dry_run: bool
    files: dict[str, str]
    """For each file that has it, the place and what happens to the file."""
    rules: list[str] = Field(default_factory=list)
    """Those of them that are rules, and have it in a trigger."""
    versions: int
    """How many versions in the log have it."""
    version: Version | None = None
    """That of the purge, which keeps it out of later writes until it is reverted. Null in a dry run."""


class Membership(Message):
    role: Role


class Members(Message):
    members: dict[str, Role]


class Search(Message):
    query: Annotated[Text, Field(min_length=1, max_length=limits.QUERY_CHARS)]
    spaces: Annotated[list[str], Field(max_length=limits.PAGE_ENTRIES)] = []
    """By default, all that the user may read."""
    limit: Annotated[int, Field(ge=1, le=limits.HUB_HITS)] = 10


class Hit(Message):
    space: str
    path: str
    kind: Kind
    title: str
    snippet: str
    score: float
    author: str
    time: datetime
    superseded_by: str | None
    """The path of the entry that corrects this one."""


class Hits(Message):
    hits: list[Hit]
    warnings: list[str]
