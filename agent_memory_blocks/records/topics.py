"""Read topics. A topic is a name with patterns, and a prompt that matches them recalls the notes with that topic."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import decode
from agent_memory_blocks.base.safe_regex import parse_pattern
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.context.topics import Topic
from agent_memory_blocks.records.markdown.bounded_yaml import Yaml
from agent_memory_blocks.records.notes import Folder, Notes

FILE = "topics.yml"
# Each topic has three patterns: words that surely mean it, words that programmers also use for much else, and
# Chinese words that surely mean it.
_BUILT_IN = {
    "deployment": (
        r"(?:re)?deploy\w*|roll(?:ing)? ?back|(?:push|ship|release)\w* (?:\w+ ){0,2}to (?:prod\w*|staging)"
        r"|docker.compose|vps",
        r"releas\w+|migrat\w+|prod|production|staging|env",
        "部署|上[线線]|回[滚滾]",
    ),
    "destructive_ops": (
        r"rm -\w*r\w*|force.push\w*|push\b.{0,40} (?:--force|-f)|reset --hard"
        r"|(?:drop|truncate) (?:\w+ ){0,2}(?:table|database)",
        r"delete|wipe|purge|drop|truncate",
        "[删刪][库庫]|[强強]制推送",
    ),
    "workflow": (r"pull requests?|prs?|rebas\w+", r"review\w*|merg\w+|branch\w*|tasks?|commit\w*", "合[并併]请求"),
    "security": (
        r"credentials?|cve|vulnerab\w+|(?:api|access|deploy|auth|secret) (?:key|token)s?",
        r"secrets?|tokens?|auth\w*|passwords?|security",
        "漏洞|密[钥鑰]",
    ),
    "testing": (
        r"jest|vitest|pytest|(?:unit|integration|e2e|flaky|failing|write|add) (?:\w+ )?tests?",
        r"test\w*|specs?|mock\w*",
        "[单單]元[测測][试試]",
    ),
}


def _whole_words(pattern: str) -> str:
    return rf"(?<![a-z0-9_])(?:{pattern})(?![a-z0-9_])"


@functools.cache
def _built_in_topics() -> list[Topic]:
    def parse_all(*patterns: str) -> list[object]:
        # None is worse than quadratic. The estimate would give some a timeout, which a busy process can miss.
        return [parse_pattern(pattern, ignore_case=True)._replace(degree=2) for pattern in patterns]

    return [
        Topic(name, parse_all(_whole_words(strong), chinese), parse_all(_whole_words(weak)))
        for name, (strong, weak, chinese) in _BUILT_IN.items()
    ]


def _parse_topic(name: str, sources: object, warnings: list[str]) -> Topic:
    """A topic from the file. If it has no valid pattern, it matches its own name."""
    patterns: list[object] = []
    for source in sources if isinstance(sources, list) else filter(None, [sources]):
        try:
            patterns.append(parse_pattern(str(source), ignore_case=True))
        except ValueError as error:
            warnings.append(f"the pattern {quoted(str(source), 60)} of {quoted(name, 40)} is ignored: {error}")
    return Topic(name, patterns or [parse_pattern(_whole_words(re.escape(name[:200])), ignore_case=True)], [])


def _parse_topics(text: str, warnings: list[str]) -> Iterator[Topic]:
    items = Yaml().parse(text)
    names = [item.get("name") if isinstance(item, dict) else None for item in items] if isinstance(items, list) else []
    if not names or not all(name and isinstance(name, str) for name in names) or len(set(names)) < len(names):
        raise Unreadable("it should be a list of topics, each with a unique `name` and `patterns`")
    return (_parse_topic(item["name"], item.get("patterns"), warnings) for item in items)


def read_topics(notes: Notes, folder: Folder) -> tuple[list[Topic], list[str]]:
    """The topics in a folder's topics.yml, or else the built-in ones, and the warnings about that file.

    A team has only the built-in ones: a stranger's could match every prompt.
    """
    warnings: list[str] = []
    try:
        if folder.scope != "team" and (data := notes.read_bytes(folder, folder.path / FILE)) is not None:
            return list(_parse_topics(decode(data)[0], warnings)), warnings
    except Unreadable as error:
        warnings.append(f"{error}. The built-in topics apply")
    return _built_in_topics(), warnings


def topics_by_folder(notes: Notes) -> dict[str, list[Topic]]:
    """The topics of each folder that has any notes, by the folder's path."""
    return {str(folder.path): read_topics(notes, folder)[0] for folder in notes.folders if notes.names(folder)}
