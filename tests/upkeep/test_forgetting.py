"""Retracting an entry, and purging for good."""

import json
import os
import socket
import time

import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.text_locations import TEXT_LOCATIONS, WITHOUT_USER_TEXT
from agent_memory_blocks.servers.opencode import Bridge
from agent_memory_blocks.service.opening import open_store
from agent_memory_blocks.tools.registry import TOOLS
from support import files_under, git, make_repository, titles

pytestmark = pytest.mark.usefixtures("default_model")


def holders(user, text):
    forms = [text.lower().encode(), text.lower().encode("utf-16-le")]
    return [path for path, data in files_under(user).items() if any(form in data.lower() for form in forms)]


def test_an_entry_is_retracted_by_a_marker_and_its_file_stays(memory, home):
    entry = memory.journal_write("We chose rabbitmq", "For its routing.").id
    before = files_under(home / "journal")
    assert memory.forget(id=entry, dry_run=True).removed == ["We chose rabbitmq"]
    assert memory.journal_search().total == 1
    memory.forget(id=entry)
    assert "already retracted" in str(memory.forget(id=entry))
    (marker,) = files_under(home / "journal").items() - before.items()
    assert b"rabbitmq" not in marker[1]
    assert memory.journal_search("rabbitmq").total == memory.journal_search(project="all").total == 0
    assert memory.journal_read(entry).retracted_by == marker[0].stem
    marker[0].unlink()
    assert memory.journal_search("rabbitmq").total == 1


def test_retracting_a_correction_lets_the_earlier_entry_stand(memory):
    first = memory.journal_write("Launch is May 29", "").id
    second = memory.journal_write("Launch is June 5", "", supersedes=first).id
    memory.forget(id=memory.journal_write("Launch is July 1", "", supersedes=second).id)
    assert [(each.id, each.superseded_by) for each in memory.journal_search("launch").entries] == [
        (second, None),
        (first, second),
    ]


@pytest.mark.parametrize("args", [{}, {"text": ""}, {"text": "a", "id": "b"}, {"id": "nothing"}])
def test_forget_needs_one_thing_to_forget(memory, args):
    with pytest.raises(Refused):
        memory.call("memoryForget", args)


def test_forget_says_where_the_text_still_is(memory, put):
    memory.remember("Works at Initech")
    memory.set("project", "Built for Initech")
    note = put("memory/notes/clients.md", "Initech pays late.")
    entry = memory.journal_write("Call", "Initech wants a report.").id
    memory.journal_write("Other", "Initechnic is someone else.")
    assert memory.forget("initech").elsewhere == ["project/project", f"the note {note}", f"journal entry {entry}"]


def test_purge_previews_and_asks(memory, cli, user):
    memory.remember("Lives at Quoxley Road")
    for answer in ("", "n\n"):
        refused = cli("purge", "Quoxley", stdin=answer, expect=1)
        assert "human.md: 1 time" in refused.stdout
        assert "Nothing was removed" in refused.stderr
    assert json.loads(cli("purge", "Quoxley", "--dry-run", "--json").stdout)["places"]
    assert "Quoxley" in memory.get("human").value
    assert "too short" in cli("purge", "a", "--yes", expect=1).stderr
    assert not any("purge" in name.lower() for name in TOOLS)


def test_purge_leaves_none_of_the_bytes_and_an_audit_line(memory, cli, user, put, home):
    other = Memory(project=make_repository(user / "other"))
    other.remember("Deliver to quoxley road", scope="project")
    memory.set("gone", "Quoxley Road")
    memory.delete("gone")
    put(
        "memory/persona.md",
        "---\nread_only: true\ndescription: >-\n  Near Quoxley\n  Road\n---\nQuoxley Road\n".encode("utf-16"),
    )
    put("memory/persona.md~", "Quoxley Road")
    entry = memory.journal_write("Moved to Quoxley Road", "The new office is at Quoxley Road. It has a garden.").id
    sidecar = put(f"journal/{entry}.embedding", "[0.1]")
    Bridge(open_store()).answer({"op": "context", "session": "one"})
    assert memory.journal_search("Quoxley").total == 1
    assert len(holders(user, "quoxley")) >= 8
    cli("purge", "Quoxley Road", stdin="y\n")
    assert holders(user, "quoxl") == []
    assert not sidecar.exists()
    assert titles(memory.journal_search("garden")) == ["Moved to PURGED"]
    assert memory.get("persona").read_only is True
    assert memory.get("persona").description == "Near PURGED"
    assert memory.undo("gone").value == "PURGED"
    (audit,) = user.rglob("purges.jsonl")
    assert json.loads(audit.read_bytes())["purged"] == "text"


