"""The entry point: make the streams UTF-8, then hand over to the command line."""

from __future__ import annotations

import io
import os
import sys


def _as_utf8(argument: str) -> str:
    """Under a locale such as C, Python leaves the bytes of other scripts undecoded."""
    try:
        argument.encode("utf-8")
    except UnicodeEncodeError:
        return os.fsencode(argument).decode("utf-8", "surrogateescape")
    return argument


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    from agent_memory_blocks.cli.app import run  # after the streams, and only for the commands that need typer

    run([_as_utf8(argument) for argument in sys.argv[1:]])


if __name__ == "__main__":
    main()
