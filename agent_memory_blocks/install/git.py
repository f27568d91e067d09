"""Git: a line in this repository's post-commit hook, which links commits to agent sessions."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base import git
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.launch import MODULE
from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.install.installer import Installer, hook_responds
from agent_memory_blocks.install.plan import Plan, text_or_empty

# The line that we add to the hook. The group is its command.
_OUR_LINE = re.compile(rf"^(.*{MODULE}.*) </dev/null >/dev/null 2>&1 \|\| true # agent-memory\n", re.MULTILINE)
_SHEBANG = "#!/bin/sh\n"
_SHELL_SHEBANG = re.compile(r"#![^\n]*\b(?:ba|z|da|k)?sh\b[^\n]*\n")
# An existing hook that we cannot add a line to is moved to this name, and our own script then runs it.
_MOVED_HOOK = "post-commit.before-agent-memory"
_RUN_MOVED_HOOK = f'exec "$(dirname "$0")/{_MOVED_HOOK}" "$@"\n'


class GitInstaller(Installer):
    name = "git"
    program = "git"
    is_always_per_project = True

    @property
    def _project(self) -> Project:
        return locate(self.setup.project) if self.setup.project else self.setup.store.project

    @property
    def file(self) -> Path:
        """The post-commit hook. Git is asked for its folder, which `core.hooksPath` and linked worktrees change."""
        top = self._project.top
        hooks_path = git.output_lines("-C", top, "rev-parse", "--git-path", "hooks") if self._project.checkout else []
        return top / (hooks_path or [".git/hooks"])[0] / "post-commit"

    def is_present(self) -> bool:
        return False  # the git hook is installed only when the user names it

    def plan(self, *, wanted: bool) -> Plan:
        plan = Plan()
        if self._project.checkout:
            self.plan_wiring(plan, wanted=wanted)
        elif wanted:
            raise Refused("This folder is not in a git repository. Run it in the one whose commits you want linked.")
        return plan

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        path = self.file
        what = "links commits to sessions"
        text = text_or_empty(path)
        moved = path.with_name(_MOVED_HOOK)
        without_ours = _OUR_LINE.sub("", text)
        if not wanted:
            if without_ours == _SHEBANG + _RUN_MOVED_HOOK and os.path.lexists(moved):
                plan.moves[moved] = path
            elif without_ours != text:
                plan.write(path, None if without_ours == _SHEBANG else without_ours, what)
            return
        line = f"{shlex.join(self.command('hook', 'git'))} </dev/null >/dev/null 2>&1 || true # agent-memory\n"
        shebang = _SHELL_SHEBANG.match(without_ours)
        if not os.path.lexists(path):
            plan.write(path, _SHEBANG + line, what, is_executable=True)
        elif shebang and not path.is_symlink() and os.access(path, os.X_OK):
            # Our line goes first, because the rest may end in `exit` or `exec`.
            plan.write(path, shebang[0] + line + without_ours[shebang.end() :], what)
        elif os.path.lexists(moved):
            raise plan.refusal(path, f"{moved} is in the way")
        else:
            plan.moves[path] = moved
            plan.write(path, _SHEBANG + line + _RUN_MOVED_HOOK, what, is_executable=True)
        if ".git" not in path.parts:
            plan.notes.append(f"core.hooksPath leads to {path.parent}. Our line names this machine's Python.")

    def leftovers(self) -> Iterator[str]:
        if os.path.lexists(moved := self.file.with_name(_MOVED_HOOK)):
            yield f"Your earlier hook is still at {moved}, because {self.file.name} was changed after the install."

    def hooks_respond(self) -> bool:
        match = _OUR_LINE.search(text_or_empty(self.file))
        return bool(match and hook_responds(shlex.split(match[1])))
