"""What editors and type checkers see of the API."""

import inspect
import json
import pydoc
import subprocess
import sys
import sysconfig
import typing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

import agent_memory_blocks
from agent_memory_blocks import BlockContent, Memory, Result
from environment import Environment
from support import ROOT, examples

PROGRAM = """
from datetime import date, datetime
from pathlib import Path
from typing import assert_type

from agent_memory_blocks import AsyncMemory, BlockContent, EntryHit, Memory, Refused, Result
from agent_memory_blocks import Memry  # wrong

memory = Memory()
assert_type(memory.get("human"), BlockContent)
assert_type(memory.journal_search("x", since=date.today(), tags=["a"]).entries, list[EntryHit])
assert_type(memory.call("memoryList", "{}"), Result)
assert_type(memory.history().changes[0].time, datetime)
assert_type(memory.export("a.zip").path, Path)
assert issubclass(Refused, Exception)
memory.remembr("x")  # wrong
memory.remember("x").nothing  # wrong
memory.remember("x", scop="project")  # wrong
memory.remember("x", scope="mine")  # wrong
memory.get(7)  # wrong
memory.get()  # wrong
memory.tools("gemini")  # wrong
memory.purge("x", dryrun=True)  # wrong


async def main() -> None:
    async with AsyncMemory() as awaited:
        assert_type(await awaited.get("human"), BlockContent)
        assert_type(await awaited.recall_for("x"), str)
        awaited.get("human").value  # wrong
        await awaited.gett("human")  # wrong
        await awaited.lint(fixx=True)  # wrong
"""


def test_every_result_type_can_be_imported_and_is_listed():
    for name in (name for name in vars(Memory) if not name.startswith("_")):
        returned = typing.get_type_hints(getattr(Memory, name))["return"]
        if isinstance(returned, type) and issubclass(returned, Result):
            assert getattr(agent_memory_blocks, returned.__name__) is returned
    assert set(agent_memory_blocks.__all__) <= set(dir(agent_memory_blocks))
    with pytest.raises(AttributeError):
        agent_memory_blocks.Memry  # noqa: B018


def test_help_shows_a_tools_method_with_its_name_and_types():
    assert Memory.get.__qualname__ == "Memory.get"
    assert inspect.signature(Memory.get).return_annotation is BlockContent
    assert "get(self, label: str," in pydoc.plain(pydoc.render_doc(Memory.get))


def test_dates_are_taken_as_objects(memory):
    memory.journal_write("Amounts are cents", "")
    assert memory.journal_search(since=date(2020, 1, 1), until=datetime(2021, 1, 1, tzinfo=UTC)).total == 0
    assert memory.journal_search(since=date(2020, 1, 1)).total == 1


def errors_of_mypy(folder, python):
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--allow-any-generics",
        "--python-executable",
        python,
        "-O",
        "json",
        ".",
    ]
    lines = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout.splitlines()
    return {(each["file"], each["line"]) for each in map(json.loads, lines) if each["severity"] == "error"}


def errors_of_pyright(folder, python):
    command = [sys.executable, "-m", "pyright", "--pythonpath", python, "--outputjson", "."]
    report = json.loads(subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout)
    errors = (each for each in report["generalDiagnostics"] if each["severity"] == "error")
    return {(Path(each["file"]).name, each["range"]["start"]["line"] + 1) for each in errors}


@pytest.mark.slow
def test_mypy_and_pyright_see_real_signatures_in_an_installed_wheel(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path / "dist", ROOT]
    subprocess.run(build, check=True, capture_output=True)
    environment = Environment(tmp_path / "venv")
    environment.create()
    environment.install("--no-deps", str(next(tmp_path.glob("dist/*.whl"))))
    # The dependencies are borrowed from this environment, without the .pth file that leads to the checkout.
    installed = next(environment.folder.rglob("agent_memory_blocks"))
    (installed.parent / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    folder = tmp_path / "program"
    folder.mkdir()
    (folder / "program.py").write_text(PROGRAM, encoding="utf-8")
    # Reading PyTorch would take most of the test's time.
    (folder / "mypy.ini").write_text(
        "[mypy]\n[mypy-sentence_transformers.*]\nfollow_imports = skip\n", encoding="utf-8"
    )
    for number, code in enumerate(examples(ROOT / "docs/python.md", "python")):
        (folder / f"example{number}.py").write_text(code, encoding="utf-8")
    wrong = {("program.py", number) for number, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# wrong")}
    assert errors_of_mypy(folder, environment.python) == wrong
    assert errors_of_pyright(folder, environment.python) == wrong
