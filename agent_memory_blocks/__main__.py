"""The entry point: make the streams UTF-8, then hand over to the command line."""

from __future__ import annotations

import contextlib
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
    # A command is over in half a second, much of it start-up. Searching for plugins, collecting garbage while
    # modules load, and starting threads that our small matrices never use would each add a tenth to that.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)
    if "hook" in sys.argv[1:4]:
        from agent_memory_blocks.cli.hook import run_if_hook  # before anything heavy

        run_if_hook(sys.argv[1:])
    from agent_memory_blocks.cli.app import run  # after the streams, and only for the commands that need typer

    try:
        run(sys.argv[1:])
    except SystemExit as done:
        # Every write is on disk and the store is closed. Taking the modules apart would add another tenth.
        if isinstance(done.code, int) and "torch" not in sys.modules:
            with contextlib.suppress(OSError):
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(done.code)
        raise


if __name__ == "__main__":
    main()
