"""Build a method of `Memory` from a tool's declaration."""

from __future__ import annotations

import functools
import inspect
import operator
import typing
from collections.abc import Callable
from types import UnionType
from typing import Annotated, Any

from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.declaration import AlsoAccepts, Result, Tool


def _python_type(annotation: Any) -> Any:
    """The type that a Python caller may pass: without pydantic's constraints, and with any `AlsoAccepts` types."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        other_types = [marker.other_type for marker in arguments[1:] if isinstance(marker, AlsoAccepts)]
        return functools.reduce(operator.or_, other_types, _python_type(arguments[0]))
    if origin in (typing.Union, UnionType):
        return functools.reduce(operator.or_, map(_python_type, arguments))
    return annotation


def _signature(tool: type[Tool]) -> inspect.Signature:
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter("self", kind)]
    for name, field in tool.model_fields.items():
        default = inspect.Parameter.empty if field.is_required() else field.default
        annotation = _python_type(field.rebuild_annotation())
        parameters.append(inspect.Parameter(name, kind, default=default, annotation=annotation))
    return inspect.Signature(parameters, return_annotation=tool.result_type())


def add_tool_method(owner: type, tool: type[Tool], store_of: Callable[[Any], Store]) -> None:
    """Add a method that runs the tool to the class `owner`.

    The method takes the tool's arguments by position or by name. `store_of` returns the store of an instance.
    """

    def method(self: object, /, *args: object, **kwargs: object) -> Result:
        by_position = dict(zip(tool.model_fields, args, strict=False))
        if len(by_position) < len(args) or by_position.keys() & kwargs.keys():
            raise BadArguments(f"{tool.tool_name()} got too many arguments, or one twice. It takes: {tool.usage()}.")
        return registry.run(store_of(self), tool, by_position | kwargs)

    name = tool.method_name()
    signature = _signature(tool)
    if name in vars(owner):
        raise TypeError(f"{owner.__name__}.{name} exists already. Give {tool.__name__} another `method`.")
    method.__name__ = name
    method.__qualname__ = f"{owner.__name__}.{name}"
    method.__module__ = owner.__module__
    method.__doc__ = tool.tool_description()
    method.__annotations__ = {
        parameter.name: parameter.annotation for parameter in signature.parameters.values() if parameter.name != "self"
    }
    method.__annotations__["return"] = signature.return_annotation
    vars(method)["__signature__"] = signature
    setattr(owner, name, method)
