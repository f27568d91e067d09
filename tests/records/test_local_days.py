"""Days are the user's own. Stored instants stay in UTC."""

import json
import sys
from datetime import datetime, timedelta, timezone

import pytest

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="TZ is not read there"),
    pytest.mark.usefixtures("default_model"),
]


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Auckland"])
def test_a_daily_log_is_found_on_its_own_day_in_any_zone(cli, put, user, zone):
    for day in (13, 14, 15):
        put(user / f"logs/2026-02-{day}.md", f"Worked on ticket {day}")
    cli("import", user / "logs", TZ="Europe/Berlin")
    assert "Added nothing" in cli("import", user / "logs", TZ=zone).stdout
    for options in (["February 14, 2026"], ["--since", "2026-02-14", "--until", "2026-02-14"]):
        said = cli("journal", "search", *options, TZ=zone).stdout
        assert "(2026-02-14) Log of 2026-02-14" in said.partition("\n")[0]
    assert "Log of 2026-02-15" not in said


def test_an_evening_belongs_to_its_local_day(cli, put, monkeypatch):
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    put("journal/a.md", "---\ntitle: Chose cents\ncreated: 2026-07-01T05:20:00Z\ntags: [decision]\n---\n")
    for options in (
        ["--until", "2026-06"],
        ["--since", "2026-06-30 22:00", "--until", "2026-06-30"],
        ["June 30, 2026"],
    ):
        assert "(2026-06-30) Chose cents" in cli("journal", "search", *options).stdout
    assert "Chose" not in cli("journal", "search", "--since", "2026-07-01").stdout
    assert "2026-06-30" in cli("recall", "cents").stdout
    assert "(2026-06-30, journal a)" in cli("digest", "--since", "2026-06-30", "--until", "2026-06-30").stdout
    assert json.loads(cli("journal", "read", "a", "--json").stdout)["created"] == "2026-07-01T05:20:00.000Z"


@pytest.mark.parametrize("hours", [-12, 14])
def test_remember_stamps_the_local_day(cli, hours):
    """At any moment, one of these two zones is on another day than UTC."""
    zone = timezone(timedelta(hours=hours))
    before = datetime.now(zone)
    cli("remember", "Likes tea", TZ=f"LOC{-hours}")
    assert any(f"[{now:%Y-%m-%d}]" in cli("get", "human").stdout for now in (before, datetime.now(zone)))
