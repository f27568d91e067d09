"""A warning about a file that has a problem but can still be read."""

from __future__ import annotations

from typing import Literal, NamedTuple

from agent_memory_blocks.base.secrets.find import PRIVATE, Secrets


class FileWarning(NamedTuple):
    kind: Literal["header", "rule", "secret", "over-limit", "merge", "until"]
    message: str
    """A clause that follows the file's name, with no full stop."""
    unquoted_key: str = ""
    """The key of a header value that is not valid YAML, and would be if it were quoted."""

    def __str__(self) -> str:
        return self.message


def secret_warnings(secrets: Secrets, text: str) -> list[FileWarning]:
    """One warning that names the kinds of secret in the text, if it has any. Private sections do not count."""
    kinds = dict.fromkeys(secret.kind for secret in secrets.find(text) if secret.kind != PRIVATE)
    advice = "which is hidden from agents; remove it with `agent-memory purge`"
    return [FileWarning("secret", f"it seems to hold a secret ({', '.join(kinds)}), {advice}")] if kinds else []
