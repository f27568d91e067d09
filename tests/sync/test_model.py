"""Random work on three machines, checked against a simple model: a set of facts, each a heading and a text."""

import random
import shutil
from collections import Counter

import pytest

from support import git
from support.computers import settle

HEADINGS = ["Staging:", "Production:", "## Laptop"]
TEXTS = [f"- Needs tool {number}" for number in range(12)]


def placed_facts(text):
    heading = ""
    for line in filter(None, text.split("\n")):
        if line in HEADINGS:
            heading = line
        else:
            yield heading, line


class Model:
    def __init__(self, chance, computers):
        self.chance, self.computers = chance, computers
        self.unused = [(heading, text) for heading in HEADINGS for text in TEXTS]
        chance.shuffle(self.unused)
        self.added, self.forgotten, self.names, self.purged = set(), set(), [], []
        self.never_sent = set()
        """Facts that the remote may not have seen. In a restored backup, nothing shows that they are not new."""

    def _insert(self, computer, heading, text):
        computer.memory.replace("env", heading, f"{heading}\n{text}")

    def add(self, computer):
        if self.unused:
            self.added.add(fact := self.unused.pop())
            self._insert(computer, *fact)

    def repeat(self, computer):
        """A duplicate, which `sleep` has to merge."""
        if fact := self._some_fact(computer):
            self._insert(computer, *fact)
            computer.memory.sleep()

    def _some_fact(self, computer):
        facts = [fact for fact in placed_facts(computer.memory.get("env").value) if fact in self.added]
        return self.chance.choice(facts) if facts else None

    def forget(self, computer):
        if fact := self._some_fact(computer):
            self.forgotten.add(fact)
            if fact not in placed_facts(git(computer.remote, "show", "HEAD:memory/env.md")):
                self.never_sent.add(fact)
            kept = [each for each in placed_facts(computer.memory.get("env").value) if each != fact]
            lines = (line for heading in HEADINGS for line in (heading, *(text for at, text in kept if at == heading)))
            computer.memory.set("env", "\n".join(lines))

    def mention(self, computer):
        self.names.append(name := f"quoxley{len(self.names) + len(self.purged)}x")
        computer.memory.remember(f"Knows {name}")
        computer.memory.journal_write(f"Met {name}", "")

    def purge(self, computer):
        if self.names:
            self.purged.append(self.names.pop(self.chance.randrange(len(self.names))))
            computer.memory.purge(self.purged[-1])

    def sleep(self, computer):
        computer.memory.sleep()

    def sync(self, computer):
        computer.sync(**self.chance.choice([{}, {}, {}, {"send": False}, {"receive": False}]))

    def back_up(self, computer):
        shutil.rmtree(backup := computer.home.with_name("backup"), ignore_errors=True)
        shutil.copytree(computer.home / "memory", backup)

    def restore(self, computer):
        computer.sync()  # what has not been sent is overwritten by the user's own hand
        backup, how = computer.home.with_name("backup"), self.chance.choice(["files", "folder", "state", "both"])
        if how == "folder":
            shutil.rmtree(computer.home / "memory")
            shutil.copytree(backup, computer.home / "memory")
        elif how != "state":
            [shutil.copyfile(path, computer.home / "memory" / path.name) for path in backup.glob("*.md")]
        if how in ("state", "both"):
            computer.memory.close()
            shutil.rmtree(computer.paths.state)


@pytest.mark.parametrize("seed", range(6))
def test_no_fact_is_lost_or_doubled_no_purged_one_returns_and_all_converge(seed, computer):
    chance, computers = random.Random(seed), [computer(name) for name in "abc"]
    model = Model(chance, computers)
    computers[0].memory.set("env", "\n".join(HEADINGS), "global")
    computers[0].memory.set("persona", "Be brief.")
    for each in computers:
        each.join()
        model.back_up(each)
    steps = [model.add] * 6 + [model.sync] * 6 + [model.forget, model.mention, model.back_up, model.restore] * 2
    for number in range(70):
        one = chance.choice(computers)
        if number == 35:
            settle(*computers)
            one.memory.set("env", one.memory.get("env").value, limit=len(one.memory.get("env").value) + 20)
            one.memory.sleep()
            one.memory.set("env", one.memory.get("env").value, limit=5_000)
        chance.choice([*steps, model.purge, model.sleep, model.repeat])(one)
    settle(*computers)
    stores = [{path.name: path.read_bytes() for path in each.home.glob("*/*.md")} for each in computers]
    assert stores[0] == stores[1] == stores[2]
    memory = computers[0].memory
    in_block = Counter(placed_facts(memory.get("env").value))
    moved = (memory.journal_read(entry.id).body for entry in memory.journal_search(tags="archived", limit=99).entries)
    everywhere = in_block + Counter(fact for body in moved for fact in placed_facts(body))
    assert not in_block.keys() & (model.forgotten - model.never_sent)
    assert {fact: everywhere[fact] for fact in model.added - model.forgotten} == dict.fromkeys(
        model.added - model.forgotten, 1
    )
    assert [memory.get("human").value.count(name) for name in model.names] == [1] * len(model.names)
    assert [path for each in computers for name in model.purged for path in each.holders(name)] == []
