"""Empty base classes, whose methods are declared for type checkers and editors in `signatures.pyi`.

The methods themselves are added to `Memory` and `AsyncMemory` at run time. `scripts/reference.py` writes the stub.
"""

from __future__ import annotations


class ToolMethods:
    """A method for each tool."""


class AsyncMethods:
    """Every method of `Memory`, awaitable."""
