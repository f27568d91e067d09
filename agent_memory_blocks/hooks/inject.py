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
from agent_memory_blocks.hosts.registry import GEMINI, OPENCODE, ZCODE, ZERO, Dialect


def _joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


class ContextInjector:
    def __init__(self, hook_store: HookStore, dialect: Dialect, event: Event) -> None:
        self._hook_store, self._dialect, self._event = hook_store, dialect, event

    def tell(self, part: int) -> str:
        kind = self._event.kind
        if kind == "end":
            from agent_memory_blocks.hooks.zero_guideline import refresh_guideline

            refresh_guideline(self._hook_store.store)
            return ""
        with open_shown_context(self._hook_store.paths, self._event.conversation_key) as session:
            if kind in ("start", "subagent_start"):
                return self._start(session, part)
            if kind == "compact":
                return self._compact(session)
            if kind == "summary":
                return self._after_summary(session)
            if kind == "prompt" and self._dialect is OPENCODE:
                self._standing(session)
            text = self._with_pending(session, self._prompt(session) if kind == "prompt" else "")
            if text and kind == "prompt" and self._dialect is OPENCODE and self._event.detail:
                session.notes[self._event.detail] = framed(text)
            return text

    def _standing(self, session: ShownContext) -> str:
        return "".join(session.start(self._briefing) if session.standing is None else session.standing)

    def with_request(self) -> tuple[str, dict[str, str]]:
        with open_shown_context(self._hook_store.paths, self._event.conversation_key) as session:
            return self._standing(session), session.notes

    def _fits(self, text: str) -> bool:
        return self._dialect.fits(framed(text))

    @functools.cached_property
    def _briefing(self) -> Briefing:
        from agent_memory_blocks.briefing import brief  # the core

        briefing = brief(self._hook_store.store)
        # ZCode may have our hooks and no MCP server.
        return (
            briefing._replace(more_rules=guidance("shell", briefing.features)) if self._dialect is ZCODE else briefing
        )

    def _progress(self) -> str:
        from agent_memory_blocks.sessions.reader import read_session
        from agent_memory_blocks.sessions.summary import progress

        event = self._event
        text = "" if event.agent else progress(read_session(self._hook_store.logs.path(event.host, event.session)))
        return f"{guidance('progress', ())}\n{fenced(text)}" if text else ""

    def _renew(self, session: ShownContext, *, compacted: bool) -> None:
        """Whichever of an event's hooks comes first does this for all."""
        session.reset()
        fingerprint = self._hook_store.blocks_fingerprint()
        pieces = session.start(self._briefing, self._fits)
        if compacted and not session.summarised and self._briefing.features:
            recap = _joined(self._progress(), session.saved_so_far() if session.saved else "")
            pieces[-1:] = [whole] if self._fits(whole := _joined(pieces[-1], recap)) else [pieces[-1], recap]
        session.made_for, session.summarised, session.blocks_fingerprint = self._event.id, False, fingerprint
        session.pending = pieces[self._dialect.parts :]

    def _start(self, session: ShownContext, part: int) -> str:
        event, dialect = self._event, self._dialect
        if dialect is OPENCODE:
            return ""  # its plugin asks with every request
        is_done = session.standing is not None and session.made_for == event.id and dialect.parts > 1
        if event.detail == "resume" and dialect.keeps_context and session.standing is not None and not is_done:
            return ""
        if not is_done:
            self._renew(session, compacted=event.detail == "compact")
        if dialect is ZERO and self._hook_store.elsewhere:
            session.pending = list(session.standing or [])
            return ""
        if dialect is ZERO:
            from agent_memory_blocks.hooks.zero_guideline import beyond_guideline

            # It discards what this event says, so the rest goes with its first tool result.
            session.pending = beyond_guideline(self._hook_store.store, self._briefing)
            return ""
        return "".join((session.standing or [])[part - 1 : part])

    def _with_pending(self, session: ShownContext, text: str) -> str:
        while session.pending and (not text or self._fits(_joined(text, session.pending[0]))):
            text = _joined(text, session.pending.pop(0))
        return text

    def _prompt(self, session: ShownContext) -> str:
        from agent_memory_blocks.hooks.prompt_recall import recalled  # only prompts need it

        prompt, features, changes, guide = self._event.text, self._hook_store.settings.features, "", ""
        if session.seen is not None and session.blocks_fingerprint != (now := self._hook_store.blocks_fingerprint()):
            changes, session.blocks_fingerprint = session.changes(self._briefing), now
        if not session.guided and features:
            whole = guidance("guide", features)
            has_it = whole in prompt or prompt.lstrip("/$").startswith(("memory-guide", "agent-memory:memory-guide"))
            if has_it or shows_memory_intent(unframed(prompt)):
                guide, session.guided = "" if has_it else whole, True
        found = ""
        try:
            found = recalled(self._hook_store, self._event, session)
        except Exception as error:  # the rest is still told
            faults.keep(self._hook_store.paths.faults, f"{self._event.host} recall", error)
        parts = [part for part in (found, changes, guide) if part]
        while parts and not self._fits(_joined(*parts)):
            session.pending.insert(0, parts.pop())
        return _joined(*parts)

    def _compact(self, session: ShownContext) -> str:
        session.reset()
        if not (self._dialect.hears_compaction and self._briefing.features):
            return ""
        session.summarised = True
        asked = guidance("compaction", self._briefing.features)
        return _joined(asked, self._briefing.rules(), session.saved_so_far(), self._progress())

    def _after_summary(self, session: ShownContext) -> str:
        """Gemini CLI shows the same summary with every request, and takes no text with one."""
        if self._dialect is GEMINI and session.summary != self._event.id:
            self._renew(session, compacted=True)
            session.summary, session.pending = self._event.id, list(session.standing or [])
        return ""
