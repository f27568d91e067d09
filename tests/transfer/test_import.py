"""Other tools' memories, and our own archive."""

import json
import os
import shutil
import zipfile

import pytest

from agent_memory_blocks import Memory
from agent_memory_blocks.base.paths import Paths
from support import DATA, files_under, git

TOKEN = "ghp_" + "aB3dE5" * 6


@pytest.fixture
def bring(cli, home, project, user):
    """Imports twice, after a preview. Returns the report of the first."""

    def stored():
        return files_under(home) | files_under(project / ".opencode")

    def bring(path, *options):
        before, source = stored(), files_under(user / "old")
        planned = json.loads(cli("import", path, "--dry-run", "--json", *options).stdout)
        assert stored() == before
        report = json.loads(cli("import", path, "--json", *options).stdout)
        assert len(planned["added"]) == len(report["added"])
        assert planned["skipped"] == report["skipped"]
        after = stored()
        assert all(after[path] == data for path, data in before.items())
        assert "Added nothing" in cli("import", path, *options).stdout
        assert stored() == after
        assert files_under(user / "old") == source
        assert not any(TOKEN.encode() in data for data in after.values())
        return report | {"skipped": {each["what"]: each["why"] for each in report["skipped"]}}

    return bring


@pytest.fixture
def old(put, user):
    return lambda name, content: put(
        user / "old" / name, content if isinstance(content, str | bytes) else json.dumps(content)
    )


def entries(memory):
    return {each.title: memory.journal_read(each.id) for each in memory.journal_search(project="all").entries}


@pytest.mark.usefixtures("default_model")
def test_a_claude_code_folder(bring, old, memory):
    old("MEMORY.md", "# Memory\n- [No mocks](no_mocks.md) — real database\n- Staging resets on Sunday\n")
    old(
        "no_mocks.md",
        "---\r\nname: No mocks\r\nmetadata:\r\n  type: feedback\r\n  modified: 2026-03-04\r\n---\r\nUse Postgres.",
    )
    old("plain.md", f"Deploy with {TOKEN}.")
    report = bring(old("latin.md", b"caf\xe9").parent)
    assert report["format"] == "claude-code"
    assert report["redacted"] == 1
    assert list(report["skipped"]) == ["latin.md"]
    assert memory.get("memory-md").value == "# Memory\n- Staging resets on Sunday"
    assert memory.note("no_mocks").type == "feedback"
    assert memory.recall("mocks").hits[0].created[:10] == "2026-03-04"


def test_what_was_imported_and_then_edited_is_not_imported_again(cli, old, memory):
    path = old("CLAUDE.md", "- Use pnpm\n- Use tabs\n")
    cli("import", path)
    memory.forget("tabs", label="claude-md")
    assert "Added nothing" in cli("import", path).stdout


def test_a_source_that_has_grown_extends_its_import_and_a_rewritten_one_goes_beside_it(cli, old, memory):
    for text in ("- Use pnpm\n", "- Use node 22\n- Use pnpm\n", "- Use yarn\n"):
        cli("import", old("CLAUDE.md", text))
    assert memory.get("claude-md").value == "- Use node 22\n- Use pnpm"
    assert memory.get("claude-md-imported").value == "- Use yarn"


def test_an_archive_from_before_a_purge_is_warned_of(cli, memory, user):
    memory.remember("Works on Bluebird")
    assert "--agents-md" in cli("export", user / "old.zip", "--scope", "project", expect=2).stderr
    cli("export", user / "old.zip")
    cli("purge", "Bluebird", "--yes")
    assert "purge it again" in cli("import", user / "old.zip").stderr


def test_a_long_agents_md_becomes_notes_without_our_own_section(bring, old, memory, cli):
    path = old(
        "AGENTS.md", "Intro.\n\n" + "".join(f"## Part {n}\n" + f"Words of part {n}. " * 200 + "\n" for n in range(3))
    )
    memory.remember("Likes tea")
    cli("export", path)
    assert len(bring(path)["added"]) == 4
    assert "tea" not in memory.note("Part 2").body


