"""What every command shares: the store that it works on, its input and its output."""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import BadArguments, Refused, Unreadable
from agent_memory_blocks.base.files.read import decode
from agent_memory_blocks.base.paths import server_url
from agent_memory_blocks.cli import tool_runs
from agent_memory_blocks.cli.output import say as say
from agent_memory_blocks.cli.output import say_table as say_table
from agent_memory_blocks.cli.output import warn as warn
from agent_memory_blocks.cli.output import without_control_chars
from agent_memory_blocks.service import opening
from agent_memory_blocks.store import Mode, Store

if TYPE_CHECKING:
    from pydantic import BaseModel

    from agent_memory_blocks.tools.declaration import Record, Result

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what would change.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]

_MIN_STEPS_FOR_PROGRESS_BAR = 20


def open_store(context: typer.Context, *, mode: Mode = "command", quiet: bool = False, remote: bool = False) -> Store:
    """Open the store that the global options choose. It is closed when the command ends.

    `quiet` leaves out the warnings about the settings. `remote` says that the command can use a server; any other
    command warns, when a server is configured, that it works on local files.
    """
    root_options: dict[str, Path | None] = context.find_root().params
    directory, home = root_options.get("directory"), root_options.get("home")
    store = tool_runs.open_store(directory, home, mode=mode, quiet=quiet)
    context.call_on_close(store.close)
    if (url := server_url()) and not remote:
        warn(f"This command works on this machine's files. For the memory at {url}, run it there.")
    return store


def complete_label(incomplete: str) -> list[str]:
    """The block labels that start with this text, for shell completion."""
    with contextlib.suppress(Refused, OSError):
        return sorted(
            {block.label for block in opening.open_store().blocks.scan()[0] if block.label.startswith(incomplete)}
        )
    return []


def escape_argument(argument: str) -> str:
    """Put a NUL before text such as `- a bullet`, which the parser would otherwise take for an option.

    No real argument can contain a NUL, so `unescape_argument` can safely remove it again.
    """
    return f"\0{argument}" if argument.startswith(("- ", "---")) else argument


def unescape_argument(value: object) -> object:
    return value.removeprefix("\0") if isinstance(value, str) else value


def read_stdin() -> str:
    data = sys.stdin.buffer.read(limits.REQUEST_BYTES + 1) if sys.stdin else b""
    if len(data) > limits.REQUEST_BYTES:
        raise Refused(f"The input is larger than {limits.REQUEST_BYTES:,} bytes. Send less.")
    try:
        return decode(data)[0]
    except Unreadable:
        raise BadArguments("The input is not UTF-8 text. Convert it and try again.") from None


def ask(question: str) -> str:
    """Ask on standard error, and return the answer. Raises EOFError if the input has ended."""
    print(f"{without_control_chars(question)} ", end="", file=sys.stderr, flush=True)
    return input().strip()


def edit_line(label: str, text: str) -> str:
    """Let the user edit a line in the terminal. On Windows, Python cannot fill the line in, so it is typed anew."""
    if sys.platform != "win32":
        with contextlib.suppress(ImportError):
            import readline

            readline.set_startup_hook(lambda: readline.insert_text(without_control_chars(text)))
            try:
                return input(f"{label} ").strip()
            finally:
                readline.set_startup_hook()
    return ask(label)


def confirm(question: str, refusal: str) -> None:
    """Raise Refused unless the answer is yes."""
    with contextlib.suppress(EOFError):
        if ask(f"{question} [y/N]").lower() in ("y", "yes"):
            return
    raise Refused(f"{refusal} Answer y, or give --yes.")


def say_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def say_result_json(result: Record) -> None:
    say_json(result.model_dump(mode="json"))


def say_fields(fields: Mapping[str, object], text: str, *, as_json: bool) -> None:
    if as_json:
        say_json(fields)
    else:
        say(text)


def say_model(model: BaseModel, text: str, *, as_json: bool) -> None:
    say_fields(model.model_dump(mode="json"), text, as_json=as_json)


def say_result(result: Result, *, as_json: bool) -> None:
    """Print a result as JSON, or else its summary and its warnings."""
    if as_json:
        say_result_json(result)
    else:
        say(result.summary())
        warn(*result.warnings)


@contextlib.contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a callback that takes (stage, done, total), and shows a bar on standard error for each long stage."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    bars = Progress(console=Console(stderr=True))
    stages: dict[str, TaskID] = {}

    def show(stage: str, done: int, total: int) -> None:
        if stage not in stages:
            if total < _MIN_STEPS_FOR_PROGRESS_BAR:
                return
            bars.start()
            stages[stage] = bars.add_task(stage, total=total)
        bars.update(stages[stage], completed=done, total=total)

    try:
        yield show
    finally:
        if stages:
            bars.stop()
