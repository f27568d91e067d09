"""Merge two versions of a file with the one that they both came from. None stands for no file."""

from __future__ import annotations

import re

from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.front_matter import Header
from agent_memory_blocks.sync.merge_body import merge_body

_CONFLICT = re.compile(r"(?ms)^<{7}(?: [^\n]*)?\n(.*?)^={7}\n(.*?)^>{7}(?: [^\n]*)?$\n?")
# Where both machines set one of these, the value that protects more wins.
_STRICTER = {
    "readonly": ["false", "true"],
    "action": ["note", "ask", "deny"],
    "severity": ["low", "normal", "critical"],
}


def without_markers(text: str) -> str:
    """Somebody may have merged in the remote by hand. In a file with code, the markers may be an example."""
    return text if "```" in text or text.count("<<<<<<<") > 100 else _CONFLICT.sub(r"\1\2", text)


def _ours_wins(key: str, ours: Header, theirs: Header) -> bool:
    if key == "limit":
        return (ours.number(key) or 0) > (theirs.number(key) or 0)
    ranks = [["", *_STRICTER.get(key, []), side.word(key)].index(side.word(key)) for side in (ours, theirs)]
    return not theirs.has(key) or (key in _STRICTER and ranks[0] > ranks[1])


def _merge_header(base: Header, ours: Header, theirs: Header) -> tuple[str, list[str]]:
    if base.source in (ours.source, theirs.source) or ours.source == theirs.source:
        return theirs.source if ours.source == base.source else ours.source, []
    reports, (old, mine, other) = [], (header.entries() for header in (base, ours, theirs))
    source, lists = theirs.source, {}
    for key in dict.fromkeys([*mine, *old]):
        if ours.value(key) in (base.value(key), theirs.value(key)):
            continue
        if theirs.value(key) != base.value(key):
            if key in ("topics", "tags"):
                was, here, there = (header.items(key) for header in (base, ours, theirs))
                lists[key] = [
                    each for each in dict.fromkeys(there + here) if each not in was or (each in here and each in there)
                ]
                continue
            kept, lost = (ours, theirs) if _ours_wins(key, ours, theirs) else (theirs, ours)
            reports.append(f"both machines set `{key}`: {quoted(kept.text(key))} is kept, not {quoted(lost.text(key))}")
            if kept is theirs:
                continue
        source = source.replace(other[key], mine.get(key, ""), 1) if key in other else source + mine.get(key, "")
    comments = [line for line in re.findall(r"(?m)^#.*\n", ours.source) if line not in base.source + source]
    return Header("".join(comments) + source).changed(lists, "\n"), reports


def merge(base: str | None, ours: str | None, theirs: str | None, *, by_fact: bool) -> tuple[str | None, list[str]]:
    """Texts have LF line ends. Also returns what the user should look at. Raises Unreadable.

    Of a file that one side deleted and the other changed, `by_fact` keeps only what was added.
    """
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours, []
    old, mine, other = (document.parse((text or "").encode()) for text in (base, ours, theirs))
    body, reports = merge_body(old.body, mine.body, other.body)
    if ours is None or theirs is None:
        if not by_fact:
            return ours or theirs, ["one machine deleted it and another changed it, so it is kept"]
        kept = (other if ours is None else mine).edited(body).decode() if body else None
        return kept, ["one machine deleted it; what another added meanwhile is kept"] * bool(body)
    header, more = _merge_header(old.header, mine.header, other.header)
    return document.parse(f"---\n{header}---\n".encode() if header else b"").edited(body).decode(), more + reports


def merge_logs(base: str | None, ours: str | None, theirs: str | None) -> str | None:
    """A session's log, line by line."""
    if ours == base or theirs == base or ours is None or theirs is None:
        return theirs if ours == base else ours if theirs == base else ours or theirs
    old, mine, other = (dict.fromkeys((text or "").split("\n")[:-1]) for text in (base, ours, theirs))
    return "".join(f"{line}\n" for line in other | mine if line not in old or (line in mine and line in other))
