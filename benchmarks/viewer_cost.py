"""How long each page of the viewer takes to show, in Chromium, with a large store of real sessions."""

import itertools
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from statistics import median
from unittest import mock
from urllib.request import Request, urlopen

from playwright.sync_api import sync_playwright

import corpus
import histories
from agent_memory_blocks import Memory
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.service.opening import open_store
from real_work import HOST, read_events

ENTRIES, SESSIONS, NOTES, RULES, RELATIONS = 10_000, 500, 200, 30, 200
RUNS, TARGET_MS = 5, 500
# The server's first work in the background is over by then.
WARM_UP_SECONDS = 20
# Resolves once the page has its heading, nothing on it is loading, and it has been painted.
UNTIL_SHOWN = """() => new Promise((resolve) => {
  const look = () => document.querySelector("h1") && !document.querySelector(".loading")
    ? requestAnimationFrame(() => resolve(performance.now())) : setTimeout(look, 5)
  look()
})"""


def write_entries(folder, home):
    (home / "journal").mkdir(parents=True)
    for number in range(ENTRIES):
        title, body = corpus.entry(number)
        created = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=50 * number)
        text = f"---\ntitle: {title}\ncreated: '{created.isoformat()}'\nproject: '{folder}'\n---\n{body}\n"
        (home / "journal" / f"{created:%Y%m%d-%H%M%S}-000-{number:06x}.md").write_text(text, encoding="utf-8")


def capture_sessions(store, path):
    """The real conversations, and then copies of them under other ids, up to the wanted number."""
    events = read_events(path, store.project.root)
    sessions = [list(group) for _, group in itertools.groupby(events, lambda event: event["session_id"])]
    for number, session in zip(range(SESSIONS), itertools.cycle(sessions)):
        for payload in session:
            event = HOST.parse(payload | {"cwd": str(store.project.root), "session_id": f"session-{number:03}"})
            with mock.patch("agent_memory_blocks.sessions.redact.time") as clock:
                clock.time.return_value = datetime.fromisoformat(payload["time"]).timestamp()
                HookStore.of(store).capture(event)


def build(data, folder, home):
    path = data / "sessions/entire-cli.jsonl"
    histories.build(folder, histories.read_commits(path.with_suffix(".commits.jsonl")))
    histories.git(folder, "checkout", "-q", "-f", "main")
    write_entries(folder, home)
    corpus.write_long_notes(home, NOTES)
    (folder / ".agent-memory").mkdir()
    with Memory(folder, home) as memory:
        for number in range(RULES):
            memory.note(f"Rule {number}", "It broke the build.", action="deny", commands=[f"tool{number} --force"])
            memory.remember(corpus.entry(number)[1], scope=("project", "global", "team")[number % 3])
        for number in range(RELATIONS):
            memory.relate(f"service {number // 4}", "calls", f"service {number * 7 % 53}", replaces=False)
    store = open_store(folder, home)
    capture_sessions(store, path)
    store.reindex()
    store.close()


def addresses(read):
    sessions = [each for page in range(1, 18) for each in read(f"sessions?page={page}")["items"]]
    longest = max(sessions, key=lambda session: session["turnCount"])
    return {
        "Blocks": "blocks",
        "Search, with no words": "search",
        "Search": "search?q=why+does+the+checkpoint+test+fail",
        "Search, its last page": "search?page=100000",
        "Notes and rules": "notes",
        "A note": "note?folder=global&id=long-1",
        "Journal": "journal",
        "An entry": f"entry?id={read('search?kind=journal')['items'][0]['id']}",
        "Inbox": "inbox",
        "Sessions": "sessions",
        "Sessions, searched": "sessions?q=fix+the+tests",
        f"The longest session, of {longest['turnCount']} turns": f"session?id={longest['id']}",
        "A commit": f"commit?id={read('search?kind=commit')['items'][0]['id']}",
        "Team": "team",
        "Relations": "relations",
        "What the agent sees": "seen",
        "History": "history",
        "Health": "health",
        "Maintenance": "maintenance",
    }


def time_pages(url, token):
    def read(route):
        with urlopen(Request(f"{url}/api/view/{route}", headers={"Authorization": f"Bearer {token}"})) as response:
            return json.load(response)

    def by_link(address):
        page.goto(f"{url}/#/{'team' if address == 'maintenance' else 'maintenance'}")
        page.wait_for_timeout(200)
        start = page.evaluate("(hash) => { location.hash = hash; return performance.now() }", f"#/{address}")
        page.wait_for_timeout(10)
        return page.evaluate(UNTIL_SHOWN) - start

    def by_reload():
        page.reload(wait_until="commit")
        return page.evaluate(UNTIL_SHOWN)

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{url}/#token={token}")
        found = {}
        for name, address in addresses(read).items():
            first, *later = (by_link(address) for _ in range(1 + RUNS))
            found[name] = [first, median(later), median(by_reload() for _ in range(RUNS))]
        return found


def measure(data, scratch):
    folder, home, token = scratch / "viewer/app", scratch / "viewer/home", secrets.token_hex()
    if not (built := scratch / "viewer/built").exists():
        shutil.rmtree(built.parent, ignore_errors=True)
        build(data, folder, home)
        built.touch()
    command = [sys.executable, "-m", "agent_memory_blocks", "--home", home, "-C", folder, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"AGENT_MEMORY_TOKEN": token}) as server:
        try:
            url = re.search(r"(http\S+) until", server.stdout.readline().decode())[1]
            time.sleep(WARM_UP_SECONDS)
            return time_pages(url, token)
        finally:
            server.terminate()


def tables(found, table):
    def cell(ms):
        return f"{ms:.0f}" if ms < TARGET_MS else f"**{ms:.0f}**"

    yield "### Viewer"
    yield table(
        ("ms until a page is complete", "The server's first time", "By a link", "By a reload"),
        *((name, *map(cell, times)) for name, times in found.items()),
    )
