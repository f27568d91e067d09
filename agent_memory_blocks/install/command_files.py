"""The commands and the reference skill, as the files that each host reads."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Literal

from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.context import templates
from agent_memory_blocks.context.templates import Features

CommandForm = Literal["markdown", "toml", "skills"]

MARK = "# Written by agent-memory, which overwrites edits. Delete this line to make the file yours."
_SKILL_ABOUT = "How this agent's long-term memory works. Use for questions on what is saved, where, and how to fix it."


def _markdown(body: str, **header: object) -> str:
    fields = (f"{key.replace('_', '-')}: {json.dumps(value)}\n" for key, value in header.items() if value)
    return f"---\n{''.join(fields)}{MARK}\n---\n{body}\n".replace(
        f'name: "{header.get("name")}"', f"name: {header.get('name')}"
    )


def reference_skill(features: Features) -> dict[str, str]:
    text = _markdown(templates.guidance("reference", features), name=APP, description=_SKILL_ABOUT)
    return {f"skills/{APP}/SKILL.md": text} if features.tools else {}


def _commands(features: Features, form: CommandForm | None) -> Iterator[tuple[str, str]]:
    for name, about, argument, template in templates.commands(features):
        if form == "markdown":
            # For people only, so that the list costs the model nothing.
            text = _markdown(template, description=about, argument_hint=argument, disable_model_invocation=True)
            yield f"commands/{name}.md", text
        elif form == "toml":
            prompt = json.dumps(template.replace("$ARGUMENTS", "{{args}}"), ensure_ascii=False)
            yield f"commands/{name}.toml", f"{MARK}\ndescription = {json.dumps(about)}\nprompt = {prompt}\n"
        elif form == "skills":
            body = template.replace(
                "$ARGUMENTS", "(Here stands what the user wrote with this skill's name, if anything.)"
            )
            yield f"skills/{name}/SKILL.md", _markdown(body, name=name, description=about)


def prompt_files(features: Features, form: CommandForm | None) -> dict[str, str]:
    """By their paths in a host's folder. `form` is how the host takes commands: markdown, toml or skills."""
    return dict(_commands(features, form)) | reference_skill(features)
