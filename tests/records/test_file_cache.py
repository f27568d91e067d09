"""Notes are read again only when they change, and what is remembered of them is never out of date."""

import builtins
import errno
from pathlib import Path

import pytest

from agent_memory_blocks.rules.loading import load_rules
from agent_memory_blocks.search import unreadable
from agent_memory_blocks.service.opening import open_store

RULE = "action: deny\ntriggers:\n  command_pattern: push -f"


@pytest.fixture
def opened(monkeypatch):
    """The names of the markdown files that this process has opened since the last call."""
    names, real_open = [], builtins.open

    def spy(file, *arguments, **options):
        if str(file).endswith(".md"):
            names.append(Path(file).name)
        return real_open(file, *arguments, **options)

    def since_last_call():
        found = set(names)
        names.clear()
        return found

    monkeypatch.setattr(builtins, "open", spy)
    return since_last_call


def look():
    store = open_store()
    return {rule.id: rule.text for rule in load_rules(store)}, [each.split()[0] for each in store.unreadable_files()]


def test_only_changed_notes_are_read_and_every_change_is_seen(note, put, opened):
    note("plain", "What triggers a build", "name: plain")
    note("rule", "Never.", RULE)
    broken = put("memory/notes/broken.md", b"caf\xe9")
    assert look() == ({"rule": "Never."}, [str(broken)])
    opened()
    assert look() == ({"rule": "Never."}, [str(broken)])
    assert opened() == set()
    note("plain", "Now a rule.", "metadata:\n  " + RULE.replace("\n", "\n  "))
    assert look() == ({"plain": "Now a rule.", "rule": "Never."}, [str(broken)])
    assert opened() == {"plain.md"}
    note("broken", "Mended")
    rule = put("memory/notes/rule.md", b"\xff")
    assert look() == ({"plain": "Now a rule."}, [str(rule)])
    rule.unlink()
    assert look() == ({"plain": "Now a rule."}, [])


def test_the_agent_is_told_of_a_note_that_was_damaged_in_place(note, agent, cli):
    path = note("money", "Integer cents")
    assert "money.md" not in cli("context").stdout
    path.write_bytes(b"caf\xe9")
    assert all("money.md cannot be read: line 1" in said for said in (agent.start(), cli("context").stdout))


def test_a_rule_that_could_not_be_opened_once_holds_again(note, monkeypatch):
    path = note("rule", "Never.", RULE)

    def busy(*arguments):
        raise OSError(errno.EIO, "The disk is busy")

    with monkeypatch.context() as patch:
        patch.setattr("agent_memory_blocks.base.files.read.open", busy, raising=False)
        assert look() == ({}, [str(path)])
    assert look() == ({"rule": "Never."}, [])


@pytest.mark.parametrize("damage", ["", "[", '{"key": 1}', '{"files": [1]}'])
def test_a_damaged_cache_is_made_again(note, damage):
    note("rule", "Never.", RULE)
    before = look()
    for file in open_store().paths.snapshots.iterdir():
        file.write_text(damage, encoding="utf-8")
    assert look() == before


def test_the_cache_keeps_no_secret_and_nothing_that_was_purged(note, configure, memory):
    secret = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    note("rule", f"Ask Zebediah, with {secret}", RULE)
    note("zebediah", "A plain note")

    def cached():
        return b"".join(file.read_bytes() for file in open_store().paths.snapshots.iterdir()).decode().lower()

    configure(secrets={"allow": [secret]})
    assert secret in look()[0]["rule"]
    configure()
    assert secret not in look()[0]["rule"]
    assert secret.lower() not in cached()
    assert "zebediah" in cached()
    for text in ("Zebediah", "zebediah"):
        memory.purge(text)
    assert "zebediah" not in cached()


def test_unreadable_entries_of_a_long_journal_are_named(put, memory, configure, monkeypatch):
    configure(search={"backend": "none"})
    monkeypatch.setattr(unreadable, "_MAX_CHECKED_FILES", 2)
    old, *_, latest = (put(f"journal/2026010{day}-000000-000-aaaaaa.md", "Text") for day in range(1, 6))
    memory.journal_search("text")
    assert look()[1] == []
    added = put("journal/0-by-hand.md", b"\xff")
    for path in (old, latest):
        path.write_bytes(b"caf\xe9!")
    assert look()[1] == [str(added), str(latest)]
    memory.journal_search("text")
    assert look()[1] == [str(added), str(old), str(latest)]
    old.write_bytes(b"Mended")
    assert look()[1] == [str(added), str(latest)]
