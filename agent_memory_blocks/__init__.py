"""Memory for coding agents. The names in `__all__` are the public Python surface."""

from __future__ import annotations

from agent_memory_blocks.base.errors import BadArguments, Refused

# Importing `typing` for this flag would add to every start of a hook.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_memory_blocks.memory import Memory

__version__ = "0.1.0"
__all__ = ["BadArguments", "Memory", "Refused", "__version__"]


def __getattr__(name: str) -> type[Memory]:
    if name != "Memory":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # Loaded on use, so that the light layer can be imported without pydantic.
    from agent_memory_blocks.memory import Memory

    return Memory
