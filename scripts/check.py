"""Set up what the tests need, then run the linters and the tests. Arguments go to pytest."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from environment import ROOT, Environment

CACHE = ROOT / ".test-cache"
HOSTS = (
    "opencode-ai@1.19.5",
    "@opencode/cli@2.2.5",
    "@anthropic-ai/claude-code@2.1.358",
    "@openai/codex@0.177.3",
    "@google/gemini-cli@0.72.0",
    "@qwen-code/qwen-code@0.24.4",
    "@github/copilot@1.0.102",
)
QWEN_NODE_VERSION = 22


def run(*command: str | Path) -> None:
    print("$", Path(command[0]).name, *command[1:], flush=True)
    if status := subprocess.run(command, cwd=ROOT, check=False).returncode:
        sys.exit(status)


def node_version() -> int:
    if not (node := shutil.which("node")):
        return 0
    return int(subprocess.check_output([node, "--version"]).lstrip(b"v").partition(b".")[0])


def install_from_conda_forge(folder: str, program: str, *packages: str) -> None:
    if not (CACHE / folder / "bin" / program).exists() and (micromamba := shutil.which("micromamba")):
        run(micromamba, "create", "-y", "-q", "-p", CACHE / folder, "-c", "conda-forge", *packages)


def install_programs() -> None:
    """Tests whose program is missing are skipped, except in CI, where they fail."""
    done = CACHE / "hosts" / "installed.txt"
    wanted = " ".join(HOSTS)
    if (npm := shutil.which("npm")) and not (done.exists() and done.read_text(encoding="utf-8") == wanted):
        done.parent.mkdir(parents=True, exist_ok=True)
        run(npm, "install", "--prefix", done.parent, "--ignore-scripts", "--no-audit", "--no-fund", *HOSTS)
        done.write_text(wanted, encoding="utf-8")
    if not shutil.which("pwsh"):
        install_from_conda_forge("powershell", "pwsh", "powershell")
    install_from_conda_forge("postgresql", "initdb", "postgresql", "pgvector>=0.8")
    if node_version() < QWEN_NODE_VERSION:
        install_from_conda_forge("node", "node", f"nodejs={QWEN_NODE_VERSION}")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The tests need Python 3.11 or newer.")
    environment = Environment(ROOT / ".venv")
    environment.create()
    with ThreadPoolExecutor() as pool:
        programs = pool.submit(install_programs)
        environment.install_cpu_torch()
        environment.install("--editable", f"{ROOT}[dev,hub,sentence-transformers]")
        programs.result()
    # Otherwise every process that a test starts would compile the source and the tests again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    run(environment.program("ruff"), "check", ".")
    run(environment.program("ruff"), "format", "--check", ".")
    run(environment.program("mypy"))
    run(environment.program("lint-imports"))
    run(environment.program("pytest"), "--numprocesses", "auto", "--maxprocesses", "4", *sys.argv[1:])


if __name__ == "__main__":
    main()
