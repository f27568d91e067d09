"""The text that is added to a conversation when it starts, with each prompt, and around a compaction."""

from __future__ import annotations

import contextlib
import functools
import os
from pathlib import Path

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import fenced
from agent_memory_blocks.context.intent import shows_memory_intent
from agent_memory_blocks.context.markers import framed, unframed, without_hook_text
from agent_memory_blocks.context.prompt import searchable_text
from agent_memory_blocks.context.resume import asks_to_continue
from agent_memory_blocks.context.shown import ShownContext, open_shown_context, reply_once
from agent_memory_blocks.context.standing import Briefing
from agent_memory_blocks.context.team_state import for_agent_to_pass_on, notice_for_user
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.hooks.hook_store import HookStore, may_have_pulled
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.hosts.host import Host
from agent_memory_blocks.hosts.messages import typed_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from agent_memory_blocks.base.error_lines import ErrorLine


def _join_paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


class ContextInjector:
    """Works out the text to send for one event, and records in the conversation's `ShownContext` what was sent."""

    def __init__(self, hook_store: HookStore, host: Host, event: Event) -> None:
        self._hook_store = hook_store
        self._host = host
        self._event = event

    def context_for_event(self, part: int, errors: Sequence[ErrorLine] = ()) -> str:
        """The text for the model in reply to the event, which may be empty.

        `part` is as for `respond`. `errors` are those that a command printed.
        """
        hook_store = self._hook_store
        if self._event.kind == "end":
            from agent_memory_blocks.hooks.standing_file import refresh_standing_file  # slow: it imports the full store

            refresh_standing_file(self._host, hook_store.store)
            return ""
        make_reply = functools.partial(self._reply, part, errors)
        return reply_once(hook_store.paths, self._event.conversation_key, hook_store.delivery, make_reply)

    def _reply(self, part: int, errors: Sequence[ErrorLine], shown: ShownContext) -> str:
        kind = self._event.kind
        if kind in ("start", "subagent_start"):
            return self._on_start(shown, part)
        if kind == "compact":
            return self._before_compaction(shown)
        if kind == "summary":
            return self._after_summary(shown)
        if kind != "prompt":
            if may_have_pulled(self._hook_store, self._event):
                shown.pending += filter(None, [self._block_changes(shown), self._team_news(shown)])
            return self._with_pending(shown, self._fixes(shown, errors) if errors else "")
        if not typed_text(without_hook_text(self._event.text)):
            return self._with_pending(shown, "")  # the host wrote it
        asks_per_request = self._host.standing_via == "request"
        if asks_per_request:
            self._standing_context(shown)  # fixes the standing context, if this is the first prompt
        text = self._with_pending(shown, self._on_prompt(shown))
        if text and asks_per_request and self._event.detail:
            # Such a host does not keep what we add to a prompt, so it is sent again with every request.
            shown.notes[self._event.detail] = framed(text)
        return text

    def _standing_context(self, shown: ShownContext) -> str:
        """The conversation's standing context. It is made on first use, and stays the same until a compaction."""
        if shown.standing is None:
            pieces = shown.start(self._standing_briefing(shown))  # this is `shown.standing`
            pieces += [f"\n\n{notes}" for notes in self._working_notes(compacted=shown.summarised)]
        return "".join(shown.standing or [])

    def context_for_request(self) -> tuple[str, dict[str, str]]:
        """For a host that asks before each model request: the standing context, and what was added to each prompt."""
        with open_shown_context(self._hook_store.paths, self._event.conversation_key) as shown:
            return self._standing_context(shown), shown.notes

    def _fits(self, text: str) -> bool:
        """Whether the text, with our markers around it, fits into one reply to the host."""
        return self._host.fits(framed(text))

    @functools.cached_property
    def _briefing(self) -> Briefing:
        from agent_memory_blocks.briefing import build_briefing  # slow: it imports the full store

        briefing = build_briefing(self._hook_store.store, self._hook_store.snapshot.unreadable_notes)
        if self._host.extra_guidance:
            return briefing._replace(extra_guidance=guidance(self._host.extra_guidance, briefing.features))
        return briefing

    def _standing_briefing(self, shown: ShownContext) -> Briefing:
        """The briefing without what the host itself has given the agent from AGENTS.md.

        Not every subagent gets that file, and not every host loads it again when it has changed. Those get all facts.
        """
        hook_store, loaded = self._hook_store, ""
        with self._logging_faults("team"):
            if hook_store.team and not hook_store.remote_client:
                from agent_memory_blocks.context.agents_file import loaded_section  # most projects have no team

                top = hook_store.project.top
                loaded = loaded_section(self._host, top, Path(os.path.realpath(self._event.cwd or top)))
            shown.team_section = shown.team_section or short_hash(loaded)
            if loaded:
                from agent_memory_blocks.briefing import beside_section  # slow: it imports the full store

                is_sure = shown.team_section == short_hash(loaded) and not self._event.agent
                return beside_section(self._briefing, hook_store.store, loaded, is_sure=is_sure)
        return self._briefing

    def _progress_summary(self) -> str:
        """Where the session's work stands, according to its log. Empty for a subagent."""
        from agent_memory_blocks.sessions.reader import read_session
        from agent_memory_blocks.sessions.summary import progress

        event = self._event
        if event.agent:
            return ""
        session = read_session(self._hook_store.logs.path(event.host, event.session))
        text = progress(session, last_reply_chars=400) if session.turns else ""
        return f"{guidance('progress')}\n{fenced(text)}" if text else ""

    def _working_notes(self, *, compacted: bool) -> list[str]:
        """The conversation's working notes, in pieces that each fit into a reply.

        After a compaction the project's shared ones follow if they are recent: the user may have added to them.
        """
        from agent_memory_blocks.context.scratch import RECENT_SECONDS, Scratchpad, as_data  # prompts do not need it

        paths, root, secrets = self._hook_store.paths, self._hook_store.project.root, self._hook_store.secrets
        own = Scratchpad.of(paths, root, self._event.conversation_key.partition(":")[2])
        shared = Scratchpad.of(paths, root, "")
        own_notes = own.notes(secrets) if own != shared else []
        notes = {"scratch": own_notes}
        if compacted and not self._event.agent and shared.age < RECENT_SECONDS:
            notes["scratch-shared"] = [note for note in shared.notes(secrets) if note not in own_notes]
        return [
            piece
            for name, listed in notes.items()
            if listed
            for piece in as_data(guidance(name), "\n".join(listed), self._fits)
        ]

    def _notice(self) -> str:
        """For a new main conversation, a line on the work that the last session left unfinished, and on the inbox."""
        if self._event.agent:
            return ""
        lines = []
        if self._hook_store.snapshot.recall_enabled:
            with self._logging_faults("handoff"):
                from agent_memory_blocks.hooks.resume import unfinished_work_notice  # slow: it reads sessions

                lines.append(unfinished_work_notice(self._hook_store, self._event))
        # A client cannot review its server's inbox.
        if not self._hook_store.remote_client and self._hook_store.features.tools:
            with self._logging_faults("inbox"):
                from agent_memory_blocks.inbox.notice import inbox_notice  # slow: it imports the full store

                fingerprints = self._hook_store.blocks_fingerprint, self._hook_store.snapshot.notes_fingerprint
                lines.append(inbox_notice(self._hook_store.store, fingerprints))
        return "\n".join(filter(None, lines))

    def _team_news(self, shown: ShownContext) -> str:
        """The notice of first use goes to the agent too, because a host without a screen shows no message."""
        if (team := self._hook_store.team) and not self._event.agent:
            with self._logging_faults("team"):
                from agent_memory_blocks.hooks.team_news import team_news  # most projects have no team

                self._hook_store.message_for_user = notice = notice_for_user(team)
                return _join_paragraphs(for_agent_to_pass_on(notice), team_news(self._hook_store, team, shown))
        return ""

    def _handoff(self, shown: ShownContext) -> list[str]:
        """The handoff if the first prompt asks to continue. A host that takes no text at the start gets the notice."""
        is_first, shown.has_prompt = not shown.has_prompt, True
        if not is_first or self._event.agent:
            return []
        if asks_to_continue(searchable_text(self._event.text)):
            with self._logging_faults("handoff"):
                from agent_memory_blocks.hooks.resume import handoff_for_first_prompt  # slow: it reads sessions

                return handoff_for_first_prompt(self._hook_store, self._event, self._fits)
        return [self._notice()] if self._host.standing_via == "request" else []

    def _logging_faults(self, step: str) -> contextlib.AbstractContextManager[None]:
        return faults.logging_errors(self._hook_store.paths.faults, f"{self._event.host} {step}")

    def _renew_standing_context(self, shown: ShownContext, *, compacted: bool) -> None:
        """Make a fresh standing context, in pieces that each fit into a reply.

        It ends with the notice of unfinished work, or after a compaction with a recap, and then any working notes.
        Where several hooks each send one piece, the hook that runs first does this for all of them.
        """
        shown.reset()
        fingerprint = self._hook_store.blocks_fingerprint
        briefing = self._standing_briefing(shown)
        pieces = shown.start(briefing, self._fits)  # this is `shown.standing`, which is changed in place below
        addition = ""
        if compacted and not shown.summarised and self._briefing.features.tools:
            addition = _join_paragraphs(self._progress_summary(), shown.saved_so_far() if shown.saved else "")
        elif not compacted and self._host.standing_via == "hook":
            addition = self._notice()
        news = self._team_news(shown) if self._host.standing_via == "hook" else ""
        for text in filter(None, [addition, news, *self._working_notes(compacted=compacted)]):
            if self._fits(last_with_text := _join_paragraphs(*pieces[-1:], text)):
                pieces[-1:] = [last_with_text]
            else:
                pieces.append(text)
        shown.made_for = self._event.id
        shown.summarised = False
        shown.blocks_fingerprint = fingerprint
        shown.pending = pieces[self._host.standing_parts :]

    def _on_start(self, shown: ShownContext, part: int) -> str:
        """This hook's piece of the standing context, or nothing if the host gets the context in another way."""
        event, host = self._event, self._host
        if host.standing_via == "request":
            return ""
        made_by_other_hook = shown.standing is not None and shown.made_for == event.id and host.standing_parts > 1
        if not made_by_other_hook:
            if event.detail == "resume" and host.keeps_context_on_resume and shown.standing is not None:
                return ""
            self._renew_standing_context(shown, compacted=event.detail == "compact")
        if host.standing_via == "file":
            # The host ignores our reply to this event, so the text goes with the first tool result.
            shown.pending = [*self._missing_from_file(shown), *filter(None, [self._notice(), self._team_news(shown)])]
            return ""
        if event.kind not in host.takes_context_at:
            shown.pending = list(shown.standing or [])
            return ""
        return "".join((shown.standing or [])[part - 1 : part])  # there may be fewer pieces than hooks

    def _missing_from_file(self, shown: ShownContext) -> list[str]:
        """The pieces of the standing context that the host's file lacked. The file is then brought up to date."""
        if self._hook_store.remote_client:
            return list(shown.standing or [])  # the file is on another machine, and was not written from this store
        from agent_memory_blocks.hooks.standing_file import (  # slow: it imports the full store
            missing_from_standing_file,
            refresh_standing_file,
        )

        missing = missing_from_standing_file(self._host, self._hook_store.store, self._standing_briefing(shown))
        refresh_standing_file(self._host, self._hook_store.store)  # for the next session
        return missing

    def _with_pending(self, shown: ShownContext, text: str) -> str:
        """The text, followed by as many of the pieces that are waiting to be sent as fit into this reply."""
        while shown.pending and (not text or self._fits(_join_paragraphs(text, shown.pending[0]))):
            text = _join_paragraphs(text, shown.pending.pop(0))
        return text

    def _block_changes(self, shown: ShownContext) -> str:
        """A description of what others have changed in the blocks since the agent last saw them."""
        if shown.seen is None:
            return ""
        fingerprint = self._hook_store.blocks_fingerprint
        if shown.is_up_to_date(fingerprint):
            return ""
        changes = shown.describe_changes(self._briefing)
        shown.blocks_fingerprint = fingerprint
        return changes

    def _guide_if_due(self, shown: ShownContext) -> str:
        """The full guide to memory, the first time that a prompt is about memory, unless the prompt brings it along."""
        prompt = self._event.text
        features = self._hook_store.features
        if shown.guided or not features.tools:
            return ""
        guide = guidance("guide", features)
        if guide in prompt or prompt.lstrip("/$").startswith(("memory-guide", "agent-memory:memory-guide")):
            shown.guided = True
            return ""
        if shows_memory_intent(unframed(prompt)):
            shown.guided = True
            return guide
        return ""

    def _on_prompt(self, shown: ShownContext) -> str:
        """A handoff, recalled items, changes to the blocks, and the guide. What does not fit waits for later events."""
        from agent_memory_blocks.hooks.recall import recall_for_event  # only prompts need it

        changes = self._block_changes(shown)
        news = self._team_news(shown)
        guide = self._guide_if_due(shown)
        recalled = ""
        handoff = self._handoff(shown)
        with self._logging_faults("recall"):
            recalled = recall_for_event(self._hook_store, self._event, shown)
        parts = [part for part in (*handoff, recalled, changes, news, guide) if part]
        while parts and not self._fits(_join_paragraphs(*parts)):
            shown.pending.insert(0, parts.pop())
        return _join_paragraphs(*parts)

    def _fixes(self, shown: ShownContext, errors: Sequence[ErrorLine]) -> str:
        """What solved a command's errors before."""
        from agent_memory_blocks.hooks.recall import fixes_for_event  # most events do not need it

        return fixes_for_event(self._hook_store, self._event, errors, shown)

    def _before_compaction(self, shown: ShownContext) -> str:
        """Forget what was shown. Returns the text for the model that writes the summary, if the host passes it on."""
        shown.reset()
        if not (self._host.takes_context_for_compaction and self._briefing.features.tools):
            return ""
        shown.summarised = True
        instructions = guidance("compaction", self._briefing.features)
        return _join_paragraphs(instructions, self._briefing.rules(), shown.saved_so_far(), self._progress_summary())

    def _after_summary(self, shown: ShownContext) -> str:
        """Renew the standing context if a new summary is the host's only sign of a compaction.

        Such a host may repeat the summary, and takes no text in reply to it, so the context waits for the next events.
        """
        if not self._host.announces_compaction and shown.summary != self._event.id:
            self._renew_standing_context(shown, compacted=True)
            shown.summary = self._event.id
            shown.pending = list(shown.standing or [])
        return ""
