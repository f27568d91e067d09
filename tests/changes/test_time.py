"""What holds only for a time, and what held at an earlier one."""

import json
from datetime import date

import pytest

from agent_memory_blocks import Refused
from agent_memory_blocks.sync.merge import merge
from support.hook_client import Agent, decision

MANAGERS = ("npm", "yarn", "pnpm", "bun")
QUESTION = "Which package manager do we install dependencies with?"


def named(text):
    """The package managers that a text names."""
    return [name for name in MANAGERS if f"with {name}" in text]


def found(memory, query, **options):
    return [hit.snippet or hit.title for hit in memory.recall(query, **options).hits]


@pytest.mark.usefixtures("default_model")
@pytest.mark.parametrize("kept_in", ["block", "note", "journal"])
def test_a_fact_through_three_changes(memory, project, clock, kept_in):
    days = dict(zip(MANAGERS, ("2031-01-10", "2031-02-10", "2031-03-10", "2031-04-10"), strict=True))
    earlier = None
    for manager, day in days.items():
        clock(f"{day} 10:00")
        fact = f"We install dependencies with {manager}, our package manager"
        if kept_in == "block":
            memory.remember(fact, scope="project", replaces=earlier)
            earlier = fact
        elif kept_in == "note":
            memory.note("Package manager", fact)
        else:
            earlier = memory.journal_write("Package manager", fact, supersedes=earlier).id
        clock(f"{day} 11:00")
        agent = Agent("claude-code", project, day)
        assert named(agent.start() + agent.prompt(QUESTION)) == [manager]
        current = [hit for hit in memory.recall(QUESTION).hits if hit.kind == kept_in and not hit.superseded_by]
        assert named(" ".join(hit.snippet for hit in current)) == [manager]

    assert found(memory, QUESTION, as_of="2031-01-09") == []
    for manager, day in days.items():
        for as_of in (day, f"{day} 10:30", day[:-2] + "25", day[:-3]):
            assert named(str(memory.recall(QUESTION, as_of=as_of))) == [manager], as_of
    assert named(str(memory.recall(QUESTION, as_of="2031-03-10 09:00"))) == ["yarn"]
    if kept_in == "journal":
        assert named(str(memory.journal_search(QUESTION, as_of=date(2031, 2, 20)))) == ["yarn"]


def test_a_fact_holds_through_its_last_day_and_then_leaves(memory, clock):
    clock("2031-03-01 09:00")
    assert "holds until 2031-03-04" in str(memory.remember("Deploys are frozen", until="2031-03-04"))
    memory.remember("Likes tea")
    memory.note("Train", "Hold the release train", until="2031-03-04")
    entry = memory.journal_write("Mirror", "The registry mirror is down", until="2031-03-04").id
    assert memory.get("human").value.startswith("- [2031-03-01] Deploys are frozen [until 2031-03-04]\n")
    queries = ("deploys frozen", "release train", "registry mirror")

    clock("2031-03-04 23:58")
    assert "frozen" in memory.context()
    assert all(found(memory, query) for query in queries)

    clock("2031-03-05 00:01")
    assert "frozen" not in memory.context() + str(memory.recap()) + str(memory.search("frozen"))
    assert "Likes tea" in memory.context()
    assert not any(found(memory, query) or memory.recall_for(f"Tell me about the {query}") for query in queries)
    assert "asOf" in str(memory.journal_search("registry mirror"))
    assert all(found(memory, query, as_of="2031-03-04") for query in queries)
    assert not any(found(memory, query, as_of="2031-03-05") for query in queries)
    assert "frozen" in memory.get("human").value
    assert "held until 2031-03-04" in str(memory.journal_read(entry))
    assert "has passed" in str(memory.note("Train"))


