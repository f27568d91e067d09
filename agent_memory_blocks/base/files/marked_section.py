"""Read and write the marked section that we maintain in a user's file, such as AGENTS.md."""

from __future__ import annotations

import re

_END = "<!-- agent-memory: end -->"
_SECTION = re.compile(rf"(?:\r?\n)?^<!-- agent-memory: begin.*?^{_END}(?:\r?\n)?", re.DOTALL | re.MULTILINE)


def section_of(text: str) -> str:
    """Our section of the text, including its markers. Empty if there is none."""
    match = _SECTION.search(text)
    return match[0].strip().replace("\r\n", "\n") if match else ""


def with_section(text: str, content: str | None, owner: str = "") -> str:
    """The text with `content` as our section, which is appended if there is none yet. None removes the section.

    `owner` is named in the opening marker as the source of the content.
    """
    newline = "\r\n" if "\r\n" in text else "\n"
    match = _SECTION.search(text)
    before, after = (text[: match.start()], text[match.end() :]) if match else (text, "")
    if content is None:
        if before and after and not before.endswith("\n"):
            before += newline
        return before + after
    # Break up any marker in the content, so that stored text cannot close the section.
    body = content.replace("<!-- agent-memory:", "<!- - agent-memory:")
    opening = f"<!-- agent-memory: begin. Written from {owner or 'memory'}; edits here are overwritten. -->"
    if before:
        before += newline
    return before + f"{opening}\n{body}\n{_END}\n".replace("\n", newline) + after
