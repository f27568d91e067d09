"""`lint`, `stale`, `sleep` and `digest`."""

import json
import os
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from agent_memory_blocks.base.paths import Paths
from support import files_under, git

pytestmark = pytest.mark.usefixtures("default_model")


def today():
    return f"{datetime.now(UTC).astimezone():%Y-%m-%d}"


def kinds(cli, *options, expect=1, group="problems"):
    found = json.loads(cli("lint", "--json", *options, expect=expect).stdout)[group]
    return sorted((os.path.basename(problem["path"]), problem["kind"]) for problem in found)


def test_lint_finds_each_kind_changes_nothing_and_fixes_undoably(cli, note, put, home, memory):
    put("memory/human.md", "---\ndescription: Who: me\n---\n- Likes tea\n- [2026-01-01] likes tea.\n")
    put("memory/big.md", "---\nlimit: 5\n---\nToo long, with ghp_" + "aB3dE5" * 6)
    note("a", "Always squash commits before merging. See [[b]], [[gone]] and `[[code]]`.", "topics: [workfow]")
    note("b", "Never squash commits before merging.", "topics: [workflow]\nseverity: huge")
    note("c", "Use the staging bucket.", "name: How to deploy")
    note("d", "use the  staging bucket", "name: How to deploy\ntopics: [testing]")
    before = files_under(home)
    left = [
        ("a.md", "dead-link"),
        ("b.md", "contradiction"),
        ("b.md", "header"),
        ("big.md", "over-limit"),
        ("big.md", "secret"),
    ]
    mendable = [("a.md", "unknown-topic"), ("d.md", "duplicate"), ("human.md", "duplicate"), ("human.md", "header")]
    assert kinds(cli) == sorted(left + mendable)
    assert kinds(cli, group="suggestions") == [("c.md", "suggestion")]
    assert files_under(home) == before
    assert kinds(cli, "--fix") == left
    assert memory.note("c").topics == ["deployment", "testing"]
    assert memory.get("human").value == "- [2026-01-01] likes tea."
    for _ in range(6):
        memory.undo()
    assert {path: data for path, data in files_under(home).items() if path in before} == before


def test_lint_passes_rules_that_only_look_alike(cli, note, memory):
    note("a", "Never use npm in CI.")
    note("b", "Always use pnpm in CI.")
    memory.set("project", "## API\n- Run make\n\n## Web\n- Run make\n- Use pnpm, not npm")
    assert kinds(cli, expect=0) == []


def test_stale_names_what_the_repository_no_longer_has(cli, memory, note, put, project):
    put(project / "src/cart.py", "def add_item(): ...\n")
    put(project / "Makefile.old", "")
    git(project, "add", ".")
    git(project, "commit", "-qm", "Cart")
    said = "`add_item` is in src/cart.py and/or `cart.py`; Node.js, https://example.com/a/b.py and Makefile.old."
    memory.remember(said, scope="project")
    memory.remember("Keeps `otherThing` in lib/other.py elsewhere")
    assert "Nothing is stale" in cli("stale").stdout
    git(project, "rm", "-q", "Makefile.old")
    git(project, "mv", "src/cart.py", "src/basket.py")
    put(project / "src/basket.py", "def add_items(): ...\n")
    note("n", "Text.", "verify: [{kind: symbol, value: Cart}, {kind: path, value: src/basket.py}]")
    found = json.loads(cli("stale", "--json", expect=1).stdout)["stale"]
    assert {each["value"] for each in found} == {"add_item", "src/cart.py", "cart.py", "Makefile.old", "Cart"}


def test_sleep_merges_makes_room_asks_and_then_has_nothing_to_do(memory, put, home, user):
    dated = [f"- [2026-01-{day:02}] Station {day} has platform {day * 37}" for day in range(20, 0, -1)]
    value = "\n".join(["- [2025-01-01] Never deploy on Fridays", *dated, dated[0]])
    memory.set("project", value, limit=len(value))
    memory.set("preferences", "- Always deploy on Fridays\n- Prefers short answers\n- Likes brief, short answers")
    put("memory/persona.md", "---\nread_only: true\n---\n- Be kind\n- Be kind\n")
    before = files_under(user)
    planned = memory.sleep(dry_run=True)
    assert all(files_under(user)[path] == data for path, data in before.items())
    slept = memory.sleep()
    assert slept.merged == planned.merged
    assert slept.moved == planned.moved
    now = memory.get("project")
    assert now.chars <= 0.75 * now.limit
    assert "Never deploy" in now.value
    assert now.value.count("Station 20 ") == 1
    assert "Station 1 has" not in now.value
    assert memory.recall("Station 1 platform 37").hits[0].kind == "journal"
    asked = [(each.kind, *(said.text[:7] for said in each.between)) for each in slept.decide]
    assert {("contradiction", "Always ", "Never d"), ("near-duplicate", "Prefers", "Likes b")} <= set(asked)
    after = files_under(home)
    assert memory.sleep().merged == []
    assert memory.sleep().moved == []
    assert files_under(home) == after
    memory.undo("project")
    memory.undo("project")
    assert memory.get("project").value == value


