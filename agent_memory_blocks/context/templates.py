"""Load the texts in `guidance/` and `commands/`, without the lines that do not apply under the current settings.

A line is left out when it names a tool that is not offered, or ends in `<!-- global -->` while that scope is off.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.context.markers import framed

_PACKAGE = Path(__file__).resolve().parent.parent
# The two folders are inside the package in a wheel, and next to it in a source checkout.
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


def _applicable_lines(text: str, features: Features) -> str:
    def applies(line: str) -> bool:
        if line.endswith(_GLOBAL_ONLY) and not features.has_global_scope:
            return False
        return set(re.findall(r"\w+", line)).isdisjoint(features.hidden_tools)

    return "\n".join(line.removesuffix(_GLOBAL_ONLY) for line in text.splitlines() if applies(line)).strip()


def guidance(name: str, features: Features = _NO_FEATURES) -> str:
    """The text of `guidance/<name>.md`, without the lines that do not apply."""
    return _applicable_lines((_ROOT / "guidance" / f"{name}.md").read_text(encoding="utf-8"), features)


class Command(NamedTuple):
    """A slash command, read from a file in `commands/`."""

    name: str
    description: str
    argument: str
    """A hint at what to type after the command's name. Empty if the command takes no argument."""
    template: str
    allowed_tools: str = ""
    """What it may run without asking, in hosts that take such a list."""

    def expand(self, arguments: str) -> str:
        return self.template.replace("$ARGUMENTS", arguments).strip()


def commands(features: Features) -> list[Command]:
    """The slash commands that can be used with the offered tools."""
    available = []
    for path in sorted((_ROOT / "commands").glob("*.md")) if features.tools else ():
        _, header, body = path.read_text(encoding="utf-8").split("---\n", 2)
        fields = dict(line.split(": ", 1) for line in header.splitlines())
        if "needs" not in fields or fields["needs"] in features.tools:
            template = _applicable_lines(body, features).replace("{{guide}}", framed(guidance("guide", features)))
            argument, allowed_tools = fields.get("argument-hint", ""), fields.get("allowed-tools", "")
            available.append(Command(path.stem, fields["description"], argument, template, allowed_tools))
    return available


def as_typed(prompt: str, features: Features) -> str:
    """Turn an expanded slash command back into what the user typed. Any other prompt is returned unchanged.

    Some hosts replace a command with its template before a hook sees the prompt.
    """
    for command in commands(features):
        template_start = command.template.partition("$ARGUMENTS")[0].strip()
        before, found, arguments = prompt.partition(template_start)
        if found and (not before.strip() or before.rstrip().endswith("</hook_context>")):
            return f"/{command.name} {arguments.strip()}".rstrip()
    return prompt
