"""When each rule last fired on this machine. That is the modification time of an empty file."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.rules.rule import Rule


def record_firing(paths: Paths, rules: Sequence[Rule]) -> None:
    with contextlib.suppress(OSError):  # the verdict stands even if a sandbox allows no writing
        make_folder(paths.fired)
        for rule in rules:
            (paths.fired / short_hash(rule.file)).touch(0o600)


def last_fired(paths: Paths, rule: Rule) -> float | None:
    try:
        return (paths.fired / short_hash(rule.file)).stat().st_mtime
    except OSError:
        return None
