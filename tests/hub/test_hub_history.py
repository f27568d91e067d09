"""The audit log, reverts and purges."""

import itertools

import pytest

from agent_memory_blocks import Refused
from agent_memory_blocks.operations.team.items import mute, team_items
from agent_memory_blocks.servers.hub.database import connect
from support import titles
from support.hub import change

FACT = "facts/project/a.md"


def revert(hub, token, space, version):
    return hub.send("POST", f"/v1/spaces/{space}/reverts", token, {"version": version})


def test_each_change_is_logged_and_can_be_reverted_while_later_ones_stay(hub, space, admin, ann):
    texts = [None, "- One\n\n- Two\n", "- Uno\n\n- Two\n", "- Uno\n\n- Two\n\n- Three\n"]
    edits = (change(FACT, text, base) for base, text in itertools.pairwise(texts))
    hub.write(ann.token, space, *edits)
    log = hub.ask(admin, f"spaces/{space}/log?path={FACT}")["changes"][::-1]
    assert [(each["author"], each["text"]) for each in log] == [(ann.name, text) for text in texts[1:]]
    assert log[0]["time"] < log[1]["time"] < log[2]["time"]
    reverted = revert(hub, admin, space, log[1]["version"]).body
    assert (reverted["action"], reverted["author"]) == ("revert", hub.ask(admin, "me")["user"])
    ann.memory.sync()
    assert ann.facts() == ["- One", "- Three", "- Two"]
    assert "taken back already" in revert(hub, admin, space, log[1]["version"]).body["error"]
    assert "changed again later" in revert(hub, admin, space, log[0]["version"]).body["error"]
    removal = hub.write(admin, space, change(FACT, None, reverted["text"]))[0]["file"]["version"]
    assert not hub.search(admin, "three")
    revert(hub, admin, space, removal)
    assert [hit["snippet"] for hit in hub.search(admin, "three", limit=1)] == ["Three"]


def test_a_purge_reaches_the_log_the_index_and_every_client(hub, space, admin, ann, bob, member):
    ann.memory.remember("The customer is Zorblax Industries", scope="team")
    ann.memory.replace("project", "customer", "client", scope="team")
    ann.memory.append("zorblax-industries", "- Pays late", scope="team")
    note = ann.memory.note("Zorblax Industries outage", "Call ZORBLAX\nindustries first.", scope="team")
    ann.memory.journal_write("Contract", "Signed with Zorblax Industries.", scope="team")
    people = [ann, bob, member("rae", "reader")]
    for person in people:
        person.memory.sync()
        assert person.memory.recall("Zorblax").hits and "Zorblax" in person.memory.context()
    bob.network.set("down")
    bob.memory.note(note.id, "Call Zorblax Industries first, by phone.", scope="team")
    bob.network.set("up")
    hub.search(admin, "client")
    with connect(hub.database) as sql:
        query = "SELECT embedding::text FROM chunks JOIN items ON items.id = item_id WHERE stems LIKE '%zorblax%'"
        vectors = [vector for (vector,) in sql.execute(query) if vector]
    preview = hub.ask(admin, f"spaces/{space}/purges", {"text": "Zorblax Industries", "dryRun": True})
    assert (len(preview["files"]), preview["versions"], "Zorblax" in hub.everything_stored()) == (4, 5, True)
    hub.ask(admin, f"spaces/{space}/purges", {"text": "Zorblax Industries"})
    for person in people:
        assert person.memory.sync().purges == 1
        assert person.holders("zorblax") == []
        assert person.facts() == ["The client is PURGED"]
        assert f"{ann.name}] The client is PURGED" in person.memory.context()
        assert person.memory.sync().purges == 0
    assert "by phone" in hub.search(admin, "outage call")[0]["snippet"]
    stored = hub.everything_stored()
    assert "zorblax" not in stored.lower()
    assert sum(vector in stored for vector in vectors) < len(vectors) / 2  # lines without the text are the same


def test_a_purged_text_stays_out_until_an_admin_lifts_that(hub, space, admin, ann):
    ann.memory.remember("Quuxley is my cat")
    hub.ask(admin, f"spaces/{space}/purges", {"text": "Quuxley"})
    version = hub.ask(admin, f"spaces/{space}/log")["changes"][0]["version"]
    assert "an admin has purged" in str(ann.memory.remember("Ask Quuxley", scope="team"))
    ann.memory.sync()
    assert ann.facts() == ["Ask PURGED"]
    assert "Quuxley is my cat" in ann.memory.context()
    assert [revert(hub, token, space, version).status for token in (ann.token, admin, admin)] == [403, 200, 422]
    ann.memory.remember("Thank Quuxley", scope="team")
    assert ann.facts() == ["Ask PURGED", "Thank Quuxley"]


@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_whole_file_is_purged_and_a_late_edit_does_not_bring_it_back(is_renamed, hub, space, admin, ann):
    note = ann.memory.note("Wumpus layoffs", "Wumpus closes in May.", scope="team")
    ann.network.set("down")
    ann.memory.note(note.id, "Wumpus closes in June.", scope="team")
    ann.network.set("up")
    if is_renamed:
        hub.ask(admin, f"spaces/{space}/purges", {"text": "Wumpus"})
    hub.ask(admin, f"spaces/{space}/purges", {"path": next(iter(hub.texts(admin, space)))})
    ann.memory.sync()
    assert hub.texts(admin, space) == {}
    assert ann.holders("wumpus") == []
    assert "wumpus" not in hub.everything_stored().lower()


