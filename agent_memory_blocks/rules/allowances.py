"""A person's leave for one call that a rule would stop. Each is an empty file, which the call that uses it deletes."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path

from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.rules.rule import Rule

MINUTES = 30
"""How long an allowance lasts if it is not used."""


def _file(paths: Paths, rule: Rule) -> Path:
    return paths.allowances / short_hash(rule.file)


def allow_once(paths: Paths, rule: Rule) -> None:
    make_folder(paths.allowances)
    _file(paths, rule).touch(0o600)


def _is_fresh(file: Path) -> bool:
    try:
        return abs(time.time() - file.stat().st_mtime) < MINUTES * 60
    except OSError:
        return False


def is_allowed(paths: Paths, rule: Rule) -> bool:
    return _is_fresh(_file(paths, rule))


def has_allowances(paths: Paths) -> bool:
    return any(map(_is_fresh, paths.allowances.glob("*")))


def without_allowed(paths: Paths, firing: Sequence[Rule]) -> list[Rule]:
    """The firing rules without those that have an allowance, which is then used up.

    If another rule stops the call anyway, the allowances are kept for the next try.
    """
    allowed = [rule for rule in firing if rule.stops_calls and is_allowed(paths, rule)]
    remaining = [rule for rule in firing if rule not in allowed]
    if any(rule.stops_calls for rule in remaining):
        return remaining
    for rule in allowed:
        try:
            _file(paths, rule).unlink()
        except OSError:  # another agent's call has just used it
            remaining.append(rule)
    return remaining
