"""The team, relations, health and maintenance in the viewer."""

import json
import re

import pytest
from playwright.sync_api import expect

from support import files_under, git
from support.browser import (
    button,
    card,
    dialog,
    field,
    follow,
    messages,
    press,
    rows,
    visit,
)

pytestmark = pytest.mark.slow


def test_things_are_shared_after_a_preview_and_marked_as_the_teams(page, memory, project, cli):
    memory.set("project", "- Uses pnpm\n- Uses pnpm workspaces")
    for scope in ("project", "global"):
        memory.note("Deploys", f"The {scope} way.", scope=scope)
    entry = memory.journal_write("Moved hosts", "It was cheaper.")
    visit(page, "team")
    press(page, "Make the folder")
    expect(page.locator("main")).to_contain_text("no memory yet")

    visit(page, "blocks")
    press(card(page, "project/project"), "Share…")
    press(dialog(page), "Uses pnpm")
    expect(dialog(page).locator(".stored")).to_have_text("- Uses pnpm")
    press(dialog(page), "Share")
    expect(card(page, "team/project").locator(".badge, .stored")).to_have_text(["team", "- Uses pnpm"])
    press(messages(page), "Undo")
    expect(card(page, "team/project").locator(".stored")).to_have_count(0)
    assert memory.get("project").value == "- Uses pnpm\n- Uses pnpm workspaces"
    for name, params, text in (
        ("note", {"folder": "global", "id": "deploys"}, "global way"),
        ("entry", {"id": entry.id}, "cheaper"),
    ):
        visit(page, name, **params)
        press(page, "Share…")
        expect(dialog(page)).to_contain_text(text)
        press(dialog(page), "Share")
        expect(page.get_by_role("article").locator(".badge.team")).to_be_visible()
    assert memory.note("Deploys", scope="project").body == "The project way."
    visit(page, "search", q="cheaper")
    expect(rows(page, "Results").locator(".badge.team")).to_have_count(1)

    git(project, "add", ".agent-memory")
    git(project, "commit", "-m", "Share")
    visit(page, "team")
    expect(rows(page, "The team's memory")).to_have_text([re.compile("Deploys.*dev"), re.compile("Moved hosts.*dev")])
    press(rows(page, "The team's memory").last, "Mute for me")
    expect(page.locator("main")).to_contain_text("muted for you")
    assert [item["muted"] for item in json.loads(cli("team", "list", "--json").stdout)["items"]] == [False, True]
    press(page, "Check the files")
    expect(dialog(page)).to_contain_text("0 problems")
    press(dialog(page), "Close")
    press(page, "Write to AGENTS.md…")
    press(dialog(page), "Write")
    expect(messages(page)).to_contain_text("AGENTS.md")
    assert "Deploys" in (project / "AGENTS.md").read_text(encoding="utf-8")


def test_a_teams_block_and_rule_are_edited(team, page, memory, list_rules):
    block = card(page, "team/project")
    press(block, "Edit")
    field(block, "Text").fill("- Uses pnpm")
    memory.remember("Deploys on Fridays", scope="team")
    press(block, "Save")
    expect(messages(page)).to_contain_text("ommit")
    assert all(text in memory.get("project", scope="team").value for text in ("pnpm", "Fridays"))
    visit(page, "note", new="rule")
    field(page, "Name").fill("No pushes")
    field(page, "For").select_option("The team")
    field(page, "Text").fill("See /home/carla/why.txt")
    field(page, "Commands").fill("git push")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("home folder")
    field(page, "Text").fill("Open a pull request.")
    press(page, "Save")
    expect(card(page, "No pushes")).to_contain_text("team")
    assert [rule["scope"] for rule in list_rules()] == ["team"]


def test_relations_are_drawn_added_and_ended(page, memory):
    visit(page, "relations")
    expect(page.locator("main")).to_contain_text("There are no relations")
    memory.relate("api", "uses", "constructor")
    memory.relate("shop", "runs on", "Fly")
    press(page, "New relation")
    for label, text in {"Subject": "API", "Predicate": "owned by", "Object": "Dana"}.items():
        field(page, label).fill(text)
    press(page, "Save")
    graph = page.get_by_role("group", name="Graph of relations")
    expect(graph.get_by_role("link")).to_have_count(5)
    expect(graph.locator(".edge")).to_have_text(["owned by", "uses", "runs on"])
    follow(graph, "Dana")
    expect(graph.get_by_role("link")).to_have_count(3)
    press(rows(page, "Relations").filter(has_text="uses"), "End…")
    press(dialog(page), "End it")
    expect(graph.get_by_role("link")).to_have_count(2)
    assert [relation.object for relation in memory.graph("api").relations] == ["Dana"]
    press(messages(page), "Undo")
    expect(graph.get_by_role("link")).to_have_count(3)


