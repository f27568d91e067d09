"""`edit`: open a block in the user's editor, and lose nothing if an agent writes to it meanwhile."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.read import read_bytes
from agent_memory_blocks.base.files.write import write_atomic
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.operations.drafts import with_appended
from agent_memory_blocks.records.block import Block, BrokenFile, Scope
from agent_memory_blocks.records.writer import Edit


def _open_in_editor(path: Path) -> None:
    is_windows = sys.platform == "win32"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if is_windows else "vi")
    try:
        words = [editor] if shutil.which(editor) else shlex.split(editor, posix=not is_windows)
        # The mode that keeps backslashes keeps the quotes too.
        program, *options = (word.strip("\"'") for word in words) if is_windows else words
        status = subprocess.run([shutil.which(program) or program, *options, str(path)], check=False).returncode
    except (OSError, ValueError):
        raise Refused(f"The editor `{editor}` could not be started. Set EDITOR to a working editor.") from None
    if status:
        raise Refused(f"The editor ended with status {status}, so nothing was saved.")


def _merge(opened: Block, edited: Block, current: Block) -> bytes | None:
    """The user's edited file, plus any text that was appended to the block since it was opened.

    Raises Refused if the block was changed in any other way.
    """
    if current.data == opened.data:
        return edited.data
    same_header = (
        current.description == opened.description
        and current.limit == opened.limit
        and current.read_only == opened.read_only
    )
    if same_header and (value := with_appended(opened.value, edited.value, current.value)) is not None:
        return edited.data if value == edited.value else edited.edited(value)
    raise Refused(f"{current.name} was changed while you were editing it, so your version was not saved.")


def edit(
    context: typer.Context,
    label: Annotated[str, typer.Argument(autocompletion=terminal.complete_label)],
    scope: Annotated[Scope | None, typer.Option(help="Default: the project's block, else the global one")] = None,
) -> None:
    """Edit a block in $VISUAL or $EDITOR. Facts that agents add meanwhile are kept."""
    store = terminal.open_store(context)
    block = store.blocks.locate(label, scope, create_in="project")
    if isinstance(block, BrokenFile):
        raise Refused(f"{block.message} Open that file directly.")
    original = block.edited("") if block.data is None else block.data
    draft = store.paths.drafts / f"{block.label}-{os.urandom(3).hex()}.md"
    write_atomic(draft, original)
    try:
        _open_in_editor(draft)
        data = read_bytes(draft)
        if data in (original, None):
            terminal.say("No change.")
        else:
            edited = Block.of(block.scope, block.path, data, store.secrets)
            merge = Edit("edit", lambda current: _merge(block, edited, current), by_hand=True)
            change = store.writer.apply(block, merge)
            saved = change.after
            terminal.say(f"Saved {saved.name}.{store.blocks.how_shared(saved.scope)}")
            terminal.warn(*(f"{saved.name}: {warning}." for warning in saved.warnings), *change.warnings)
    except (Refused, OSError) as error:
        if draft.exists() and draft.read_bytes() != original:
            raise Refused(f"{str(error).rstrip('.')}. Your text is kept in {draft}.") from None
        draft.unlink(missing_ok=True)
        raise
    draft.unlink(missing_ok=True)
