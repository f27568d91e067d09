"""Use a released commit as a user would, and keep what it wrote for `tests/project/test_releases.py`.

    python scripts/record_release.py <commit>

It writes three files to `tests/data/releases/<commit>/`, which are never edited afterwards:
`home.zip` is a user's whole home folder, `reads.json` is what the release read back from it, and
`public_surface.txt` is that release's public surface.
"""

from __future__ import annotations

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from environment import ROOT

PYTHON_PLACEHOLDER = "/path/to/python"
# Sync puts the machine's name into its commits.
_MAIN = "import platform; platform.node = lambda: 'laptop'; from agent_memory_blocks.__main__ import main; main()"
_SETTINGS = {"capture": {"maxDays": 36_500}, "sync": {"sessions": True}, "journal": {"tags": ["decision"]}}


class Release:
    def __init__(self, source: Path, home: Path) -> None:
        self.source, self.home, self.project = source, home, home / "shop"
        inherited = {name: value for name, value in os.environ.items() if name == "PATH" or name.startswith("HF_")}
        self.variables = {"HF_HOME": str(ROOT / ".test-cache/huggingface")} | inherited
        self.variables |= {"HOME": str(home), "PYTHONPATH": str(source)}

    def run(self, *command: str | Path, stdin: str = "") -> str:
        options: dict[str, Any] = {"cwd": self.project, "env": self.variables, "stdout": subprocess.PIPE}
        return str(subprocess.run(command, input=stdin, encoding="utf-8", check=True, **options).stdout)

    def git(self, *arguments: str | Path) -> str:
        return self.run("git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", *arguments)

    def cli(self, *arguments: str | Path, stdin: str = "") -> str:
        return self.run(sys.executable, "-c", _MAIN, *arguments, stdin=stdin)

    def json(self, *arguments: str) -> Any:
        return json.loads(self.cli(*arguments, "--json"))

    def event(self, host: str, name: str, **fields: object) -> None:
        payload = {"hook_event_name": name, "session_id": f"{host}-1", "cwd": str(self.project), **fields}
        self.cli("hook", host, stdin=json.dumps(payload))


def write_memory(release: Release) -> None:
    store = release.home / ".config/opencode"
    (store / "memory").mkdir(parents=True)
    (store / "agent-memory.json").write_text(json.dumps(_SETTINGS), encoding="utf-8")
    (store / "memory/persona.md").write_bytes(
        "---\r\nlimit: 900 # by hand\r\n---\r\nBe brief. 簡潔に。\r\n".encode("utf-16")
    )
    release.cli("append", "persona", "Ask before deleting.")
    release.cli("remember", "Likes tea")
    release.cli("remember", "Likes coffee")
    release.cli("forget", "coffee")
    release.cli("remember", "我们用 pnpm", "--scope", "project")
    release.cli("set", "stack", "Python 3.12", "--description", "Tools", "--limit", "300")
    release.cli("replace", "stack", "3.12", "3.13")
    release.cli("note", "Deploying", "Run `make ship` from main.", "--topics", "deployment", "--scope", "global")
    release.cli("note", "No force push", "It loses work.", "--action", "deny", "--command-pattern", "push.* -f")
    first = release.json("journal", "write", "Amounts are floats", "The simplest choice.", "--tags", "decision")["id"]
    release.cli("journal", "write", "Amounts are integer cents", "Floats drifted in the totals.", "--supersedes", first)
    release.cli("forget", "--id", release.json("journal", "write", "A mistaken entry", "Not true.")["id"])


def capture_sessions(release: Release) -> None:
    for host in ("claude-code", "codex"):
        release.event(host, "SessionStart", source="startup")
        release.event(host, "UserPromptSubmit", prompt=f"Add a discount field to invoices in {host}", prompt_id="1")
        call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "tool_use_id": "1"}
        release.event(host, "PreToolUse", **call)
        release.event(host, "PostToolUse", **call, tool_response={"stdout": "1 failed"})
        release.event(host, "Stop", last_assistant_message="The field is added, and one test fails.", prompt_id="1")
    release.git("commit", "-q", "--allow-empty", "-m", "Add the discount field")
    release.cli("hook", "git")


def read_back(release: Release) -> list[dict[str, Any]]:
    reads = [["list"], ["journal", "search"], ["history", "--limit", "100"], ["commit", "context"], ["stats"]]
    reads += [["get", f"{block['scope']}/{block['label']}"] for block in release.json("list")["blocks"]]
    reads += [["note", name] for name in ("deploying", "no-force-push")]
    reads += [["journal", "read", path.stem] for path in sorted(release.home.glob(".config/opencode/journal/*.md"))]
    reads += [["session", "history", each["id"]] for each in release.json("session", "history")["sessions"]]
    return [{"command": command, "result": release.json(*command)} for command in reads]


def use(release: Release) -> list[dict[str, Any]]:
    release.project.mkdir(parents=True)
    release.git("init", "-q", "-b", "main", "--template=")
    release.git("remote", "add", "origin", "https://example.com/dev/shop.git")
    release.git("commit", "-q", "--allow-empty", "-m", "Start")
    release.git("init", "-q", "--bare", "--template=", "-b", "main", release.home / "remote.git")
    write_memory(release)
    capture_sessions(release)
    release.cli("sync", "init", release.home / "remote.git")
    release.cli("export", release.home / "archive.zip")
    release.cli("reindex")
    release.cli("install", "opencode", "claude-code", "codex", "gemini", "zcode", "zero", "git")
    shutil.copytree(release.source / "plugin", release.home / "marketplace-plugin")
    return read_back(release)


def record(commit: str, scratch: Path) -> None:
    target, release = ROOT / "tests/data/releases" / commit, Release(scratch / "source", scratch / "home")
    source = subprocess.run(["git", "archive", "--format=zip", commit], cwd=ROOT, stdout=subprocess.PIPE, check=True)
    zipfile.ZipFile(io.BytesIO(source.stdout)).extractall(release.source)
    reads = {"home": str(release.home), "python": PYTHON_PLACEHOLDER, "reads": use(release)}
    target.mkdir(parents=True)
    (target / "reads.json").write_text(json.dumps(reads, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    surface = release.run(sys.executable, ROOT / "scripts/public_surface.py")
    (target / "public_surface.txt").write_text(surface, encoding="utf-8")
    with zipfile.ZipFile(target / "home.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(release.home.rglob("*")):
            name = path.relative_to(release.home).as_posix()
            if path.is_dir():
                archive.mkdir(name)
            else:
                archive.writestr(name, path.read_bytes().replace(sys.executable.encode(), PYTHON_PLACEHOLDER.encode()))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="release-") as folder:
        record(sys.argv[1], Path(folder).resolve())
