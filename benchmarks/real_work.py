"""Recall on real work: replay projects' conversations through the hooks, and ask for decisions that chats made.

Every injection is written to a text file in the scratch folder, to be read.
"""

import bisect
import itertools
import json
import re
import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from statistics import mean
from unittest import mock

import histories
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hooks.respond import respond
from agent_memory_blocks.hosts.registry import get_host
from agent_memory_blocks.service.opening import open_store

HOST = get_host("claude-code")
RECORDED_ROOT = "/home/dev/app"


class Project:
    """An empty project with a store of its own, which gets Claude Code's hook events."""

    def __init__(self, folder):
        self.folder = folder
        self.store = open_store(folder, folder / "store")

    def send(self, payload):
        """The text that the hook adds. The event is logged with the payload's `time`."""
        event = HOST.parse(payload | {"cwd": str(self.folder)})
        with mock.patch("agent_memory_blocks.sessions.redact.time") as clock:
            clock.time.return_value = datetime.fromisoformat(payload["time"]).timestamp()
            return respond(HookStore.of(self.store), event).context

    def first_prompt(self, session, prompt):
        """What a prompt gets at the start of a new session, which is then deleted."""
        now = datetime.now(UTC).isoformat()
        added = self.send({"session_id": session, "time": now, "hook_event_name": "UserPromptSubmit", "prompt": prompt})
        self.store.logs.path(HOST.name, session).unlink()
        return added


@contextmanager
def empty_project(folder):
    folder.mkdir(parents=True, exist_ok=True)
    project = Project(folder)
    for earlier_run in (project.store.paths.state, project.store.paths.cache):
        shutil.rmtree(earlier_run, ignore_errors=True)
    try:
        yield project
    finally:
        project.store.close()
    faults = project.store.paths.faults
    assert not faults.exists(), faults.read_text(encoding="utf-8")


def sessions_in(added):
    """The ids of the old conversations that an injection quotes."""
    return re.findall(r'^- session "(.*?)[#"]', added, re.MULTILINE)


def commits_in(added):
    """The ids of the commits that an injection quotes."""
    return re.findall(r'^- commit "(.*?)"', added, re.MULTILINE)


def is_given(added):
    return bool(sessions_in(added) or commits_in(added))


def write_out(path, injections):
    """`injections` has a heading, what was asked or printed, and what was added."""
    parts = (f"===== {heading}\n{asked[:1500]}\n-----\n{added}\n" for heading, asked, added in injections)
    path.write_text("\n".join(parts), encoding="utf-8")


def read_events(path, root):
    text = path.read_text(encoding="utf-8").replace(RECORDED_ROOT, root.as_posix())
    return [json.loads(line) for line in text.split("\n") if line]


