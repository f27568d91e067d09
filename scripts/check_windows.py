"""Run the core, hook and install tests with Windows' own Python, under Wine. Arguments go to pytest.

It needs Debian on x86-64, micromamba, and the packages in PACKAGES. All else is fetched into .test-cache/windows.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

from environment import ROOT, Environment

CACHE = ROOT / ".test-cache" / "windows"
PYTHON, GIT, PREFIX = CACHE / "python", CACHE / "git", CACHE / "wine"
PYTHON_VERSION = "3.12"
PACKAGES = "wine wine64 make gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev"
TESTS = ("base", "cli", "context", "hooks", "install", "records", "rules", "search", "sessions", "settings", "tools")
_TEST_LIBRARIES = ("hypothesis", "pytest", "pytest-timeout", "pytest-xdist", "time-machine")
_MINGW = "x86_64-w64-mingw32-"
# These come with Python. Mixed with Wine's own, they damage the standard streams.
_MICROSOFTS = "ucrtbase,msvcp140,msvcp140_1,vcruntime140,vcruntime140_1"
# They would offer to download .NET and a browser, add menus, ask a driver's process about every file, and keep open
# the pipes of the first command that loads onnxruntime.
_SWITCHED_OFF = "mscoree,mshtml,winemenubuilder.exe,mountmgr.sys,explorer.exe"
_WINE_VARIABLES = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": f"{_MICROSOFTS}=n,b;{_SWITCHED_OFF}=",
    "DISPLAY": "",
    # Nothing that is installed comes compiled.
    "PYTHONDONTWRITEBYTECODE": "",
}


def run(*command: str | Path, cwd: Path = ROOT, **variables: str) -> None:
    print("$", Path(command[0]).name, *command[1:], flush=True)
    if subprocess.run(command, cwd=cwd, env=os.environ | variables, check=False).returncode:
        sys.exit(f"{Path(command[0]).name} failed; its message is above.")


def in_wine(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def wine(*command: str | Path) -> int:
    """Windows programs get pipes, because Wine gives them no usable handle for a redirected file."""
    variables = os.environ | _WINE_VARIABLES | {"WINEPATH": f"{in_wine(GIT)};{in_wine(PYTHON)}"}
    variables["GIT_TEMPLATE_DIR"] = in_wine(GIT / "templates")
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["wine", *command], cwd=ROOT, env=variables, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
    ) as process:
        while process.stdout and (data := os.read(process.stdout.fileno(), 4096)):
            sys.stdout.buffer.write(data)
            sys.stdout.flush()
    return process.returncode


def set_up_wine() -> None:
    if not (done := PREFIX / "ready").exists():
        if wine("winecfg", "-v", "win10"):
            sys.exit("Wine did not start; its message is above.")
        done.touch()


def install_python() -> None:
    # Wine 8 lacks this library, which every extension written in Rust loads for one function.
    forwarder = PYTHON / "bcryptprimitives.dll"
    if forwarder.exists():
        return
    shutil.rmtree(PYTHON, ignore_errors=True)
    options = ("-y", "-q", "-p", PYTHON, "--platform", "win-64", "-c", "conda-forge")
    run("micromamba", "create", *options, f"python={PYTHON_VERSION}", "ucrt", CONDA_OVERRIDE_WIN="10")
    # micromamba lays out pip as on Linux, and Wine could mistake `lib` for `Lib`.
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)
    # It crashes under Wine, and `platform` does without it.
    (PYTHON / "DLLs" / "_wmi.pyd").unlink()
    # Wine 8 lacks this function too, and `shutil` does without it.
    (PYTHON / "Lib" / "sitecustomize.py").write_text("import _winapi\n\ndel _winapi.CopyFile2\n", encoding="utf-8")
    exports = CACHE / "forwarder.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="utf-8")
    run(f"{_MINGW}gcc", "-shared", "-o", forwarder, exports)


def install_libraries() -> None:
    """uv does this, because pip would choose the dependencies of the system that it runs on."""
    tools = Environment(CACHE / "tools")
    if not tools.program("uv").exists():
        tools.create()
        tools.install("uv==0.14.*")
    libraries = PYTHON / "Lib" / "site-packages"
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    target = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION, "--target", libraries)
    options = ("--quiet", "--system-certs", "--only-binary", ":all:", "--python", tools.python, *target)
    run(tools.program("uv"), "pip", "install", *options, *needs, *_TEST_LIBRARIES)
    (libraries / "agent_memory_blocks.pth").write_text(in_wine(ROOT), encoding="utf-8")


def fetch_git_source(folder: Path) -> Path:
    """From this machine's Debian mirror, without a change to apt's own settings."""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE)", "Label: Debian", "Component: main"]
    mirrors = subprocess.run(query, capture_output=True, encoding="utf-8", check=False).stdout.splitlines()
    if not mirrors:
        sys.exit("apt knows no Debian mirror. Run `apt-get update`, then this again.")
    keys = "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
    (folder / "sources.list").write_text(f"deb-src {keys} {min(mirrors)} main\n", encoding="utf-8")
    (folder / "lists" / "partial").mkdir(parents=True)
    places = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none", "State::Lists": "lists", "Cache": ""}
    apt = ["apt-get", "-qq", *(f"-oDir::{name}={folder / place}" for name, place in places.items())]
    run(*apt, "update")
    run(*apt, "source", "--download-only", "git", cwd=folder)
    with tarfile.open(next(folder.glob("git_*.orig.tar.xz"))) as archive:
        archive.extractall(folder / "source", filter="data")
    return next((folder / "source").iterdir())


def build_git() -> None:
    """Build git's own Windows port. It has no shell, so it runs no hooks and reaches no remote."""
    if (GIT / "git.exe").exists():
        return
    with tempfile.TemporaryDirectory() as folder:
        source = fetch_git_source(Path(folder))
        for header in ("NTSecAPI.h", "Psapi.h", "tlHelp32.h"):  # MinGW has them in lower case, which matters here
            (source / "compat" / header).write_text(f"#include <{header.lower()}>\n", encoding="utf-8")
        system = ("uname_S=MINGW", "uname_R=3.", "MSYSTEM=MINGW64", "CFLAGS=-O0", "LDFLAGS=-static")
        tools = (f"CC={_MINGW}gcc", f"AR={_MINGW}ar", f"RC={_MINGW}windres -O coff")
        without = ("USE_LIBPCRE=", *(f"NO_{name}=1" for name in ("CURL", "EXPAT", "GETTEXT", "ICONV", "OPENSSL")))
        run("make", "--silent", f"--jobs={os.cpu_count()}", "git.exe", *system, *tools, *without, cwd=source)
        (GIT / "templates").mkdir(parents=True, exist_ok=True)
        (GIT / "templates" / "description").write_text("Unnamed repository\n", encoding="utf-8")
        shutil.move(source / "git.exe", GIT)


def main() -> None:
    if missing := [name for name in ("micromamba", "wine", "make", f"{_MINGW}gcc") if not shutil.which(name)]:
        sys.exit(f"Not found: {', '.join(missing)}. Install micromamba, and run: apt-get install {PACKAGES}")
    CACHE.mkdir(parents=True, exist_ok=True)
    install_python()
    install_libraries()
    build_git()
    set_up_wine()
    # Without a path among the arguments, pytest runs its `testpaths`.
    tests = "testpaths=" + " ".join(f"tests/{name}" for name in TESTS)
    options = ("-o", tests, "-m", "not slow and not quality", "-p", "no:cacheprovider", "--timeout", "600")
    sys.exit(wine(PYTHON / "python.exe", "-m", "pytest", *options, *sys.argv[1:]))


if __name__ == "__main__":
    main()
