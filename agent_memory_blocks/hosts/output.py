"""Our answer in the form that each host reads."""

from __future__ import annotations

import json

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.hooks.respond import Reply
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.hosts.registry import GEMINI, ZERO, Dialect


class Output(NamedTuple):
    text: str = ""
    status: int = 0


def rendered(dialect: Dialect, event: Event, reply: Reply) -> Output:
    if dialect is ZERO and reply.verdict:
        return Output(reply.reason, 1)
    if dialect is GEMINI and reply.verdict:
        return Output(json.dumps({"decision": reply.verdict, "reason": reply.reason}, ensure_ascii=False))
    # Only plain text reaches Claude Code's summariser.
    if dialect is ZERO or event.kind == "compact":
        return Output(reply.context)
    specific: dict[str, object] = {}
    if reply.context:
        specific["additionalContext"] = reply.context
    if reply.verdict:
        specific |= {"permissionDecision": reply.verdict, "permissionDecisionReason": reply.reason}
    if reply.brief:
        specific["tool_input"] = {**event.arguments, "prompt": f"{reply.brief}\n\n{event.arguments.get('prompt', '')}"}
    answer = {"hookSpecificOutput": {"hookEventName": event.name, **specific}}
    return Output(json.dumps(answer, ensure_ascii=False) if specific else "")
