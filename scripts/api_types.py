"""Make the files that tell type checkers about the Python API: the methods' stub, and the list of result types."""

from __future__ import annotations

import inspect
import re
import subprocess
import sys
import textwrap
import typing
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import agent_memory_blocks
from agent_memory_blocks.memory import Memory
from agent_memory_blocks.tools.declaration import Record
from agent_memory_blocks.tools.registry import TOOLS

PACKAGE = Path(agent_memory_blocks.__file__).parent
_NOTICE = "Written by scripts/reference.py. Do not edit."
_STUB_IMPORTS = """
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any, Literal, Optional, Union
"""


def public_methods() -> dict[str, Callable[..., Any]]:
    return {name: method for name, method in vars(Memory).items() if not name.startswith("_")}


def _records_in(annotation: Any) -> Iterator[type[Record]]:
    if isinstance(annotation, type) and issubclass(annotation, Record):
        yield annotation
        inner = [field.annotation for field in annotation.model_fields.values()]
    else:
        inner = list(typing.get_args(annotation))
    for each in inner:
        yield from _records_in(each)


def result_types() -> list[type[Record]]:
    """Every type that a method returns, and those of their fields."""
    returned = (typing.get_type_hints(method)["return"] for method in public_methods().values())
    found = sorted({record for each in returned for record in _records_in(each)}, key=lambda record: record.__name__)
    if len({record.__name__ for record in found}) < len(found):
        raise ValueError("Two result types have the same name. Rename the newer one.")
    return found


def _formatted(path: Path, source: str) -> str:
    """As ruff would leave it, without the imports that it does not use."""
    for command in (["check", "--fix-only", "--unsafe-fixes"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", "--stdin-filename", str(path), "-"]
        source = subprocess.run(
            ruff, input=source, capture_output=True, encoding="utf-8", cwd=PACKAGE.parent, check=True
        ).stdout
    return source


def _declaration(name: str, method: Callable[..., Any], keyword: str) -> str:
    hints, signature = typing.get_type_hints(method), inspect.signature(method)
    parameters = [each.replace(annotation=hints.get(each.name, each.empty)) for each in signature.parameters.values()]
    declared = str(signature.replace(parameters=parameters, return_annotation=hints["return"]))
    declared = re.sub(r"\b(?:\w+\.)+(?=[A-Za-z])", "", declared).replace("NoneType", "None")
    docstring = textwrap.indent(_wrapped(inspect.getdoc(method) or ""), " " * 8).lstrip()
    return f'    {keyword} {name}{declared}:\n        """{docstring}"""\n'


def _wrapped(docstring: str) -> str:
    return "\n\n".join(textwrap.fill(paragraph, 106) for paragraph in docstring.split("\n\n"))


def _stub(imports: str) -> str:
    methods, of_tools = public_methods(), [tool.method_name() for tool in TOOLS.values()]
    return "\n".join(
        [
            f"# {_NOTICE}",
            _STUB_IMPORTS + imports,
            "class ToolMethods:",
            *(_declaration(name, methods[name], "def") for name in of_tools),
            "class AsyncMethods:",
            *(_declaration(name, method, "async def") for name, method in methods.items()),
        ]
    )


def files() -> dict[Path, str]:
    records = result_types()
    names = [record.__name__ for record in records]
    imports = "".join(f"from {record.__module__} import {record.__name__}\n" for record in records)
    exported = ["AsyncMemory", "BadArguments", "Memory", "Refused", "__version__", *names]
    package = (PACKAGE / "__init__.py").read_text(encoding="utf-8")
    docstring = f'"""The types that the methods of `Memory` return. {_NOTICE}"""'
    sources = {
        PACKAGE / "results.py": f"{docstring}\n\n{imports}\n__all__ = {names}\n",
        PACKAGE / "signatures.pyi": _stub(imports),
        PACKAGE / "__init__.py": re.sub(r"(?s)__all__ = \[.*?\]", f"__all__ = {exported}", package),
    }
    return {path: _formatted(path, source) for path, source in sources.items()}
