"""What holds when, as relations are stored."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.base import dates
from support import files_under, make_repository

TOKEN = "ghp_" + "aB3dE5" * 6


def day(offset):
    return (dates.now().date() + timedelta(days=offset)).isoformat()


def test_a_new_object_ends_the_earlier_one_and_each_day_has_one(memory, objects):
    memory.relate("api", "uses", "pip", since=date(2025, 1, 1))
    memory.relate("api", "uses", "uv", since="2025-03")
    reply = memory.relate("API", "Uses", "pdm", since="2025-06-10")
    assert 'Ended: "api" "uses" "uv" (since 2025-03, until 2025-06-09)' in str(reply)
    days = ["2024-12-31", "2025-02-28", "2025-03-01", "2025-06-09 23:59", "2025-06-10 00:00", "2025-06-10", None]
    assert [objects(as_of=each) for each in days] == [[], ["pip"], ["uv"], ["uv"], ["pdm"], ["pdm"], ["pdm"]]


@pytest.mark.parametrize("times", [(None, None, None), (0, 0, 0), (None, 0, 0), (0, None, 0), (-3, -3, -3)], ids=str)
def test_the_last_of_several_changes_on_one_day_holds(memory, objects, times):
    for tool, offset in zip(("uv", "pdm", "uv"), times, strict=True):
        reply = memory.relate("api", "uses", tool, since=None if offset is None else day(offset))
        assert objects() == objects(as_of=day(0)) == [tool]
    assert [each.object for each in reply.ended] == ["pdm"]


def test_an_earlier_fact_takes_its_place_in_the_past(memory, objects):
    memory.relate("api", "uses", "pip", since="2024-01-01")
    memory.relate("api", "uses", "pdm", since="2025-06-01")
    reply = memory.relate("api", "uses", "uv", since="2025-01-01")
    assert (reply.until, reply.ended[0].until) == ("2025-05-31", "2024-12-31")
    assert 'What holds now: "api" "uses" "pdm"' in str(reply)
    assert [objects(as_of=each) for each in ("2024-06", "2025-02", None)] == [["pip"], ["uv"], ["pdm"]]


def test_a_future_change_waits_for_its_day(memory, objects):
    memory.relate("api", "uses", "uv")
    assert memory.relate("api", "uses", "pdm", since=day(10)).ended[0].until == day(9)
    assert (objects(), objects(as_of=day(10))) == (["uv"], ["pdm"])
    assert [hit.snippet for hit in memory.recall("api uses").hits] == ["api uses uv"]


def test_the_same_triple_again_changes_nothing_and_may_come_back_later(memory, objects, file):
    memory.relate("api", "uses", "uv", since="2025-01-01")
    before = file.read_bytes()
    for since in (None, "2025-01-01", "2025-02-01"):
        reply = memory.relate("Api", "uses", "UV", since=since)
        assert (reply.done, reply.since, file.read_bytes()) == ("unchanged", "2025-01-01", before)
    memory.relate("api", "uses", "pdm", since="2025-03-01")
    memory.relate("api", "uses", "uv", since="2025-05-01")
    assert [objects(as_of=f"2025-0{month}") for month in (2, 4, 6)] == [["uv"], ["pdm"], ["uv"]]
    assert memory.relate("api", "uses", "uv", since="2025-01-01").done == "unchanged"


def test_several_objects_hold_until_one_replaces_them(memory, objects):
    for language in ("English", "Spanish", "Norwegian"):
        memory.relate("dana", "speaks", language, since="2020-01-01", replaces=False)
    memory.relate("dana", "speaks", "Spanish", since="2020-01-01", until="2021-01-01")
    assert objects("dana") == ["English", "Norwegian"]
    reply = memory.relate("dana", "speaks", "English")
    assert (reply.since, [each.object for each in reply.ended]) == ("2020-01-01", ["Norwegian"])
    assert objects("dana") == ["English"]


def test_until_ends_a_relation_and_its_day_counts_in_full(memory, objects, file):
    memory.relate("api", "uses", "uv", since="2025-01-01")
    assert memory.relate("api", "uses", "uv", until=day(0)).done == "changed"
    assert (objects(), objects(as_of=day(1))) == (["uv"], [])
    memory.relate("api", "uses", "uv", until="2025-02-01")
    assert file.read_text() == "- api -> uses -> uv (since 2025-01-01, until 2025-02-01, replaces earlier)\n"
    assert (objects(), objects(as_of="2025-02-01")) == ([], ["uv"])
    assert "At other times" in str(memory.graph("api"))
    with pytest.raises(Refused, match="before the `since`"):
        memory.relate("api", "uses", "uv", until="2024-01-01")
    assert memory.relate("api", "uses", "uv", until=day(5)).done == "added"
    assert (objects(), objects(as_of="2025-03")) == (["uv"], [])


def test_something_that_is_over_does_not_end_what_holds(memory, objects, put):
    put("memory/relations/mine.md", "- api -> uses -> pdm")
    assert memory.relate("api", "uses", "pip", until="2020-01-01").since is None
    assert memory.relate("api", "uses", "uv", since="2021-01", until="2021-06").ended == []
    assert objects() == ["pdm"]


def test_a_project_replaces_a_global_relation_only_for_itself(memory, objects, user, configure):
    memory.relate("dana", "indents with", "tabs", since="2020-01", scope="global")
    assert memory.relate("dana", "indents_with", "spaces").ended[0].scope == "global"
    with Memory(make_repository(user / "other")) as other:
        assert (objects("dana"), objects("dana", of=other)) == (["spaces"], ["tabs"])
        configure(blocks={"global": False})
        assert objects("dana", of=other) == []
        with pytest.raises(Refused, match="switched off"):
            other.relate("a", "b", "c", scope="global")


def test_concurrent_writers_lose_nothing_and_leave_one_object(memory, objects, cli, file):
    with ThreadPoolExecutor(6) as pool:
        processes = [pool.submit(cli, "relate", "api", "uses", f"process {number}") for number in range(2)]
        list(pool.map(lambda number: memory.relate("api", "uses", f"thread {number}"), range(12)))
        for process in processes:
            process.result()
    assert (len(objects()), len(file.read_text().splitlines())) == (1, 14)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"since": "2026-02-30"}, "`since` should be a date that exists"),
        ({"until": "soon"}, "`until` should be a date"),
        ({"since": "2026-03-04", "until": "2026-03-03"}, "is before `since`"),
        ({"object": "x" * 1_001}, "at most 1,000 characters"),
        ({"subject": " \n"}, "must not be empty"),
        ({"object": TOKEN}, "secret"),
        ({"predicate": "password", "object": "hK9$mPq2vLx7"}, "secret"),
    ],
    ids=["no such day", "no date", "order", "long", "blank", "token", "password"],
)
def test_a_refusal_says_why_and_writes_nothing(memory, user, arguments, says):
    before = files_under(user)
    with pytest.raises(Refused, match=says):
        memory.relate(**{"subject": "db", "predicate": "uses", "object": "uv"} | arguments)
    assert files_under(user) == before


@pytest.mark.parametrize("time", ["0001-01-01", "1900-01", "9999-12-31", "9999-12-31T23:59:59Z"])
def test_far_dates_work_everywhere(memory, objects, time):
    memory.relate("api", "uses", "uv", since="0001-01-01", until="9999-12-31")
    assert str(memory.relate("api", "uses", "pdm", since=time)).startswith("Saved")
    assert objects(as_of=time) == ["pdm"]
    assert len(memory.recall("api uses").hits) == 1


def test_undo_takes_a_change_back_in_one_step(memory, objects, file):
    memory.relate("api", "uses", "uv")
    memory.relate("api", "uses", "pdm")
    assert "pdm" in memory.undo().removed[0]
    assert objects() == ["uv"]
    memory.remember("Likes tea")
    memory.undo("relations")
    assert not file.exists()
    assert "tea" in memory.get("human").value
    memory.revert("relations", memory.history("relations").changes[2].version)
    assert objects() == ["pdm"]


@pytest.mark.parametrize("scope", ["project", "global"])
def test_an_end_holds_however_the_relation_was_stored(memory, objects, scope):
    memory.relate("api", "uses", "uv", since="2025-03-01")
    memory.relate("api", "uses", "uv", since="2025-04-01", scope=scope)
    assert memory.relate("api", "uses", "uv", until="2025-06-01").warnings == []
    memory.relate("web", "uses", "npm", since="2025-03-01", scope=scope)
    assert memory.relate("web", "uses", "npm", since="2025-01-01", until="2025-06-01").until == "2025-06-01"
    assert (objects(), objects("web")) == ([], [])
    assert (objects(as_of="2025-06-01"), objects("web", "2025-02")) == (["uv"], ["npm"])


@pytest.mark.parametrize("since", [None, "2025-06-10"])
def test_the_reply_tells_how_to_keep_both(memory, objects, since):
    assert "replaces" not in str(memory.relate("api", "uses", "redis", since="2025-01-01"))
    assert "relate the ended one again with replaces false" in str(memory.relate("api", "uses", "kafka", since=since))
    memory.relate("api", "uses", "redis", replaces=False)
    assert objects() == ["kafka", "redis"]


def test_never_is_no_end_and_takes_one_away(memory, objects, file):
    assert memory.relate("api", "uses", "uv", until="Never").until is None
    memory.relate("api", "uses", "uv", until=day(3))
    assert memory.relate("api", "uses", "uv", until="never").done == "changed"
    assert objects(as_of=day(9)) == ["uv"]
    assert "until" not in file.read_text()
