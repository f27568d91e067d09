"""The OpenAPI document, made from the tools' declarations."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from agent_memory_blocks import __version__
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.hosts.registry import HOST_NAMES
from agent_memory_blocks.servers.http import api
from agent_memory_blocks.service.http_client import PROJECT_HEADER
from agent_memory_blocks.tools.registry import TOOLS

Schema = dict[str, Any]

_ERRORS = {
    "400": "The arguments or the project's id are malformed",
    "401": "The token is missing or wrong",
    "403": "The Host or the Origin is not ours",
    "404": "There is no such tool or host",
    "413": "The body is too large",
    "422": "Refused; nothing changed",
}
_QUERIES = {
    "project": "The id of a known project. Default: the one that the server was started in",
    **{key: f"The caller's {key}, for the record" for key in api.WHO},
    "top": "The root of the project where the agent runs. Default: the payload's cwd",
    "branch": "The branch there",
    "part": "Which of the hooks that share the standing context this is",
    "capture": "off: store nothing of this event",
}


def _object(**types: str) -> Schema:
    return {
        "type": "object",
        "properties": {key: {"type": kind} for key, kind in types.items()},
        "required": list(types),
    }


def _operation(name: str, summary: str, given: Schema, returned: Schema, *queries: str) -> Schema:
    def as_json(schema: Schema) -> Schema:
        return {"content": {"application/json": {"schema": schema}}}

    header = {"name": PROJECT_HEADER, "in": "header", "description": "A project's ids, percent-encoded, the best first"}
    asked = [{"name": key, "in": "query", "description": _QUERIES[key]} for key in ("project", *queries)]
    errors = {status: {"description": why, **as_json(_object(error="string"))} for status, why in _ERRORS.items()}
    operation = {
        "operationId": name,
        "summary": summary,
        "parameters": [each | {"schema": {"type": "string"}} for each in (header, *asked)],
        "requestBody": as_json(given),
        "responses": {"200": {"description": "Done", **as_json(returned)}, **errors},
    }
    return {"post": operation}


def document() -> Schema:
    given: list[type[BaseModel]] = [*TOOLS.values(), api.ContextRequest, api.Captures, api.Commit]
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(model, "validation") for model in given]
    models += [(tool.result_type(), "serialization") for tool in TOOLS.values()]
    found, shared = models_json_schema(models, ref_template="#/components/schemas/{model}")
    ref = {model: schema for (model, _), schema in found.items()}
    paths = {
        f"/api/tools/{name}": _operation(
            name,
            tool.tool_description(),
            ref[tool],
            {"allOf": [ref[tool.result_type()], _object(text="string")]},
            *api.WHO,
        )
        for name, tool in TOOLS.items()
    }
    answer, event = _object(output="string", status="integer"), ("top", "branch", "part", "capture")
    for host in HOST_NAMES:
        paths[f"/api/hooks/{host}"] = _operation(
            f"hook-{host}", "Take a hook's payload.", {"type": "object"}, answer, *event
        )
    others: dict[str, tuple[str, type[BaseModel], Schema]] = {
        "context": ("The standing context.", api.ContextRequest, _object(context="string", features="array")),
        "captures": ("Store events that waited while the server was down.", api.Captures, _object(stored="integer")),
        "commits": ("Link a commit to its session.", api.Commit, _object(linked="boolean")),
    }
    paths |= {
        f"/api/{name}": _operation(name, about, ref[model], result) for name, (about, model, result) in others.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": APP, "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
