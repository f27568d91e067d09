"""Finding transcripts, and surviving damaged ones. The conversations here are those that the real hosts wrote."""

import json
import os
import shutil
import sqlite3
import sys
import tracemalloc
import zipfile
from collections import Counter
from contextlib import closing

import pytest

from agent_memory_blocks.base import limits
from agent_memory_blocks.transcripts.find import at_path, on_this_machine
from support import DATA, files_under
from support.past_conversations import HOSTS, PROMPT, REPLY, restore
from support.transcript_turns import check_held_conversation, events_of, only_transcript

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

JSONL_HOSTS = ("claude-code", "codex", "gemini", "qwen", "copilot")
EVERY_HOST = sorted([*JSONL_HOSTS, "opencode", "opencode"])


def restored(name, user):
    restore(name, user)
    return only_transcript(user)


@pytest.mark.parametrize("name", HOSTS)
def test_a_recorded_conversation_is_found_in_its_usual_place_and_by_its_path(name, user, project):
    restore(name, user)
    before, skipped = files_under(user), Counter()
    (transcript,) = on_this_machine(skipped)
    assert not skipped
    assert name.startswith(transcript.host)
    assert transcript.branch == ("main" if name in ("claude-code", "codex", "qwen", "copilot") else "")
    for each in (transcript, only_transcript(transcript.path), only_transcript(user)):
        check_held_conversation(each, project)
        assert (each.session, each.size) == (transcript.session, transcript.size)
    assert files_under(user) == before


def test_the_variables_that_move_a_hosts_folder_are_followed(user, monkeypatch):
    moved = user / "moved"
    for name in HOSTS:
        restore(name, moved)
    assert list(on_this_machine(Counter())) == []
    places = {
        "CLAUDE_CONFIG_DIR": ".claude",
        "CODEX_HOME": ".codex",
        "GEMINI_CLI_HOME": "",
        "QWEN_HOME": ".qwen",
        "COPILOT_HOME": ".copilot",
        "XDG_DATA_HOME": ".local/share",
    }
    for variable, place in places.items():
        monkeypatch.setenv(variable, str(moved / place))
    assert sorted(each.host for each in on_this_machine(Counter())) == EVERY_HOST


def test_copies_under_any_names_are_told_apart_and_get_their_subagents(user):
    for name in HOSTS:
        restore(name, user / "home")
    mixed = user / "mixed 100% #1"
    (mixed / "node_modules").mkdir(parents=True)
    for number, path in enumerate(files_under(user / "home")):
        shutil.copy(path, mixed / f"{number}.txt")
        shutil.copy(path, mixed / "node_modules" / path.name)
    transcripts = list(at_path(mixed, Counter()))
    assert sorted(each.host for each in transcripts) == EVERY_HOST
    for transcript in transcripts:
        prompts = [event.text for event in events_of(transcript) if event.kind == "prompt"]
        assert prompts == [PROMPT, "List the files"]


def test_what_is_no_transcript_gives_nothing_and_counts_nothing(user, write):
    write("other/MEMORY.md", b"# Notes\n\n- Likes tea\n")
    write("other/graph.jsonl", {"type": "entity", "name": "Ada"}, b"torn {")
    write("other/chat.jsonl", {"type": "user", "uuid": "1", "sessionId": "s", "message": {"parts": []}})
    write("other/odd.jsonl", {"type": "session_meta", "payload": 3}, {"type": ["user"]}, b"[" * 100_000)
    write("other/indented.json", json.dumps({"projectHash": 1, "messages": [{}]}, indent=2).encode())
    write("other/empty.jsonl")
    write("other/torn.db", b"SQLite format 3\0 and no more")
    write("other/notes.zst", zstd.compress(b"Likes tea"))
    shutil.copy(DATA / "mnemosyne-3.15.1-export.json", user / "other")
    with closing(sqlite3.connect(user / "other/tool.db")) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE session (id)")
    with zipfile.ZipFile(user / "other/archive.zip", "w") as archive:
        archive.writestr("a.jsonl", "{}")
    before, skipped = files_under(user), Counter()
    for path in (user / "other", user / "missing", *(user / "other").iterdir()):
        assert list(at_path(path, skipped)) == []
    assert not skipped
    assert files_under(user) == before


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes and links")
def test_pipes_dangling_links_and_unknown_files_are_counted(user, write):
    folder = restored("claude-code", user).path.parent
    os.mkfifo(folder / "pipe.jsonl")
    (folder / "link.jsonl").symlink_to("gone")
    write(folder / "future.jsonl", {"format": 9})
    write(folder / "no messages.jsonl", {"type": "summary", "summary": "Prices"})
    here, there = Counter(), Counter()
    assert len(list(on_this_machine(here))) == len(list(at_path(folder, there))) == 1
    assert here == {"unreadable files": 2, "files in an unknown format": 1}
    assert there == {"unreadable files": 2}


