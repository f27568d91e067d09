"""Make a virtual environment and install into it. Standard library only: it runs before anything is installed."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WINDOWS = sys.platform == "win32"

# On Linux, plain `torch` is a CUDA build of several gigabytes. Elsewhere it is the CPU build already.
_CPU_TORCH = "torch==2.13.0+cpu"
_CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python = self.program("python")

    def program(self, name: str) -> Path:
        return self.folder / "Scripts" / f"{name}.exe" if WINDOWS else self.folder / "bin" / name

    def create(self) -> None:
        """One that works is kept. One whose Python was removed or upgraded is made anew."""
        if not succeeds(self.python, "-m", "pip", "--version"):
            self.create_with([sys.executable])

    def create_with(self, python: list[str]) -> None:
        if subprocess.run([*python, "-m", "venv", "--clear", self.folder], check=False).returncode:
            sys.exit(f"Could not make an environment in {self.folder}. On Debian or Ubuntu, install python3-venv.")

    def finds_wheel(self, requirement: str, *options: str) -> bool:
        """Whether the package is installed, or could be without compiling it."""
        pip = [str(self.python), "-m", "pip", "install", "--disable-pip-version-check"]
        return succeeds(*pip, "--dry-run", "--no-deps", "--only-binary=:all:", *options, requirement)

    def install(self, *arguments: str) -> None:
        command = [str(self.python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments]
        if subprocess.run(command, check=False).returncode:
            sys.exit("pip failed; its message is above. Check the network, then run this again.")

    def install_cpu_torch(self) -> None:
        if sys.platform != "linux" or succeeds(self.python, "-m", "pip", "show", "torch"):
            return
        # A mirror that the user has set up goes first.
        if not succeeds(self.python, "-m", "pip", "install", _CPU_TORCH):
            self.install("torch", "--index-url", _CPU_TORCH_INDEX)
