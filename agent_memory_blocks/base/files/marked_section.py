"""A marked section of ours in a file of the user's, such as AGENTS.md."""

from __future__ import annotations

import re

_END = "<!-- agent-memory: end -->"
_SECTION = re.compile(rf"(?:\r?\n)?^<!-- agent-memory: begin.*?^{_END}(?:\r?\n)?", re.DOTALL | re.MULTILINE)


def section_of(text: str) -> str:
    found = _SECTION.search(text)
    return found[0].strip().replace("\r\n", "\n") if found else ""


def with_section(text: str, content: str | None, owner: str = "") -> str:
    """The text with our section in its place, or at the end. None takes the section out."""
    newline = "\r\n" if "\r\n" in text else "\n"
    found = _SECTION.search(text)
    before, after = (text[: found.start()], text[found.end() :]) if found else (text, "")
    if content is None:
        return before + (newline if before and after and not before.endswith("\n") else "") + after
    # Stored text cannot close the section.
    body = content.replace("<!-- agent-memory:", "<!- - agent-memory:")
    opening = f"<!-- agent-memory: begin. Written from {owner or 'memory'}; edits here are overwritten. -->"
    return before + newline * bool(before) + f"{opening}\n{body}\n{_END}\n".replace("\n", newline) + after
