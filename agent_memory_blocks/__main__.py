"""The entry point: make the streams UTF-8, then hand over to the command line."""

from __future__ import annotations

import io
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Only a POSIX locale such as C gives this. Arguments and file names in other scripts need UTF-8 mode.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    from agent_memory_blocks.cli.app import run  # after the streams, and only for the commands that need typer

    run(sys.argv[1:])


if __name__ == "__main__":
    main()
