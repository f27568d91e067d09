"""Let our plugin write the store from inside Zero's sandbox, and take that permission back.

Zero does not start if a folder that its config allows is missing. Anyone may delete a cache, so that folder is never
listed. The cache moves into the state folder instead, where it is also safe from Zero's own XDG_CACHE_HOME.
"""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.files.write import make_folder, read_json
from agent_memory_blocks.base.paths import Paths, server_url
from agent_memory_blocks.embed.backend import model_folder
from agent_memory_blocks.install.plan import Plan, get_nested, json_or_empty, set_listed

_ROOTS_KEYS = ("sandbox", "additionalWriteRoots")
_ROOTS = ".".join(_ROOTS_KEYS)
_WHAT = "folders that the sandbox may write"


def _real(root: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(root)))


def _move_cache(source: Path, target: Path) -> None:
    """A cache that cannot be moved is deleted, and built again when it is needed."""
    if source.is_dir():
        shutil.rmtree(target, ignore_errors=True)
        with contextlib.suppress(OSError):
            make_folder(target.parent)
            source.rename(target)
        shutil.rmtree(source, ignore_errors=True)


class Sandbox:
    """Zero's sandbox as the user's config sets it up. A project's config cannot widen it."""

    def __init__(self, config: Path, paths: Paths, install_command: str) -> None:
        self._config = config
        self._paths = paths
        self._install_command = install_command
        settings = json_or_empty(config).get("sandbox")
        self._settings: dict[str, Any] = settings if isinstance(settings, dict) else {}
        roots = self._settings.get(_ROOTS_KEYS[1])
        self._roots = [root for root in roots if isinstance(root, str)] if isinstance(roots, list) else []
        self._is_on = self._settings.get("enabled") is not False

    def _blocked_folders(self) -> list[str]:
        """The folders that we write and the sandbox does not allow."""
        allowed = list(map(_real, self._roots))
        needed = (self._paths.home, self._paths.state) if self._is_on else ()
        return [str(folder) for folder in needed if not any(map(_real(folder).is_relative_to, allowed))]

    def _state_folders(self) -> list[Path]:
        """The state folders that the config lists, of this store or of any other."""
        return [Path(root) for root in self._roots if Path(root).parent == self._paths.state.parent]

    def _memory_roots(self) -> list[str]:
        return [root for root in self._roots if _real(root) == self._paths.home or Path(root) in self._state_folders()]

    def question(self) -> str:
        """What to ask the user before the sandbox is widened. Empty if there is no need."""
        if not (folders := self._blocked_folders()):
            return ""
        return (
            f"Zero's sandbox keeps memory from being saved. Allow it to write {' and '.join(folders)}?"
            " Every command of the agent could then change what is there, with your rules and any OpenCode settings"
            " and plugins."
        )

    def blocked_notice(self) -> str:
        return (
            f"Zero's sandbox lets memory be read, but not saved or captured. Run `{self._install_command}"
            f" --widen-sandbox` to add {' and '.join(self._blocked_folders())} to `{_ROOTS}` in {self._config}."
            " Every command of the agent can then write there."
        )

    def plan_opening(self, plan: Plan, *, may_widen: bool) -> None:
        blocked = self._blocked_folders()
        if not self._is_on or (blocked and not may_widen):
            return
        paths = self._paths
        plan.preparations += [functools.partial(make_folder, folder) for folder in (paths.home, paths.state)]
        plan.preparations.append(paths.lock.touch)  # so that the home is never tidied away as an empty folder
        if not (record := read_json(paths.sandbox_record)):
            plan.preparations.append(functools.partial(_move_cache, paths.usual_cache, paths.sandbox_cache))
            plan.notes.append(f"The search index is kept in {paths.sandbox_cache}, so that Zero can share it.")
        added = list(dict.fromkeys([*get_nested(record, ("added",), []), *blocked]))
        plan.remember(paths.sandbox_record, {"added": added, "models": str(model_folder())})
        if blocked:
            with plan.edit_json(self._config, _WHAT) as settings:
                set_listed(settings, _ROOTS_KEYS, blocked, wanted=True)
            plan.notes.append("Zero will not start without those folders, so uninstall before you delete them.")
            if sys.platform == "win32":
                plan.notes.append("Run `zero sandbox setup` for the change to take effect.")

    def plan_closing(self, plan: Plan) -> None:
        """Plan to remove the folders that we added, and to put the cache back."""
        paths = self._paths
        ours = []
        for state in dict.fromkeys([paths.state, *self._state_folders()]):
            record_file = state / paths.sandbox_record.name
            if record := read_json(record_file):
                ours += get_nested(record, ("added",), [])
                cache, usual_cache = state / paths.sandbox_cache.name, paths.usual_cache.with_name(state.name)
                plan.preparations.append(functools.partial(_move_cache, cache, usual_cache))
                plan.remember(record_file, None)
            elif not state.is_dir():
                ours.append(str(state))  # the record is gone with it
        if listed := [root for root in self._roots if root in ours]:
            with plan.edit_json(self._config, _WHAT) as settings:
                set_listed(settings, _ROOTS_KEYS, listed, wanted=False)

    def leftovers(self) -> Iterator[str]:
        return (f"`{_ROOTS}` in {self._config} still allows {root}." for root in self._memory_roots())

    def problems(self) -> Iterator[Check]:
        if not self._is_on:
            return
        install = f"Run `{self._install_command}`."
        for root in self._memory_roots():
            if not _real(root).is_dir():
                detail = f"Zero does not start, because `{_ROOTS}` in {self._config} names {root}, which is missing."
                yield Check("zero", "fail", detail, "Make that folder again, or remove it from the list.")
        if self._blocked_folders():
            yield Check("zero", "warn", self.blocked_notice())
        elif not self._paths.sandbox_record.exists():
            yield Check("zero", "warn", "Zero's sandbox keeps it from sharing the search index.", install)
        if server_url() and self._settings.get("network") != "allow":
            fix = f'Set `sandbox.network` to "allow" in {self._config}. Every command of the agent is then online.'
            yield Check("zero", "warn", f"Zero's sandbox keeps it from reaching {server_url()}.", fix)
