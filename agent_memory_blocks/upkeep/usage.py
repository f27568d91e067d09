"""How much recent sessions have used what a fact says. It is read from their logs when needed, and never stored."""

from __future__ import annotations

import functools
import itertools
import re
import time
from collections.abc import Iterator, Sequence

from agent_memory_blocks.base.named_paths import is_bare_name, is_source_file, named_paths
from agent_memory_blocks.base.terms import term_size
from agent_memory_blocks.base.text import sentences
from agent_memory_blocks.context.subject import is_subject_term, subject_words
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.search.languages import foreign_stop_words, without_filler
from agent_memory_blocks.sessions.reader import read_header, read_session
from agent_memory_blocks.sessions.turns import Session
from agent_memory_blocks.shell.words import program_name
from agent_memory_blocks.store import Store

_MAX_SESSIONS = 100
_HALF_LIFE_DAYS = 45
# Speaking of a fact's subject is weaker evidence than running its command or opening its file.
_TALK_WEIGHT = 0.5
# A sentence speaks of a fact if it has this share of the fact's subject words, and at least this many.
_MIN_SHARE = 0.6
_MIN_WORDS = 2
_ENOUGH_WORDS = 5
_MAX_MESSAGE_CHARS = 3_000
LAUNCHERS = frozenset(
    """
    git gh make just task mise rake npm npx pnpm yarn bun bunx deno node uv uvx pip pipx poetry pdm hatch python python3
    go cargo gradle gradlew mvn dotnet bundle rails composer php mix swift flutter docker kubectl helm terraform aws
    gcloud az bash sh brew
    """.split()  # noqa: SIM905
)
"""Programs that do many things, so that only the next word says which command it is."""
_PASS_ON = ("run", "exec", "compose", "pr", "tool")
_STARTERS = ("python", "python3", "npx", "bunx", "uvx", "node", "bash", "sh")

Command = tuple[str, ...]


def _command_at(words: Sequence[str]) -> Command:
    """The words that identify the command that these words start with: `pytest`, `make test` or `npm run build`."""
    name = program_name(words[0])
    operands = [word for word in words[1:] if not word.startswith("-")]
    if name not in LAUNCHERS:
        return (name,)
    return (name, *map(program_name, operands[: 2 if operands and operands[0] in _PASS_ON else 1]))


def _commands_in(text: str) -> set[Command]:
    """Whatever in a fact could be a command, in backticks or not."""
    commands = set()
    for index, part in enumerate(text.split("`")):
        words = [word.rstrip(".:") for word in re.findall(r"[\w./:@=-]+", part, re.ASCII) if word.rstrip(".:")]
        for start, word in enumerate(words):
            command = _command_at(words[start : start + 5])
            is_code = index % 2 == 1 and start == 0
            if len(command) > 1 or (command[0] not in LAUNCHERS and (is_code or is_subject_term(word.lower()))):
                commands.add(command)
    return commands


def paths_in(text: str) -> list[str]:
    """The files and folders that a fact names. A pair of words, such as `and/or`, is none."""
    return [
        path
        for path, is_quoted, *_ in named_paths(text)
        if is_source_file(path) or is_bare_name(path) or path.endswith("/") or path.count("/") + is_quoted > 1
    ]


class _Fact:
    """What a session could be seen to use of a fact."""

    def __init__(self, text: str) -> None:
        self.commands = _commands_in(text)
        # A single folder, such as `src/`, is part of nearly all work.
        self.paths = [
            f"/{path.strip('/')}/" for path in paths_in(text) if "/" in path.strip("/") or not path.endswith("/")
        ]
        self.names = re.findall(r"\b(?:[A-Za-z]\w*_\w+|[A-Za-z]*[a-z]{2}[A-Z][a-z]\w*(?=[`(]))", text, re.ASCII)
        self.words = subject_words(without_filler(text, foreign_stop_words(text)))


class _Activity:
    """What one session did and spoke of."""

    def __init__(self, session: Session) -> None:
        self.weight: float = 0.5 ** (max(0, time.time() - session.updated) / (_HALF_LIFE_DAYS * 86_400))
        # To save or look up a fact is not to use it.
        self._turns = [turn for turn in session.turns if not turn.is_about_memory]
        self._calls = [call for turn in session.turns for call in turn.calls]

    @functools.cached_property
    def _commands(self) -> set[Command]:
        """The commands that were run. `uv run pytest` is also `pytest`."""
        programs = (program for call in self._calls for program in call.workers if program.words)
        commands = {_command_at(program.words) for program in programs}
        return commands | {each[-1:] for each in commands if len(each) > 2 or each[0] in _STARTERS}

    @functools.cached_property
    def _paths(self) -> str:
        """Each file that was opened and each word of a command, between slashes."""
        words = (word for call in self._calls for program in call.programs for word in program.words if len(word) < 300)
        files = (path for call in self._calls for path in call.files)
        return "".join(f"/{path}/\n" for path in {*files, *words}).replace("\\", "/")

    @functools.cached_property
    def _messages(self) -> list[str]:
        texts = ((turn.prompt, turn.answer, *(commit.subject for commit in turn.commits)) for turn in self._turns)
        return [text[:_MAX_MESSAGE_CHARS] for text in itertools.chain.from_iterable(texts)]

    @functools.cached_property
    def _names(self) -> set[str]:
        return set(re.findall(r"\w+", " ".join([*self._messages, *(call.command for call in self._calls)]), re.ASCII))

    @functools.cached_property
    def _sentences(self) -> list[set[str]]:
        lines = (line for message in self._messages for line in message.splitlines())
        return [words for line in lines for sentence in sentences(line) if len(words := subject_words(sentence)) > 1]

    def use_of(self, fact: _Fact) -> float:
        if not fact.commands.isdisjoint(self._commands) or any(path in self._paths for path in fact.paths):
            return self.weight
        needed = max(_MIN_WORDS, min(_ENOUGH_WORDS, _MIN_SHARE * sum(map(term_size, fact.words))))
        is_spoken_of = not self._names.isdisjoint(fact.names) or any(
            sum(map(term_size, fact.words & words)) >= needed for words in self._sentences
        )
        return _TALK_WEIGHT * self.weight * is_spoken_of


def _sessions(store: Store, scope: Scope) -> Iterator[Session]:
    """Newest first. Unlike `Sessions.newest_first`, this deletes no old log before `sleep` has summed it up."""
    for path in store.logs.newest_first():
        header = read_header(path)
        if scope == "global" or store.sessions.is_this_project(header.project, header.project_id):
            yield read_session(path)


def use_counts(store: Store, scope: Scope, texts: Sequence[str]) -> list[float]:
    """For each fact, how many sessions used it: this project's, or for a global fact any. Older ones count for less."""
    facts = list(map(_Fact, texts))
    totals = [0.0] * len(facts)
    for activity in map(_Activity, itertools.islice(_sessions(store, scope), _MAX_SESSIONS)):
        totals = [total + activity.use_of(fact) for total, fact in zip(totals, facts, strict=True)]
    return totals