def test_sleep_keeps_what_gives_a_text_its_meaning(memory, note):
    for name, title in (("a", "Staging database"), ("b", "Billing dashboard")):
        note(name, "Read-only; ask for access.", f"name: {title}")
    note("c", "See [[b]].")
    value = "## Web\n- Port is 3000\n\n## API\n- Port is 8080\n- Never log bodies"
    memory.set("project", value, limit=len(value))
    for _ in range(2):
        memory.sleep()
        memory.undo("project")
    assert memory.stats().notes == 3
    bodies = sorted(memory.journal_read(entry.id).body for entry in memory.journal_search().entries)
    assert bodies == ["## API\n- Port is 8080", "## Web\n- Port is 3000"]


@pytest.fixture
def old_session(agent):
    agent.turn("Why is checkout slow?", "The root cause was a missing index.")
    os.utime(next(Paths().sessions.glob("*")), (time.time() - 80 * 86_400,) * 2)


def test_an_old_session_is_summed_up_once_and_outlives_its_log(old_session, memory):
    assert len(memory.sleep().condensed) == 1
    assert memory.sleep().condensed == []
    next(Paths().sessions.glob("*")).unlink()
    (hit,) = memory.recall("checkout slow").hits
    assert "missing index" in memory.journal_read(hit.id).body


@pytest.mark.parametrize(
    "reply", [{"choices": [{"message": {"content": "An index was added."}}]}, {"choices": []}, 500]
)
def test_a_summary_server_writes_it_and_any_failure_leaves_the_plain_one(reply, old_session, memory, configure):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(reply if reply == 500 else 200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    asked = []
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        configure(summaries={"url": f"http://127.0.0.1:{server.server_port}/v1", "model": "m"})
        warnings = memory.sleep().warnings
    body = memory.journal_read(memory.journal_search().entries[0].id).body
    assert asked[0][0] == "/v1/chat/completions"
    assert b"missing index" in asked[0][1]
    assert body == "An index was added." if "An index" in str(reply) else (warnings and "root cause" in body)


@pytest.mark.parametrize("wait", ["0", "600"])
def test_a_busy_summary_server_is_asked_again_if_there_is_time(wait, old_session, memory, configure):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            agents.append(self.headers["User-Agent"])
            self.send_response(429 if len(agents) == 1 else 200)
            self.send_header("Retry-After", wait)
            self.end_headers()
            summary = {"choices": [{"message": {"content": "An index was added."}}]}
            self.wfile.write(json.dumps({"error": {"message": "Slow down"}} if len(agents) == 1 else summary).encode())

    agents = []
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        configure(summaries={"url": f"http://127.0.0.1:{server.server_port}/v1", "model": "m"})
        warnings = memory.sleep().warnings
        server.shutdown()
    body = memory.journal_read(memory.journal_search().entries[0].id).body
    assert body == "An index was added." if wait == "0" else any('429 ("Slow down")' in each for each in warnings)
    assert [agent.partition("/")[0] for agent in agents] == ["agent-memory"] * (2 if wait == "0" else 1)


def test_a_digest_of_daily_logs(cli, put, user):
    lines = ["# Day", "- migration INCOMPLETE", "- had lunch with the team", "- root cause: stale DNS cache", "```"]
    lines += [
        "TODO: decided in code",
        "```",
        "- [ ] write the changelog",
        "- 决定改用 SQLite",
        "- [x] write the changelog",
    ]
    put(user / f"logs/{today()}.md", "\r\n".join(lines))
    put(user / "logs/2020-01-01.md", "- decided long ago")
    items = json.loads(cli("digest", user / "logs", "--json").stdout)["items"]
    assert [(item["type"], item["text"], item["source"][11:]) for item in items] == [
        ("finding", "root cause: stale DNS cache", "md:4"),
        ("decision", "决定改用 SQLite", "md:9"),
        ("action", "migration INCOMPLETE", "md:2"),
        ("done", "write the changelog", "md:10"),
        ("other", "had lunch with the team", "md:3"),
    ]
    assert "long ago" in cli("digest", user / "logs", "--since", "2020", "--until", "2020").stdout
    cli("digest", "--since", "soon", expect=2)


def test_a_digest_of_the_journal_and_sessions(cli, memory, agent):
    entry = memory.journal_write("SQS over Kafka", "Nobody runs brokers.\n\nTODO: set the alarms", "decision").id
    agent.turn("Why is checkout slow?", "It turned out that an index was missing.")
    agent.shell("make", error="No rule")
    said = cli("digest").stdout
    assert f"## Decisions\n\n- SQS over Kafka: Nobody runs brokers. ({today()}, journal {entry})" in said
    assert "index was missing" in said.partition("## Findings")[2].partition("##")[0]
    assert all(text in said.partition("## Open actions")[2] for text in ("set the alarms", "make: No rule"))
