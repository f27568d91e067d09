"""Many writers, killed writers, and disks that refuse."""

import os
import random
import shutil
import signal
import subprocess
import sys
import textwrap
import time

import filelock
import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.base import limits
from support import require

MIXED = """
import sys
from agent_memory_blocks import Memory
me, memory = sys.argv[1], Memory()
print(flush=True), sys.stdin.read()
for n in range(10):
    memory.append("project", f"- {me} draft {n}")
    memory.remember(f"{me} fact {n}", label="project")
    memory.replace("project", f"- {me} draft {n}\\n", f"- {me} final {n}\\n- {me} scrap {n}\\n")
    assert memory.forget(f"{me} scrap {n}", label="project").removed
    memory.journal_write(f"{me} entry {n}", "")
"""


def test_8_processes_making_50_mixed_writes_each_lose_none(memory):
    memory.set("project", "", limit=50_000)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", MIXED, f"w{n}"], **pipes) for n in range(8)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0] * 8

    def expected(*kinds):
        return sorted(f"w{w} {kind} {n}" for w in range(8) for n in range(10) for kind in kinds)

    assert sorted(line[line.index("w") :] for line in memory.get("project").value.split("\n")) == expected(
        "fact", "final"
    )
    assert sorted(entry.title for entry in memory.journal_search(limit=200).entries) == expected("entry")


def write_until_killed(round_number, acknowledgements):
    memory = Memory()
    for n in range(1_000_000):
        name = f"r{round_number}n{n}"
        if n % 3 == round_number % 3:
            memory.journal_write(name, f"{name} " * 200 + "end")
        else:
            memory.append(("human", "project")[n % 2], f"- {name} end")
        os.write(acknowledgements, f"{name}\n".encode())


@pytest.mark.skipif(os.name != "posix", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_200_kills_tear_nothing_lose_nothing_and_leave_nothing(memory, user, home):
    for label in ("human", "project"):
        memory.set(label, "- start end", limit=400_000)
    memory.journal_write("warm", "end")
    chance, acknowledged = random.Random(3), set()
    for round_number in range(200):
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                write_until_killed(round_number, writing)
            finally:
                os._exit(1)
        os.close(writing)
        with open(reading, "rb") as names:
            # That each writer gets this far shows that the last one's lock did not stick.
            first = names.readline()
            time.sleep(chance.uniform(0, 0.03))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            acknowledged |= set((first + names.read()).decode().split())
        listed = memory.list_blocks()
        assert listed.warnings == []
        assert [block.limit for block in listed.blocks if block.chars] == [400_000] * 2
    lines = [line for label in ("human", "project") for line in memory.get(label).value.split("\n")]
    entries = [memory.journal_read(path.stem) for path in home.glob("journal/*.md")]
    assert all(text.endswith("end") for text in [*lines, *(entry.body for entry in entries)])
    assert len(set(lines)) == len(lines) - 1
    assert acknowledged <= {line.split()[1] for line in lines} | {entry.title for entry in entries}
    memory.append("human", "- last")
    assert list(user.rglob("*.tmp")) == []
    assert memory.undo().removed == ["- last"]


def test_a_lock_that_is_held_too_long_gives_a_message_and_readers_carry_on(memory, home, monkeypatch):
    memory.remember("Likes tea")
    monkeypatch.setattr(limits, "LOCK_SECONDS", 0.05)
    with filelock.FileLock(home / ".agent-memory.lock"):
        with pytest.raises(Refused, match="Nothing was changed; try again"):
            memory.remember("More")
        assert "Likes tea" in memory.context()


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        ("subprocess.run(['dd', 'if=/dev/zero', f'of={user}/filler', 'bs=1k'], capture_output=True)", "No space left"),
        ("subprocess.run(['mount', '-o', 'remount,ro', user], check=True)", "Read-only file system"),
    ],
    ids=["full disk", "read-only folder"],
)
@pytest.mark.usefixtures("default_model")
def test_a_disk_that_refuses_loses_nothing(tmp_path, spoil, says):
    require(shutil.which("unshare"), "unshare")
    unshare = ["unshare", *([] if os.geteuid() == 0 else ["--map-root-user"]), "--mount"]
    require(not subprocess.run([*unshare, "true"]).returncode, "mount namespaces")
    (tmp_path / "disk").mkdir()
    program = f"""
        import os, pathlib, subprocess
        from agent_memory_blocks import Memory, Refused
        user = os.environ["HOME"] = {str(tmp_path / "disk")!r}
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", user], check=True)
        memory = Memory(project=user)
        memory.remember("Likes tea")
        memory.journal_write("Chose rabbitmq", "")
        files = lambda: {{p: p.read_bytes() for p in pathlib.Path(user, ".config").rglob("*") if p.is_file()}}
        before = files()
        {spoil}
        for write in (memory.append, memory.set, memory.journal_write):
            try:
                write("human" if write == memory.append else "project", "More")
            except Refused as refusal:
                print(refusal)
        assert files() == before and not list(pathlib.Path(user).rglob("*.tmp"))
        assert "Likes tea" in memory.context() and memory.journal_search("rabbitmq").total == 1
    """
    done = subprocess.run(
        [*unshare, sys.executable, "-c", textwrap.dedent(program)], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(says) == 3, done.stdout + done.stderr


def test_a_write_protected_file_is_not_replaced(memory, put):
    put("memory/human.md", "Mine").chmod(0o444)
    with pytest.raises(Refused, match="write-protected"):
        memory.remember("More")