def replay(path, other_paths, scratch, *, all_commits=False):
    """Feed one project's conversations to the hooks, and then the prompts of the other projects.

    If the project's commits were published, a conversation sees those that were made before it, or else `all_commits`.
    """
    prompts, results = [], []
    folder, commits_path = scratch / f"replay-{path.stem}", path.with_suffix(".commits.jsonl")
    commits = sorted(histories.read_commits(commits_path), key=histories.timestamp) if commits_path.exists() else []
    hashes = histories.build(folder, commits) if commits else []
    with empty_project(folder) as project:
        for _, group in itertools.groupby(read_events(path, project.folder), lambda event: event["session_id"]):
            events = list(group)
            if commits and not all_commits:
                made = bisect.bisect_left(commits, histories.timestamp(events[0]), key=histories.timestamp)
                histories.check_out(folder, hashes[max(0, made - 1)])
            project.store.reindex()
            for event in events:
                added = project.send(event)
                if "prompt" in event:
                    prompts.append((event, added))
                elif event.get("tool_name") == "Bash":
                    results.append((event, added))
        project.store.reindex()
        others = [event for other in other_paths for event in read_events(other, project.folder) if "prompt" in event]
        foreign = [(event, project.first_prompt(f"other-{n}", event["prompt"])) for n, event in enumerate(others)]

    def heading(event):
        return f"{event['session_id']} {event['time']} {event.get('label', '')}"

    def output(event):
        return f"$ {event['tool_input']['command'][:300]}\n{event.get('error') or event['tool_response']['stdout']}"

    for name, pairs in (("prompts", prompts), ("other-prompts", foreign)):
        given = [(heading(event), event["prompt"], added) for event, added in pairs if is_given(added)]
        write_out(scratch / f"injections-{path.stem}-{name}.txt", given)
    fixes = [(heading(event), output(event), added) for event, added in results if added]
    write_out(scratch / f"injections-{path.stem}-errors.txt", fixes)
    groups = {
        "prompts": prompts,
        "routine": [(event, added) for event, added in prompts if event.get("label") == "routine"],
        "other": foreign,
    }
    counts = {name: [sum(is_given(added) for _, added in pairs), len(pairs)] for name, pairs in groups.items()}
    for name, quoted_in in (("conversations", sessions_in), ("commits", commits_in)):
        counts[name] = [sum(bool(quoted_in(added)) for _, added in prompts), len(prompts)]
    sizes = [len(added) for _, added in prompts if is_given(added)]
    return counts | {"commands": [len(fixes), len(results)], "size": mean(sizes or [0])}


def store_chat(project, session, chat, day):
    for number, message in enumerate(chat):
        time = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day, minutes=number)
        if message["role"] == "user":
            fields = {"hook_event_name": "UserPromptSubmit", "prompt": message["text"]}
        else:
            fields = {"hook_event_name": "Stop", "last_assistant_message": message["text"]}
        project.send({"session_id": session, "time": time.isoformat(), **fields})


def words(text):
    return set(re.findall(r"[a-z]{4,}|\d+", text.lower()))


def commit_message(task):
    return f"{task['decision_subject']}\n\n{task['decision_rationale']}"


def told(task, added):
    """The share of the policy's words that the injection has, among those in the decision and not in the report.

    None if there are no such words.
    """
    decision = (
        commit_message(task)
        if task.get("source") == "history"
        else " ".join(each["text"] for each in task["chats"][-1])
    )
    wanted = words(task["policy"]) & words(decision) - words(task["bug_report"])
    return len(wanted & words(added)) / len(wanted) if wanted else None


def decisions(name, tasks, decoys, scratch):
    """Store the tasks' chats among the decoys, and send each bug report as the first prompt of a new session."""
    with empty_project(scratch / f"decisions-{name}") as project:
        for number, chat in enumerate(decoys):
            store_chat(project, f"decoy-{number}", chat, day=number)
            project.store.reindex()
        for number, task in enumerate(tasks):
            for place, chat in enumerate(task["chats"]):
                store_chat(project, f"{task['codebase']}-{place}", chat, day=2 * number + 50 * place)
                project.store.reindex()
        answers = [(task, project.first_prompt(f"bug-{task['codebase']}", task["bug_report"])) for task in tasks]
    write_out(
        scratch / f"injections-decisions-{name}.txt",
        [(f"{task['codebase']}: {task['policy']}", task["bug_report"], added) for task, added in answers],
    )
    # For each task, which of its chats were given.
    given = [
        [f"{task['codebase']}-{place}" in sessions_in(added) for place in range(len(task["chats"]))]
        for task, added in answers
    ]
    return {
        "tasks": len(tasks),
        "told": mean(share for task, added in answers if (share := told(task, added)) is not None),
        "last chat": sum(chats[-1] for chats in given),
        "overruled alone": sum(any(chats) and not chats[-1] for chats in given),
        "size": mean([len(added) for _, added in answers if added] or [0]),
    }