def test_a_users_own_purge_removes_what_waits_and_names_what_the_hub_has(ann):
    entry = ann.memory.journal_write("Frobnitz", "It is on the hub.", scope="team")
    ann.network.set("down")
    ann.memory.remember("Frobnitz is waiting", scope="team")
    report = ann.memory.purge("Frobnitz", dry_run=False)
    assert [place.endswith(f"{entry.id}.md") for place in report.left] == [True]
    assert ann.facts() == ["PURGED is waiting"]
    assert titles(ann.memory.journal_search("Frobnitz")) == ["Frobnitz"]
    with pytest.raises(Refused, match="hub purge --path journal/"):
        ann.memory.purge(entry.id, dry_run=False)


def test_a_purge_changes_no_more_than_it_must_and_names_the_rules_that_it_does(hub, space, admin, ann):
    ann.memory.note("No force push", "Never.", action="deny", commands=["git push --force"], scope="team")
    ann.memory.remember("Ann does the planning", scope="team")
    hub.write(admin, space, change("notes/a.md", "One\n"), change("facts/notes/a.md", "- Two\n"))
    route = f"spaces/{space}/purges"
    for wanted in (*({"text": text} for text in ("Ann", "deny", "commands", "@project")), {"path": "notes/a.md"}):
        assert hub.ask(admin, route, wanted)["rules"] == []
    ann.memory.sync()
    assert (ann.facts(), ann.verdict("git push -f")) == (["PURGED does the planning"], "deny")
    assert hub.write(admin, space, change("facts/notes/a.md", "- Three\n", "- Two\n"))[0]["status"] == "applied"
    preview = hub.ask(admin, route, {"text": "--force", "dryRun": True})
    assert "git push --force" in preview["files"][preview["rules"][0]]


def test_a_purged_name_leaves_every_file_name_and_links_and_mutes_follow(hub, space, admin, ann):
    titles = [
        "2026-03-04 Vandelay Industries outage",
        "What we learned from the contract talks with Vandelay Industries",
    ]
    notes = [ann.memory.note(title, "Call first.", scope="team") for title in titles]
    mute(ann.store, notes[0].id)
    entry, marker = "---\ntitle: Latex\n---\nBuy latex.\n", "---\ntitle: No\nretracts: vandelay-industries-deal\n---\n"
    hub.write(admin, space, change("journal/vandelay-industries-deal.md", entry), change("journal/no.md", marker))
    with connect(hub.database) as sql:
        sql.execute("ANALYZE")
        hub.ask(admin, f"spaces/{space}/purges", {"text": "Vandelay Industries"})
        assert not sql.execute(
            "SELECT FROM pg_stats s WHERE schemaname = 'hub' AND s::text ILIKE '%vandelay%'"
        ).rowcount
    ann.memory.sync()
    assert ann.holders("vandelay") == [] and "vandelay" not in hub.everything_stored().lower()
    assert "latex" not in str(hub.search(admin, "latex")).lower()
    assert [item.text for item in team_items(ann.store) if item.muted] == ["2026-03-04 PURGED outage"]


def test_purging_a_name_twice_loses_no_file(hub, space, admin):
    for text in ("First\n", "Second\n"):
        hub.write(admin, space, change("notes/initech.md", text), change(FACT, "- İstanbul Corp\n"))
        hub.ask(admin, f"spaces/{space}/purges", {"text": "initech"})
        revert(hub, admin, space, hub.ask(admin, f"spaces/{space}/log")["changes"][0]["version"])
    hub.ask(admin, f"spaces/{space}/purges", {"text": "İstanbul Corp"})
    assert sorted(hub.texts(admin, space).values()) == ["- PURGED\n", "First\n", "Second\n"]


def test_a_purge_is_not_reported_while_an_unsent_edit_has_the_text(hub, space, admin, ann):
    ann.memory.remember("Globex pays late", scope="team")
    ann.network.set("down")
    ann.memory.replace("project", "late", "early", scope="team")
    ann.network.set("up")
    hub.ask(admin, f"spaces/{space}/purges", {"text": "Globex"})
    pulled = ann.memory.sync("pull")
    assert pulled.purges == 0 and "may still be in" in pulled.warnings[0]
    assert ann.memory.sync().purges == 1
    assert (ann.facts(), ann.holders("globex")) == (["PURGED pays early"], [])


def test_a_users_own_purge_stops_a_write_that_got_no_answer(hub, ann):
    ann.network.set("silent")
    ann.memory.remember("Hooli is buying us", scope="team")
    assert ann.memory.purge("Hooli", dry_run=False).left == []
    ann.network.set("up")
    ann.memory.sync()
    assert ann.holders("hooli") == [] and "Hooli" not in hub.everything_stored()


def test_a_users_own_purge_reaches_the_reports_of_conflicts(ann, bob):
    ann.memory.remember("Deploys go through Fly", scope="team")
    bob.memory.sync()
    ann.memory.replace("project", "Fly", "Render", scope="team")
    bob.memory.replace("project", "Fly", "Dunderhost", scope="team")
    bob.memory.forget("Dunderhost", label="project", scope="team")
    assert "Dunderhost" in str(bob.status.notices)
    bob.memory.purge("Dunderhost", dry_run=False)
    assert bob.holders("dunderhost") == []


def test_a_name_that_ends_with_a_full_stop_leaves_the_names_of_blocks(hub, space, admin):
    hub.write(admin, space, change("facts/initrode-inc/a.md", "- Initrode Inc. pays late\n"))
    hub.ask(admin, f"spaces/{space}/purges", {"text": "Initrode Inc."})
    assert "initrode" not in hub.everything_stored().lower()
