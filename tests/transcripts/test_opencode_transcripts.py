"""OpenCode's database: how it is opened, and situations that the recorded conversations do not have."""

import itertools
import json
import os
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from agent_memory_blocks.base import limits
from agent_memory_blocks.hosts.opencode import HOST
from agent_memory_blocks.transcripts import opencode_database
from agent_memory_blocks.transcripts.find import at_path, on_this_machine
from support import files_under
from support.past_conversations import DATABASE, PROMPT, restore
from support.transcript_turns import events_of, only_transcript, told

TIMES = itertools.count(1_772_359_200_000, 1_000)
SCHEMA = """
    CREATE TABLE session (id, parent_id, directory, time_updated);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data);
    CREATE TABLE session_v2 (id, parent_id, directory, time_updated);
    CREATE TABLE session_message (id, session_id, type, seq, time_created, data);
    CREATE TABLE session_part (message_id, ordinal, data);
    CREATE TABLE credential (value);
    INSERT INTO session VALUES ('s1', NULL, '/app', 0);
    INSERT INTO session_v2 VALUES ('s1', NULL, '/app', 0);
"""


class Database:
    def __init__(self, path):
        self.path, self.connection = path, sqlite3.connect(path, isolation_level=None)
        self.execute = self.connection.execute
        self.connection.executescript(SCHEMA)

    def add_1(self, role, *parts, **fields):
        time = next(TIMES)
        data = json.dumps({"role": role, "time": {"created": time}, **fields})
        self.execute("INSERT INTO message VALUES (?, 's1', ?, ?)", (time, time, data))
        for number, part in enumerate(parts):
            self.execute("INSERT INTO part VALUES (?, ?, ?)", (number, time, json.dumps(part)))
        return time

    def add_2(self, kind, raw=None, time=None, **fields):
        time = time or next(TIMES)
        data = raw or json.dumps({"time": {"created": time}, **fields})
        self.execute("INSERT INTO session_message VALUES (?, 's1', ?, ?, ?, ?)", (time, kind, time, time, data))
        return time


@pytest.fixture
def database(user):
    made = Database(user / "opencode.db")
    with closing(made.connection):
        yield made


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def failed(error):
    return {"type": "tool", "id": str(next(TIMES)), "name": "shell", "state": {"status": "error", "error": error}}


def test_a_session_that_both_versions_have_is_read_once_with_what_each_added(database):
    copied = database.add_1("user", text("In both"))
    database.add_2("user", time=copied, text="In both")
    database.add_2("user", text="In two")
    database.add_1("user", text("In one"))
    assert told(database.path) == [("prompt", words) for words in ("In both", "In two", "In one")]


def test_version_1s_own_messages_are_no_prompts_and_a_refusals_words_are(database):
    refused = "The user rejected permission to use this specific tool call with the following feedback: Use pnpm"
    database.add_1("user", text("Add prices"), text("A file's content", synthetic=True), summary={"diffs": []})
    database.add_1("assistant", text("I will install it."), failed(refused), failed(refused))
    database.add_1("user", {"type": "compaction"})
    database.add_1("assistant", text("We chose cents."), summary=True)
    database.add_1("user", text("Carry on", synthetic=True))
    database.add_1("assistant", text("Done."))
    refusals = [("failure", refused), ("prompt", "Use pnpm"), ("failure", refused)]
    assert told(database.path) == [
        ("prompt", "Add prices"),
        *refusals,
        ("summary", "We chose cents."),
        ("reply", "Done."),
    ]


def test_version_2s_denials_are_no_prompts_and_an_unfinished_message_is_read(database):
    errors = ["Permission denied: shell", "This non-interactive run cannot ask the user", "Use pnpm"]
    database.add_2("synthetic", text="A reminder")
    database.add_2("assistant", content=[failed({"type": "permission.rejected", "message": each}) for each in errors])
    database.add_2("compaction", summary="We chose cents.")
    unfinished = database.add_2("assistant", content=[])
    database.execute("INSERT INTO session_part VALUES (?, 0, ?)", (unfinished, json.dumps(text("Half"))))
    rest = [("prompt", "Use pnpm"), ("summary", "We chose cents."), ("reply", "Half")]
    assert told(database.path) == [*(("failure", each) for each in errors), *rest]


@pytest.mark.parametrize(
    ("stored", "typed"),
    [('"Say \\"hi\\""', 'Say "hi"'), ('"one"', '"one"'), ('"a b" or "c d"', '"a b" or "c d"'), ('"', '"')],
)
def test_the_quotes_of_run_are_removed_as_the_hook_removes_them(stored, typed, database):
    database.add_2("user", text=stored)
    assert told(database.path) == [("prompt", typed)]
    assert HOST.parse({"hook_event_name": "UserPromptSubmit", "prompt": stored}).text == typed


def test_bad_rows_are_counted_and_cost_nothing_else(database, monkeypatch):
    monkeypatch.setattr(limits, "TRANSCRIPT_RECORD_BYTES", 2_000)
    for raw in ('{"text": "torn', b'{"text": "\xff"}', 5, '{"text": 5}', json.dumps({"text": "x" * 3_000})):
        database.add_2("user", raw)
    database.add_2("hologram")
    database.add_2("user", text="Add prices")
    counts = {"damaged records": 4, "oversized records": 1, "unknown records": 1}
    assert told(database.path, counts) == [("prompt", "Add prices")]


def test_the_write_ahead_log_is_seen_and_no_other_table_is_read(database, monkeypatch):
    database.execute("PRAGMA journal_mode = WAL")
    database.add_2("user", text="Add prices")
    tables, connect = set(), sqlite3.connect

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_authorizer(lambda action, table, *_: tables.add(table) or sqlite3.SQLITE_OK)
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    assert told(database.path) == [("prompt", "Add prices")]
    assert "session_message" in tables
    assert "credential" not in tables


def test_a_closed_database_at_an_odd_path_is_left_as_it_is(user):
    home = user / ("a b#c%20d" + "?e=f" * (os.name != "nt"))
    restore("opencode2", home)
    with closing(sqlite3.connect(home / DATABASE)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    before = files_under(user)
    assert told(home)[0] == ("prompt", PROMPT)
    assert files_under(user) == before


def test_a_locked_database_is_counted(database, monkeypatch):
    monkeypatch.setattr(opencode_database, "_LOCK_SECONDS", 0)
    database.add_2("user", text="Add prices")
    transcript, skipped = only_transcript(database.path), Counter()
    database.execute("BEGIN EXCLUSIVE")
    assert events_of(transcript, {"locked or damaged databases": 1}) == list(at_path(database.path, skipped)) == []
    assert skipped == {"locked or damaged databases": 1}


def test_a_damaged_database_and_one_with_other_tables_are_counted(user, write):
    restore("opencode1", user)
    write(DATABASE, (user / DATABASE).read_bytes()[:5_000])
    with closing(sqlite3.connect((user / DATABASE).with_name("opencode-next.db"))) as connection:
        connection.execute("CREATE TABLE session_v9 (id)")
    skipped = Counter()
    assert list(on_this_machine(skipped)) == []
    assert skipped == {"locked or damaged databases": 1, "files in an unknown format": 1}
