"""Make the method of `Memory` for a tool, from the tool's declaration."""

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


def _plain_type(annotation: Any) -> Any:
    """The type without pydantic's constraints, as a Python caller may give it."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        others = [mark.other_type for mark in arguments[1:] if isinstance(mark, AlsoAccepts)]
        return functools.reduce(operator.or_, others, _plain_type(arguments[0]))
    if origin in (typing.Union, UnionType):
        return functools.reduce(operator.or_, map(_plain_type, arguments))
    return annotation


def _signature(tool: type[Tool]) -> inspect.Signature:
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter("self", kind)]
    for name, declared in tool.model_fields.items():
        default = inspect.Parameter.empty if declared.is_required() else declared.default
        annotation = _plain_type(declared.rebuild_annotation())
        parameters.append(inspect.Parameter(name, kind, default=default, annotation=annotation))
    return inspect.Signature(parameters, return_annotation=tool.result_type())


def add_tool_method(owner: type, tool: type[Tool], store_of: Callable[[Any], Store]) -> None:
    """The method takes the tool's arguments in order or by name. `store_of` gives the store of an `owner`."""

    def method(self: object, /, *args: object, **kwargs: object) -> Result:
        by_position = dict(zip(tool.model_fields, args, strict=False))
        if len(by_position) < len(args) or by_position.keys() & kwargs.keys():
            raise BadArguments(f"{tool.tool_name()} got too many arguments, or one twice. It takes: {tool.usage()}.")
        return registry.run(store_of(self), tool, by_position | kwargs)

    name, signature = tool.method_name(), _signature(tool)
    if name in vars(owner):
        raise TypeError(f"{owner.__name__}.{name} exists already. Give {tool.__name__} another `method`.")
    method.__name__, method.__qualname__, method.__module__ = name, f"{owner.__name__}.{name}", owner.__module__
    method.__doc__ = tool.tool_description()
    method.__annotations__ = {
        each.name: each.annotation for each in signature.parameters.values() if each.name != "self"
    }
    method.__annotations__["return"] = signature.return_annotation
    vars(method)["__signature__"] = signature
    setattr(owner, name, method)
