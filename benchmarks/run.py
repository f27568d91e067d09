"""Measure search quality and speed, and print the tables of docs/benchmarks.md."""

import argparse
import json
import os
import platform
import re
import time
from pathlib import Path

from agent_memory_blocks.base.project import locate

ROOT = Path(__file__).resolve().parent.parent
PAGE, PLOT = ROOT / "docs/benchmarks.md", ROOT / "docs/benchmarks.png"
START = "<!-- Written by benchmarks/run.py from here on. -->"
SETUPS = {
    "Default": {},
    "Keywords only": {"backend": "none"},
    "Default with the reranker": {"reranker": "cross-encoder/ms-marco-MiniLM-L6-v2"},
    "Multilingual model": {
        "backend": "sentence-transformers",
        "model": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    },
}


def table(*rows):
    head, *body = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    return "\n".join([head, "|" + "---|" * len(rows[0]), *body])


def measure_quality(locomo, scratch):
    import quality

    found = {}
    for name, search in SETUPS.items():
        # Apart for each model, because a reindex drops the vectors of any other.
        folder = scratch / f"quality-{Path(search.get('model', 'default')).name}"
        coding = quality.coding(folder / "coding", search)
        found[name] = {"coding": coding, "locomo": quality.locomo(locomo, folder, search)}
    return found


def quality_tables(found):
    shown = ("R@1", "R@5", "R@5, several sessions")
    questions, kinds = found["Default"]["locomo"]["questions"], found["Default"]["coding"]

    def cell(kind, result):
        return f"{result[1]:.2f}" if kind == "unanswerable" else f"{result[1]:.2f} / {result[2]:.2f}"

    yield "### LoCoMo"
    yield table(
        (f"{questions} questions", *shown, "ms a search"),
        *(
            (name, *(f"{each['locomo'][key]:.3f}" for key in shown), f"{each['locomo']['ms']:.0f}")
            for name, each in found.items()
        ),
    )
    yield "### Coding set"
    yield table(
        ("First / top five", *found),
        *(
            (f"{kind} ({kinds[kind][0]})", *(cell(kind, each["coding"][kind]) for each in found.values()))
            for kind in kinds
        ),
    )


def comparisons(found):
    """Each target: its name, our figure, the figure that it is set against, the unit and the highest ratio."""
    ours, peer, starts = found["ours"], found["peer"], found["whole process"]
    return [
        ("Warm search at 10,000", ours["10000"]["search"], peer["10000"]["search"], "ms", 0.4),
        ("Write at 10,000", ours["10000"]["write"], peer["10000"]["write"], "ms", 0.25),
        ("Whole-process search at 1,000", starts["ours"], starts["peer"], "ms", 0.6),
        ("Memory in use at 10,000", ours["10000"]["memory"], peer["10000"]["memory"], "MB", 0.8),
        ("Warm search at 100,000, against ours at 10,000", ours["100000"]["search"], ours["10000"]["search"], "ms", 5),
        ("Peak memory at 100,000, against the cap", ours["100000"]["peak"], 500, "MB", 1),
    ]


def speed_tables(found):
    yield "### Speed"
    yield table(
        ("Work", "Ours", "Against", "Ratio", "Target", "Met"),
        *(
            (
                name,
                f"{ours:.1f} {unit}",
                f"{other:.1f} {unit}",
                f"{ours / other:.2f}",
                most,
                "yes" if ours / other <= most else "**no**",
            )
            for name, ours, other, unit, most in comparisons(found)
        ),
    )
    columns = [(side, size) for side in ("ours", "peer") for size in found[side]]
    rows = {"search": "Warm search", "search p95": "The same, 95th percentile", "idle": "Search after a pause"}
    rows |= {"write": "Write", "next": "Search after a write", "memory": "Memory in use, MB"}
    yield table(
        ("ms", *(f"{'Ours' if side == 'ours' else 'mnemosyne'}, {int(size):,}" for side, size in columns)),
        *((name, *(f"{found[side][size][key]:.1f}" for side, size in columns)) for key, name in rows.items()),
    )
    yield f"A first search over 5,000 new files takes {found['first search'] / 1000:.1f} s, whole process."
    yield f"Machine: {found['machine']}."


def plot(found):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.4), layout="constrained")
    growth, ratios = figure.subplots(1, 2)
    for side, label, colour in (("peer", "mnemosyne", "#999999"), ("ours", "agent-memory", "#1f6fb2")):
        sizes = sorted(found[side], key=int)
        growth.plot(
            list(map(int, sizes)), [found[side][size]["search"] for size in sizes], "o-", label=label, color=colour
        )
    growth.set(xscale="log", xlabel="Entries", ylabel="ms", title="Warm search, median", ylim=0)
    growth.legend(frameon=False, loc="lower right")
    names, ours, others, _, targets = zip(*comparisons(found)[3::-1], strict=True)
    ratios.barh(names, [mine / other for mine, other in zip(ours, others, strict=True)], 0.5, color="#1f6fb2")
    ratios.plot(targets, names, "|", color="black", markersize=26, label="target")
    ratios.set(xlim=(0, 1), title="As a share of mnemosyne's")
    ratios.legend(frameon=False, markerscale=0.5)
    for axes in (growth, ratios):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PLOT, dpi=110)


