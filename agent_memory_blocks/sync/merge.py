"""A three-way merge of files.

`ours` is this machine's version, `theirs` is the remote's, and `base` is the version that both came from. None stands
for a file that does not exist.
"""

from __future__ import annotations

import math
import re

from agent_memory_blocks.base import validity
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.front_matter import Header, Value
from agent_memory_blocks.records.note import read_triggers
from agent_memory_blocks.sync.merge_body import merge_body

# If both machines set one of these header keys, the stricter value wins. The strictest is listed last.
_STRICTER = {
    "readonly": ["false", "true"],
    "action": ["note", "ask", "deny"],
    "severity": ["low", "normal", "critical"],
}


def _ours_wins(key: str, ours: Header, theirs: Header) -> bool:
    """Whether our value is kept for a header key that both sides changed."""
    if key == "limit":
        return (ours.number(key) or 0) > (theirs.number(key) or 0)
    if key == "until":  # the later end, so that a merge never makes a rule lapse sooner
        our_end, their_end = (validity.end_timestamp(side.until([])) or math.inf for side in (ours, theirs))
        return our_end > their_end
    ranks = [["", *_STRICTER.get(key, []), side.word(key)].index(side.word(key)) for side in (ours, theirs)]
    return not theirs.has(key) or (key in _STRICTER and ranks[0] > ranks[1])


def _merge_lists(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    return [item for item in dict.fromkeys(theirs + ours) if item not in base or (item in ours and item in theirs)]


def _merge_triggers(*headers: Header) -> dict[str, list[str]]:
    """A rule gets the triggers that either side added. Empty if they cannot be joined."""
    base, ours, theirs = (read_triggers(header.section("triggers"), [])._asdict() for header in headers)
    if any(header.section("triggers").has("action") for header in headers):
        return {}
    return {key: merged for key in base if (merged := _merge_lists(base[key], ours[key], theirs[key]))}


def _merge_header(base: Header, ours: Header, theirs: Header) -> tuple[str, list[str]]:
    """Apply our changes to their front matter. Returns its source text, and a message for each conflict."""
    if base.source in (ours.source, theirs.source) or ours.source == theirs.source:
        return theirs.source if ours.source == base.source else ours.source, []
    base_entries, our_entries, their_entries = (header.entries() for header in (base, ours, theirs))
    source = theirs.source
    merged_lists: dict[str, Value] = {}
    conflicts = []
    for key in dict.fromkeys([*our_entries, *base_entries]):
        if ours.value(key) in (base.value(key), theirs.value(key)):
            continue
        if theirs.value(key) != base.value(key):
            if key in ("topics", "tags"):
                merged_lists[key] = _merge_lists(*(header.items(key) for header in (base, ours, theirs)))
                continue
            if key == "triggers" and (triggers := _merge_triggers(base, ours, theirs)):
                merged_lists[key] = triggers
                continue
            kept, lost = (ours, theirs) if _ours_wins(key, ours, theirs) else (theirs, ours)
            conflicts.append(
                f"both machines set `{key}`: {quoted(kept.text(key))} is kept, not {quoted(lost.text(key))}"
            )
            if kept is theirs:
                continue
        our_entry = our_entries.get(key, "")
        source = source.replace(their_entries[key], our_entry, 1) if key in their_entries else source + our_entry
    new_comments = [line for line in re.findall(r"(?m)^#.*\n", ours.source) if line not in base.source + source]
    return Header("".join(new_comments) + source).source_with(merged_lists, "\n"), conflicts


def merge(base: str | None, ours: str | None, theirs: str | None, *, by_fact: bool) -> tuple[str | None, list[str]]:
    """Merge texts with LF line ends. Returns the result, and messages about conflicts. Raises Unreadable.

    If one side deleted the file and the other changed it, the changed file is kept whole. With `by_fact`, only the
    facts that were added to it are kept.
    """
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours, []
    base_file, our_file, their_file = (document.parse((text or "").encode()) for text in (base, ours, theirs))
    body, body_conflicts = merge_body(base_file.body, our_file.body, their_file.body)
    if ours is None or theirs is None:
        if not by_fact:
            return ours or theirs, ["one machine deleted it and another changed it, so it is kept"]
        if not body:
            return None, []
        surviving = their_file if ours is None else our_file
        return surviving.edited(body).decode(), ["one machine deleted it; what another added meanwhile is kept"]
    header, header_conflicts = _merge_header(base_file.header, our_file.header, their_file.header)
    header_only = document.parse(f"---\n{header}---\n".encode() if header else b"")
    return header_only.edited(body).decode(), header_conflicts + body_conflicts


def merge_logs(base: str | None, ours: str | None, theirs: str | None) -> str | None:
    """Merge a session's log line by line: keep the lines that either side added, and drop those that it removed."""
    if ours == base:
        return theirs
    if theirs == base:
        return ours
    if ours is None or theirs is None:
        return ours or theirs
    base_lines, our_lines, their_lines = (dict.fromkeys((text or "").split("\n")[:-1]) for text in (base, ours, theirs))
    kept = [
        line
        for line in their_lines | our_lines
        if line not in base_lines or (line in our_lines and line in their_lines)
    ]
    # An import changes the header, which has to stay first.
    return "".join(f"{line}\n" for line in sorted(kept, key=lambda line: not line.startswith('{"format"')))