def commit_decisions(tasks, history, scratch):
    """Spread the tasks' commits over a real history, and send each bug report as the first prompt of a new session."""
    commits = list(history)
    places = [number * len(history) // len(tasks) + number for number in range(len(tasks))]
    for place, task in zip(places, tasks, strict=True):
        commits.insert(
            place, {"time": commits[place]["time"], "message": commit_message(task), "files": [task["module"]]}
        )
    hashes = histories.build(scratch / "decisions-commits", commits)
    with empty_project(scratch / "decisions-commits") as project:
        project.store.reindex()
        answers = [(task, project.first_prompt(f"bug-{task['codebase']}", task["bug_report"])) for task in tasks]
    write_out(
        scratch / "injections-decisions-commits.txt",
        [(f"{task['codebase']}: {task['policy']}", task["bug_report"], added) for task, added in answers],
    )
    # For each commit that was given, whether it is the task's own.
    given = [
        hashes[place].startswith(each)
        for place, (_, added) in zip(places, answers, strict=True)
        for each in commits_in(added)
    ]
    return {
        "tasks": len(tasks),
        "told": mean(share for task, added in answers if (share := told(task, added)) is not None),
        "deciding": sum(given),
        "others": given.count(False),
        "size": mean([len(added) for _, added in answers if added] or [0]),
    }


def measure_commits(folder, scratch):
    tasks = [task for task in json.loads((folder / "tasks.json").read_bytes()) if task["source"] == "history"]
    return commit_decisions(tasks, histories.read_commits(folder / "boltons.commits.jsonl"), scratch)


def measure_decisions(folder, scratch):
    tasks, decoys = (json.loads((folder / name).read_bytes()) for name in ("tasks.json", "decoys.json"))
    return {
        name: decisions(name, [task for task in tasks if task["source"] == source], decoys, scratch)
        for name, source in (("one-chat", "conversation"), ("amended", "conversation-amended"))
    }


def measure_replays(folder, scratch):
    """A project whose replies were not published only supplies prompts for the others."""
    paths = [path for path in sorted(folder.glob("*.jsonl")) if not path.name.endswith(".commits.jsonl")]
    return {
        path.stem: replay(path, [other for other in paths if other != path], scratch)
        for path in paths
        if b'"Stop"' in path.read_bytes()
    }


def measure(data, scratch):
    return {
        "decisions": measure_decisions(data / "sde-bench", scratch),
        "commits": measure_commits(data / "sde-bench", scratch),
        "replays": measure_replays(data / "sessions", scratch),
    }


def tables(found, table):
    one, amended = found["decisions"].values()
    yield "### Decisions"
    yield table(
        ("sde-bench", "Decided in one chat", "Amended in a later chat"),
        ("Told (targets 0.75 and 0.50)", *(f"{each['told']:.2f}" for each in (one, amended))),
        ("The deciding chat is given", *(f"{each['last chat']} of {each['tasks']}" for each in (one, amended))),
        ("The overruled chat is given alone (target 0)", "", amended["overruled alone"]),
        ("Mean characters (target 2,000)", *(f"{each['size']:,.0f}" for each in (one, amended))),
    )
    commits = found["commits"]
    yield table(
        ("sde-bench", "Decided in a commit"),
        ("The deciding commit is given (target 85%)", f"{commits['deciding']} of {commits['tasks']}"),
        ("Other commits given", commits["others"]),
        ("Told", f"{commits['told']:.2f}"),
        ("Mean characters", f"{commits['size']:,.0f}"),
    )
    replays = found["replays"]
    rows = {
        "conversations": "Prompts that get an old conversation (target 5% or more)",
        "commits": "Prompts that get a commit",
        "prompts": "Prompts that get either",
        "routine": "Routine prompts that get either (target 5% or less)",
        "other": "Other projects' prompts that get either (target 2% or less)",
        "commands": "Commands whose result gets a fix",
    }

    def share(part, whole):
        return f"{part / whole:.1%} ({part:,} of {whole:,})"

    yield "### Replay"
    yield table(
        ("Real conversations", *replays),
        *((title, *(share(*each[key]) for each in replays.values())) for key, title in rows.items()),
        ("Mean characters added to such a prompt", *(f"{each['size']:,.0f}" for each in replays.values())),
    )
