"""Git: a line in this repository's post-commit hook, which links commits to agent sessions."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from agent_memory_blocks.base import git
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.launch import MODULE
from agent_memory_blocks.install.installer import Installer, is_answering
from agent_memory_blocks.install.plan import Plan, text_of

_OURS = re.compile(rf"^(.*{MODULE}.*) </dev/null >/dev/null 2>&1 \|\| true # agent-memory\n", re.MULTILINE)
_SHEBANG = "#!/bin/sh\n"
_SHELL = re.compile(r"#![^\n]*\b(?:ba|z|da|k)?sh\b[^\n]*\n")
_BESIDE = "post-commit.before-agent-memory"
_CHAIN = f'exec "$(dirname "$0")/{_BESIDE}" "$@"\n'


class GitInstaller(Installer):
    name = "git"
    program = "git"
    is_always_per_project = True

    @property
    def file(self) -> Path:
        """Git knows where `core.hooksPath` and linked worktrees put it."""
        top = self.setup.store.project.top
        named = git.ask("-C", top, "rev-parse", "--git-path", "hooks") if self.setup.store.project.checkout else []
        return top / (named or [".git/hooks"])[0] / "post-commit"

    def is_present(self) -> bool:
        return False  # only when it is asked for

    def plan(self, *, wanted: bool) -> Plan:
        plan = Plan()
        if self.setup.store.project.checkout:
            self.plan_wiring(plan, wanted=wanted)
        elif wanted:
            raise Refused("This folder is not in a git repository. Run it in the one whose commits you want linked.")
        return plan

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        path, what = self.file, "links commits to sessions"
        text, beside = text_of(path), path.with_name(_BESIDE)
        theirs = _OURS.sub("", text)
        if not wanted:
            if theirs == _SHEBANG + _CHAIN and os.path.lexists(beside):
                plan.moves[beside] = path
            elif theirs != text:
                plan.write(path, None if theirs == _SHEBANG else theirs, what)
            return
        line = f"{shlex.join(self.command('hook', 'git'))} </dev/null >/dev/null 2>&1 || true # agent-memory\n"
        opening = _SHELL.match(theirs)
        if not os.path.lexists(path):
            plan.write(path, _SHEBANG + line, what, is_program=True)
        elif opening and not path.is_symlink() and os.access(path, os.X_OK):
            # First, because the rest may end in `exit` or `exec`.
            plan.write(path, opening[0] + line + theirs[opening.end() :], what)
        elif os.path.lexists(beside):
            raise plan.refusal(path, f"{beside} is in the way")
        else:
            plan.moves[path] = beside
            plan.write(path, _SHEBANG + line + _CHAIN, what, is_program=True)
        if ".git" not in path.parts:
            plan.notes.append(f"core.hooksPath leads to {path.parent}. Our line names this machine's Python.")

    def hooks_respond(self) -> bool:
        found = _OURS.search(text_of(self.file))
        return bool(found and is_answering(shlex.split(found[1])))
