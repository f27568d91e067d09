"""List the public surface, one fact on each line: Python names, tools, commands, settings and routes.

A program written against a release may rely on any of its lines. So lines may be added, and never changed or removed.
It uses only public means, so that `record_release.py` can run it on an earlier commit.
"""

from __future__ import annotations

import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import agent_memory_blocks
from agent_memory_blocks.cli.tree import build

ROOT = Path(agent_memory_blocks.__file__).parent.parent


def _method(name: str, method: Any) -> Iterator[str]:
    parameters = list(inspect.signature(method).parameters.values())[1:]
    required = [each.name for each in parameters if each.default is each.empty]
    yield f"python {name} requires ({', '.join(required)})"
    for position, parameter in enumerate(parameters):
        where = "by name" if parameter.kind is parameter.KEYWORD_ONLY else f"at {position}"
        default = "" if parameter.name in required else f", default {parameter.default!r}"
        yield f"python {name} takes {parameter.name} {where}{default}"


def _python() -> Iterator[str]:
    for name in agent_memory_blocks.__all__:
        yield f"python {name}"
        exported = getattr(agent_memory_blocks, name)
        if hasattr(exported, "model_fields"):
            yield from (f"python {name}.{field}" for field in exported.model_fields)
        elif isinstance(exported, type) and issubclass(exported, Exception):
            yield from (f"python {name} is a {base.__name__}" for base in exported.__mro__[1:-2])
        elif isinstance(exported, type):
            for attribute, method in vars(exported).items():
                if not attribute.startswith("_") or attribute in ("__init__", "__enter__", "__aenter__"):
                    yield from _method(f"{name}.{attribute}", method)


def _command(name: str, command: Any) -> Iterator[str]:
    yield f"command {name} requires ({', '.join(each.name for each in command.params if each.required)})"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for parameter in command.params:
        spellings = [f"{parameter.name} at {arguments.index(parameter)}"] if parameter in arguments else parameter.opts
        yield from (f"command {name} takes {spelling}" for spelling in spellings)
    for inner, subcommand in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {inner}", subcommand)


def _settings() -> Iterator[str]:
    for section, values in json.loads((ROOT / "agent-memory.json.example").read_bytes()).items():
        yield from (
            (f"setting {section}.{key}" for key in values) if isinstance(values, dict) else [f"setting {section}"]
        )
    for source in (ROOT / "agent_memory_blocks").rglob("*.py"):
        yield from (f"variable {name}" for name in re.findall(r'"(AGENT_MEMORY_[A-Z_]+)"', source.read_text("utf-8")))


def _schema(name: str, schema: dict[str, Any], components: dict[str, Any], *, is_request: bool) -> Iterator[str]:
    referenced = [components[schema["$ref"].rpartition("/")[2]]] if "$ref" in schema else []
    for part in [*referenced, *schema.get("allOf", []), *schema.get("anyOf", [])]:
        yield from _schema(name, part, components, is_request=is_request)
    if "type" in schema:
        yield f"{name} may be {schema['type']}"
    yield from (f"{name} may be {json.dumps(value)}" for value in schema.get("enum", ()))
    if is_request and "properties" in schema:
        yield f"{name} requires ({', '.join(schema.get('required', ()))})"
    for key, inner in schema.get("properties", {}).items():
        yield from _schema(f"{name}.{key}", inner, components, is_request=is_request)
    if schema.get("items"):
        yield from _schema(f"{name}[]", schema["items"], components, is_request=is_request)


def _openapi_document() -> dict[str, Any]:
    command = [sys.executable, "-m", "agent_memory_blocks", "serve", "--port", "0"]
    with tempfile.TemporaryDirectory() as scratch:
        places = dict.fromkeys(("AGENT_MEMORY_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"), scratch)
        variables = os.environ | places | {"AGENT_MEMORY_TOKEN": "surface", "AGENT_MEMORY_URL": ""}
        with subprocess.Popen(command, cwd=scratch, env=variables, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                (url,) = re.findall(r"http://\S+", server.stdout.readline() if server.stdout else "")
                request = urllib.request.Request(f"{url}/openapi.json", headers={"Authorization": "Bearer surface"})
                with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as response:
                    return dict(json.load(response))
            finally:
                server.terminate()


def _routes() -> Iterator[str]:
    """The route of a tool has that tool's arguments and result, so this covers the tools too."""
    document = _openapi_document()
    components = document["components"]["schemas"]
    yield from (f"schema {name}" for name in components)
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            name = f"route {method.upper()} {path}"
            yield f"{name} is called {operation['operationId']}"
            yield f"{name} answers with {' '.join(operation['responses'])}"
            yield from (f"{name} takes {each['name']} in the {each['in']}" for each in operation["parameters"])
            for what, body in (("request", operation["requestBody"]), ("response", operation["responses"]["200"])):
                schema = body["content"]["application/json"]["schema"]
                yield from _schema(f"{name} {what}", schema, components, is_request=what == "request")


def current() -> set[str]:
    return {*_python(), *_command("agent-memory", typer.main.get_command(build())), *_settings(), *_routes()}


if __name__ == "__main__":
    print(*sorted(current()), sep="\n")