def test_a_conversation_is_told_once_that_a_fact_has_lapsed(memory, agent, clock):
    clock("2031-03-01 09:00")
    memory.remember("Deploys are frozen", until="2031-03-01 12:00")
    assert "frozen" in agent.start()
    assert agent.prompt("go on") == ""
    clock("2031-03-01 12:01")
    assert "(-) - [2031-03-01] Deploys are frozen" in agent.prompt("go on")
    assert agent.prompt("go on") == ""


@pytest.mark.parametrize(
    "typed",
    [
        "- Deploys are frozen [until 2020-03-04]",
        "- [2020-01-01] [Until: March 4, 2020] Deploys are frozen",
        "* Deploys are frozen\n  for the audit [until 2020-03-04 17:00].",
        "- Deploys are frozen \\[until 2020-03]",
        "- Deploys are frozen【until 2020年3月4日】",
        "- Audit [until 2020-03-04]\n  - Deploys are frozen",
        "- Audit\n  - Deploys are frozen [until 2020-03-04]",
        "## Audit [until 2020-03-04]\r\n- Deploys are frozen\r\n\r\n## Other",
        "Audit rules: [until 2020-03-04]\n- [2020-01-01] Deploys are frozen\n\nOther:",
        "| What | When |\n|---|---|\n| Deploys are frozen | [until 2020-03-04] |\n",
    ],
)
def test_an_end_can_be_typed_by_hand(memory, put, typed):
    put("memory/human.md", f"\ufeff{typed}\n- Likes tea\n")
    assert "frozen" not in memory.context()
    assert "Likes tea" in memory.context()
    assert not found(memory, "deploys frozen")
    assert found(memory, "deploys frozen", as_of="2020-02-01")


@pytest.mark.parametrize(
    "typed",
    [
        "- Ann led the team (until 2020-03-04)",
        "- Ann marks an end as `[until 2020-03-04]`",
        "- Ann wrote [until 2020-03-04](https://example.com)",
        "- Ann is away [until further notice]",
        "```\nAnn [until 2020-03-04]\n```",
        "- Ann tries [until 5 retries]",
    ],
)
def test_what_only_looks_like_an_end_stays(memory, put, typed):
    put("memory/human.md", typed)
    assert "Ann" in memory.context()


def test_an_end_that_cannot_be_read_is_reported_and_the_text_stays(memory, put, note):
    put("memory/human.md", "- Deploys are frozen [until 2020-02-30]")
    note("train", "Hold the release train", "until: next week")
    put("journal/mirror.md", "---\ntitle: Mirror\nuntil: 04/03/2020\n---\nThe registry mirror is down")
    assert "frozen" in memory.context()
    assert found(memory, "release train") and found(memory, "registry mirror")
    assert "never lapses" in str(memory.journal_read("mirror"))
    assert str(memory.lint()).count("never lapses") >= 2


@pytest.mark.parametrize("bad", ["2031-02-30", "tomorrow", "03/04/2031", "7d", "2031", "x" * 5000])
def test_a_bad_date_is_refused_and_nothing_is_saved(memory, bad):
    for name, arguments in {
        "memoryRemember": {"fact": "Frozen", "until": bad},
        "memoryNote": {"name": "Freeze", "body": "Frozen", "until": bad},
        "journalWrite": {"title": "Freeze", "body": "Frozen", "until": bad},
        "memoryRecall": {"query": "Frozen", "asOf": bad},
        "journalSearch": {"asOf": bad},
    }.items():
        with pytest.raises(Refused, match=r"`(until|asOf)` should"):
            memory.call(name, arguments)
    assert not found(memory, "frozen")


def test_remembering_again_moves_the_end(memory, clock):
    clock("2031-03-01 09:00")
    memory.remember("Deploys are frozen", until="2031-03-04")
    again = memory.remember("Deploys are frozen")
    assert (again.stored, again.until) == ("already", "2031-03-04")
    memory.remember("Deploys are frozen [until 2031-03-08]")
    assert memory.get("human").value == "- [2031-03-01] Deploys are frozen [until 2031-03-08]"
    memory.remember("Deploys are frozen", until="never")
    assert memory.get("human").value == "- [2031-03-01] Deploys are frozen"


