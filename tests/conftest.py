"""Every test gets a throwaway home and a git project, and works in that project."""

import functools
import json
import os
import shutil
import subprocess
import sys
from datetime import datetime

import filelock
import pytest
from hypothesis import HealthCheck, settings

from support import CACHE, COMMAND, make_repository

# Read once, when the Hugging Face client is imported.
os.environ["HF_HOME"] = str(CACHE / "huggingface")
os.environ.pop("HF_HUB_CACHE", None)
os.environ["PIP_CACHE_DIR"] = str(CACHE / "pip")
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads would spin on the other workers' cores

from huggingface_hub import constants as hub_constants

import agent_memory_blocks  # `Memory` loads on first use, which saves each of the hosts' tests a second
from support import hook_client
from support.hook_client import Agent
from support.http_server import serving

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def default_model():
    """Downloads the embedding model once, for the tests that ask for it."""
    from agent_memory_blocks.embed.onnx import OnnxBackend

    CACHE.mkdir(exist_ok=True)
    with filelock.FileLock(CACHE / "download.lock", timeout=900):
        if not OnnxBackend().is_available():
            OnnxBackend().fetch()


@pytest.fixture(autouse=True)
def no_model_unless_asked_for(request, tmp_path, monkeypatch):
    """Otherwise a test would depend on whether another one has downloaded the model already."""
    if "default_model" not in request.fixturenames:
        for name, value in {"HF_HUB_CACHE": str(tmp_path / "no models"), "HF_HUB_OFFLINE": True}.items():
            monkeypatch.setenv(name, str(value))
            monkeypatch.setattr(hub_constants, name, value)


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """The user's home folder."""
    folder = tmp_path.resolve() / "user"
    folder.mkdir()
    for name in list(os.environ):
        if name.startswith(
            (
                "XDG_",
                "AGENT_MEMORY_",
                "OPENCODE_",
                "CLAUDE_",
                "CODEX_",
                "MEMORY_ROUTER_",
                "GEMINI_",
                "QWEN_",
                "COPILOT_",
                "CURSOR_",
                "VSCODE_",
            )
        ) or name in (
            "VISUAL",
            "EDITOR",
        ):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("APPDATA", str(folder / ".config"))
    return folder


@pytest.fixture(scope="session")
def make_project(tmp_path_factory):
    """On Windows one repository is copied, because starting git there takes longer than most tests."""
    if sys.platform != "win32":
        return make_repository
    return functools.partial(shutil.copytree, make_repository(tmp_path_factory.mktemp("first") / "app"))


@pytest.fixture(autouse=True)
def project(user, make_project, monkeypatch):
    folder = make_project(user / "app")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def home(user):
    return user / ".config" / "opencode"


@pytest.fixture
def memory(project):
    with agent_memory_blocks.Memory() as opened:
        yield opened


@pytest.fixture
def put(home):
    """Write a file into the store, as an editor would."""

    def put(name, content):
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return put


@pytest.fixture
def note(put):
    """Write a global note by hand."""
    return lambda name, body, header="": put(f"memory/notes/{name}.md", f"---\n{header}\n---\n{body}\n")


@pytest.fixture
def configure(put):
    return lambda **values: put("agent-memory.json", json.dumps(values))


@pytest.fixture
def cli():
    def cli(*arguments, stdin="", expect=0, cwd=None, **variables):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=cwd,
            env=os.environ | variables,
            timeout=300,
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == expect, done.stdout + done.stderr
        return done

    return cli


@pytest.fixture
def agent(project):
    """A session in Claude Code."""
    return Agent("claude-code", project)


@pytest.fixture
def clock(time_machine, monkeypatch):
    """Sets the time on the user's clock, in the test's own process and in the hooks that an `Agent` runs."""

    def clock(when):
        timestamp = datetime.fromisoformat(when).timestamp()
        time_machine.move_to(timestamp, tick=True)
        start = f"import runpy, time_machine; time_machine.travel({timestamp}).start()"
        run = "runpy.run_module('agent_memory_blocks', run_name='__main__')"
        monkeypatch.setattr(hook_client, "COMMAND", [sys.executable, "-c", f"{start}; {run}"])

    return clock


@pytest.fixture
def server(project):
    with serving() as started:
        yield started


@pytest.fixture
def python():
    return lambda code: subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True)
