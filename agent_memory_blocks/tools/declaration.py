"""How a tool is declared: its arguments are its fields, and `run` does its work."""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, ValidationError
from pydantic.alias_generators import to_camel

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.text import did_you_mean, one_line, some
from agent_memory_blocks.store import Store

_CONFIG = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, defer_build=True)
_BAD_VALUES = ("value_error", "too_long", "string_too_long", "less_than_equal")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text


Filled = Annotated[str, AfterValidator(_not_blank)]


Timestamp = Annotated[datetime, PlainSerializer(dates.iso, return_type=str, when_used="json")]
"""A `datetime` in Python. In JSON it is in UTC, with milliseconds."""


class AlsoAccepts:
    """Marks an argument that Python callers may also give as another type, which a validator then converts."""

    def __init__(self, other_type: type) -> None:
        self.other_type = other_type


class Record(BaseModel):
    """Fields are snake_case attributes. As items and in JSON they are camelCase."""

    model_config = _CONFIG

    def __getitem__(self, name: str) -> Any:
        return self.model_dump(mode="json")[name]


class Result(Record):
    """`str()` of a result is the short text that a model reads."""

    warnings: list[str] = Field(default_factory=list)

    def summary(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n".join([self.summary(), *self.warnings])


class Tool(BaseModel):
    """The class's name, with a small first letter, is the tool's name, and its docstring is the description."""

    model_config = _CONFIG | ConfigDict(extra="forbid")

    command: ClassVar[str]
    """Its name on the command line, such as `journal write`."""
    positional: ClassVar[str] = ""
    """An optional field that the command takes as an argument. Required fields always are; the rest are options."""
    method: ClassVar[str] = ""
    """Its name as a method of `Memory`. By default, the command with `_` for the space."""
    effect: ClassVar[Literal["reads", "adds", "changes"]]
    """What it does to memory. Hosts use this to decide whether to ask the user first."""
    idempotent: ClassVar[bool] = False
    """Whether a second call with the same arguments changes nothing more."""
    part: ClassVar[Literal["blocks", "journal", "notes"] | None] = "blocks"
    """The section of the settings whose `enabled` switches the tool. None: it is on while either is."""

    def run(self, store: Store) -> Result:
        raise NotImplementedError

    @classmethod
    def tool_name(cls) -> str:
        return cls.__name__[0].lower() + cls.__name__[1:]

    @classmethod
    def method_name(cls) -> str:
        return cls.method or re.sub("[ -]", "_", cls.command)

    @classmethod
    def tool_description(cls) -> str:
        return one_line(cls.__doc__ or "")

    @classmethod
    def result_type(cls) -> type[Result]:
        returned: type[Result] = inspect.get_annotations(cls.run, eval_str=True)["return"]
        return returned

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        """Plain enough for every provider, and short, because it is paid for in every request."""
        schema = cls.model_json_schema()
        properties = {}
        for name, full in schema["properties"].items():
            merged = full.get("anyOf", [{}])[0] | full
            kept = ("type", "enum", "items", "default", "description")
            properties[name] = {key: merged[key] for key in kept if merged.get(key) not in (None, False)}
        required = {"required": schema["required"]} if "required" in schema else {}
        return {"type": "object", "properties": properties, **required}

    @classmethod
    def arguments_for_server(cls, store: Store, arguments: object) -> object:
        """The arguments to send to a server. Override it to resolve what only this machine knows."""
        return arguments

    @classmethod
    def usage(cls) -> str:
        schema = cls.input_schema()
        return ", ".join(name + "?" * (name not in schema.get("required", ())) for name in schema["properties"])

    @classmethod
    def from_arguments(cls, arguments: object) -> Self:
        """Raises BadArguments for a call of the wrong shape, and Refused for a value that cannot be used."""
        if not isinstance(arguments, Mapping):
            raise BadArguments(f"{cls.tool_name()} takes a JSON object with: {cls.usage()}.")
        optional = {
            key for name, field in cls.model_fields.items() if not field.is_required() for key in (name, to_camel(name))
        }
        # Many models fill in the arguments that they mean to leave out.
        given = {key: value for key, value in arguments.items() if key not in optional or value not in (None, "")}
        problems = [
            f"`{key}` must not hold NUL or a lone surrogate." for key, value in given.items() if _is_not_text(value)
        ]
        refusal: type[Refused] = Refused
        try:
            tool = cls.model_validate(given)
        except ValidationError as error:
            problems += [cls._explain(problem) for problem in error.errors()]
            if any(problem["type"] not in _BAD_VALUES for problem in error.errors()):
                refusal = BadArguments
        if problems:
            raise refusal(f"{cls.tool_name()}: {some(dict.fromkeys(problems), 4, ' ')} It takes: {cls.usage()}.")
        return tool

    @classmethod
    def _explain(cls, problem: Mapping[str, Any]) -> str:
        key = one_line(str(problem["loc"][0]), 40) if problem["loc"] else "arguments"
        if problem["type"] == "missing":
            return f"`{key}` is missing."
        if problem["type"] == "extra_forbidden":
            return f"There is no argument `{key}`.{did_you_mean(key, map(to_camel, cls.model_fields))}"
        message = problem["msg"].removeprefix("Value error, ").removeprefix("Input ").removeprefix("String ")
        if problem["type"] in ("too_long", "string_too_long"):
            message = f"should have at most {problem['ctx']['max_length']:,} characters"
        return f"`{key}` {message}."


def _is_not_text(value: object) -> bool:
    return any(
        isinstance(text, str) and _NOT_TEXT.search(text) for text in (value if isinstance(value, list) else [value])
    )


def parse_json_arguments(text: str) -> object:
    """A tool's arguments as a model or a script writes them. Blank text means no arguments. Raises BadArguments."""
    try:
        return json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        example = '{"label": "human"}'
        raise BadArguments(f"The arguments are not JSON ({error}). Give an object, such as {example}.") from None