@pytest.mark.parametrize("shape", ["current", "twice encoded", "early"])
def test_a_letta_file(shape, bring, old, memory):
    memory.remember("Likes tea")
    blocks = [
        {"id": "0", "label": "human", "value": "Dana keeps the ledger.", "limit": 5, "description": None},
        {"id": "1", "label": "/../system/persona/rôle", "value": "Be brief.", "read_only": True},
        {"id": "2", "label": "empty", "value": ""},
    ]
    agent = {"name": "clerk", "secrets": {"KEY": "octarine"}}
    whole = (
        agent | {"core_memory": blocks}
        if shape == "early"
        else {"agents": [agent | {"block_ids": ["0", "1", "2"]}], "blocks": blocks}
    )
    report = bring(old("a.af", json.dumps(json.dumps(whole)) if shape == "twice encoded" else whole))
    assert report["added"] == ["block global/human-imported", "block global/system-persona-r-le"]
    assert report["skipped"]["clerk/empty"] == "it is empty"
    assert memory.get("human-imported").limit == 5022
    assert memory.get("system-persona-r-le").read_only is True


def test_a_letta_code_folder(bring, old, memory, user):
    old("memory/system/human.md", "---\ndescription: Who\nread_only: true\n---\nDana.")
    old("memory/reference/api.md", "---\ndescription: The API\n---\nIt pages by cursor.")
    old("memory/skills/x/SKILL.md", "---\nname: x\n---\nSteps.")
    report = bring(user / "old")
    assert report["added"] == ["note global/reference-api", "block global/human"]
    assert len(report["skipped"]) == 1


@pytest.mark.parametrize("root", ["", "memory/"])
def test_a_letta_code_folder_with_its_blocks_at_the_root(bring, old, memory, user, root):
    old(f"{root}MEMORY.md", "# Memory\n- [Persona](persona.md)\n- [Ledger](ledger/MEMORY.md)\n\nRead the ledger first.")
    old(f"{root}persona.md", "---\nname: Persona\ndescription: Who I am\n---\nTerse and exact.")
    old(f"{root}style.md", "---\nname: Style\ndescription: How to write\n---\nNo emoji.")
    old(f"{root}ledger/MEMORY.md", "- [API](api.md)")
    old(f"{root}ledger/api.md", "---\nname: API\ndescription: The API\n---\nIt pages by cursor.")
    old(f"{root}skills/deploy/SKILL.md", "---\nname: deploy\n---\nSteps.")
    old(f"{root}skills/deploy/scripts/run.sh", "make")
    report = bring(user / "old")
    assert report["format"] == "letta-code"
    blocks = ["block global/memory", "block global/persona", "block global/style"]
    assert sorted(report["added"]) == [*blocks, "note global/ledger-api"]
    assert memory.get("persona").value == "Terse and exact."
    assert memory.get("memory").value == "# Memory\n\nRead the ledger first."
    left_out = {"ledger/MEMORY.md", "skills/deploy/SKILL.md", "skills/deploy/scripts/"}
    assert set(report["skipped"]) == {root + name for name in left_out}


def test_a_claude_code_note_about_a_persona_is_not_taken_for_lettas(bring, old, user):
    old("MEMORY.md", "- [Persona](persona.md)")
    old("persona.md", "---\nname: persona\ntype: project\n---\nOur buyer is an accountant.")
    old("diagram.png", "")
    report = bring(user / "old")
    assert (report["added"], list(report["skipped"])) == (["note project/persona"], ["diagram.png"])


@pytest.mark.parametrize(
    "export",
    [
        {"mnemosyne_export": {"version": "9"}, "working_memory": [{"content": "Kept"}]},
        {"exportedAt": "2026-03-04", "memories": [{"title": "Kept"}]},
        {"agents": [{"name": "clerk"}], "blocks": [{"label": "kept", "value": "Kept"}]},
    ],
)
def test_a_section_that_is_left_out_is_listed(bring, old, export):
    report = bring(old("e.json", export | {"crystals": [{"id": 1}, {"id": 2}], "empty": []}))
    assert (len(report["added"]), list(report["skipped"])) == (1, ["crystals (2 rows)"])


@pytest.mark.usefixtures("default_model")
def test_an_export_made_by_mnemosyne_itself(bring, memory):
    report = bring(DATA / "mnemosyne-3.15.1-export.json")
    assert (len(report["added"]), list(report["skipped"])) == (3, ["annotations (9 rows)"])
    entry = memory.journal_read(memory.journal_search("which database does the ledger use?").entries[0].id)
    assert entry.body == "The ledger service uses Postgres 16 ★ 記住."
    assert entry.created[:10] == "2026-12-25"
    assert entry.tags == ["fact"]