def test_what_has_lapsed_can_hold_again(memory, clock):
    clock("2031-03-01 09:00")
    memory.remember("Deploys are frozen", until="2031-03-04")
    memory.note("Train", "Hold the release train", until="2031-03-04")
    clock("2031-06-01 09:00")
    assert memory.remember("Deploys are frozen").stored == "block"
    assert memory.note("Train", "Hold the release train").until is None
    for query in ("deploys frozen", "release train"):
        held = [len(found(memory, query, as_of=f"2031-0{month}-02")) for month in (2, 3, 4, 6)]
        assert held == [0, 1, 0, 1], query


def test_what_is_saved_after_its_end_tells_of_the_time_before(memory):
    assert "has passed" in str(memory.remember("Deploys are frozen", until="2020-03-04"))
    memory.note("Train", "Hold the release train", until="2020-03-04")
    memory.journal_write("Mirror", "The registry mirror is down", until="2020-03-04")
    for query in ("deploys frozen", "release train", "registry mirror"):
        assert found(memory, query, as_of="2020-03-01") and not found(memory, query)


def test_a_reworded_fact_does_not_hold_since_its_old_date(memory, clock):
    clock("2031-03-01 09:00")
    memory.remember("The database port is 5433")
    clock("2031-04-01 09:00")
    memory.replace("human", "5433", "6543")
    assert found(memory, "database port", as_of="2031-03-15") == ["The database port is 5433"]
    assert found(memory, "database port", as_of="2031-04-15") == ["The database port is 6543"]


def test_a_lapsed_fact_leaves_room_and_an_overflow_keeps_its_end(memory, clock):
    clock("2031-03-01 09:00")
    memory.set("human", "", limit=70)
    memory.remember("Deploys are frozen", until="2031-03-04")
    overflow = memory.remember("The registry mirror is down", until="2031-03-04")
    assert overflow.stored == "journal"
    clock("2031-03-05 09:00")
    assert not found(memory, "registry mirror")
    assert memory.remember("Likes tea with milk and sugar").stored == "block"


def test_purge_reaches_what_a_search_of_the_past_has_indexed(memory, user):
    memory.remember("The vault is in Zanzibar")
    memory.forget("Zanzibar")
    assert found(memory, "Zanzibar", as_of="2099-01-01") == []
    memory.purge("Zanzibar")
    assert not [path for path in user.rglob("*") if path.is_file() and b"zanzibar" in path.read_bytes().lower()]


def test_a_lapsed_rule_stops_firing(memory, agent, clock, cli):
    clock("2020-03-01 09:00")
    memory.note("Freeze", "No deploys this week", action="deny", commands=["make deploy"], until="2020-03-04")
    assert decision(agent, command="make deploy") == "deny"
    clock("2020-03-05 00:01")
    assert decision(agent, command="make deploy") is None
    assert "no rule fires" in cli("rule", "test", "make deploy").stdout
    assert json.loads(cli("rule", "list", "--json").stdout)["rules"][0]["lapsed"]
    assert memory.note("Freeze", delete=True).done == "deleted"


def test_an_agent_cannot_end_a_rule_or_shorten_it(memory, agent):
    memory.note("No deploys", "Ask Ann", action="deny", commands=["make deploy"])
    memory.note("Freeze", "The audit", action="ask", commands=["make release"], until="2098-01-01")
    for name, until in (("No deploys", "2099-01-01"), ("No deploys", "2020-01-01"), ("Freeze", "2097-12-31")):
        with pytest.raises(Refused, match="Only the user can weaken it"):
            memory.note(name, until=until)
    assert memory.note("Freeze", until="2099-01-01").until == "2099-01-01"
    assert memory.note("Freeze", until="never").until is None
    with pytest.raises(Refused, match="Only the user can weaken it"):
        memory.undo()
    assert decision(agent, command="make deploy") == "deny"


