"""A session as a list of turns. A turn is a prompt and its reply, with the tool calls and commits in between."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field, replace

from agent_memory_blocks.base.error_lines import ErrorLine
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.intent import shows_memory_intent
from agent_memory_blocks.context.prompt import is_trivial, searchable_text
from agent_memory_blocks.hosts.event import tool_family
from agent_memory_blocks.hosts.messages import is_host_error, is_refusal
from agent_memory_blocks.sessions.command_errors import command_errors, only_shows
from agent_memory_blocks.sessions.cues import is_standing_order

# Output that suggests that a command failed, where the exit status is missing or is that of a later program in a pipe.
_LOOKS_FAILED = re.compile(
    r"^(?:Traceback \(most|FAILED|FAIL\b|(?:fatal|error|ERROR|\w*Error)(?:\[\w+\])?:|npm (?:ERR!|error)|make: \*\*\*)"
    r"|: command not found$|: No such file or directory$|: Permission denied$|\b[1-9]\d* (?:failed|failing)\b",
    re.MULTILINE,
)
_TEST_OR_LINT = re.compile(r"test|check|lint|spec|mypy|tsc|jest|mocha")
_ERROR_WORDS = re.compile(r"error|fail|fatal|denied|not found|no such|cannot|exception", re.IGNORECASE)
_EXIT_STATUS_LINE = re.compile(r"(?:exit code|exited with code):? -?\d+$", re.IGNORECASE)
# How many of the latest turns are searched for unresolved failures.
_OPEN_FAILURE_TURNS = 12


@dataclass
class Call:
    """One tool call and its result."""

    tool: str
    command: str
    files: list[str]
    time: float
    status: str = "unknown"
    """`ok` or `failed`, or `unknown` until the result arrives."""
    output: str = ""

    @property
    def description(self) -> str:
        """The call on one line: its shell command, or else the tool's name and its files."""
        return one_line(self.command or " ".join([self.tool, *self.files]))

    @property
    def is_read_only(self) -> bool:
        """Whether the call is a shell command that only shows or searches, such as `cat` or `grep`."""
        return bool(self.command) and only_shows(self.command)

    @property
    def is_action(self) -> bool:
        """Whether the call is a finished edit, or a finished command that does more than show something."""
        if self.status == "unknown" or is_refusal(self.output):
            return False
        if not self.command:
            return tool_family(self.tool) == "edit"
        return not self.is_read_only

    @property
    def looks_failed(self) -> bool:
        return bool(_LOOKS_FAILED.search(self.output[-1500:]))

    @functools.cached_property
    def errors(self) -> list[ErrorLine]:
        """The errors that a shell command printed, whatever its exit status."""
        return command_errors(self.command, self.output, has_failed=self.status == "failed") if self.command else []

    @property
    def shows_failure(self) -> bool:
        return self.status == "failed" or self.looks_failed or bool(self.errors)

    def supersedes(self, failed: Call) -> bool:
        """Whether this later call makes an earlier failure obsolete.

        It does if it repeats the failed call or edits the same files. It also does if it is a broader test or lint run
        that succeeded, as `pytest` is for `pytest a.py -q`.
        """
        words, failed_words = ([word for word in call.description.split() if word[0] != "-"] for call in (self, failed))
        if self.files and self.files == failed.files:
            return tool_family(self.tool) == "edit"
        # Only for tests and linters does a shorter command cover a longer one: `make` does not cover `make deploy`.
        is_broader = words == failed_words[: len(words)] and bool(_TEST_OR_LINT.search(" ".join(words)))
        return words == failed_words or (self.status == "ok" and bool(self.command) and is_broader)

    @property
    def failure_summary(self) -> str:
        """The call and its last two error lines, on one line."""
        lines = [line for line in self.output.split("\n") if line.strip() and not _EXIT_STATUS_LINE.match(line)]
        significant = [line for line in lines if _ERROR_WORDS.search(line)] or lines
        return f"{one_line(self.description, 150)}: {one_line(' '.join(significant[-2:]), 250) or 'failed'}"


