"""The request and response bodies of the routes other than the tools. Their names appear in the OpenAPI document."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agent_memory_blocks.base import limits
from agent_memory_blocks.hosts.registry import HOST_NAMES
from agent_memory_blocks.tools.declaration import Record

Short = Annotated[str, Field(max_length=limits.PATH_CHARS)]
Time = Annotated[float, Field(gt=0, lt=1e11)]


class ContextRequest(Record):
    max_chars: Annotated[int, Field(ge=2_000)] | None = None
    has_hooks: bool = True


class Captured(Record):
    """A line of a session's log."""

    kind: Annotated[str, Field(pattern="^[a-z_]{1,20}$")]
    id: Annotated[str, Field(pattern="^[0-9a-f]{1,64}$")]
    time: Time
    agent: Short = ""
    detail: Short = ""
    tool: Short = ""
    call: Short = ""
    command: str = ""
    files: list[Short] = Field(default_factory=list)
    text: str = ""


class Captures(Record):
    host: Literal[HOST_NAMES]  # type: ignore[valid-type]
    session: Annotated[Short, Field(min_length=1)]
    branch: Short = ""
    events: Annotated[list[Captured], Field(max_length=limits.PAGE_ENTRIES)]


class Commit(Record):
    hash: Annotated[str, Field(pattern="^[0-9a-f]{40,64}$")]
    time: Time
    subject: str
    files: list[Short]


class ContextResponse(Record):
    context: str
    features: list[str]
    """The names of the tools that are offered, and `global` if that scope is on."""


class HookResponse(Record):
    """`output` and `status` are what `agent-memory hook` would print and exit with."""

    output: str
    status: int
    reply: SkipJsonSchema[dict[str, Any]]
    """The fields of the `Reply`, which our own clients render themselves."""


class CapturesResponse(Record):
    stored: int


class CommitResponse(Record):
    linked: bool


class ErrorResponse(Record):
    error: str
