"""The ways to install, each run for real and used outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from agent_memory_blocks.tools.registry import DEFAULT_TOOLS
from environment import Environment
from support import CACHE, ROOT, git, require
from support.mcp_client import connect
from support.scenario import use_every_tool

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="written for POSIX paths"),
    pytest.mark.usefixtures("default_model"),
]


@pytest.fixture(autouse=True)
def compile_on_first_import(monkeypatch):
    """pip would compile every module, which takes longer than the rest of an install."""
    monkeypatch.setenv("PIP_COMPILE", "0")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def run(*command, **variables):
    variables = os.environ | {"PYTHON": sys.executable} | variables
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", env=variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "a checkout"
    for name in git(ROOT, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def test_install_sh_installs_without_onnxruntime_upgrades_and_uninstalls(checkout, user, put, home, project):
    put("opencode.json", "{}")
    # With this constraint pip finds no wheel, as on a Python or a system that has none.
    no_wheel = put(user / "constraints.txt", "onnxruntime<0\n")
    said = run("bash", checkout / "install.sh", PIP_CONSTRAINT=str(no_wheel))
    assert "Search uses keywords only" in said
    assert "Remembered in project/project" in said
    assert not (home / "journal").exists()
    command = user / ".local/bin/agent-memory"
    findings = run(command, "doctor")
    assert ".js answer." in findings
    assert "onnxruntime, which runs the model, is not installed" in findings
    run(command, "remember", "Likes tea")
    run(command, "journal", "write", "Amounts are integer cents", "Floats drifted.")
    assert "integer cents" in run(command, "journal", "search", "floats")
    assert "by keyword" in run(command, "reindex")
    run(command, "install", "claude-code", "git", "--project")

    with open(checkout / "guidance/rules.md", "a", encoding="utf-8") as rules:
        rules.write("- A newer rule.\n")
    said = run("bash", checkout / "install.sh")
    assert "keywords only" not in said
    assert said.count("Amounts are stored as integer cents") == 2
    assert "384 dimensions" in run(command, "doctor")
    moved = checkout.rename(checkout.with_name("moved"))
    assert all(text in run(command, "context") for text in ("A newer rule", "Likes tea"))

    (package,) = user.glob(".local/share/agent-memory/venv/lib/*/site-packages/agent_memory_blocks")
    shutil.rmtree(package)
    os.chdir(user)
    assert "Repairing" in run("bash", moved / "install.sh", "--uninstall")
    assert not os.path.lexists(command)
    assert not (user / ".local/share/agent-memory").exists()
    assert not any(home.glob("plugins/*"))
    assert not any((project / name).exists() for name in (".claude", ".mcp.json", ".git/hooks/post-commit"))
    assert b"Likes tea" in (home / "memory/human.md").read_bytes()


def test_install_ps1_with_the_extra_gets_pytorch_for_the_cpu(checkout, user, home, put):
    powershell = shutil.which("pwsh") or shutil.which("pwsh", path=CACHE / "powershell/bin")
    require(powershell, "PowerShell")
    put("opencode.json", "{}")
    quiet = [
        "env",
        "POWERSHELL_TELEMETRY_OPTOUT=1",
        "POWERSHELL_UPDATECHECK=Off",
    ]
    said = run(
        *quiet, powershell, "-NoProfile", "-File", checkout / "install.ps1", "--sentence-transformers", "--no-hosts"
    )
    assert said.count("Amounts are stored as integer cents") == 2
    assert not (home / "plugins").exists()
    python = user / ".local/share/agent-memory/venv/bin/python"
    assert run(python, "-c", "import sentence_transformers, torch; print(torch.version.cuda)") == "None\n"
    shutil.rmtree(user / ".local/share")


def test_a_wheel_and_a_git_install_work_outside_the_checkout(checkout, tmp_path):
    git(checkout, "init", "-q")
    git(checkout, "add", ".")
    git(checkout, "commit", "-qm", "Copy")
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", checkout)
    environment = Environment(tmp_path / "venv")
    environment.create()
    for number, source in enumerate([next(tmp_path.glob("dist/*.whl")), f"git+{checkout.as_uri()}"]):
        environment.install(str(source))
        with connect(
            [environment.program("agent-memory")], AGENT_MEMORY_HOME=str(tmp_path / f"home{number}")
        ) as server:
            assert use_every_tool(server.call) == set(DEFAULT_TOOLS)
            assert "# Memory guide" in server.ask("get_prompt", "memory-guide").messages[0].content.text
        assert "wrote" in run(environment.program("agent-memory"), "install", "opencode")
        run(environment.program("agent-memory"), "uninstall")
        run(environment.python, "-m", "pip", "uninstall", "-y", "agent-memory-blocks")
