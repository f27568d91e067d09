"""Neither a setting that cannot be read nor a wrong clock deletes or captures anything."""

import os
import time

import pytest

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.service.opening import open_store
from support.hook_client import Agent

DAY = 86_400


def logs():
    return sorted(Paths().sessions.glob("*"))


@pytest.mark.parametrize(
    "text",
    [
        '{"capture": {"maxDays": 365} "journal": {}}',
        '{"capture": {"maxDays": "a year"}}',
        '{"capture": {"maxDay": 365}}',
        '{"capture": {"keepFor": 365}}',
        '{"captur": {"maxDays": 365}}',
        '{"maxDays": 365}',
        '{"sessions": {"maxDays": 365}}',
        '{"capture": 365}',
        '{"capture": {"maxDays": true}}',
        '{"capture": {"maxDays": 365, "maxDays": 30}}',
        '{"capture": {"max_days": 365}, "capture.maxDays": 30}',
        '{"capture": {"maxDays": 30, "maxDays": "a year"}}',
        '{"capture.retention": 365}',
        '{"capture": {"maxDays": 365}} // café'.encode("cp1252"),
    ],
)
def test_no_session_is_deleted_on_a_default_and_the_user_is_told(agent, project, put, cli, monkeypatch, text):
    agent.turn("Add prices", "Done.")
    (log,) = logs()
    now = time.time()
    os.utime(log, (now - 200 * DAY,) * 2)
    put("agent-memory.json", text)
    assert "no session is deleted" in Agent("claude-code", project, "two").start()
    assert "no session is deleted" in cli("history").stderr + cli("list").stderr
    monkeypatch.setattr(time, "time", lambda: now + 2 * DAY)  # by then the clock's reading is confirmed
    open_store().logs.prune()
    assert log.exists()
    put("agent-memory.json", "{}")
    open_store().logs.prune()
    assert not log.exists()


def test_a_section_given_twice_counts_twice(put):
    put("agent-memory.json", '{"capture": {"maxDays": 365}, "capture": {"maxMegabytes": 500}, "capture": true}')
    assert open_store().settings.capture[1:] == (365, 500)


@pytest.mark.parametrize(
    "text", ['{"capture": {"enabled": "nope"}}', '{"capture": {"enabeld": false}}', '{"capture": ']
)
@pytest.mark.parametrize("whose", ["user", "project"])
def test_nothing_is_captured_on_a_default(agent, put, project, text, whose):
    put("agent-memory.json" if whose == "user" else project / ".opencode/agent-memory.json", text)
    assert "nothing is captured" in agent.start()
    agent.turn("Add prices", "Done.")
    assert logs() == []


def test_no_text_goes_to_the_default_server_in_place_of_an_unreadable_one(configure):
    configure(search={"backend": "openai", "url": "localhost:8080"})
    assert open_store().engine.model is None


def test_a_clock_that_is_ahead_deletes_only_once_it_has_stayed_so_for_a_day(agent, memory, monkeypatch):
    agent.turn("Add prices", "Done.")
    memory.set("gone", "x")
    memory.delete("gone")
    now = time.time()

    def kept_at(days):
        monkeypatch.setattr(time, "time", lambda: now + days * DAY)
        memory.history()
        return len(memory.session_history().sessions), len(memory.history().changes) > 0

    assert [kept_at(days) for days in (400, 400.5, 1, 403, 2)] == [(1, True)] * 5
    assert [kept_at(days) for days in (400, 402)] == [(1, True), (0, False)]


def test_a_clock_that_is_behind_does_not_make_a_session_look_old(agent):
    agent.turn("Add prices", "Done.")
    (log,) = logs()
    true_time = int(time.time()) + 400 * DAY
    os.utime(log, (true_time, true_time))
    agent.turn("Add taxes", "Done.")
    assert log.stat().st_mtime == true_time