def test_purge_of_an_entry(memory, cli, user):
    kept = memory.journal_write("Kept", "Nothing special.").id
    entry = memory.journal_write("About Quoxley", "Zanthor said so.").id
    memory.reindex()
    cli("purge", "--id", entry, "--yes")
    assert holders(user, "quoxl") == holders(user, "zanthor") == []
    assert [each.id for each in memory.journal_search().entries] == [kept]


def test_purge_cleans_the_index_of_a_file_deleted_by_hand(memory, cli, user, put):
    path = put("journal/a.md", "About Quoxley")
    memory.reindex()
    path.unlink()
    cli("purge", "Quoxley", "--yes")
    assert holders(user, "quoxl") == []


def test_purge_reaches_a_word_that_looks_like_a_key_in_a_wrapped_header_line(memory, put):
    note = put("memory/clients.md", "---\ndescription: |\n  Whom to call at\n  Quoxley: only Ann\n---\nCall first.\n")
    memory.purge("Quoxley")
    assert "  PURGED: only Ann" in note.read_text(encoding="utf-8")


def test_purge_keeps_a_headers_meaning_and_names_what_it_cannot_do(memory, cli, put):
    put("memory/persona.md", "---\nread_only: true\n---\nIt is true.\n")
    odd = put("memory/odd.md", "It is true, café".encode("cp1252"))
    assert str(odd) in cli("purge", "true", "--yes", expect=1).stderr
    assert memory.get("persona").read_only is True
    assert memory.get("persona").value == "It is PURGED."


def test_purge_covers_names_in_the_history_and_says_which_projects_it_could_not_search(memory, cli, user):
    memory.set("quoxley-notes", "x")
    memory.delete("quoxley-notes")
    Memory(project=make_repository(user / "other")).remember("x", scope="project")
    (user / "other").rename(user / "moved")
    assert f"Not searched, as moved or deleted: {user / 'other'}" in cli("purge", "quoxley", "--yes").stderr
    assert holders(user, "quoxl") == []


def test_purge_names_a_file_that_is_named_after_the_text(memory):
    memory.note("Quoxley Road", "The office.")
    (left,) = memory.purge("Quoxley Road").left
    assert left.endswith("quoxley-road.md")


def test_purging_a_session_takes_its_queued_events_and_its_summary(agent, memory, user, monkeypatch):
    agent.turn("Ask Quoxley", "He agrees.")
    os.utime(next(Paths().sessions.glob("*")), (time.time() - 80 * 86_400,) * 2)
    assert memory.sleep().condensed
    with monkeypatch.context() as patch, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("AGENT_MEMORY_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        agent.prompt("Ask Quoxley again")
    assert len(holders(user, "quoxley")) >= 3
    memory.purge(session="one")
    assert holders(user, "quoxley") == []


def test_every_folder_that_is_written_is_in_the_list_of_places(agent, memory, user, cli):
    agent.start()
    agent.turn("Add prices", "Done.")
    memory.remember("Uses pnpm", scope="project")
    memory.journal_write("Chose cents", "")
    memory.recall("cents")
    git(user, "init", "-q", "--bare", "remote.git")
    memory.sync_init(user / "remote.git")
    memory.purge("pnpm")
    paths = Paths()
    listed = [getattr(paths, name) for name in [*TEXT_LOCATIONS, *WITHOUT_USER_TEXT] if name not in ("home", "state")]
    written = [path for folder in (paths.home, paths.state) for path in files_under(folder)]
    unlisted = [path for path in written if not any(map(path.is_relative_to, listed))]
    assert {path.suffix for path in unlisted} <= {".lock", ".clock"}
