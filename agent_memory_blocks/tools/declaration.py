"""How a tool is declared: its arguments are its fields, and `run` does its work."""

from __future__ import annotations

import inspect
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, ValidationError
from pydantic.alias_generators import to_camel

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.text import did_you_mean, join_first_few, one_line, without_control_tokens
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import calls

_CONFIG = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, defer_build=True)
# The types of pydantic error which mean that a call has the right shape, but a value that cannot be used.
_BAD_VALUE_ERRORS = ("value_error", "too_long", "string_too_long", "less_than_equal")
# NUL and lone surrogates, which cannot be stored as text.
_INVALID_CHARS = re.compile("[\0\ud800-\udfff]")


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text


NonBlank = Annotated[str, AfterValidator(_not_blank)]


Timestamp = Annotated[datetime, PlainSerializer(dates.iso, return_type=str, when_used="json")]
"""A `datetime` in Python. In JSON it is in UTC, with milliseconds."""


class AlsoAccepts:
    """Marks an argument that Python callers may also give as another type, which a validator then converts."""

    def __init__(self, other_type: type) -> None:
        self.other_type = other_type


class Record(BaseModel):
    """Structured data in a result. Fields are snake_case as attributes, and camelCase as items and in JSON."""

    model_config = _CONFIG

    def __getitem__(self, name: str) -> Any:
        return self.model_dump(mode="json")[name]


class Result(Record):
    """What a tool or an operation returns. `str()` gives the short text that a model reads."""

    warnings: list[str] = Field(default_factory=list)
    """Things that the caller should know, although the call succeeded."""

    def summary(self) -> str:
        """The result as short text, without the warnings."""
        raise NotImplementedError

    def __str__(self) -> str:
        return without_control_tokens("\n".join([self.summary(), *self.warnings]))


def short_schema(arguments: type[BaseModel]) -> dict[str, Any]:
    """The JSON Schema of a tool's arguments.

    It is kept simple so that every provider accepts it, and short because it costs tokens in every request.
    """
    schema = arguments.model_json_schema()
    properties = {}
    for name, field_schema in schema["properties"].items():
        # An optional field is `anyOf` its type and null. Only the first of those is kept.
        merged = field_schema.get("anyOf", [{}])[0] | field_schema
        kept_keys = ("type", "enum", "items", "default", "description")
        properties[name] = {key: merged[key] for key in kept_keys if merged.get(key) not in (None, False)}
    required = {"required": schema["required"]} if "required" in schema else {}
    return {"type": "object", "properties": properties, **required}


class Tool(BaseModel):
    """The base class of every tool.

    A subclass's name, with a lowercase first letter, is the tool's name. Its docstring is the description that the
    model reads, and its fields are the arguments.
    """

    model_config = _CONFIG | ConfigDict(extra="forbid")

    command: ClassVar[str]
    """The tool's name on the command line, such as `journal write`."""
    positional: ClassVar[str] = ""
    """An optional field that the command takes as a positional argument.

    Required fields are always positional. The other optional fields become options.
    """
    method: ClassVar[str] = ""
    """The tool's name as a method of `Memory`. By default it is the command, with `_` for the space."""
    effect: ClassVar[Literal["reads", "adds", "changes"]]
    """What the tool does to memory. Hosts use this to decide whether to ask the user first."""
    stores_arguments: ClassVar[bool] = False
    """True if every argument is stored. They are then checked for secrets before they are split or quoted."""
    idempotent: ClassVar[bool] = False
    """Whether a second call with the same arguments changes nothing more."""
    settings_section: ClassVar[Literal["blocks", "journal", "notes"] | None] = "blocks"
    """The section whose `enabled` setting switches the tool on and off.

    A tool for notes also needs blocks to be on. With None, the tool is on while either blocks or the journal is.
    """

    def run(self, store: Store) -> Result:
        raise NotImplementedError

    @classmethod
    def tool_name(cls) -> str:
        return calls.tool_name(cls.__name__)

    @classmethod
    def method_name(cls) -> str:
        return cls.method or re.sub("[ -]", "_", cls.command)

    @classmethod
    def tool_description(cls) -> str:
        return one_line(cls.__doc__ or "")

    @classmethod
    def result_type(cls) -> type[Result]:
        """The class that `run` is annotated to return."""
        returned: type[Result] = inspect.get_annotations(cls.run, eval_str=True)["return"]
        return returned

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        return short_schema(cls)

    @classmethod
    def arguments_for_server(cls, store: Store, arguments: object) -> object:
        """The arguments to send to a server. Override it to resolve what only this machine knows."""
        return arguments

    @classmethod
    def usage(cls) -> str:
        """The names of the arguments, for an error message. Optional ones end in `?`."""
        schema = cls.input_schema()
        required = schema.get("required", ())
        return ", ".join(name if name in required else f"{name}?" for name in schema["properties"])

    @classmethod
    def from_arguments(cls, arguments: object) -> Self:
        """Validate a call's arguments.

        Raises BadArguments for a call of the wrong shape, and Refused for a value that cannot be used.
        """
        if not isinstance(arguments, Mapping):
            raise BadArguments(f"{cls.tool_name()} takes a JSON object with: {cls.usage()}.")
        optional = {
            key for name, field in cls.model_fields.items() if not field.is_required() for key in (name, to_camel(name))
        }
        # Many models send null or "" for an argument that they mean to leave out.
        given = {key: value for key, value in arguments.items() if key not in optional or value not in (None, "")}
        problems = [
            f"`{key}` must not hold NUL or a lone surrogate."
            for key, value in given.items()
            if _has_invalid_chars(value)
        ]
        error_type: type[Refused] = Refused
        try:
            tool = cls.model_validate(given)
        except ValidationError as error:
            problems += [cls._describe_error(problem) for problem in error.errors()]
            if any(problem["type"] not in _BAD_VALUE_ERRORS for problem in error.errors()):
                error_type = BadArguments
        if problems:
            raise error_type(
                f"{cls.tool_name()}: {join_first_few(dict.fromkeys(problems), 4, ' ')} It takes: {cls.usage()}."
            )
        return tool

    @classmethod
    def _describe_error(cls, problem: Mapping[str, Any]) -> str:
        """Turn one of pydantic's validation errors into a short sentence."""
        key = one_line(str(problem["loc"][0]), 40) if problem["loc"] else "arguments"
        if problem["type"] == "missing":
            return f"`{key}` is missing."
        if problem["type"] == "extra_forbidden":
            return f"There is no argument `{key}`.{did_you_mean(key, map(to_camel, cls.model_fields))}"
        message = problem["msg"].removeprefix("Value error, ").removeprefix("Input ").removeprefix("String ")
        if problem["type"] in ("too_long", "string_too_long"):
            message = f"should have at most {problem['ctx']['max_length']:,} characters"
        return f"`{key}` {message}."


def _has_invalid_chars(value: object) -> bool:
    return any(
        isinstance(text, str) and _INVALID_CHARS.search(text)
        for text in (value if isinstance(value, list) else [value])
    )