@dataclass
class Commit:
    hash: str
    subject: str


@dataclass
class Turn:
    """A prompt, the agent's work on it and its reply. A subagent's run is a turn of its own."""

    id: str
    time: float
    prompt: str = ""
    reply: str = ""
    agent: str = ""
    """The subagent's type. Empty in the main conversation."""
    parent: str = ""
    """The id of the turn that started the subagent."""
    calls: list[Call] = field(default_factory=list)
    commits: list[Commit] = field(default_factory=list)
    is_over: bool = False

    @functools.cached_property
    def answer(self) -> str:
        """The reply without what the host wrote in the model's place, such as an API error."""
        return "\n\n".join(part for part in self.reply.split("\n\n") if not is_host_error(part))

    @functools.cached_property
    def is_about_memory(self) -> bool:
        """Whether the prompt asks to save, forget or look up something. "From now on" is a ruling as well."""
        return shows_memory_intent(is_standing_order.pattern.sub("", self.prompt))

    @property
    def files(self) -> list[str]:
        """The files that were successfully edited in this turn."""
        edits = (call for call in self.calls if tool_family(call.tool) == "edit" and call.status == "ok")
        return list(dict.fromkeys(path for call in edits for path in call.files))

    @property
    def commands(self) -> list[str]:
        """The distinct shell commands that finished in this turn."""
        return list(dict.fromkeys(call.command for call in self.calls if call.command and call.status != "unknown"))

    @property
    def failures(self) -> list[str]:
        return list(dict.fromkeys(call.failure_summary for call in self.calls if call.status == "failed"))


@dataclass
class Session:
    """One captured agent session, as read from its log."""

    id: str
    host: str
    project: str
    project_id: str
    branch: str
    worktree: str
    """The path of the linked git worktree that the session ran in. Empty for the main worktree."""
    started: float = 0
    updated: float = 0
    turns: list[Turn] = field(default_factory=list)
    summary: str = ""
    """The summary that the host wrote at its last compaction."""
    tasks: dict[str, str] = field(default_factory=dict)
    """The text of each task that is still open, by the task's id."""

    @property
    def main_turns(self) -> list[Turn]:
        """The turns of the main conversation, without those of subagents."""
        return [turn for turn in self.turns if not turn.agent]

    @property
    def goal(self) -> str:
        """The first prompt that is neither small talk nor one of our slash commands, or else the very first prompt."""
        prompts = [turn.prompt for turn in self.main_turns if turn.prompt]
        return next((prompt for prompt in prompts if not is_trivial(searchable_text(prompt))), "".join(prompts[:1]))

    @property
    def files(self) -> list[str]:
        """The files that were edited in the session, starting with those of the latest turn."""
        return list(dict.fromkeys(path for turn in reversed(self.turns) for path in turn.files))

    @property
    def open_failures(self) -> list[str]:
        """The failed commands and edits of the latest turns that no later call superseded, newest first.

        Read-only commands are left out, because a search that finds nothing leaves nothing to fix.
        """
        recent = (call for turn in self.turns[-_OPEN_FAILURE_TURNS:] for call in turn.calls if call.status != "unknown")
        later: list[Call] = []
        failures = []
        for call in sorted(recent, key=lambda call: call.time)[::-1]:
            has_failed = call.status == "failed"
            needs_fixing = has_failed and tool_family(call.tool) in ("shell", "edit") and not call.is_read_only
            if needs_fixing and not any(other.supersedes(call) for other in later):
                failures.append(call.failure_summary)
            later.append(call)
        return failures

    def with_earlier_session(self, earlier: Session) -> Session:
        """A copy of this session that starts with the turns of the earlier session that it continued."""
        tasks = self.tasks or earlier.tasks
        summary = self.summary or earlier.summary
        return replace(self, turns=earlier.turns + self.turns, tasks=tasks, summary=summary)
