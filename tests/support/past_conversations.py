"""Conversations that the real hosts hold with no memory installed, and recordings of what they leave on disk."""

import functools
import json
import shutil
import sqlite3
import threading
import time
from contextlib import closing

from support import DATA
from support.opencode_rig import BINARIES, OpenCode
from support.rig import Claude, Codex, Copilot, Gemini, Qwen, all_text
from support.scripted_model import Call, Say

HOSTS = {kind.name: kind for kind in (Claude, Codex, Gemini, Qwen, Copilot)}
HOSTS |= {f"opencode{version}": functools.partial(OpenCode, version=version) for version in BINARIES}
PROMPT, REPLY = 'Add "prices" to the cart', "Prices are in ★"
RECORDINGS = DATA / "transcripts"
RECORDED_HOME = "/home/dev"
DATABASE = ".local/share/opencode/opencode.db"
_FILES = (
    ".claude/projects/**/*.json*",
    ".codex/sessions/**/*.jsonl",
    ".gemini/tmp/*/chats/**/*.jsonl",
    ".qwen/projects/**/*.json*",
    ".copilot/session-state/*/events.jsonl",
)
_STATISTICS = ("uiEvent", "toolTelemetry", "accountingSnapshot", "modelMetrics", "agentMetrics")
_TABLES = ("session", "message", "part", "session_v2", "session_message", "session_part")


def hold_conversation(name, user, project, prompt=PROMPT, reply=REPLY, *, delegate=False):
    """One turn, in which `ls missing` fails and cart.py is written. Call it from a test in tests/hosts/.

    Returns the host. To go on with memory, run `install`, and then the host's `approve` and `run`.
    """
    host = HOSTS[name](user, project)
    has_reported = threading.Event()

    def parent_or_subagent():
        if reply_is_due := "ls missing" in all_text(host.model.turns[-1]):
            has_reported.wait(30)
            time.sleep(1 if name == "codex" else 0)  # Codex does not wait for its subagent
        has_reported.set()
        report = Call("complete_task", {"result": {"response": "Report."}}) if name == "gemini" else Say("Report.")
        return Say(reply) if reply_is_due else report

    ending = [host.delegate("List the files"), *[parent_or_subagent] * 3] if delegate else [Say(reply)]
    host.run(prompt, steps=[host.shell("ls missing"), host.create("cart.py"), *ending])
    return host


def _shortened(value):
    """Without the host's long instructions, and what it tells the model about the machine."""
    if isinstance(value, list):
        return list(map(_shortened, value))
    if not isinstance(value, dict):
        return value[:30] if isinstance(value, str) and len(value) > 400 else value
    if value.get("type") in ("attachment", "world_state") or str(value.get("type")).startswith("api-request"):
        return {key: value[key] for key in ("type", "sessionId", "timestamp") if key in value}
    return {key: _shortened(each) for key, each in value.items() if key not in _STATISTICS}


def record(name, user):
    """Replace a host's recording with the transcripts in this home. A database is recorded as SQL."""
    texts = {}
    for path in (path for pattern in _FILES for path in user.glob(pattern) if path.suffix in (".json", ".jsonl")):
        data = path.read_bytes()
        lines = (_shortened(json.loads(line)) for line in (data.splitlines() if path.suffix == ".jsonl" else [data]))
        place = [part if not part.startswith("-") else "app" for part in path.relative_to(user).parts]
        texts["/".join(place)] = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    for path in user.glob(".gemini/tmp/*/.project_root"):
        texts[path.relative_to(user).as_posix()] = path.read_text(encoding="utf-8")
    if (user / DATABASE).exists():
        starts = tuple(
            start
            for table in _TABLES
            for start in (f"CREATE TABLE `{table}`", f'CREATE TABLE "{table}"', f'INSERT INTO "{table}"')
        )
        with closing(sqlite3.connect(f"{(user / DATABASE).as_uri()}?mode=ro", uri=True)) as database:
            texts["opencode.sql"] = "".join(f"{line}\n" for line in database.iterdump() if line.startswith(starts))
    shutil.rmtree(RECORDINGS / name, ignore_errors=True)
    for place, text in texts.items():
        (RECORDINGS / name / place).parent.mkdir(parents=True, exist_ok=True)
        (RECORDINGS / name / place).write_bytes(text.replace(str(user)[1:], RECORDED_HOME[1:]).encode())


def restore(name, user):
    """Put a host's recorded conversation into a home, as if it had been held in that home's folder `app`."""
    for path in filter(lambda path: path.is_file(), (RECORDINGS / name).rglob("*")):
        text = path.read_text(encoding="utf-8").replace(f"file://{RECORDED_HOME}", user.as_uri())
        text = text.replace(RECORDED_HOME, user.as_posix())
        target = user / (DATABASE if path.suffix == ".sql" else path.relative_to(RECORDINGS / name))
        target.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".sql":
            with closing(sqlite3.connect(target)) as database:
                database.executescript(text.replace("CREATE TABLE", "CREATE TABLE IF NOT EXISTS"))
        else:
            target.write_bytes(text.encode())