def test_health_says_what_is_wrong_links_to_it_fixes_it_and_shows_the_cost(page, memory, note, put, cli):
    first, second = (note(name, f"Run the {name} suite.", "topics: [testng]") for name in ("first", "second"))
    note("bad", "Text", "triggers:\n  command_pattern: '('")
    put("journal/20240305-120000-000.md", "---\ntitle: Open header\n")
    memory.set("project", "- The entry point is `src/gone.py`")
    visit(page, "health")
    problems = rows(page, "Problems")
    expect(problems).to_have_count(4)
    expect(problems.filter(has_text="cannot be read")).to_contain_text("20240305-120000-000.md")
    expect(rows(page, "Stale references")).to_contain_text(["src/gone.py"])
    expect(rows(page, "Failed checks")).to_have_text([re.compile("not downloaded.*Download and index")])
    standing = cli("context").stdout.strip()
    sizes = [int(text.replace(",", "")) for text in page.locator(".cost tbody td:nth-child(3)").all_inner_texts()]
    assert sum(sizes[1:]) == len(standing)
    expect(page.locator("main")).to_contain_text(re.compile(r"about [\d,]+ tokens to every request"))

    press(problems.filter(has_text="Note first"), "Fix…")
    press(dialog(page), "Fix")
    expect(problems).to_have_count(3)
    assert ["testng" in path.read_text(encoding="utf-8") for path in (first, second)] == [False, True]
    press(messages(page), "Undo")
    expect(problems).to_have_count(4)
    follow(problems.filter(has_text="A rule does not work"), "Note bad")
    expect(card(page, "bad")).to_contain_text("never fires")


def test_memory_is_tidied_and_a_text_purged_after_previews(page, memory, recorder, put, user):
    put("memory/human.md", "- Likes tea\n- Likes tea\n- Works with Zebulon\n")
    recorder.turn("one", "Ask Zebulon about it")
    visit(page, "maintenance")
    press(page, "Tidy…")
    expect(dialog(page)).to_contain_text(re.compile("Duplicates to merge.*Likes tea"))
    press(dialog(page), "Tidy")
    expect(messages(page)).to_contain_text("Tidied")
    assert memory.get("human").value.count("tea") == 1
    field(page, "Text to purge").fill("Zebulon")
    page.keyboard.press("Enter")
    expect(dialog(page)).to_contain_text(re.compile("human.md.*history of human.md.*session one"))
    press(dialog(page), "Purge for good")
    expect(messages(page)).to_contain_text("Removed from 3 places")
    assert [path for path, data in files_under(user).items() if b"Zebulon" in data] == []


def test_export_import_and_sync(page, memory, cli, tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    memory.set("human", "Likes tea")
    cli("sync", "init", tmp_path / "remote.git")
    memory.note("Deploys", "On Fridays.", scope="global")
    memory.set("human", "Likes coffee")
    visit(page, "maintenance")
    with page.expect_download() as download:
        press(page, "Download the archive")
    download.value.save_as(archive := tmp_path / download.value.suggested_filename)
    assert archive.suffix == ".zip"
    memory.note("Deploys", delete=True)
    field(page, "File to import").set_input_files(archive)
    press(page, "Import…")
    expect(dialog(page)).to_contain_text("deploys")
    press(dialog(page), "Import")
    expect(messages(page)).to_contain_text("deploys")
    assert memory.note("Deploys").body == "On Fridays."

    press(page, "Sync…")
    expect(dialog(page)).to_contain_text("Would send")
    press(dialog(page), "Sync")
    expect(page.locator("main")).to_contain_text("0 changes waiting")
    page.get_by_text("Earlier syncs").click()
    button(page, "Restore…").last.click()
    expect(dialog(page)).to_contain_text("human.md")
    press(dialog(page), "Restore")
    expect(messages(page)).to_contain_text("Restored")
    assert memory.get("human").value == "Likes tea"