def measure_speed(scratch, peer_python):
    import speed

    processor = next(
        line for line in Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines() if "name" in line.lower()
    )
    machine = f"{os.cpu_count()} cores of {processor.partition(': ')[2]}, Linux, Python {platform.python_version()}"
    return speed.measure(scratch, peer_python) | {"machine": f"{machine}, {time.strftime('%Y-%m-%d')}"}


def write_page(results):
    """Put the results on the page. A section that was not measured in this scratch folder stays as it is."""
    introduction, _, old_results = PAGE.read_text(encoding="utf-8").partition(START)
    sections = re.findall(r"(?ms)^(### .*?)\n(.*?)(?=^### |\Z)", f"{old_results}\n{results}")
    parts = [f"{heading}\n\n{text.strip()}" for heading, text in dict(sections).items()]
    PAGE.write_text("\n\n".join([introduction + START, *parts]) + "\n", encoding="utf-8", newline="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with the folders locomo, sde-bench and sessions")
    parser.add_argument("--peer-python", default="/usr/bin/python3", help="a Python that can load SQLite extensions")
    parser.add_argument(
        "--scratch",
        type=Path,
        default=Path.home() / ".cache/agent-memory-benchmarks",
        help="a folder outside any git repository, where the stores are kept between runs",
    )
    parser.add_argument(
        "--only",
        choices=[
            "real-work",
            "quality",
            "speed",
            "recall",
            "changes",
            "hooks",
            "team",
            "claude-code",
            "cold",
            "commands",
            "sync",
            "http",
            "viewer",
            "hub-search",
            "hub-failures",
            "none",
        ],
        help="take the rest from the last run",
    )
    parser.add_argument("--write", action="store_true", help="put the tables and the plot into docs/")
    options = parser.parse_args()
    scratch = options.scratch.resolve()
    # Inside a repository, every store would take that repository for its project, and write blocks into it.
    if checkout := locate(scratch).checkout:
        parser.error(f"{scratch} is inside the git repository {checkout.top}. Choose another folder with --scratch.")
    scratch.mkdir(parents=True, exist_ok=True)
    # The models stay where they are. Everything else goes to the scratch folder.
    os.environ.setdefault("HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "huggingface")))
    os.environ.update(XDG_CACHE_HOME=str(scratch / "cache"), XDG_STATE_HOME=str(scratch / "state"))
    import changes  # after HF_HOME is set
    import command_cost
    import hook_cost
    import http_load
    import hub_failures
    import hub_search
    import in_claude_code
    import prompt_recall
    import real_work
    import sync_cost
    import team_cost
    import viewer_cost
    import warm_cost

    halves = {
        "real-work": (lambda: real_work.measure(options.data, scratch), lambda found: real_work.tables(found, table)),
        "quality": (lambda: measure_quality(options.data / "locomo", scratch), quality_tables),
        "speed": (lambda: measure_speed(scratch, options.peer_python), speed_tables),
        "recall": (lambda: prompt_recall.measure(scratch), lambda found: prompt_recall.tables(found, table)),
        "changes": (lambda: changes.measure(options.data, scratch), lambda found: changes.tables(found, table)),
        "sync": (lambda: sync_cost.measure(scratch), lambda found: sync_cost.tables(found, table)),
        "http": (lambda: http_load.measure(scratch), lambda found: http_load.tables(found, table)),
        "viewer": (lambda: viewer_cost.measure(options.data, scratch), lambda found: viewer_cost.tables(found, table)),
        "hooks": (lambda: warm_cost.measure(options.data, scratch), lambda found: warm_cost.tables(found, table)),
        "team": (lambda: team_cost.measure(options.data, scratch), lambda found: team_cost.tables(found, table)),
        "claude-code": (
            lambda: in_claude_code.measure(options.data, scratch),
            lambda found: in_claude_code.tables(found, table),
        ),
        "hub-search": (
            lambda: hub_search.measure(options.data, scratch),
            lambda found: hub_search.tables(found, table),
        ),
        "hub-failures": (lambda: hub_failures.measure(scratch), lambda found: hub_failures.tables(found, table)),
        "commands": (lambda: command_cost.measure(scratch), lambda found: command_cost.tables(found, table)),
        "cold": (lambda: hook_cost.measure(scratch), lambda found: hook_cost.tables(found, table)),
    }
    parts = []
    for name, (measure, tables) in halves.items():
        saved = scratch / f"{name}.json"
        if options.only in (None, name):
            saved.write_text(json.dumps(measure()), encoding="utf-8")
        if saved.exists():
            parts += tables(json.loads(saved.read_bytes()))
    print("\n\n".join(parts))
    if options.write:
        if (scratch / "speed.json").exists():
            plot(json.loads((scratch / "speed.json").read_bytes()))
        write_page("\n\n".join(parts))


if __name__ == "__main__":
    main()
