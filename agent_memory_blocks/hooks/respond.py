"""Take an event: log it, and say what the agent should be told."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.context import callers
from agent_memory_blocks.context.markers import framed
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event, family
from agent_memory_blocks.hosts.registry import DIALECTS, GEMINI, OPENCODE, ZCODE, ZERO
from agent_memory_blocks.sessions.redact import own_tool

_TOLD = ("start", "subagent_start", "prompt", "compact", "summary")


class Reply(NamedTuple):
    context: str = ""
    """For the model."""
    brief: str = ""
    """To put before the prompt of the subagent that this call starts."""
    verdict: str = ""
    """`ask` or `deny`. Nothing of ours ever allows a call."""
    reason: str = ""
    notes: Mapping[str, str] = {}
    """For OpenCode 2, which keeps no additions: what was added to each prompt, by message id."""


@contextlib.contextmanager
def guarded(hook_store: HookStore, event: Event) -> Iterator[None]:
    """One step's fault stops no other."""
    try:
        yield
    except Exception as error:  # memory never breaks the agent
        faults.keep(hook_store.paths.faults, f"{event.host} {event.name}", error)


def _as_subagent(event: Event) -> Event | None:
    """Gemini CLI has no events for subagents, only the call that runs one."""
    if event.host != GEMINI.name or family(event.tool) != "agent":
        return None
    kind, name = "subagent_start" if event.kind == "call" else "subagent_stop", str(event.arguments.get("agent_name"))
    return Event(event.host, event.name, kind, event.session, event.cwd, event.id[::-1], True, name, name, event.text)


def _tell(hook_store: HookStore, event: Event, part: int) -> str:
    if event.kind in ("result", "failure"):
        if not hook_store.paths.context_of(event.conversation_key).with_suffix(".pending").exists():
            return ""
    elif event.kind not in _TOLD and (event.host, event.kind) != (ZERO.name, "end"):
        return ""
    from agent_memory_blocks.hooks.inject import ContextInjector  # most tool calls have nothing to be told

    return ContextInjector(hook_store, DIALECTS[event.host], event).tell(part)


def _by_the_rules(hook_store: HookStore, event: Event) -> Reply:
    if not hook_store.settings.rules:
        return Reply()
    from agent_memory_blocks.hooks.rules import fired  # only those who have rules pay for them

    if not (rules := fired(hook_store, event)):
        return Reply()
    from agent_memory_blocks.hooks.rule_messages import reminder, verdict

    decision, reason = verdict(hook_store, event, rules) if rules[0].action != "note" else ("", "")
    with guarded(hook_store, event):
        if decision != "deny":
            return Reply(framed(reminder(hook_store, event, rules)), verdict=decision, reason=reason)
    return Reply(verdict=decision, reason=reason)


def _sync_if_due(hook_store: HookStore, event: Event) -> None:
    """Where a session has no end, or may last for days, a reply stands in for it now and then."""
    chosen = hook_store.settings.values["sync"]
    if chosen["auto"] and chosen["url"] and (event.kind != "reply" or event.host in (OPENCODE.name, ZCODE.name)):
        from agent_memory_blocks.hooks.auto_sync import start_sync

        start_sync(hook_store, unless_lately=event.kind == "reply")


def respond(hook_store: HookStore, event: Event, part: int = 1) -> Reply:
    """`part`: which of the hooks that share the standing context this is. The first does all the other work."""
    if event.kind == "context":
        from agent_memory_blocks.hooks.inject import ContextInjector

        standing, notes = ContextInjector(hook_store, OPENCODE, event).with_request()
        return Reply(standing, notes=notes)
    reply, subagent, known = Reply(), _as_subagent(event), faults.logged
    hook_store.is_thorough = event.kind == "start"
    if event.kind == "prompt" and event.host in (OPENCODE.name, GEMINI.name):
        from agent_memory_blocks.context.templates import as_typed  # only prompts need it

        with guarded(hook_store, event):
            event = event._replace(text=as_typed(event.text, hook_store.settings.features))
    if part == 1:
        with guarded(hook_store, event):
            for each in filter(None, (event, subagent)):
                hook_store.capture(each)
    if event.kind == "call":
        with guarded(hook_store, event):
            if name := own_tool(event.tool, hook_store.settings.tools):
                callers.announce(hook_store.paths.calls, name, event.arguments, event.conversation_key)
        with guarded(hook_store, event):
            reply = _by_the_rules(hook_store, event)
    with guarded(hook_store, event):
        if subagent and subagent.kind == "subagent_start":
            reply = reply._replace(brief=framed(_tell(hook_store, subagent, part)))
        elif event.kind != "call":
            reply = reply._replace(context=framed(_tell(hook_store, event, part)))
    if part == 1 and event.kind in ("start", "end", "reply"):
        with guarded(hook_store, event):
            _sync_if_due(hook_store, event)
    if faults.logged == known:
        hook_store.note_success(event.host)
    return reply
