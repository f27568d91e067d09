"""Handle one event: log it, apply the rules, and work out the text for the agent."""

from __future__ import annotations

import contextlib

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.error_signs import may_have_errors
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.context.markers import framed
from agent_memory_blocks.hooks.hook_store import HookStore, may_have_pulled
from agent_memory_blocks.hosts.event import Event, Reply
from agent_memory_blocks.hosts.host import Host
from agent_memory_blocks.hosts.registry import get_host
from agent_memory_blocks.sessions.redact import own_tool, runs_scratch

# The kinds of event that may always get text in reply.
_CONTEXT_EVENTS = ("start", "subagent_start", "prompt", "compact", "summary")


def _log_faults(hook_store: HookStore, event: Event) -> contextlib.AbstractContextManager[None]:
    return faults.logging_errors(hook_store.paths.faults, f"{event.host} {event.name}")


def _context_for(hook_store: HookStore, host: Host, event: Event, part: int) -> str:
    """The text for the model in reply to this event, if any."""
    errors = []
    if event.kind in ("result", "failure"):
        has_failed = event.kind == "failure"
        if event.command and hook_store.snapshot.recall_enabled and (has_failed or may_have_errors(event.text)):
            from agent_memory_blocks.sessions.command_errors import command_errors  # most outputs do not need it

            errors = command_errors(event.command, event.text, has_failed=has_failed, tool=event.tool)
        # Any other tool result carries only text that did not fit earlier. A flag file says whether there is any.
        flag = hook_store.paths.context_file(event.conversation_key).with_suffix(".pending")
        if not (errors or flag.exists() or hook_store.delivery.is_repeat or may_have_pulled(hook_store, event)):
            return ""
    elif event.kind not in _CONTEXT_EVENTS and not (event.kind == "end" and host.standing_via == "file"):
        return ""
    from agent_memory_blocks.hooks.inject import ContextInjector  # most tool calls do not need it

    return ContextInjector(hook_store, host, event).context_for_event(part, errors)


def _capture(hook_store: HookStore, event: Event) -> None:
    """Log the event. A compaction's summary is logged without the working notes that it quotes."""
    if event.kind == "summary" and event.text:
        from agent_memory_blocks.context.scratch import without_notes  # tool hooks do not need it

        event = event._replace(text=without_notes(event.text, hook_store.paths))
    hook_store.capture(event)


def _record_caller(hook_store: HookStore, event: Event) -> None:
    """If the tool call is one of ours, leave word of the conversation that makes it."""
    folder, is_starting = hook_store.paths.calls, event.kind == "call"
    if is_starting and (tool_name := own_tool(event.tool, hook_store.snapshot.tool_names)):
        from agent_memory_blocks.context.callers import record_caller  # only calls to our own tools need it

        record_caller(folder, tool_name, event.arguments, event.conversation_key)
    elif runs_scratch(event.command):
        from agent_memory_blocks.context.callers import record_shell_caller

        record_shell_caller(folder, hook_store.project.root, event.conversation_key, is_running=is_starting)


def _apply_rules(hook_store: HookStore, event: Event) -> Reply:
    """The reply to a tool call: the verdict of the rules that fire, and reminders unless the call is denied."""
    visited = hook_store.visited_by(event)
    if not any(each.snapshot.rules for each in (hook_store, *visited)):
        return Reply()
    from agent_memory_blocks.hooks.check_call import rules_for_call  # users without rules do not pay for this import

    rules = rules_for_call(hook_store, visited, event)
    if not rules:
        return Reply()
    from agent_memory_blocks.hooks.rule_messages import reminder_text, verdict_and_reason
    from agent_memory_blocks.rules.last_fired import record_firing

    record_firing(hook_store.paths, rules)
    verdict = reason = ""
    if rules[0].action != "note":
        verdict, reason = verdict_and_reason(hook_store, event, rules)
    with _log_faults(hook_store, event):  # the verdict stands even if the reminders fail
        if verdict != "deny":
            return Reply(framed(reminder_text(hook_store, event, rules)), verdict=verdict, reason=reason)
    return Reply(verdict=verdict, reason=reason)


def _sync_if_due(hook_store: HookStore, host: Host, event: Event) -> None:
    """Sync when a session starts or ends. With a hub, or if sessions have no timely end, also after some replies."""
    if hook_store.snapshot.auto_sync and (
        event.kind != "reply" or not host.has_session_end or isinstance(hook_store.team, HubCopy)
    ):
        from agent_memory_blocks.hooks.auto_sync import start_sync

        start_sync(hook_store, skip_if_recent=event.kind == "reply")


def respond(hook_store: HookStore, event: Event, part: int = 1) -> Reply:
    """Do all that an event calls for, and return our reply.

    Some hosts run several hooks at the start of a session, each of which sends one piece of the standing context.
    `part` numbers those hooks from 1, and only the first does the other work.
    """
    host = get_host(event.host)
    if part > host.standing_parts:  # a host that runs the hooks of another
        return Reply()
    if event.kind == "context":
        from agent_memory_blocks.hooks.inject import ContextInjector

        standing, notes = ContextInjector(hook_store, host, event).context_for_request()
        return Reply(standing, notes=notes)
    reply = Reply()
    subagent_event = host.subagent_event(event)
    faults_before = faults.logged_count
    hook_store.check_every_note = event.kind == "start" and part == 1
    if event.kind == "prompt" and host.expands_commands:
        from agent_memory_blocks.context.templates import as_typed  # only prompts need it

        with _log_faults(hook_store, event):
            event = event._replace(text=as_typed(event.text, hook_store.features))
    if part == 1:
        with _log_faults(hook_store, event):
            _capture(hook_store, event)
            if subagent_event:
                hook_store.capture(subagent_event)
    if event.tool:
        with _log_faults(hook_store, event):
            _record_caller(hook_store, event)
    elif part == 1 and event.kind in ("prompt", "reply", "subagent_stop", "end"):
        from agent_memory_blocks.context.callers import forget_calls  # tool hooks do not need it

        with _log_faults(hook_store, event):
            forget_calls(hook_store.paths.calls, event.conversation_key, has_ended=event.kind == "end")
    if event.kind == "call":
        with _log_faults(hook_store, event):
            reply = _apply_rules(hook_store, event)
    with _log_faults(hook_store, event):
        if subagent_event and subagent_event.kind == "subagent_start":
            reply = reply._replace(brief=framed(_context_for(hook_store, host, subagent_event, part)))
        elif event.kind != "call":
            reply = reply._replace(context=framed(_context_for(hook_store, host, event, part)))
    if host.shows_messages:
        reply = reply._replace(message=hook_store.message_for_user)
    if part == 1 and event.kind in ("start", "end", "reply") and not hook_store.delivery.is_overdue:
        with _log_faults(hook_store, event):
            _sync_if_due(hook_store, host, event)
    if faults.logged_count == faults_before:
        hook_store.record_success(event.host)
    return reply
