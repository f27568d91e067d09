"""The two promises: what a release stored still opens, and what was written against it still works.

`scripts/record_release.py` made each folder in `tests/data/releases` by running that release.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

import public_surface
from agent_memory_blocks import Memory
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.embed.onnx import OnnxBackend
from agent_memory_blocks.search.index.database import index_file
from support import DATA, files_under, git
from support.hook_client import Agent
from support.mcp_client import connect

RELEASES = sorted((DATA / "releases").iterdir())
pytestmark = pytest.mark.skipif(os.name != "posix", reason="the recorded files have POSIX paths")
# Results that a release got wrong, by field: it missed a failure that only the output shows.
CORRECTED = dict.fromkeys(("failures", "openFailures"), ([], ["pytest: 1 failed"]))
FORCE_PUSH = {"command": "git push -f"}


class Recorded:
    """A release's home folder, put in place as the user's."""

    def __init__(self, folder, user):
        recording = json.loads((folder / "reads.json").read_bytes())
        self.user, self.project, self.old_home = user, user / "shop", recording["home"]
        self.reads = recording["reads"]
        with zipfile.ZipFile(folder / "home.zip") as archive:
            archive.extractall(user)
        (self.project / ".git/hooks/post-commit").chmod(0o755)
        # These two folders are named after the store's path.
        for now in (Paths().state, Paths().cache):
            (old,) = now.parent.iterdir()
            old.rename(now)
        # Paths are adjusted only in configuration. The memory itself stays byte for byte as the release wrote it.
        for path in user.rglob("*"):
            is_configuration = path.suffix in (".json", ".toml", ".js") or path.name in ("ZERO.md", "post-commit")
            if is_configuration and not path.is_relative_to(Paths().history):
                text = path.read_text(encoding="utf-8").replace(recording["python"], sys.executable)
                path.write_text(text.replace(self.old_home, str(user)), encoding="utf-8")

    def comparable(self, value):
        return json.loads(json.dumps(value).replace(self.old_home, "~").replace(str(self.user), "~"))

    def memory_files(self):
        """By their paths from the home folder, with line ends and encoding as sync normalizes them."""
        folders = [Paths().blocks, Paths().journal, Paths().sessions, self.project / ".opencode/memory"]
        found = {path: data for folder in folders for path, data in files_under(folder).items()}
        return {path: as_text(data) for path, data in found.items() if not path.name.startswith(".")}

    def remove_memory(self):
        for folder in (Paths().home, Paths().state, Paths().cache, self.project / ".opencode"):
            shutil.rmtree(folder)


def as_text(data):
    return data.decode(json.detect_encoding(data)).replace("\r\n", "\n")


def assert_still_has(now, then, where):
    """Fields may have been added since. Warnings are wording, which may change."""
    if CORRECTED.get(where.rpartition(" ")[2]) == (then, now):
        return
    if isinstance(then, dict):
        for key in then.keys() - {"warnings"}:
            assert_still_has(now[key], then[key], f"{where} {key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for new, old in zip(now, then, strict=True):
            assert_still_has(new, old, where)
    else:
        assert now == then, where


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, user, project, monkeypatch):
    found = Recorded(request.param, user)
    monkeypatch.chdir(found.project)
    return found


def test_its_store_reads_back_the_same_and_is_not_rewritten(release, cli):
    before = release.memory_files()
    for read in release.reads:
        now = json.loads(cli(*read["command"], "--json").stdout)
        assert_still_has(release.comparable(now), release.comparable(read["result"]), " ".join(read["command"]))
    assert release.memory_files() == before
    assert not Paths().faults.exists()


def test_its_undo_history_goes_back_in_the_files_own_encoding(release):
    with Memory() as memory:
        assert "Likes coffee" in memory.undo("human").value
        assert memory.undo("stack").value == "Python 3.12"
        memory.undo("persona")
    original = "---\r\nlimit: 900 # by hand\r\n---\r\nBe brief. 簡潔に。\r\n".encode("utf-16")
    assert (Paths().blocks / "persona.md").read_bytes() == original


@pytest.mark.usefixtures("default_model")
def test_its_vectors_are_kept_until_a_purge_removes_their_text(release, monkeypatch):
    embedded, embed = [], OnnxBackend.embed
    monkeypatch.setattr(
        OnnxBackend, "embed", lambda self, texts, query: embedded.extend(texts) or embed(self, texts, query=query)
    )
    commits = git(".", "log", "--format=%s").splitlines()  # no release had indexed these
    with Memory() as memory:
        memory.reindex()
        assert [text for text in embedded if "Failed: pytest" not in text and text not in commits] == []
        assert [path.name for path in Paths().cache.glob("index-*")] == [index_file(Paths().cache).name]
        assert memory.journal_search("how do we store money?").entries[0].title == "Amounts are integer cents"
        memory.purge("drifted")
    assert not any(b"drifted" in data for data in files_under(Paths().cache).values())


def test_its_sync_state_carries_on(release):
    with Memory() as memory:
        first = memory.sync()
        assert first.is_empty
        assert first.warnings == []
        memory.forget("tea")
        assert memory.sync().sent == ["memory/human.md"]
    assert json.loads((Paths().sync / "state.json").read_bytes())["seals"], "the release has to find its own key"


def test_its_remote_fills_a_new_machine(release, configure):
    before = release.memory_files()
    release.remove_memory()
    configure(capture={"maxDays": 36_500}, sync={"sessions": True})
    with Memory() as memory:
        assert memory.sync_init(release.user / "remote.git").sent == []
    assert release.memory_files() == before


def test_its_archive_fills_a_new_machine(release, configure):
    before = release.memory_files()
    release.remove_memory()
    configure(capture={"maxDays": 36_500})
    with Memory() as memory:
        skipped = memory.import_(release.user / "archive.zip").skipped
    assert [item.what for item in skipped] == ["agent-memory.json"]
    assert release.memory_files() == before


def commands_in(value):
    """Every command in a host's configuration, as an argument list."""
    if isinstance(value, dict) and "command" in value:
        yield [value["command"], *value["args"]] if "args" in value else shlex.split(value["command"])
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from commands_in(inner)


