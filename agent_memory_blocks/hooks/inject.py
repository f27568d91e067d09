"""What a conversation is told when it starts, with a prompt, and around a compaction."""

from __future__ import annotations

import functools

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.text import fenced
from agent_memory_blocks.context.intent import shows_memory_intent
from agent_memory_blocks.context.markers import framed, unframed
from agent_memory_blocks.context.shown import ShownContext, open_shown_context
from agent_memory_blocks.context.standing import Briefing
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.hosts.host import Host


def _joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


class ContextInjector:
    def __init__(self, hook_store: HookStore, host: Host, event: Event) -> None:
        self._hook_store, self._host, self._event = hook_store, host, event

    def tell(self, part: int) -> str:
        kind = self._event.kind
        if kind == "end":
            from agent_memory_blocks.hooks.standing_file import refresh_standing_file  # loads the core

            refresh_standing_file(self._host, self._hook_store.store)
            return ""
        with open_shown_context(self._hook_store.paths, self._event.conversation_key) as shown:
            if kind in ("start", "subagent_start"):
                return self._start(shown, part)
            if kind == "compact":
                return self._compact(shown)
            if kind == "summary":
                return self._after_summary(shown)
            if kind == "prompt" and self._host.standing_via == "request":
                self._standing(shown)
            text = self._with_pending(shown, self._prompt(shown) if kind == "prompt" else "")
            if text and kind == "prompt" and self._host.standing_via == "request" and self._event.detail:
                shown.notes[self._event.detail] = framed(text)
            return text

    def _standing(self, shown: ShownContext) -> str:
        return "".join(shown.start(self._briefing) if shown.standing is None else shown.standing)

    def with_request(self) -> tuple[str, dict[str, str]]:
        with open_shown_context(self._hook_store.paths, self._event.conversation_key) as shown:
            return self._standing(shown), shown.notes

    def _fits(self, text: str) -> bool:
        return self._host.fits(framed(text))

    @functools.cached_property
    def _briefing(self) -> Briefing:
        from agent_memory_blocks.briefing import brief  # the core

        briefing = brief(self._hook_store.store)
        if self._host.extra_guidance:
            return briefing._replace(more_rules=guidance(self._host.extra_guidance, briefing.features))
        return briefing

    def _progress(self) -> str:
        from agent_memory_blocks.sessions.reader import read_session
        from agent_memory_blocks.sessions.summary import progress

        event = self._event
        text = "" if event.agent else progress(read_session(self._hook_store.logs.path(event.host, event.session)))
        return f"{guidance('progress')}\n{fenced(text)}" if text else ""

    def _renew(self, shown: ShownContext, *, compacted: bool) -> None:
        """Whichever of an event's hooks comes first does this for all."""
        shown.reset()
        fingerprint = self._hook_store.blocks_fingerprint()
        pieces = shown.start(self._briefing, self._fits)
        if compacted and not shown.summarised and self._briefing.features.tools:
            recap = _joined(self._progress(), shown.saved_so_far() if shown.saved else "")
            pieces[-1:] = [whole] if self._fits(whole := _joined(pieces[-1], recap)) else [pieces[-1], recap]
        shown.made_for, shown.summarised, shown.blocks_fingerprint = self._event.id, False, fingerprint
        shown.pending = pieces[self._host.standing_parts :]

    def _start(self, shown: ShownContext, part: int) -> str:
        event, host = self._event, self._host
        if host.standing_via == "request":
            return ""
        is_done = shown.standing is not None and shown.made_for == event.id and host.standing_parts > 1
        if event.detail == "resume" and host.keeps_context_on_resume and shown.standing is not None and not is_done:
            return ""
        if not is_done:
            self._renew(shown, compacted=event.detail == "compact")
        if host.standing_via == "file":
            # The host ignores our reply to this event, so the text goes with the first tool result.
            shown.pending = self._missing_from_file(shown)
            return ""
        return "".join((shown.standing or [])[part - 1 : part])

    def _missing_from_file(self, shown: ShownContext) -> list[str]:
        if self._hook_store.remote_client:
            return list(shown.standing or [])  # the file is on another machine, and was not written from this store
        from agent_memory_blocks.hooks.standing_file import (  # loads the core
            missing_from_standing_file,
            refresh_standing_file,
        )

        missing = missing_from_standing_file(self._host, self._hook_store.store, self._briefing)
        refresh_standing_file(self._host, self._hook_store.store)  # for the next session
        return missing

    def _with_pending(self, shown: ShownContext, text: str) -> str:
        while shown.pending and (not text or self._fits(_joined(text, shown.pending[0]))):
            text = _joined(text, shown.pending.pop(0))
        return text

    def _prompt(self, shown: ShownContext) -> str:
        from agent_memory_blocks.hooks.prompt_recall import recalled  # only prompts need it

        prompt, features, changes, guide = self._event.text, self._hook_store.features, "", ""
        if shown.seen is not None and shown.blocks_fingerprint != (now := self._hook_store.blocks_fingerprint()):
            changes, shown.blocks_fingerprint = shown.changes(self._briefing), now
        if not shown.guided and features.tools:
            whole = guidance("guide", features)
            has_it = whole in prompt or prompt.lstrip("/$").startswith(("memory-guide", "agent-memory:memory-guide"))
            if has_it or shows_memory_intent(unframed(prompt)):
                guide, shown.guided = "" if has_it else whole, True
        found = ""
        try:
            found = recalled(self._hook_store, self._event, shown)
        except Exception as error:  # the rest is still told
            faults.keep(self._hook_store.paths.faults, f"{self._event.host} recall", error)
        parts = [part for part in (found, changes, guide) if part]
        while parts and not self._fits(_joined(*parts)):
            shown.pending.insert(0, parts.pop())
        return _joined(*parts)

    def _compact(self, shown: ShownContext) -> str:
        shown.reset()
        if not (self._host.takes_context_for_compaction and self._briefing.features.tools):
            return ""
        shown.summarised = True
        asked = guidance("compaction", self._briefing.features)
        return _joined(asked, self._briefing.rules(), shown.saved_so_far(), self._progress())

    def _after_summary(self, shown: ShownContext) -> str:
        """A host that does not announce compactions repeats the summary, and takes no text in reply to it."""
        if not self._host.announces_compaction and shown.summary != self._event.id:
            self._renew(shown, compacted=True)
            shown.summary, shown.pending = self._event.id, list(shown.standing or [])
        return ""
