"""Write the pages, the plugin and the type stubs that are derived from the code. A test fails if they are stale."""

from __future__ import annotations

import json
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from pydantic import BaseModel
from pydantic.alias_generators import to_camel

import api_types
import public_surface
from agent_memory_blocks.cli.tree import build
from agent_memory_blocks.install.marketplace import marketplace_files
from agent_memory_blocks.service.opening import open_store
from agent_memory_blocks.settings.load import declared_settings
from agent_memory_blocks.tools.registry import TOOLS

ROOT = Path(__file__).resolve().parent.parent
SURFACE = ROOT / "tests/data/public_surface.txt"
START = "<!-- Written by scripts/reference.py from here on. -->"


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _fields(model: type[BaseModel]) -> str:
    shown = []
    for name, field in model.model_fields.items():
        inner = next(iter(typing.get_args(field.annotation)), None)
        brackets = "[]" if typing.get_origin(field.annotation) is list else ""
        if isinstance(inner, type) and issubclass(inner, BaseModel):
            shown.append(f"`{to_camel(name)}{brackets}` ({_fields(inner)})")
        elif name != "warnings":
            shown.append(f"`{to_camel(name)}`")
    return ", ".join(shown)


def tools() -> Iterator[str]:
    for name, tool in TOOLS.items():
        schema = tool.input_schema()
        yield f"## {name}\n\n{tool.tool_description()}\n"
        yield f"Python: `Memory.{tool.method_name()}`. Command: `agent-memory {tool.command}`.\n"
        yield "| Argument | Type | Default | Notes |\n|---|---|---|---|"
        for key, shape in schema["properties"].items():
            default = f"`{json.dumps(shape['default'])}`" if "default" in shape else ""
            default = "required" if key in schema.get("required", ()) else default
            yield _row(f"`{key}`", ", ".join(shape.get("enum", [shape["type"]])), default, shape.get("description", ""))
        yield f"\nResult: {_fields(tool.result_type())}.\n"


def _commands(group: Any, prefix: str = "") -> Iterator[str]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{prefix}{name} ")
        if not command.hidden and getattr(command, "invoke_without_command", True):
            arguments = [each for each in command.params if each.param_type_name == "argument"]
            usage = "".join(f" <{each.name}>" if each.required else f" [{each.name}]" for each in arguments)
            options = " ".join(f"`{each.opts[0]}`" for each in command.params if each not in arguments)
            yield _row(f"`{prefix}{name}{usage}`", options, " ".join(command.help.split()))


def commands() -> Iterator[str]:
    yield "| Command | Options | What it does |\n|---|---|---|"
    yield from _commands(typer.main.get_command(build()))


def setting_rows() -> Iterator[str]:
    yield "| Setting | Default | Meaning |\n|---|---|---|"
    for name, setting in declared_settings().items():
        yield _row(f"`{name}`", f"`{json.dumps(setting.default)}`", setting.description)


def example() -> str:
    """Plain JSON, because the older OpenCode plugins read the same file."""
    values: dict[str, Any] = {}
    for name, setting in declared_settings().items():
        section, _, key = name.rpartition(".")
        (values.setdefault(section, {}) if section else values)[key] = setting.default
    values["journal"]["tags"] = [
        {"name": "decision", "description": "A design choice and its reasons"},
        {"name": "debugging", "description": "A bug's cause and its fix"},
    ]
    return json.dumps(values, indent=2) + "\n"


def grown_surface() -> str:
    """Lines are only ever added here, so a test notices when one of them stops being true."""
    known = SURFACE.read_text(encoding="utf-8").splitlines() if SURFACE.exists() else []
    return "".join(f"{line}\n" for line in sorted({*known, *public_surface.current()}))


def pages() -> dict[Path, str]:
    found = {ROOT / "agent-memory.json.example": example(), SURFACE: grown_surface()} | api_types.files()
    found |= {ROOT / name: text for name, text in marketplace_files(open_store(ROOT)).items()}
    for name, lines in {"tools": tools(), "commands": commands(), "settings": setting_rows()}.items():
        path = ROOT / "docs" / f"{name}.md"
        introduction = path.read_text(encoding="utf-8").partition(START)[0]
        found[path] = f"{introduction}{START}\n\n" + "\n".join(lines).rstrip() + "\n"
    return found


if __name__ == "__main__":
    for page, text in pages().items():
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(text, encoding="utf-8", newline="\n")
