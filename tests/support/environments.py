"""A Python environment with its own copy of the package, which a test can damage or delete."""

import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

from support import ROOT


class Disposable:
    def __init__(self, folder):
        self.folder = folder
        builder = venv.EnvBuilder(symlinks=True)
        builder.create(folder)
        self.python = builder.ensure_directories(folder).env_exe
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
        self.package = packages / "agent_memory_blocks"
        shutil.copytree(ROOT / "agent_memory_blocks", self.package)
        for name in ("guidance", "commands"):
            shutil.copytree(ROOT / name, self.package / name)
        self._libraries = packages / "libraries.pth"
        self._libraries.write_text(sysconfig.get_path("purelib"), encoding="utf-8")

    def run(self, *arguments):
        command = [self.python, "-P", "-m", "agent_memory_blocks", *arguments]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)

    def break_code(self):
        (self.package / "cli/hook.py").write_bytes(b"def (")
        (self.package / "cli/app.py").write_bytes(b"import a_library_that_is_gone")

    def delete_package(self):
        shutil.rmtree(self.package)
        self._libraries.unlink()

    def delete(self):
        shutil.rmtree(self.folder)
