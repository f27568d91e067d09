"""Copy the viewer's libraries from npm into the package, so that installing it needs no Node."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from environment import ROOT

FOLDER = ROOT / "agent_memory_blocks/servers/http/static/vendor"
# For each package, our name for each of the files that we take from it.
PACKAGES = {
    "preact@11.3.0": {"preact.js": "dist/preact.mjs", "hooks.js": "hooks/dist/hooks.mjs", "preact.LICENSE": "LICENSE"},
    "htm@3.1.1": {"htm.js": "dist/htm.mjs", "htm.LICENSE": "LICENSE"},
    "@dagrejs/dagre@3.1.5": {"dagre.js": "dist/dagre.esm.js", "dagre.LICENSE": "LICENSE"},
}


def for_browser(source: bytes) -> bytes:
    """A browser cannot import a package by its name, and we ship no source maps."""
    return re.sub(rb"//# sourceMappingURL=.*\n?", b"", source.replace(b'from"preact"', b'from"./preact.js"'))


def main() -> None:
    npm = shutil.which("npm") or sys.exit("This needs npm.")
    FOLDER.mkdir(exist_ok=True)
    for package, files in PACKAGES.items():
        with tempfile.TemporaryDirectory() as temporary:
            subprocess.run([npm, "pack", "--silent", package], cwd=temporary, check=True)
            with tarfile.open(next(Path(temporary).iterdir())) as archive:
                for name, member in files.items():
                    source = archive.extractfile(f"package/{member}") or sys.exit(f"{package} has no file {member}.")
                    (FOLDER / name).write_bytes(for_browser(source.read()))


if __name__ == "__main__":
    main()