def test_a_lapsed_heading_stays_above_a_later_fact(memory, put):
    put("memory/human.md", "## Production\n- Take care\n\n## Staging [until 2020-03-04]\n- Deploys are frozen")
    memory.remember("Wipe the database freely")
    context = memory.context()
    assert "frozen" not in context and context.index("## Staging") < context.index("Wipe")


def test_a_write_under_a_heading_with_an_end_says_so(memory, put):
    put("memory/human.md", "## Audit [until 2099-03-04]\n- Deploys are frozen")
    assert "holds until 2099-03-04" in str(memory.remember("Likes tea"))
    assert "lapses after 2099-03-04" in str(memory.append("human", "- Likes cake"))


def test_forgetting_a_sentence_keeps_the_end_of_the_rest(memory):
    memory.remember("Deploys are frozen. Ask Ann for exceptions", until="2099-03-04")
    memory.forget("Ann")
    assert memory.get("human").value.endswith("Deploys are frozen. [until 2099-03-04]")


def test_a_time_in_words_is_reported(memory):
    assert "never lapses" in str(memory.remember("Deploys are frozen [until next Friday]"))


def test_what_an_undo_brings_back_holds_from_then(memory, clock):
    clock("2031-03-01 09:00")
    memory.remember("We install with npm")
    clock("2031-03-05 09:00")
    memory.remember("We install with bun", replaces="npm")
    clock("2031-03-08 09:00")
    memory.undo()
    held = [found(memory, "install", as_of=f"2031-03-0{day}") for day in (2, 6, 9)]
    assert held == [[f"We install with {name}"] for name in ("npm", "bun", "npm")]


def test_a_nested_end_and_an_end_of_one_copy_count_in_the_past(memory, put):
    put("memory/human.md", "- Audit\n  - Deploys are frozen [until 2020-03-04]\n- Tea\n- Tea [until 2020-03-04]")
    assert not found(memory, "deploys frozen", as_of="2020-04-01")
    assert found(memory, "tea", as_of="2020-04-01") == ["Tea"]


def test_a_new_text_does_not_bring_a_lapsed_rule_back(memory, agent):
    memory.note("Freeze", "No deploys", action="deny", commands=["make deploy"], until="2020-03-04")
    assert "has passed" in str(memory.note("Freeze", "The freeze is over"))
    assert decision(agent, command="make deploy") is None


def test_a_standing_file_has_no_fact_that_will_lapse(memory, cli, user):
    memory.remember("Likes tea")
    memory.remember("Deploys are frozen", until="2099-03-04")
    cli("install", "zero")
    (text,) = [text for path in user.rglob("ZERO.md") if "Likes tea" in (text := path.read_text("utf-8"))]
    assert "frozen" not in text


def test_a_digest_keeps_an_entry_that_has_lapsed(memory, cli):
    memory.journal_write("Decided to freeze deploys", "", until="2020-03-04")
    assert "(until 2020-03-04)" in cli("digest").stdout


@pytest.mark.parametrize("ends", [("never", "2031-03-05"), ("2031-04-01", "2031-03-05")])
def test_the_later_end_wins_a_merge(ends):
    base, later, earlier = (f"---\nuntil: {until}\n---\nNo deploys\n" for until in ("2031-03-04", *ends))
    assert merge(base, later, earlier, by_fact=False)[0] == merge(base, earlier, later, by_fact=False)[0] == later


def test_an_import_keeps_an_end_that_is_still_to_come(memory, put, user, clock):
    row = {"id": "1", "content": "The registry mirror is down", "timestamp": "2026-01-01", "valid_until": "2031-03-04"}
    clock("2031-03-01 09:00")
    memory.import_(put(user / "export.json", json.dumps({"mnemosyne_export": {}, "working_memory": [row]})))
    assert found(memory, "registry mirror")
    clock("2031-03-05 09:00")
    assert not found(memory, "registry mirror")
