"""Take an event: log it, and say what the agent should be told."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from agent_memory_blocks.base import faults
from agent_memory_blocks.context.markers import framed
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event, Reply
from agent_memory_blocks.hosts.host import Host
from agent_memory_blocks.hosts.registry import get_host
from agent_memory_blocks.sessions.redact import own_tool

_TOLD = ("start", "subagent_start", "prompt", "compact", "summary")


@contextlib.contextmanager
def guarded(hook_store: HookStore, event: Event) -> Iterator[None]:
    """One step's fault stops no other."""
    try:
        yield
    except Exception as error:  # memory never breaks the agent
        faults.keep(hook_store.paths.faults, f"{event.host} {event.name}", error)


def _tell(hook_store: HookStore, host: Host, event: Event, part: int) -> str:
    if event.kind in ("result", "failure"):
        if not hook_store.paths.context_of(event.conversation_key).with_suffix(".pending").exists():
            return ""
    elif event.kind not in _TOLD and not (event.kind == "end" and host.standing_via == "file"):
        return ""
    from agent_memory_blocks.hooks.inject import ContextInjector  # most tool calls have nothing to be told

    return ContextInjector(hook_store, host, event).tell(part)


def _by_the_rules(hook_store: HookStore, event: Event) -> Reply:
    if not hook_store.snapshot.rules:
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


def _sync_if_due(hook_store: HookStore, host: Host, event: Event) -> None:
    """Where a session has no end, or may last for days, a reply stands in for it now and then."""
    if hook_store.snapshot.auto_sync and (event.kind != "reply" or not host.has_session_end):
        from agent_memory_blocks.hooks.auto_sync import start_sync

        start_sync(hook_store, unless_lately=event.kind == "reply")


def respond(hook_store: HookStore, event: Event, part: int = 1) -> Reply:
    """`part`: which of the hooks that share the standing context this is. The first does all the other work."""
    host = get_host(event.host)
    if event.kind == "context":
        from agent_memory_blocks.hooks.inject import ContextInjector

        standing, notes = ContextInjector(hook_store, host, event).with_request()
        return Reply(standing, notes=notes)
    reply, subagent, known = Reply(), host.subagent_event(event), faults.logged
    hook_store.check_every_note = event.kind == "start"
    if event.kind == "prompt" and host.expands_commands:
        from agent_memory_blocks.context.templates import as_typed  # only prompts need it

        with guarded(hook_store, event):
            event = event._replace(text=as_typed(event.text, hook_store.features))
    if part == 1:
        with guarded(hook_store, event):
            for each in filter(None, (event, subagent)):
                hook_store.capture(each)
    if event.kind == "call":
        with guarded(hook_store, event):
            if name := own_tool(event.tool, hook_store.snapshot.tool_names):
                from agent_memory_blocks.context.callers import announce  # only calls to our own tools need it

                announce(hook_store.paths.calls, name, event.arguments, event.conversation_key)
        with guarded(hook_store, event):
            reply = _by_the_rules(hook_store, event)
    with guarded(hook_store, event):
        if subagent and subagent.kind == "subagent_start":
            reply = reply._replace(brief=framed(_tell(hook_store, host, subagent, part)))
        elif event.kind != "call":
            reply = reply._replace(context=framed(_tell(hook_store, host, event, part)))
    if part == 1 and event.kind in ("start", "end", "reply"):
        with guarded(hook_store, event):
            _sync_if_due(hook_store, host, event)
    if faults.logged == known:
        hook_store.note_success(event.host)
    return reply
