"""An agent's reply as a tree of elements, so that the page shows its markdown without ever parsing HTML."""

from __future__ import annotations

import functools
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

# HTML, links and images stay as they were written, so nothing is hidden from the reader, and nothing is loaded.
_PARSER = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["link", "image", "autolink", "reference", "entity", "escape"])
)


def _element(node: SyntaxTreeNode) -> Any:
    """A text, or a list of the node's type, the first number of a numbered list, and its children."""
    if node.type == "text":
        return node.content
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type in ("em", "strong") and node.markup != "**":  # as often as not it is code, such as `__init__.py`
        return ["literal", None, node.markup, *map(_element, node.children), node.markup]
    children = list(map(_element, node.children)) or [node.content.rstrip("\n")]
    return [node.type, node.attrs.get("start"), *children]


@functools.lru_cache(500)
def markdown_tree(text: str) -> list[Any]:
    try:
        return list(map(_element, SyntaxTreeNode(_PARSER.parse(text)).children))
    except RecursionError:  # emphasis can be nested without limit
        return [["paragraph", None, text]]
