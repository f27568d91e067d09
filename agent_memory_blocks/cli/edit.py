"""`edit`: a block in the user's editor, with nothing lost if an agent writes to it meanwhile."""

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
from agent_memory_blocks.records.block import Block, Broken, Scope
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.markdown.document import tidy
from agent_memory_blocks.records.writer import Edit


def _open_in_editor(path: Path) -> None:
    windows = sys.platform == "win32"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if windows else "vi")
    try:
        program, *options = [editor] if shutil.which(editor) else shlex.split(editor, posix=not windows)
        program = program.strip('"')
        status = subprocess.run([shutil.which(program) or program, *options, str(path)], check=False).returncode
    except (OSError, ValueError):
        raise Refused(f"The editor `{editor}` could not be started. Set EDITOR to one that can.") from None
    if status:
        raise Refused(f"The editor ended with status {status}, so nothing was saved.")


def _merged(opened: Block, edited: Block, now: Block) -> bytes | None:
    if now.data == opened.data:
        return edited.data
    same_header = (now.description, now.limit, now.read_only) == (opened.description, opened.limit, opened.read_only)
    if same_header and f"{now.value}\n".startswith(f"{opened.value}\n".lstrip("\n")):
        added = tidy(now.value[len(opened.value) :])
        return edited.edited(facts.appended(edited.value, added)) if added else edited.data
    raise Refused(f"{now.name} was changed while you were editing it, so your version was not saved.")


def edit(
    context: typer.Context,
    label: Annotated[str, typer.Argument(autocompletion=terminal.complete_label)],
    scope: Annotated[Scope | None, typer.Option(help="Default: the project's block, else the global one")] = None,
) -> None:
    """Edit a block in $VISUAL or $EDITOR. Facts that agents add meanwhile are kept."""
    store = terminal.open_store(context)
    block = store.blocks.locate(label, scope, create_in="project")
    if isinstance(block, Broken):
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
            saved = store.writer.apply(block, Edit("edit", lambda now: _merged(block, edited, now), by_hand=True)).after
            terminal.say(f"Saved {saved.name}.")
            terminal.warn(*(f"{saved.name}: {warning}." for warning in saved.warnings))
    except (Refused, OSError) as error:
        if draft.exists() and draft.read_bytes() != original:
            raise Refused(f"{str(error).rstrip('.')}. Your text is kept in {draft}.") from None
        draft.unlink(missing_ok=True)
        raise
    draft.unlink(missing_ok=True)
