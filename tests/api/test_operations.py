"""History, purge, sync, import, export and lint from Python, beside the commands that share their code."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from agent_memory_blocks import BadArguments, Memory, Refused
from support import files_under, git, make_repository


def as_json(result):
    return result.model_dump(mode="json")


def test_history_lists_changes_and_revert_goes_back(memory, cli):
    memory.set("stack", "uv")
    memory.set("stack", "pdm")
    history = memory.history("stack")
    latest, first = history.changes
    assert "-uv\n+pdm" in latest.diff
    assert datetime.now(UTC) - latest.time < timedelta(minutes=5)
    assert as_json(history) == json.loads(cli("history", "stack", "--json").stdout)
    assert memory.history(limit=1).total == 2
    assert memory.revert("stack", first.version).name == "project/stack"
    assert memory.get("stack").value == "uv"
    assert "is deleted" in str(memory.revert("stack", 1))
    assert memory.undo().value == "uv"


@pytest.mark.usefixtures("default_model")
def test_purge_previews_and_then_removes_a_text_everywhere(memory, cli, user):
    memory.remember("Lives on Quoxley Road")
    memory.journal_write("Visited Quoxley", "")
    assert memory.recall("Quoxley").hits
    preview = memory.purge("quoxley", dry_run=True)
    assert as_json(preview) == json.loads(cli("purge", "quoxley", "--dry-run", "--json").stdout)
    assert "Quoxley" in str(preview)
    assert "quoxley" not in json.dumps(as_json(preview)).lower()
    assert memory.purge("quoxley").places == preview.places
    assert not any(b"quoxley" in data.lower() for data in files_under(user).values())
    assert str(memory.purge("quoxley")).splitlines() == [
        "It is not stored anywhere on this machine.",
        "Projects may be missing if this memory has not been used in them: run this inside those too.",
    ]


@pytest.mark.usefixtures("default_model")
def test_purge_takes_an_entry_or_a_session(memory, agent):
    entry = memory.journal_write("Amounts are cents", "").id
    agent.turn("Add prices to the cart", "Done.")
    memory.purge(id=entry)
    memory.purge(session=agent.session)
    assert memory.journal_search().total == 0
    assert memory.session_history().sessions == []


def test_purge_reports_what_it_may_not_change(memory, note):
    path = note("quoxley", "A road.")
    report = memory.purge("quoxley")
    assert report.left == [str(path)]
    assert "It is still in" in str(report)


def test_two_stores_sync_through_a_remote(memory, user, cli):
    git(user, "init", "-q", "--bare", "remote.git")
    with pytest.raises(Refused, match="not set up"):
        memory.sync()
    memory.remember("Likes tea")
    assert memory.sync_init(user / "remote.git").sent == ["memory/human.md"]
    with Memory(make_repository(user / "elsewhere"), user / "other store") as other:
        other.sync_init(str(user / "remote.git"))
        other.remember("Likes coffee")
        assert other.sync("pull").sent == []
        assert other.sync_status().waiting == 1
        assert other.sync("push").sent == ["memory/human.md"]
    assert as_json(memory.sync(dry_run=True)) == json.loads(cli("sync", "--dry-run", "--json").stdout)
    assert "coffee" not in memory.context()
    assert memory.sync().received == ["memory/human.md"]
    assert "Likes coffee" in memory.context()
    assert datetime.now(UTC) - memory.sync_status().last_sync < timedelta(minutes=5)
    assert as_json(memory.sync_status()) == json.loads(cli("sync", "status", "--json").stdout)
    assert "other machines purge it too" in str(memory.purge("coffee"))


def test_an_export_is_imported_into_another_store(memory, user, cli):
    memory.remember("Likes tea")
    entry = memory.journal_write("Amounts are cents", "").id
    exported = memory.export(user)
    assert exported.path.parent == user
    assert exported.count == 2
    with Memory(home=user / "other store") as other:
        preview = other.import_(exported.path, dry_run=True)
        command = cli("--home", user / "other store", "import", exported.path, "--dry-run", "--json")
        assert as_json(preview) == json.loads(command.stdout)
        added = other.import_(str(exported.path)).items
        assert [(item.kind, item.name) for item in added] == [("block", "global/human"), ("entry", entry)]
        assert other.import_(exported.path).present == 2
    with pytest.raises(Refused, match="exists already"):
        memory.export(exported.path)


def test_export_writes_a_section_of_agents_md(memory, project):
    memory.remember("Uses pnpm", scope="project")
    assert memory.export(agents_md=True, scope="project").path == project / "AGENTS.md"
    assert "Uses pnpm" in (project / "AGENTS.md").read_text(encoding="utf-8")


def test_lint_names_each_problem_with_its_kind_and_fixes_what_it_can(memory, put, note, configure, cli):
    header = put("memory/human.md", "---\ndescription: Phase 3: billing\nlimit: 3\n---\nLikes tea")
    rule = note("broken", "No.", "triggers: {command_pattern: '('}")
    settings = configure(jornal={})
    report = memory.lint()
    found = {(problem.path, problem.kind, problem.fixable) for problem in report.problems}
    assert found == {
        (header, "header", True),
        (header, "over-limit", False),
        (rule, "rule", False),
        (settings, "settings", False),
    }
    assert as_json(report) == json.loads(cli("lint", "--json", expect=1).stdout)
    put("memory/human.md", "---\ndescription: Phase 3: billing\n---\nLikes tea")
    assert [problem.path for problem in memory.lint(fix=True).fixed] == [header]


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda memory: memory.history(scope="mine"), "`scope`"),
        (lambda memory: memory.history("human", None, 0), "`limit`"),
        (lambda memory: memory.revert("human"), "`version`"),
        (lambda memory: memory.revert("", 1), "Name the block"),
        (lambda memory: memory.purge("text", True), "by name"),
        (lambda memory: memory.export("a\0.zip"), "NUL"),
        (lambda memory: memory.purge(), "exactly one"),
        (lambda memory: memory.purge("text", id="1"), "exactly one"),
        (lambda memory: memory.purge("text", dryrun=True), "`dryrun`"),
        (lambda memory: memory.sync("sideways"), "'push'"),
        (lambda memory: memory.import_(7), "`path`"),
        (lambda memory: memory.export(scope="project"), "every scope"),
    ],
)
def test_wrong_arguments_are_named_and_change_nothing(memory, user, call, says):
    with pytest.raises(BadArguments, match=says):
        call(memory)
    assert not files_under(user)


def test_an_error_of_the_file_system_is_a_refusal(memory, user):
    (user / "file").write_bytes(b"")
    with pytest.raises(Refused, match="file system"):
        memory.export(user / "file/archive.zip")
