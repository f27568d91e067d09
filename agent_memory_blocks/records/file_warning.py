"""A warning about a file that has a problem but can still be read."""

from __future__ import annotations

from typing import Literal, NamedTuple

from agent_memory_blocks.base.secrets.find import PRIVATE, Secrets
from agent_memory_blocks.records.markdown.conflict_markers import without_markers


class FileWarning(NamedTuple):
    kind: Literal["header", "rule", "secret", "over-limit", "merge"]
    message: str
    """A clause that follows the file's name, with no full stop."""
    unquoted_key: str = ""
    """The key of a header value that is not valid YAML, and would be if it were quoted."""

    def __str__(self) -> str:
        return self.message


def merge_warnings(text: str) -> list[FileWarning]:
    """A warning if the text has git's conflict markers."""
    message = "it has git's conflict markers, and agents get both sides; finish the merge"
    return [FileWarning("merge", message)] if without_markers(text) != text else []


def secret_warnings(secrets: Secrets, text: str) -> list[FileWarning]:
    """One warning that names the kinds of secret in the text, if it has any. Private sections do not count."""
    kinds = dict.fromkeys(secret.kind for secret in secrets.find(text) if secret.kind != PRIVATE)
    advice = "which is hidden from agents; remove it with `agent-memory purge`"
    return [FileWarning("secret", f"it seems to hold a secret ({', '.join(kinds)}), {advice}")] if kinds else []