def installed(release, file, word):
    text = (release.user / file).read_text(encoding="utf-8")
    found = commands_in(tomllib.loads(text) if file.endswith(".toml") else json.loads(text))
    return list(dict.fromkeys(tuple(command) for command in found if word in command))


def run(command, payload):
    # The marketplace plugin names the program, which is beside this Python.
    path = {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}
    done = subprocess.run(
        command, input=json.dumps(payload), capture_output=True, encoding="utf-8", env=os.environ | path
    )
    assert done.stderr == ""
    return done


@pytest.mark.parametrize(
    ("file", "call_event"),
    [
        (".claude/settings.json", "PreToolUse"),
        (".codex/hooks.json", "PreToolUse"),
        (".gemini/settings.json", "BeforeTool"),
        (".zcode/cli/config.json", "PreToolUse"),
        ("marketplace-plugin/hooks/claude-code.json", "PreToolUse"),
        ("marketplace-plugin/hooks/zcode.json", "PreToolUse"),
    ],
)
def test_its_hook_lines_give_the_blocks_and_enforce_the_rules(release, file, call_event):
    if file.startswith("marketplace"):
        for overruling in (".claude", ".zcode"):
            shutil.rmtree(release.user / overruling)
    first, *other_parts = installed(release, file, "hook")
    session = {"session_id": "new", "cwd": str(release.project)}
    start = session | {"hook_event_name": "SessionStart", "source": "startup"}
    given = run(first, start).stdout
    if file.startswith(".gemini"):  # it gets the blocks with the first prompt
        given = run(first, session | {"hook_event_name": "BeforeAgent", "prompt": "hello"}).stdout
    assert "我们用 pnpm" in given
    assert all(run(part, start).returncode == 0 for part in other_parts)
    call = session | {"hook_event_name": call_event, "tool_name": "Bash", "tool_input": FORCE_PUSH}
    assert '"deny"' in run(first, call).stdout
    assert not Paths().faults.exists()


