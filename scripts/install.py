"""Install or upgrade agent-memory for this user, in an environment of its own. Needs no root."""

from __future__ import annotations

import argparse
import contextlib
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from environment import ROOT, WINDOWS, Environment, succeeds

DATA = Path(os.environ.get("LOCALAPPDATA" if WINDOWS else "XDG_DATA_HOME") or Path.home() / ".local" / "share")
ENVIRONMENT = Environment(DATA / "agent-memory" / "venv")
COMMAND = ENVIRONMENT.program("agent-memory")
LAUNCHER = Path.home() / ".local" / "bin" / COMMAND.name
STATE = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "agent-memory"

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIREMENTS: list[str] = PROJECT["dependencies"]
# These two run the search model. Everything else works without them.
MODEL_REQUIREMENTS = [each for each in REQUIREMENTS if re.match(r"(onnxruntime|tokenizers)\b", each)]
OLDEST_MINOR_VERSION = 11
KEYWORDS_NOTICE = (
    "Search uses keywords only, because onnxruntime has no build for this Python on this system. To search by meaning,"
    " run this again with PYTHON set to another Python, or use an embedding server (docs/search.md)."
)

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


def can_run_model(environment: Environment) -> bool:
    return all(map(environment.finds_wheel, MODEL_REQUIREMENTS))


def other_pythons() -> Iterator[list[str]]:
    """The commands of the Pythons to try: the one that PYTHON names, or else all that are found, the newest first."""
    if os.environ.get("PYTHON"):
        yield [sys.executable]
        return
    for minor in range(sys.version_info.minor + 3, OLDEST_MINOR_VERSION - 1, -1):
        for program, *options in ([f"python3.{minor}"], ["py", f"-3.{minor}"]):
            if path := shutil.which(program):
                yield [path, *options]


def prepare_environment() -> bool:
    """Make the environment, if possible with a Python that can run the search model. Returns whether it can."""
    ENVIRONMENT.create()
    # If not even pip's own wheel is found, the network is at fault, and the install will say so.
    if can_run_model(ENVIRONMENT) or not ENVIRONMENT.finds_wheel("pip", "--ignore-installed"):
        return True
    for python in other_pythons():
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            if succeeds(*python, "-m", "venv", scratch) and can_run_model(Environment(Path(scratch))):
                print(f"onnxruntime has no build for the first Python, so {' '.join(python)} is used.")
                ENVIRONMENT.create_with(python)
                return True
    return False


def install_without_model() -> None:
    ENVIRONMENT.install(*(each for each in REQUIREMENTS if each not in MODEL_REQUIREMENTS))
    ENVIRONMENT.install("--upgrade", "--no-deps", str(ROOT))


def install(*, extra: bool, hosts: bool) -> None:
    step(f"Installing into {ENVIRONMENT.folder} (this can take a few minutes)")
    has_model = prepare_environment()
    if extra:
        ENVIRONMENT.install_cpu_torch()
    if has_model:
        ENVIRONMENT.install("--upgrade", f"{ROOT}[sentence-transformers]" if extra else str(ROOT))
    else:
        if extra:
            ENVIRONMENT.install(*PROJECT["optional-dependencies"]["sentence-transformers"])
        install_without_model()
    command = add_launcher()
    step("Fetching the search model, and indexing your journal" if has_model else "Indexing your journal")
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
    if not has_model:
        print(KEYWORDS_NOTICE)
    if extra:
        print('To use the extra, set "search": {"backend": "sentence-transformers"} in agent-memory.json.')
    print("Next, run `agent-memory init` in a project, to start from your past conversations and commits.")


def unwire_hosts() -> None:
    """Take memory out of every host. Only the program knows how, so one that is broken or gone is installed first."""
    if not succeeds(COMMAND, "uninstall", "--everywhere", "--help"):
        if not (is_our_launcher() or ENVIRONMENT.folder.exists() or STATE.exists()):
            print("No install was found, so no host was changed.")
            return
        step("Repairing the program, so that it can take itself out of the hosts")
        ENVIRONMENT.create()
        install_without_model()
    if not agent_memory("uninstall", "--everywhere"):
        sys.exit("The program was kept, because a host still uses it. Mend what is named above, and run this again.")


def uninstall() -> None:
    unwire_hosts()
    if is_our_launcher():
        LAUNCHER.unlink()
    elif os.path.lexists(LAUNCHER):
        print(f"{LAUNCHER} belongs to another install, and was left alone.")
    if ENVIRONMENT.folder.exists():
        shutil.rmtree(ENVIRONMENT.folder)
        with contextlib.suppress(OSError):
            ENVIRONMENT.folder.parent.rmdir()
        print("The program is removed. If you installed its shell completion, take that out of your shell's settings.")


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
