"""The entry point: make the streams UTF-8, then hand over to the command line."""

from __future__ import annotations

import gc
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
    # A command takes about half a second, much of it start-up. Each of these would add a tenth to that: pydantic's
    # search for plugins, OpenBLAS threads that our small matrices never use, and garbage collection during imports.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)
    if "hook" in sys.argv[1:4]:
        from agent_memory_blocks.cli.hook import run_if_hook  # a hook runs before any slow import

        run_if_hook(sys.argv[1:])
    import contextlib

    from agent_memory_blocks.cli.app import run  # loads typer, so it comes after the stream setup and the hook

    try:
        run(sys.argv[1:])
    except SystemExit as exit_request:
        # Every write is on disk and the store is closed, so skip Python's shutdown, which would add another tenth.
        if isinstance(exit_request.code, int) and "torch" not in sys.modules:
            with contextlib.suppress(OSError):
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(exit_request.code)
        raise


if __name__ == "__main__":
    main()