@pytest.mark.parametrize("name", JSONL_HOSTS)
def test_a_file_that_is_removed_after_it_was_found_is_counted(name, user):
    transcript = restored(name, user)
    transcript.path.unlink()
    assert events_of(transcript, {"unreadable files": 1}) == []


@pytest.mark.parametrize("name", JSONL_HOSTS)
def test_damaged_lines_are_counted_and_cost_nothing_else(name, user, write):
    transcript = restored(name, user)
    whole = events_of(transcript)
    first, *rest = transcript.path.read_bytes().replace(b"\n", b"\r\n").splitlines(keepends=True)
    damage = [
        b'{"type": "us\n',
        b'{"text": "\xff"}\n',
        b"[1]\n",
        b"\n",
        {"type": "hologram", "payload": {}},
        {"type": 7},
    ]
    write(transcript.path, b"\xef\xbb\xbf", first, *damage, *rest, b'{"torn')
    counts = {"damaged lines": 4, "unknown records": 1, "damaged records": 1}
    assert events_of(only_transcript(transcript.path), counts) == whole


def with_one_value_replaced(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            for other in (None, 1e300, "x", ["x"], {"x": []}, *with_one_value_replaced(value[key])):
                changed = value.copy()
                changed[key] = other
                yield changed


@pytest.mark.parametrize("name", JSONL_HOSTS)
def test_no_field_of_any_type_is_fatal(name, user, write):
    path = restored(name, user).path
    records = list(map(json.loads, path.read_bytes().splitlines()))
    start = next(record for record in records if record.get("type") in (None, "user", "session_meta", "session.start"))
    for changed in with_one_value_replaced(start):
        assert len(list(at_path(write("start.jsonl", changed), Counter()))) <= 1
    changes = [each for record in records for each in with_one_value_replaced(record)]
    # Each gets an id of its own, or it would be taken for a repeat.
    write(path, *records, *(each | {"uuid": str(number), "id": str(number)} for number, each in enumerate(changes)))
    skipped = Counter()
    events = list(only_transcript(path).events(skipped))
    assert events[0].text == PROMPT
    assert all(isinstance(event.text, str) and 0 < event.time < 1e11 for event in events)
    assert skipped["damaged records"] > 10


def test_an_oversized_line_is_passed_over_without_being_held(user, write, monkeypatch):
    monkeypatch.setattr(limits, "TRANSCRIPT_RECORD_BYTES", 100_000)
    transcript = restored("codex", user)
    whole = events_of(transcript)
    first, *rest = transcript.path.read_bytes().splitlines(keepends=True)
    write(transcript.path, first, {"text": "x" * 10_000_000}, *rest)
    tracemalloc.start()
    try:
        assert events_of(only_transcript(transcript.path), {"oversized records": 1}) == whole
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


def test_compressed_and_archived_rollouts_are_read_up_to_any_damage(user, project, write):
    restore("codex", user)
    for path in list(user.glob(".codex/sessions/**/*.jsonl")):
        write(f".codex/archived_sessions/{path.name}.zst", zstd.compress(path.read_bytes()))
        path.unlink()
    (transcript,) = on_this_machine(Counter())
    check_held_conversation(transcript, project)
    write(transcript.path, transcript.path.read_bytes(), zstd.compress(b"\n" * 1_000)[:-3])
    assert events_of(transcript, {"damaged files": 1})[-1].text == REPLY
    write(transcript.path, transcript.path.read_bytes()[:50])
    skipped = Counter()
    assert list(on_this_machine(skipped)) == []
    assert skipped == {"damaged files": 1}


@pytest.mark.parametrize("name", JSONL_HOSTS)
def test_events_keep_their_ids_as_a_transcript_grows(name, user, write):
    transcript = restored(name, user)
    whole = {(event.id, event.kind, event.text) for event in events_of(transcript)}
    lines = transcript.path.read_bytes().splitlines(keepends=True)
    for end in range(len(lines)):
        write(transcript.path, *lines[:end])
        assert whole >= {(event.id, event.kind, event.text) for event in events_of(transcript)}
