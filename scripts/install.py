"""Install or upgrade agent-memory for this user, in an environment of its own. Needs no root."""

from __future__ import annotations

import argparse
import io
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import ROOT, WINDOWS, Environment

DATA = Path(os.environ.get("LOCALAPPDATA" if WINDOWS else "XDG_DATA_HOME") or Path.home() / ".local" / "share")
ENVIRONMENT = Environment(DATA / "agent-memory" / "venv")
COMMAND = ENVIRONMENT.program("agent-memory")
LAUNCHER = Path.home() / ".local" / "bin" / COMMAND.name

DEMONSTRATION = (
    ("remember", "We use pnpm, not npm", "--scope", "project"),
    ("search", "pnpm"),
    ("journal", "write", "Amounts are stored as integer cents", "Floats drifted in the monthly totals."),
    ("journal", "search", "how do we store money?"),
)


def step(text: str) -> None:
    print(f"\n==> {text}", flush=True)


def agent_memory(*arguments: str) -> bool:
    return subprocess.run([COMMAND, *arguments], check=False).returncode == 0


def is_our_launcher() -> bool:
    return LAUNCHER.exists() if WINDOWS else LAUNCHER.is_symlink() and LAUNCHER.readlink() == COMMAND


def add_launcher() -> Path:
    """Returns the path by which the user can run the command."""
    if os.path.lexists(LAUNCHER) and not is_our_launcher():
        print(f"{LAUNCHER} belongs to another install, and was left alone.")
        return COMMAND
    LAUNCHER.parent.mkdir(parents=True, exist_ok=True)
    LAUNCHER.unlink(missing_ok=True)
    if WINDOWS:
        shutil.copy(COMMAND, LAUNCHER)  # symlinks need a privilege there
    else:
        LAUNCHER.symlink_to(COMMAND)
    return LAUNCHER


def demonstrate() -> bool:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # The model stays where it is; everything else goes to the scratch folder.
        models = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "huggingface")
        moved = dict.fromkeys(("AGENT_MEMORY_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"), scratch)
        variables = {"HF_HOME": str(models), **os.environ, **moved}
        Path(scratch, ".opencode", "memory").mkdir(parents=True)
        for arguments in DEMONSTRATION:
            print("$ agent-memory", *(f'"{each}"' if " " in each else each for each in arguments), flush=True)
            if subprocess.run([COMMAND, *arguments], cwd=scratch, env=variables, check=False).returncode:
                return False
    return True


def install(*, extra: bool, hosts: bool) -> None:
    step(f"Installing into {ENVIRONMENT.folder} (this can take a few minutes)")
    ENVIRONMENT.create()
    if extra:
        ENVIRONMENT.install_cpu_torch()
    ENVIRONMENT.install("--upgrade", f"{ROOT}[sentence-transformers]" if extra else str(ROOT))
    command = add_launcher()
    step("Fetching the search model, and indexing your journal")
    if not agent_memory("reindex"):
        print("Memory works without the model: search uses keywords until it is there.")
    wired = True
    if hosts:
        step("Wiring the agent hosts")
        wired = agent_memory("install")
    step("Trying it on a scratch store")
    if not (demonstrate() and wired):
        sys.exit(f"\nSomething failed above. Run `{command} doctor` to see how to fix it.")
    step(f"Installed: {command}")
    if str(command.parent) not in os.environ.get("PATH", "").split(os.pathsep):
        print(f"Add {command.parent} to your PATH to run it as `agent-memory`.")
    if extra:
        print('To use the extra, set "search": {"backend": "sentence-transformers"} in agent-memory.json.')
    print("Next, run `agent-memory init` in a project, to start from your past conversations and commits.")


def uninstall() -> None:
    if not (COMMAND.exists() and agent_memory("uninstall")):
        print("No working install was found, so no host was changed.")
    if is_our_launcher():
        LAUNCHER.unlink()
    if ENVIRONMENT.folder.exists():
        shutil.rmtree(ENVIRONMENT.folder)
        print("The program is removed.")
    print(
        "Also left, to delete if you wish: agent-memory in ~/.local/state (undo history) and in ~/.cache (the index),"
        " the model in ~/.cache/huggingface, and shell completion if you installed it."
    )


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    parser = argparse.ArgumentParser(prog="install.ps1" if WINDOWS else "install.sh", description=__doc__)
    parser.add_argument("--sentence-transformers", action="store_true", help="add that extra, with CPU-only PyTorch")
    parser.add_argument("--no-hosts", action="store_true", help="do not wire any agent host")
    parser.add_argument("--uninstall", action="store_true", help="remove the program and its wiring; memories stay")
    options = parser.parse_args()
    try:
        if options.uninstall:
            uninstall()
        else:
            install(extra=options.sentence_transformers, hosts=not options.no_hosts)
    except OSError as error:
        sys.exit(f"The installer stopped: {error}. Mend that and run it again.")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run it again to finish.")


if __name__ == "__main__":
    main()
