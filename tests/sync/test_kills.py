"""`sleep`, `purge`, `import` and `sync` are killed at random points, and then run again."""

import random
import subprocess
import sys

from support import files_under
from support.computers import settle

# The process dies, without any clean-up, at its nth flush to disk.
DYING = """
import itertools, os, sys
flushes, fatal, fsync = itertools.count(1), int(sys.argv.pop(1)), os.fsync
os.fsync = lambda descriptor: os._exit(99) if next(flushes) == fatal else fsync(descriptor)
from agent_memory_blocks.__main__ import main
main()
"""


def kill_until_done(computer, *arguments, seed, between=lambda: None):
    chance, fatal, kills = random.Random(seed), 0, 0
    while True:
        fatal += chance.randint(1, 3)
        command = [sys.executable, "-c", DYING, str(fatal), *computer.options, *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        if done.returncode != 99:
            assert (done.returncode, kills > 1) == (0, True), done.stderr
            return
        kills += 1
        between()


def all_text(computer):
    return b"".join(data for path, data in files_under(computer.home).items() if path.suffix == ".md").decode()


def test_sleep(computer):
    a = computer("a")
    facts = [f"- [2026-01-{day:02}] Host {day} is slow" for day in range(1, 21)]
    a.memory.set("human", "\n".join(facts), limit=len("\n".join(facts)) + 5)

    def nothing_is_lost():
        assert all(fact in all_text(a) for fact in facts)

    kill_until_done(a, "sleep", seed=1, between=nothing_is_lost)
    assert [all_text(a).count(fact) for fact in facts] == [1] * 20


def test_purge(pair):
    a, b = pair
    a.memory.remember("Knows Quoxley")
    [a.memory.journal_write(f"Met Quoxley {number}", "") for number in range(3)]
    settle(a, b)
    kill_until_done(a, "purge", "Quoxley", "--yes", seed=2, between=a.sync)
    settle(a, b)
    assert a.holders("quoxley") == b.holders("quoxley") == []
    assert b.facts() == ["Likes tea", "Knows PURGED"]
    assert b.memory.stats().entries == 3


def test_import(computer, put, user):
    a, b = computer("a"), computer("b")
    [put(user / f"logs/2026-02-{day:02}.md", f"Ticket {day} done") for day in range(1, 8)]
    kill_until_done(a, "import", user / "logs", seed=3)
    a.memory.remember("Likes tea")
    a.memory.note("n", "A note", scope="global")
    a.memory.export(user / "all.zip")
    kill_until_done(b, "import", user / "all.zip", seed=4)
    texts = ["Likes tea", "A note", *(f"Ticket {day} done" for day in range(1, 8))]
    assert [all_text(b).count(text) for text in texts] == [1] * len(texts)


def test_sync_of_a_restored_backup(pair):
    a, b = pair
    a.memory.remember("Knows Quoxley")
    a.memory.set("persona", "- Be brief")
    settle(a, b)
    backup = {path: path.read_bytes() for path in b.home.glob("memory/*.md")}
    a.memory.purge("Quoxley")
    a.memory.forget("tea")
    a.memory.set("persona", "- Be kind")
    settle(a, b)
    [path.write_bytes(data) for path, data in backup.items()]
    b.memory.remember("Has a cat")
    kill_until_done(b, "sync", seed=5, between=a.sync)
    settle(a, b)
    for each in pair:
        assert sorted(each.facts() + each.facts("persona")) == ["- Be kind", "Has a cat", "Knows PURGED"]
        assert each.holders("quoxley") == []