def test_its_plugin_for_zero_runs_tools_and_hooks(release):
    manifest = ".config/zero/plugins/agent-memory/plugin.json"
    (remember,), (hook,) = installed(release, manifest, "memoryRemember"), installed(release, manifest, "hook")
    assert run(remember, {"fact": "Likes jazz"}).stdout.startswith("Remembered in global/human.")
    assert "Likes jazz" in (release.user / ".config/zero/ZERO.md").read_text(encoding="utf-8")
    call = {"event": "beforeTool", "sessionId": "new", "cwd": str(release.project), "tool": "bash", "args": FORCE_PUSH}
    assert run(hook, call).returncode == 1


@pytest.mark.parametrize(
    "file", [".claude.json", ".codex/config.toml", ".gemini/settings.json", ".zcode/cli/config.json"]
)
def test_its_mcp_lines_serve_the_tools(release, file):
    (command,) = installed(release, file, "mcp")
    at = command.index("mcp")
    with connect(command[:at], options=command[at + 1 :]) as server:
        assert "Likes tea" in server.ask("call_tool", "memoryGet", {"label": "human"}).content[0].text


def test_its_plugin_for_opencode_is_answered(release):
    plugin = (Paths().home / "plugins/agent-memory-blocks.js").read_text(encoding="utf-8")
    command = json.loads(re.search(r"const INSTALLED = (.*)", plugin)[1])["command"]

    def ask(op, **fields):
        return json.loads(run(command, {"op": op, "session": "new", **fields}).stdout)["result"]

    assert {"name", "description", "schema"} == ask("describe")["tools"][0].keys()
    assert "我们用 pnpm" in ask("context")["system"]
    assert "make ship" in ask("prompt", text="Deploy it", message="1")
    assert "Likes tea" in ask("tool", name="memoryGet", args={"label": "human"})
    denied = ask("event", event={"hook_event_name": "PreToolUse", "tool_name": "bash", "tool_input": FORCE_PUSH})
    assert denied["verdict"] == "deny"
    assert "It loses work." in denied["reason"]


@pytest.mark.usefixtures("default_model")
def test_its_git_hook_links_commits(release):
    Agent("claude-code", release.project, "new").turn("Add a tax field to invoices", "Done.")
    git(release.project, "commit", "-q", "--allow-empty", "-m", "Add the tax field")
    with Memory() as memory:
        assert memory.commit_context("HEAD").commits[0].session.id == "new"


def test_its_installs_are_checked_updated_and_removed(release, cli):
    findings = cli("doctor").stdout
    assert all(f"stop {host} whenever our Python cannot start" in findings for host in ("gemini", "zero"))
    trusted = (release.user / ".codex/hooks.json").read_bytes()
    cli("install", "codex", "gemini")
    assert (release.user / ".codex/hooks.json").read_bytes() == trusted, "Codex would ask for trust again"
    assert "stop gemini" not in cli("doctor").stdout
    cli("uninstall", "--everywhere", cwd=release.user)
    left = [path for path, data in files_under(release.user).items() if b"agent_memory_blocks" in data]
    assert [path for path in left if "marketplace-plugin" not in path.parts] == []


def test_the_public_surface_only_grows():
    """`scripts/reference.py` adds new lines to the snapshot. A line that is no longer true is a broken promise."""
    current = public_surface.current()
    for snapshot in [DATA / "public_surface.txt", *(folder / "public_surface.txt" for folder in RELEASES)]:
        assert sorted(set(snapshot.read_text(encoding="utf-8").splitlines()) - current) == []
