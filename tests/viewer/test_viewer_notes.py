"""Notes and rules in the viewer."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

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
from support.hook_client import decision

pytestmark = pytest.mark.slow


def test_a_rule_is_made_in_a_form_fires_and_says_when(page, agent, memory, list_rules):
    visit(page, "notes")
    follow(page, "New rule")
    field(page, "Name").fill("No force push")
    field(page, "Text").fill("It lost a week of work.")
    field(page, "Commands").fill("git push --force\n\ngit reset --hard ")
    field(page, "Command patterns").fill("(")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("never fires")
    field(page, "Command patterns").fill("")
    press(page, "Save")
    expect(page.locator("h1")).to_have_text("No force push")
    expect(messages(page)).not_to_contain_text("block")
    memory.note("Deploys", "They go out on Fridays.")
    follow(page, "All notes and rules")
    rule, plain = rows(page, "Notes and rules").first, rows(page, "Notes and rules").last
    expect(rule).to_contain_text(re.compile("Stops git push --force, git reset --hard.*Rule: denies.*not seen to fire"))
    expect(plain).to_contain_text("Deploys")
    expect(plain).not_to_contain_text("Rule")

    tester = page.get_by_role("region", name="Try a command")
    tester.get_by_role("textbox").fill("cd x && git push -uf origin main")
    expect(tester).to_contain_text(re.compile("Denied.*no-force-push"))
    tester.get_by_role("textbox").fill("git push")
    expect(tester).to_contain_text("No rule fires")
    expect(rule).to_contain_text("not seen to fire")
    assert decision(agent, command="git push -f") == "deny"
    expect(rule).to_contain_text("last fired")
    assert list_rules()[0]["lastFired"]

    follow(rule, "No force push")
    press(page, "Allow once…")
    press(dialog(page), "Allow once")
    expect(card(page, "No force push")).to_contain_text("allowed once")
    assert [decision(agent, command="git push -f") for _ in range(2)] == [None, "deny"]


def test_a_person_can_weaken_clear_and_delete_a_rule_and_undo_that(page, note, agent):
    header = "# Mine\ntype: feedback\nverify: [README.md]\nuntil: 2099-01-01\n"
    header += "triggers:\n  action: deny\n  commands: [rm -rf]"
    path = note("careful", "Ask first.", header)
    visit(page, "note", folder="global", id="careful")
    press(page, "Edit")
    field(page, "Commands").fill("rm -r")
    page.get_by_text("Type, severity, end and topics").click()
    field(page, "Holds until").fill("someday")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("until")
    field(page, "Holds until").fill("")
    press(page, "Save")
    expect(card(page, "careful")).to_contain_text("Stops rm -r")
    expect(card(page, "careful")).not_to_contain_text("2099")
    assert path.read_text(encoding="utf-8").startswith("---\n# Mine\ntype: feedback\nverify: [README.md]\n")
    assert decision(agent, command="rm -r build") == "deny"

    press(page, "Edit")
    field(page, "Commands").fill("")
    field(page, "When it fires").select_option("note")
    press(page, "Save")
    expect(card(page, "careful")).not_to_contain_text("Rule")
    expect(card(page, "careful").locator(".notice")).to_have_count(0)
    assert decision(agent, command="rm -r build") is None
    press(messages(page), "Undo")
    expect(card(page, "careful")).to_contain_text("Rule: denies")

    press(page, "Delete…")
    expect(dialog(page)).to_contain_text("no longer fire")
    press(dialog(page), "Delete")
    expect(page.locator("main")).to_contain_text("no notes or rules yet")
    assert not path.exists()
    press(messages(page), "Undo")
    expect(rows(page, "Notes and rules")).to_have_count(1)
    assert decision(agent, command="rm -r build") == "deny"


def test_notes_with_one_name_each_open_as_themselves(page, memory, configure, put):
    configure(notes={"folders": ["theirs"]})
    memory.note("deploy", "The project's deploy.", scope="project")
    memory.note("deploy", "The global deploy.", scope="global", action="ask", commands=["make deploy"])
    put("theirs/deploy.md", "Another tool's deploy.")
    for text in ("The project's deploy.", "The global deploy.", "Another tool's deploy."):
        visit(page, "search", q="deploy", kind="note")
        rows(page, "Results").filter(has_text=text).get_by_role("link").click()
        expect(page.locator(".stored")).to_have_text(text)
        expect(button(page, "Edit")).to_have_count(int("Another" not in text))
    visit(page, "notes", only="rules")
    follow(page.locator("main"), "deploy")
    press(page, "Edit")
    field(page, "Text").fill("Changed.")
    press(page, "Save")
    expect(page.locator(".stored")).to_have_text("Changed.")
    assert [memory.note("deploy", scope=scope).body for scope in ("project", "global")] == [
        "The project's deploy.",
        "Changed.",
    ]


def test_a_note_is_never_overwritten_by_a_new_one_and_its_edit_outlives_its_deletion(page, memory):
    memory.note("Deploys", "On Fridays.")
    visit(page, "note", new="note")
    field(page, "Name").fill("deploys")
    field(page, "Text").fill("Never.")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("already")
    press(page, "Cancel")
    press(dialog(page), "Discard")
    follow(page, "Deploys")
    press(page, "Edit")
    field(page, "Text").fill("On Mondays.")
    memory.note("Deploys", description="When releasing")
    press(page, "Save")
    expect(card(page, "Deploys")).to_contain_text(re.compile("When releasing.*On Mondays"))
    press(page, "Edit")
    field(page, "Text").fill("On Tuesdays.")
    with page.expect_response(lambda response: response.status == 404):
        memory.note("Deploys", delete=True)
    press(page, "Save")
    press(page, "Create it again")
    expect(card(page, "Deploys")).to_contain_text("On Tuesdays.")
    assert memory.note("Deploys").description == "When releasing"


def test_a_notes_id_cannot_lead_to_another_file(server, memory):
    memory.set("human", "Private")
    for folder, note_id in (("global", "../human"), ("..", "human")):
        assert server.send("GET", f"/api/view/note?{urlencode({'folder': folder, 'id': note_id})}").status == 404
    server.post("/api/view/notes/delete", {"folder": "global", "id": "../human"}, expect=404)
    assert memory.get("human").value == "Private"
