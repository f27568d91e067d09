"""Set up what the tests need, then run the linters and the tests. Arguments go to pytest."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from environment import ROOT, Environment

CACHE = ROOT / ".test-cache"
HOSTS = (
    "opencode-ai@1.19.5",
    "@opencode/cli@2.2.5",
    "@anthropic-ai/claude-code@2.1.358",
    "@openai/codex@0.177.3",
    "@google/gemini-cli@0.72.0",
)


def run(*command: str | Path) -> None:
    print("$", Path(command[0]).name, *command[1:], flush=True)
    if status := subprocess.run(command, cwd=ROOT, check=False).returncode:
        sys.exit(status)


def install_programs() -> None:
    """Tests whose program is missing are skipped, except in CI, where they fail."""
    done = CACHE / "hosts" / "installed.txt"
    wanted = " ".join(HOSTS)
    if (npm := shutil.which("npm")) and not (done.exists() and done.read_text(encoding="utf-8") == wanted):
        done.parent.mkdir(parents=True, exist_ok=True)
        run(npm, "install", "--prefix", done.parent, "--ignore-scripts", "--no-audit", "--no-fund", *HOSTS)
        done.write_text(wanted, encoding="utf-8")
    has_powershell = shutil.which("pwsh") or (CACHE / "powershell" / "bin" / "pwsh").exists()
    if not has_powershell and (micromamba := shutil.which("micromamba")):
        run(micromamba, "create", "-y", "-q", "-p", CACHE / "powershell", "-c", "conda-forge", "powershell")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The tests need Python 3.11 or newer.")
    environment = Environment(ROOT / ".venv")
    environment.create()
    environment.install_cpu_torch()
    environment.install("--editable", f"{ROOT}[dev,sentence-transformers]")
    install_programs()
    run(environment.program("ruff"), "check", ".")
    run(environment.program("ruff"), "format", "--check", ".")
    run(environment.program("mypy"))
    run(environment.program("lint-imports"))
    run(environment.program("pytest"), "--numprocesses", "auto", "--maxprocesses", "4", *sys.argv[1:])


if __name__ == "__main__":
    main()
