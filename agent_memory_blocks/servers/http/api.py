"""The routes for programs and for agents elsewhere."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.text import did_you_mean, one_line, quoted
from agent_memory_blocks.briefing import feature_names, standing_context
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hooks.post_commit import link_commit
from agent_memory_blocks.hooks.remote_client import RemoteClientInfo
from agent_memory_blocks.hooks.respond import respond
from agent_memory_blocks.hosts.event import Reply, safe_id
from agent_memory_blocks.hosts.registry import HOST_NAMES, get_host
from agent_memory_blocks.servers.http.routing import Asked, NotFound
from agent_memory_blocks.service.local import Local
from agent_memory_blocks.sessions.commits import GitCommit
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.declaration import Record, Result

Short = Annotated[str, Field(max_length=limits.PATH_CHARS)]
Time = Annotated[float, Field(gt=0, lt=1e11)]
WHO = ("agent", "model", "provider", "session")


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


def _said(asked: Asked, name: str) -> str:
    return asked.store.secrets.hide(one_line(asked.query.get(name, "").replace("\0", ""), limits.LINE_CHARS))


def with_text(result: Result) -> dict[str, Any]:
    return result.model_dump(mode="json") | {"text": str(result)}


def call_tool(asked: Asked) -> dict[str, Any]:
    if (name := asked.path["tool"]) not in registry.TOOLS:
        raise NotFound(f"There is no tool {quoted(name, 40)}.{did_you_mean(name, registry.TOOLS)}")
    if not isinstance(asked.body, dict):
        raise BadArguments(f"{name} takes a JSON object with: {registry.TOOLS[name].usage()}.")
    origin = Origin("http", *(_said(asked, key) or None for key in WHO))
    return with_text(Local().call(asked.store.acting_as(origin), name, asked.body, _said(asked, "listener") or None))


def context(asked: Asked) -> dict[str, Any]:
    wanted = asked.body_as(ContextRequest)
    return {
        "context": standing_context(asked.store, wanted.max_chars, has_hooks=wanted.has_hooks),
        "features": feature_names(asked.store),
    }


def _hook_store(asked: Asked, branch: str) -> HookStore:
    there = RemoteClientInfo(branch, captures=asked.query.get("capture") != "off")
    return HookStore.of(asked.store, there)


def hook(asked: Asked) -> dict[str, Any]:
    """`output` and `status` are what `agent-memory hook` would print and exit with."""
    dialect, part = asked.path["host"], asked.query.get("part", "1")
    if dialect not in HOST_NAMES:
        raise NotFound(f"There is no such host. Hosts: {', '.join(HOST_NAMES)}.")
    if not isinstance(asked.body, dict) or part not in tuple("123456789"):
        raise BadArguments("Send the host's payload as a JSON object, and as `part` a digit if any.")
    reply, output = Reply(), ("", 0)
    if event := get_host(dialect).parse(asked.body):
        event = event._replace(remote_root=_said(asked, "top") or event.cwd or "/")
        reply = respond(_hook_store(asked, _said(asked, "branch")), event, int(part))
        output = get_host(dialect).render(event, reply)
    return {"output": output[0], "status": output[1], "reply": reply._asdict()}


def captures(asked: Asked) -> dict[str, int]:
    batch = asked.body_as(Captures)
    hook_store = _hook_store(asked, batch.branch)
    return {
        "stored": sum(
            hook_store.capture_queued(batch.host, safe_id(batch.session), each.model_dump()) for each in batch.events
        )
    }


def commit(asked: Asked) -> dict[str, bool]:
    return {"linked": link_commit(_hook_store(asked, ""), GitCommit(**asked.body_as(Commit).model_dump()))}
