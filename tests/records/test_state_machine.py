"""Random sequences of tool calls and hand edits, against a plain model."""

import re
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from agent_memory_blocks import Memory, Refused

LIMIT = 60
WORDS = st.sampled_from(["npm", "pnpm", "tea", "記住", "a.b*"])
FACTS = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
LABELS = st.sampled_from(["one", "two"])
SCOPES = st.sampled_from([None, "global", "project"])


def size(lines):
    return len("\n".join(lines))


class Tools(RuleBasedStateMachine):
    def __init__(self, scratch):
        super().__init__()
        folder = Path(tempfile.mkdtemp(dir=scratch))
        self.memory = Memory(project=folder, home=folder / "home")
        self.blocks, self.limits, self.past, self.entries = {}, {}, [], []

    def resolve(self, label, scope, new="project"):
        scopes = [scope] if scope else ["project", "global"]
        return next(((each, label) for each in scopes if (each, label) in self.blocks), (scope or new, label))

    def attempt(self, call, key, lines, limit=None):
        """`lines` is what the block should then hold: None for deleted, False for a refusal."""
        old, limit = self.blocks.get(key), limit or self.limits.get(key, 5000)
        refused = lines is False or (lines is not None and size(lines) > max(limit, size(old or [])))
        try:
            call()
        except Refused:
            assert refused
            return
        assert not refused
        if (lines, limit) != (old, self.limits.get(key)):
            self.past.append((key, old, self.limits.get(key)))
            self.put(key, lines, limit)

    def put(self, key, lines, limit):
        self.blocks.pop(key, None), self.limits.pop(key, None)
        if lines is not None:
            self.blocks[key], self.limits[key] = lines, limit

    @rule(label=LABELS, scope=SCOPES, facts=st.lists(FACTS, max_size=3))
    def set(self, label, scope, facts):
        lines = [f"- {fact}" for fact in facts]
        self.attempt(
            lambda: self.memory.set(label, "\n".join(lines), scope, limit=LIMIT),
            self.resolve(label, scope),
            lines,
            LIMIT,
        )

    @rule(label=LABELS, scope=SCOPES, fact=FACTS)
    def append(self, label, scope, fact):
        key = self.resolve(label, scope)
        self.attempt(
            lambda: self.memory.append(label, f"- {fact}", scope), key, [*self.blocks.get(key, []), f"- {fact}"]
        )

    @rule(label=LABELS, scope=SCOPES, fact=FACTS)
    def remember(self, label, scope, fact):
        key = self.resolve(label, scope, new="global")
        old = self.blocks.get(key, [])
        lines = (
            old if fact in [re.sub(r"- (\[.*?\] )?", "", line) for line in old] else [*old, f"- [0000-00-00] {fact}"]
        )
        if lines is not old and size(lines) > self.limits.get(key, 5000):
            assert self.memory.remember(fact, scope, label).stored == "journal"
            self.entries += [fact] * (fact not in self.entries)
        else:
            self.attempt(lambda: self.memory.remember(fact, scope, label), key, lines)

    @rule(label=LABELS, scope=SCOPES, old=WORDS, new=WORDS)
    def replace(self, label, scope, old, new):
        key = self.resolve(label, scope)
        text = "\n".join(self.blocks.get(key, []))
        lines = text.count(old) == 1 and text.replace(old, new).split("\n")
        self.attempt(lambda: self.memory.replace(label, old, new, scope), key, lines)

    @rule(label=LABELS, scope=SCOPES, word=WORDS)
    def forget(self, label, scope, word):
        key = self.resolve(label, scope)
        lines = key in self.blocks and [line for line in self.blocks[key] if word not in line.split()]
        self.attempt(lambda: self.memory.forget(word, label, scope), key, lines)

    @rule(label=LABELS, scope=SCOPES)
    def delete(self, label, scope):
        key = self.resolve(label, scope)
        self.attempt(lambda: self.memory.delete(label, scope), key, None if key in self.blocks else False)

    @rule(label=LABELS, fact=FACTS)
    def edit_by_hand(self, label, fact):
        if (key := self.resolve(label, None)) in self.blocks:
            with open(self.memory.get(label).path, "ab") as file:
                file.write(f"- {fact}\n".encode())
            self.past.append((key, self.blocks[key], self.limits[key]))
            self.blocks[key] = [*self.blocks[key], f"- {fact}"]

    @rule()
    def undo(self):
        if self.past:
            self.memory.undo()
            self.put(*self.past.pop())
        else:
            self.attempt(self.memory.undo, None, False)

    @rule(fact=FACTS, retract=st.booleans())
    def journal(self, fact, retract):
        entry = self.memory.journal_write(f"Entry {fact}", fact)
        if retract:
            self.memory.forget(id=entry.id)
        else:
            self.entries.append(entry.title)

    @invariant()
    def the_store_is_as_the_model_says(self):
        listed = [block for block in self.memory.list_blocks().blocks if block.label in ("one", "two")]
        values = {(block.scope, block.label): self.memory.get(block.label, block.scope).value for block in listed}
        assert {key: re.sub(r"\d", "0", value).splitlines() for key, value in values.items()} == self.blocks
        assert {(block.scope, block.label): block.limit for block in listed} == self.limits
        assert sorted(entry.title for entry in self.memory.journal_search(limit=100).entries) == sorted(self.entries)

    def teardown(self):
        self.memory.close()


def test_the_tools_agree_with_a_plain_model(tmp_path):
    run_state_machine_as_test(lambda: Tools(tmp_path), settings=settings(max_examples=25, stateful_step_count=30))
