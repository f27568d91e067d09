"""Work out which commits have been reverted."""

from __future__ import annotations

import re
from collections.abc import Mapping

from agent_memory_blocks.search.commits.history import Commit, History

_HASH = "[0-9a-f]{7,64}"
_REVERTS_HASH = re.compile(
    rf"(?im)^[ \t*-]*(?:this )?reverts? commits?\s+({_HASH}(?:(?:,|,?\s+and)?\s+{_HASH}\b)*)"
    rf"(?:,\s+reversing\s+changes made to ({_HASH}))?"
)
_REVERTS_SUBJECT = re.compile(r'(?i)(?:\w+(?:\(.*?\))?: )?(revert|reapply):? "(.*)"|(revert)(?:\(.*?\))?: (.+)')
# What a forge appends to the subject when it squashes a pull request.
_PULL_REQUEST_NUMBER = re.compile(r" \([#!]\d+\)")
_MAX_SUBJECT_CHARS = 1_000


def _plain(subject: str) -> str:
    """The same for each spelling of a subject. Newer versions of git write `Reapply` for the revert of a revert."""
    subject = _PULL_REQUEST_NUMBER.sub("", subject[:_MAX_SUBJECT_CHARS]).strip()
    return f'Revert "Revert {subject.removeprefix("Reapply ")}"' if subject.startswith('Reapply "') else subject


def _targets(revert: Commit, subject: str, older: Mapping[str, str], history: History) -> list[str]:
    """The commits among `older` that a commit undoes. A rebase or a squash changes hashes, so subjects count too."""
    targets = []
    for hashes, mainline in _REVERTS_HASH.findall(revert.message):
        prefixes = tuple(re.findall(_HASH, hashes.lower()))
        if mainline:
            prefixes = tuple(history.merged_by(prefixes[0], mainline, len(older)))
        targets += [commit for commit in older if commit.startswith(prefixes)]
    if not targets and (match := _REVERTS_SUBJECT.fullmatch(_plain(subject))):
        wanted = _plain(match[2] or match[4] or "")
        targets = [commit for commit, its_subject in older.items() if _plain(its_subject) == wanted][:1]
    return targets


def find_reverts(history: History, subjects: Mapping[str, str]) -> dict[str, str]:
    """For each commit that stands reverted, the commit that reverted it. `subjects` is as from `History.subjects`."""
    reverted_by: dict[str, str] = {}
    listed = list(subjects.items())
    positions = {commit: position for position, commit in enumerate(subjects)}
    # The newest come first, so a revert that was itself reverted is known as such when its turn comes.
    for revert in history.commits(subjects, mentioning="revert|reapply"):
        if revert.hash not in reverted_by:
            older = dict(listed[positions[revert.hash] + 1 :])
            for target in _targets(revert, subjects[revert.hash], older, history):
                reverted_by.setdefault(target, revert.hash)
    return reverted_by
