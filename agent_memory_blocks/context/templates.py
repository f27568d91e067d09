"""The texts in `guidance/` and `commands/`, less what does not apply.

A line is left out when it names a tool that is not offered, or ends in `<!-- global -->` while that scope is off.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.context.markers import framed

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package in a wheel; beside it in a checkout.
_ROOT = _PACKAGE if (_PACKAGE / "guidance").is_dir() else _PACKAGE.parent
_GLOBAL_ONLY = " <!-- global -->"


class Features(NamedTuple):
    """What the settings switch on, as far as the texts for the model depend on it."""

    tools: Sequence[str] = ()
    """The names of the tools that agents are offered."""
    hidden_tools: Sequence[str] = ()
    """The names of all other tools."""
    has_global_scope: bool = False


_NO_FEATURES = Features()


def _applying(text: str, features: Features) -> str:
    def applies(line: str) -> bool:
        if line.endswith(_GLOBAL_ONLY) and not features.has_global_scope:
            return False
        return set(re.findall(r"\w+", line)).isdisjoint(features.hidden_tools)

    return "\n".join(line.removesuffix(_GLOBAL_ONLY) for line in text.splitlines() if applies(line)).strip()


def guidance(name: str, features: Features = _NO_FEATURES) -> str:
    return _applying((_ROOT / "guidance" / f"{name}.md").read_text(encoding="utf-8"), features)


class Command(NamedTuple):
    name: str
    description: str
    argument: str
    """What may follow the command's name; empty when nothing does."""
    template: str

    def expand(self, arguments: str) -> str:
        return self.template.replace("$ARGUMENTS", arguments).strip()


def commands(features: Features) -> list[Command]:
    found = []
    for path in sorted((_ROOT / "commands").glob("*.md")) if features.tools else ():
        _, header, body = path.read_text(encoding="utf-8").split("---\n", 2)
        fields = dict(line.split(": ", 1) for line in header.splitlines())
        if "needs" not in fields or fields["needs"] in features.tools:
            template = _applying(body, features).replace("{{guide}}", framed(guidance("guide", features)))
            found.append(Command(path.stem, fields["description"], fields.get("argument-hint", ""), template))
    return found


def as_typed(prompt: str, features: Features) -> str:
    """Some hosts expand a command before a hook sees it."""
    for command in commands(features):
        before, found, arguments = prompt.partition(command.template.partition("$ARGUMENTS")[0].strip())
        if found and (not before.strip() or before.rstrip().endswith("</hook_context>")):
            return f"/{command.name} {arguments.strip()}".rstrip()
    return prompt
