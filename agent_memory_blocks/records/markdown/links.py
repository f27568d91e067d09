"""Find the `[[links]]` in a note."""

from __future__ import annotations

import re

from agent_memory_blocks.base.text import one_line

# `[[name]]`, `[[name|shown text]]` or `[[name#heading]]`. With a space after the brackets it is a shell's test.
_LINK = r"\[\[(?![\s:])(?P<name>[^\[\]\n|#]{1,200})[^\[\]\n]{0,200}\]\]"
_LINK_OR_CODE_SPAN = re.compile(rf"(?<!`)(`++)[^\n]+?(?<!`)\1(?!`)|\\\[|{_LINK}")


def _without_code_blocks(text: str) -> str:
    if not re.search(r"```|~~~|    |\t", text):
        return text
    from markdown_it import MarkdownIt  # it is slow to import, and most notes have no code

    lines = text.split("\n")
    for token in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text):
        if token.type in ("fence", "code_block") and token.map:
            start, end = token.map
            lines[start:end] = [""] * (end - start)
    return "\n".join(lines)


def wiki_links(text: str) -> list[str]:
    """The names that a text links to, each once. Brackets in code are no links."""
    if "[[" not in text:
        return []
    matches = _LINK_OR_CODE_SPAN.finditer(_without_code_blocks(text))
    names = (one_line(match["name"]).removesuffix(".md") for match in matches if match["name"])
    return list(dict.fromkeys(filter(None, names)))
