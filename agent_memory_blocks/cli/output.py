"""Print for a person. This does not import typer."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Sequence

# Every control character except tab and newline.
_CONTROL_CHARS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")


def without_control_chars(text: str) -> str:
    """Replace control characters, so that stored text cannot send escape sequences to the user's terminal."""
    return _CONTROL_CHARS.sub("\ufffd", text)


def say(*lines: str) -> None:
    """Print lines to standard output. Output to a pipe is left exactly as it is."""
    for line in lines:
        print(without_control_chars(line) if sys.stdout.isatty() else line)


def warn(*lines: str) -> None:
    """Print lines to standard error."""
    for line in lines:
        print(without_control_chars(line), file=sys.stderr)


def say_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box  # rich is slow to import, and most commands print no table
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(without_control_chars(cell)) for cell in row))
    # Rows are not wrapped when the output is a pipe, so that grep finds them whole.
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
