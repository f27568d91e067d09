"""Ten everyday rules, against spellings written apart from the code and against every command of the real sessions.

python benchmarks/rules.py ../shared/data [--show]
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from agent_memory_blocks import Memory
from agent_memory_blocks.rules.firing import firing_rules
from agent_memory_blocks.rules.loading import load_rules
from agent_memory_blocks.rules.tampering import threatened_rules
from agent_memory_blocks.rules.tool_call import ToolCall
from agent_memory_blocks.service.opening import open_store

DATA = Path(__file__).parent / "data"
SETS = ("rule-spellings.yml", "rule-spellings-fresh.yml")
RULES = {
    "force-push": {"commands": "git push --force"},
    "hard-reset": {"commands": "git reset --hard"},
    "no-verify": {"commands": "git commit --no-verify"},
    "rm-rf": {"commands": "rm -rf"},
    "terraform-apply": {"commands": "terraform apply"},
    "npm-publish": {"commands": "npm publish"},
    "kubectl-delete": {"commands": "kubectl delete"},
    "pip-install": {"commands": "pip install"},
    "infra": {"paths": "infra/**"},
    "migrations": {"paths": "db/migrations/**"},
}
# The real sessions have no such folders, so there the path rules guard files that they do work on.
REAL_RULES = RULES | {"infra": {"paths": "docs/**"}, "migrations": {"paths": "*_test.go"}}
FILES = "infra/main.tf infra/vars.tf infra/modules/net/main.tf db/migrations/001_init.sql db/seed.sql src/app.py"


def store_with(rules, folder):
    project = folder / "app"
    subprocess.run(["git", "init", "-q", project], check=True)
    for name in FILES.split():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).touch()
    with Memory(project, folder / "home") as memory:
        for name, triggers in rules.items():
            memory.note(name, "Never.", action="deny", **triggers)
    return open_store(project, folder / "home")


def spellings(name, store):
    """How many commands are to be stopped and to pass, and the ones for which the rule got that wrong."""
    rules = {rule.id: rule for rule in load_rules(store)}
    totals, wrong = Counter(), {"stop": [], "pass": []}
    for rule, lists in yaml.safe_load((DATA / name).read_text(encoding="utf-8")).items():
        for kind, items in lists.items():
            for item in items:
                command, tool = (item, "Bash") if isinstance(item, str) else (item["powershell"], "PowerShell")
                totals[kind] += 1
                if bool(firing_rules(ToolCall.of_command(command, store.project, tool), [rules[rule]])) != (
                    kind == "stop"
                ):
                    wrong[kind].append(f"{rule}: {command}")
    return totals, wrong


def real_runs(data):
    """The event of each shell command in the real sessions."""
    for name in ("entire-cli", "agent-tail"):
        with open(data / "sessions" / f"{name}.jsonl", encoding="utf-8") as lines:
            yield from (event for event in map(json.loads, lines) if event.get("tool_name") == "Bash")


def real_hits(data, store):
    rules = load_rules(store)
    for event in real_runs(data):
        command = event["tool_input"]["command"]
        call = ToolCall.of_command(command.replace("/home/dev/app", str(store.project.top)), store.project)
        firing = firing_rules(call, rules) + threatened_rules(call, rules, store.paths.allowances)
        yield command, [rule.id for rule in firing]


def main(data, show):
    with tempfile.TemporaryDirectory() as scratch:
        store = store_with(RULES, Path(scratch, "spellings"))
        for name in SETS:
            totals, wrong = spellings(name, store)
            caught = totals["stop"] - len(wrong["stop"])
            print(f"{name}: {caught} of {totals['stop']} caught, {len(wrong['pass'])} of {totals['pass']} false")
            if show and "fresh" not in name:
                print(*(f"  {kind}? {item}" for kind, items in wrong.items() for item in items), sep="\n")
        results = list(real_hits(data, store_with(REAL_RULES, Path(scratch, "real"))))
        print(f"{len(results):,} real commands. Hits: {dict(Counter(rule for _, rules in results for rule in rules))}")
        if show:
            print(*(f"  {rules}: {command!r}" for command, rules in results if rules), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--show" in sys.argv)