def test_only_what_is_current_in_a_mnemosyne_export(bring, old, memory):
    export = {
        "mnemosyne_export": {},
        "working_memory": [{"id": "a", "content": "Old", "superseded_by": "b"}, {"id": "b", "content": "New"}, 7],
        "legacy_memories": [{"id": "a", "content": "Old"}],
        "canonical_facts": [
            {"name": "City", "body": "Oslo", "valid_until": "2020-01-01"},
            {"name": "City", "body": "Rome"},
        ],
        "triples": [{"subject": "Dana", "predicate": "owns", "object": "ledger", "valid_until": "2999-01-01"}],
    }
    assert len(bring(old("e.json", export))["skipped"]) == 2
    assert {title: each.body for title, each in entries(memory).items()} == {
        "New": "New",
        "City": "Rome",
    }
    assert [(each.object, each.until) for each in memory.graph("dana").relations] == [("ledger", "2998-12-31")]


def test_an_agentmemory_export(bring, old, memory):
    export = {
        "exportedAt": "2026-03-04T09:15:02Z",
        "sessions": [{"id": "s1", "project": "app"}],
        "observations": {"s1": [{"narrative": "octarine"}]},
        "memories": [
            {"id": "1", "title": "Floats", "content": "x"},
            {
                "id": "2",
                "title": f"Cents {TOKEN}",
                "content": "Integers.",
                "supersedes": ["1"],
                "sessionIds": ["s1"],
                "createdAt": "2026-03-01T10:00:00Z",
            },
            {"id": "3", "title": "Elsewhere", "content": "y", "project": "/src/other"},
        ],
        "proceduralMemories": [{"name": "Release", "steps": ["Tag", "Push"]}],
        "pagination": {"hasMore": True},
    }
    assert list(bring(old("e.json", export))["skipped"]) == ["memories 1", "observations", "the rest of the store"]
    assert [(each.title, each.created[:4]) for each in memory.journal_search().entries][1] == ("Cents [hidden]", "2026")
    assert memory.journal_search().total == 2
    assert entries(memory)["Release"].body == "Steps:\n- Tag\n- Push"


def test_the_mcp_reference_servers_lines(bring, old, memory):
    lines = [{"type": "entity", "name": name, "observations": ["uses Postgres"]} for name in ("ledger", "shop")]
    lines.append({"type": "relation", "from": "Dana", "to": "ledger", "relationType": "owns"})
    report = bring(old("memory.json", '{"type": "ent\n' + "\n".join(map(json.dumps, lines))))
    assert report["skipped"] == {"line 1": "it is damaged"}
    assert [memory.note(name).body for name in ("ledger", "shop")] == ["- uses Postgres"] * 2
    assert [(each.predicate, each.object) for each in memory.graph("Dana").relations] == [("owns", "ledger")]


@pytest.mark.usefixtures("default_model")
def test_daily_logs_and_one_that_has_grown(bring, old, memory, user):
    old("2026-03-04.md", "- root cause: stale DNS cache")
    old(".agent-memory-sync/base/2026-03-04.md", "a copy")
    assert len(bring(user / "old")["added"]) == 1
    old("2026-03-04.md", "- root cause: stale DNS cache\n- and a fix")
    bring(user / "old")
    first, second = memory.journal_search("DNS").entries
    assert first.created[:10] == "2026-03-04"
    assert second.superseded_by == first.id


@pytest.mark.parametrize("content", ["", "{}", '{"agents": ', b"PK\3\4 cut short", b"\xff\xfe\xfd"], ids=repr)
def test_what_is_in_no_format_is_refused(content, cli, old, home):
    assert "old" in cli("import", old("x.json", content), expect=1).stderr
    assert not home.exists()


@pytest.mark.usefixtures("default_model")
def test_an_archive_restores_every_byte_into_a_new_home_and_a_new_clone(cli, memory, put, agent, user, home, project):
    memory.remember("喜欢茶")
    memory.remember("We use pnpm", scope="project")
    memory.note("Rule", "Never.", action="deny", command_pattern="rm")
    memory.forget(id=memory.journal_write("Chose cents", "Floats drift.").id)
    put("memory/My notes.md", "---\r\n# mine\r\n---\r\n喜欢茶".encode("utf-16"))
    put("memory/twin.md", "---\r\n---\r\n喜欢茶")
    put("memory/broken.md", b"caf\xe9")
    put("memory/notes/topics.yml", "- name: billing")
    put("agent-memory.json", '{"context": {"maxChars": 9000}} // mine')
    agent.turn("Add prices", "Done.")
    cli("export", user / "all.zip")
    git(user, "clone", "-q", project, "clone")
    there = ["--home", user / "new", "-C", user / "clone"]
    cli(*there, "import", user / "all.zip")
    assert "Added nothing" in cli(*there, "import", user / "all.zip").stdout
    for one, other in (
        (home, user / "new"),
        (project, user / "clone"),
        (Paths().sessions, Paths(user / "new").sessions),
    ):
        left, right = (
            {str(p.relative_to(each)): data for p, data in files_under(each).items() if ".agent-memory" not in p.parts}
            for each in (one, other)
        )
        assert left == right
    assert Memory(user / "clone", user / "new").session_handoff().session.goal == "Add prices"
    assert "exists already" in cli("export", user / "all.zip", expect=1).stderr


