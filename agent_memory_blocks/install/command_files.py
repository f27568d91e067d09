"""Render the slash commands and the reference skill as the files that each host reads."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Literal

from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.context import templates
from agent_memory_blocks.context.templates import Features

CommandForm = Literal["markdown", "qwen", "toml", "skills"]

MARK = "# Written by agent-memory, which overwrites edits. Delete this line to make the file yours."
_SKILL_DESCRIPTION = (
    "How this agent's long-term memory works. Use for questions on what is saved, where, and how to fix it."
)


def _markdown(body: str, **header: object) -> str:
    """A markdown file with `header` and MARK in its front matter. All strings but the name are quoted."""
    fields = (f"{key.replace('_', '-')}: {json.dumps(value)}\n" for key, value in header.items() if value)
    text = f"---\n{''.join(fields)}{MARK}\n---\n{body}\n"
    name = header.get("name")
    return text.replace(f'name: "{name}"', f"name: {name}")


def reference_skill(features: Features) -> dict[str, str]:
    text = _markdown(templates.guidance("reference", features), name=APP, description=_SKILL_DESCRIPTION)
    return {f"skills/{APP}/SKILL.md": text} if features.tools else {}


def _commands(features: Features, form: CommandForm | None) -> Iterator[tuple[str, str]]:
    """The path and the text of each command's file."""
    for name, description, argument, template, allowed_tools in templates.commands(features):
        if form in ("markdown", "qwen"):
            # Only the user can invoke the commands, so that listing them costs the model no tokens.
            text = _markdown(
                template.replace("$ARGUMENTS", "{{args}}") if form == "qwen" else template,
                description=description,
                argument_hint=argument,
                allowed_tools=allowed_tools,
                disable_model_invocation=True,
            )
            yield f"commands/{name}.md", text
        elif form == "toml":
            prompt = json.dumps(template.replace("$ARGUMENTS", "{{args}}"), ensure_ascii=False)
            yield f"commands/{name}.toml", f"{MARK}\ndescription = {json.dumps(description)}\nprompt = {prompt}\n"
        elif form == "skills":
            body = template.replace(
                "$ARGUMENTS", "(Here stands what the user wrote with this skill's name, if anything.)"
            )
            yield f"skills/{name}/SKILL.md", _markdown(body, name=name, description=description)


def prompt_files(features: Features, form: CommandForm | None) -> dict[str, str]:
    """The texts of the command and skill files, by their paths in a host's folder."""
    return dict(_commands(features, form)) | reference_skill(features)
