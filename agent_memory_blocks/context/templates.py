"""The texts in `guidance/` and `commands/`, less what does not apply.

A line is left out when it names a tool that is not offered, or ends in a comment that names a feature that is off.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.context.markers import framed

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package in a wheel; beside it in a checkout.
_ROOT = _PACKAGE if (_PACKAGE / "guidance").is_dir() else _PACKAGE.parent
_TOOL = re.compile(r"\b(?:memory|journal|session|commit)[A-Z]\w+")
_FEATURE = re.compile(r" <!-- (\w+) -->$")


def _applying(text: str, features: Collection[str]) -> str:
    lines = (
        line for line in text.splitlines() if all(n in features for n in _TOOL.findall(line) + _FEATURE.findall(line))
    )
    return "\n".join(_FEATURE.sub("", line) for line in lines).strip()


def guidance(name: str, features: Collection[str]) -> str:
    return _applying((_ROOT / "guidance" / f"{name}.md").read_text(encoding="utf-8"), features)


class Command(NamedTuple):
    name: str
    description: str
    argument: str
    """What may follow the command's name; empty when nothing does."""
    template: str

    def expand(self, arguments: str) -> str:
        return self.template.replace("$ARGUMENTS", arguments).strip()


def commands(features: Collection[str]) -> list[Command]:
    found = []
    for path in sorted((_ROOT / "commands").glob("*.md")) if features else ():
        _, header, body = path.read_text(encoding="utf-8").split("---\n", 2)
        fields = dict(line.split(": ", 1) for line in header.splitlines())
        if "needs" not in fields or fields["needs"] in features:
            template = _applying(body, features).replace("{{guide}}", framed(guidance("guide", features)))
            found.append(Command(path.stem, fields["description"], fields.get("argument-hint", ""), template))
    return found


def as_typed(prompt: str, features: Collection[str]) -> str:
    """Some hosts expand a command before a hook sees it."""
    for command in commands(features):
        before, found, arguments = prompt.partition(command.template.partition("$ARGUMENTS")[0].strip())
        if found and (not before.strip() or before.rstrip().endswith("</hook_context>")):
            return f"/{command.name} {arguments.strip()}".rstrip()
    return prompt