def test_an_archive_cannot_write_elsewhere_or_name_a_server(cli, user, home):
    names = ["memory/../../x.md", "../x.md", "plugins/x.js", "memory/x.js", "projects/0/x.md", "memory/fine.md"]
    manifest = {
        "version": 1,
        "projects": {"projects/0": {"path": str(user), "ids": []}},
        "times": dict.fromkeys(names, 0),
    }
    with zipfile.ZipFile(user / "a.zip", "w") as archive:
        for name, text in {**dict.fromkeys(names, "x"), "manifest.json": json.dumps(manifest)}.items():
            archive.writestr(name, text)
        archive.writestr("agent-memory.json", '{"sync.url": "example.invalid:x"}')
    assert cli("import", user / "a.zip").stdout.count("Skipped") == 6
    assert list(user.rglob("*.md")) == [home / "memory/fine.md"]


def test_the_blocks_go_into_a_marked_section(cli, memory, put, project):
    path = put(project / "AGENTS.md", "# Mine\r\n")
    memory.remember("We use pnpm <!-- agent-memory: end -->", scope="project")
    memory.remember("Likes tea")
    assert "global blocks" in cli("export", "--agents-md").stderr
    path.write_bytes(path.read_bytes() + b"More of mine\r\n")
    cli("export", "--agents-md", "--scope", "project")
    text = path.read_bytes().decode()
    assert text[:8] == "# Mine\r\n"
    assert text[-14:] == "More of mine\r\n"
    assert text.count("pnpm") == 1
    assert "tea" not in text


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot have such files")
def test_an_archive_brings_back_files_with_any_name_and_names_what_it_leaves_out(cli, put, user):
    names = ["memory/aux.md", "memory/notes/Why: no ORM?.md", "journal/what?.md"]
    for name in (*names, "memory/diagram.png"):
        put(name, f"About {name}")
    assert "diagram.png" in cli("export", user / "all.zip").stderr
    cli("--home", user / "new", "import", user / "all.zip")
    assert [(user / "new" / name).read_text(encoding="utf-8") for name in names] == [f"About {name}" for name in names]


def test_an_archive_hides_the_secrets_in_a_file_of_another_encoding(cli, put, user):
    put("memory/cafe.md", f"Café\ntoken {TOKEN}\n<private>salary</private>\n".encode("cp1252"))
    assert "cafe.md holds a secret" in cli("export", user / "all.zip").stderr
    with zipfile.ZipFile(user / "all.zip") as archive:
        assert archive.read("memory/cafe.md") == "Café\ntoken [hidden]\n[hidden]\n".encode("cp1252")


def test_an_archive_brings_back_a_projects_own_settings_but_overwrites_none(cli, put, user, project):
    path, text = project / ".opencode/agent-memory.json", '{"sync": {"enabled": false}}'
    put(path, text)
    cli("export", user / "all.zip")
    put(path, "{}")
    assert "there are settings here" in cli("import", user / "all.zip").stdout
    assert path.read_text(encoding="utf-8") == "{}"
    shutil.rmtree(path.parent)
    cli("import", user / "all.zip")
    assert path.read_text(encoding="utf-8") == text


def test_a_projects_archived_settings_do_not_become_the_users_own_unchecked(cli, put, user, project):
    path = project / ".opencode/agent-memory.json"
    put(path, '{"secrets": {"allow": ["abc"]}}')
    cli("export", user / "all.zip")
    path.unlink()
    assert "folder or secret" in cli("--home", path.parent, "import", user / "all.zip").stdout
    assert not path.exists()


def test_export_and_purge_cover_other_projects_after_the_state_folder_is_lost(cli, memory, user, project):
    memory.remember("Built for Quoxley", scope="project")
    shutil.rmtree(Paths().state)
    assert "Projects may be missing" in cli("export", user / "all.zip", cwd=user).stdout
    with zipfile.ZipFile(user / "all.zip") as archive:
        assert b"Quoxley" in archive.read("projects/0/project.md")
    shutil.rmtree(Paths().state)
    assert "Projects may be missing" in cli("purge", "Quoxley", "--yes", cwd=user).stdout
    assert memory.get("project").value.endswith("Built for PURGED")
