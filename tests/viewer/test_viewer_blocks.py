"""Blocks in the viewer: nothing that a person or an agent writes is lost."""

import re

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

pytestmark = pytest.mark.slow

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"


def start_editing(page, name, text):
    block = card(page, name)
    press(block, "Edit")
    field(block, "Text").fill(text)
    return block


def test_a_block_is_created_locked_edited_deleted_and_brought_back(page, memory, cli):
    press(page, "New block")
    field(page, "Label").fill("no spaces")
    field(page, "Text").fill("- Uses pnpm 記住")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("cannot name a new block")
    field(page, "Label").fill("stack")
    field(page, "For").select_option("Every project")
    field(page, "Limit for agents").fill("40")
    press(page, "Save")
    block = card(page, "global/stack")
    expect(block).to_contain_text("14 / 40")
    press(block, "Lock")
    expect(block).to_contain_text("locked")
    assert "read-only" in cli("append", "stack", "More", expect=1).stderr
    start_editing(page, "global/stack", "- " + "long " * 10 + "enough")
    press(block, "Save")
    expect(messages(page)).to_contain_text("over its limit of 40")
    press(block, "Delete…")
    expect(dialog(page)).to_contain_text("58 characters leave")
    press(dialog(page), "Delete")
    expect(block).to_have_count(0)
    press(messages(page), "Undo")
    expect(block).to_contain_text("enough")
    assert memory.get("stack").read_only
    press(block, "Unlock")
    expect(button(block, "Lock")).to_be_visible()
    assert not memory.get("stack").read_only
    press(page, "New block")
    field(page, "Label").fill("stack")
    field(page, "For").select_option("Every project")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("exists already")


def test_an_agents_changes_during_an_edit_are_merged(page, memory):
    memory.set("project", "- Uses npm\n- Deploys on Fridays")
    expect(card(page, "project/project")).to_contain_text("Fridays")
    block = start_editing(page, "project/project", "- Uses pnpm\n- Deploys on Fridays")
    with page.expect_response(
        lambda response: "view/blocks" in response.url and "Tests need Docker" in response.text()
    ):
        memory.append("project", "- Tests need Docker")
    page.keyboard.type("!")
    press(block, "Save")
    expect(messages(page)).to_contain_text("Both changes are merged")
    assert memory.get("project").value == "- Uses pnpm\n- Deploys on Fridays!\n- Tests need Docker"

    start_editing(page, "project/project", "- Uses bun\n- Deploys on Fridays!\n- Tests need Docker")
    memory.set("project", "- Uses pnpm\n- Deploys on Fridays!\n- Tests need Podman", limit=900)
    press(block, "Save")
    expect(block.locator(".stored")).to_contain_text("Podman")
    saved = memory.get("project")
    assert (saved.value, saved.limit) == ("- Uses bun\n- Deploys on Fridays!\n- Tests need Podman", 900)


def test_a_clash_is_shown_and_typing_on_does_not_overwrite_it(page, memory):
    memory.set("human", "- Lives in Oslo")
    expect(card(page, "global/human")).to_contain_text("Oslo")
    block = start_editing(page, "global/human", "- Lives in Bergen")
    memory.set("human", "- Lives in Lund")
    press(block, "Save")
    expect(block.locator("ins")).to_have_text("- Lives in Lund")
    field(block, "Text").fill("- Lives in Bergen now")
    with page.expect_response(lambda response: response.status == 409):
        press(block, "Save")
    assert memory.get("human").value == "- Lives in Lund"
    press(block, "Put both in the editor")
    expect(field(block, "Text")).to_have_value(re.compile("(?=.*Bergen now)(?=.*Lund)", re.DOTALL))
    field(block, "Text").fill("- Lives in Visby")
    memory.set("human", "- Lives in Kiel\n- Has a cat")
    press(block, "Save")
    expect(block.locator("ins")).to_have_text(["- Lives in Kiel", "- Has a cat"])
    memory.append("human", "- Likes tea")
    press(block, "Keep mine where they clash")
    expect(button(block, "Edit")).to_be_focused()
    assert sorted(memory.get("human").value.split("\n")) == ["- Has a cat", "- Likes tea", "- Lives in Visby"]


def test_a_hidden_value_is_kept_or_the_user_is_asked_first(page, put):
    path = put("memory/human.md", f"- Token {SECRET}\n- Likes tea\n")
    expect(card(page, "global/human")).to_contain_text("- Token [hidden]")
    block = start_editing(page, "global/human", "- Token [hidden]\n- Likes coffee")
    press(block, "Save")
    expect(block.locator(".stored")).to_contain_text("coffee")
    assert path.read_text(encoding="utf-8") == f"- Token {SECRET}\n- Likes coffee\n"
    start_editing(page, "global/human", "- The old token [hidden]\n- Likes coffee")
    press(block, "Save")
    expect(dialog(page)).to_contain_text("undo cannot bring it back")
    press(dialog(page), "Cancel")
    expect(field(block, "Text")).to_have_value(re.compile("The old token"))
    assert SECRET in path.read_text(encoding="utf-8")
    assert SECRET not in page.content()
    press(block, "Save")
    press(dialog(page), "Remove it for good")
    expect(block.locator(".stored")).to_contain_text("The old token")
    assert SECRET not in path.read_text(encoding="utf-8")


def test_typed_text_survives_cancel_leaving_a_refusal_and_a_deletion(page, memory):
    memory.set("stack", "Python")
    visit(page, "team")
    follow(page, "Blocks")
    typed = f"Python and {SECRET}"
    block = start_editing(page, "project/stack", typed)
    address = page.url
    for leave in (lambda: press(block, "Cancel"), lambda: follow(page, "Journal"), page.go_back):
        leave()
        press(dialog(page), "Keep editing")
        expect(field(block, "Text")).to_have_value(typed)
        expect(page).to_have_url(address)
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    press(block, "Save")
    expect(block.get_by_role("alert")).to_contain_text("Nothing was saved")
    field(block, "Text").fill("Python and Go")
    with page.expect_response(
        lambda response: "view/blocks" in response.url and "project/stack" not in response.text()
    ):
        memory.delete("stack")
    press(block, "Save")
    expect(block.get_by_role("alert")).to_contain_text("was deleted while you were editing")
    press(block, "Create it again")
    expect(block.locator(".stored")).to_have_text("Python and Go")
    assert memory.get("stack").value == "Python and Go"
    start_editing(page, "project/stack", "Unwanted")
    page.go_back()
    press(dialog(page), "Discard")
    expect(page.locator("h1")).to_have_text("Team")


def test_what_is_typed_during_a_slow_save_stays(page, memory):
    held = []
    page.route("**/blocks/save*", lambda route: held.append(route), times=1)
    block = start_editing(page, "global/human", "- One")
    page.keyboard.press("Control+Enter")
    expect(block).to_contain_text("Saving…")
    page.keyboard.type("\n- Two")
    held[0].continue_()
    expect(block).not_to_contain_text("Saving…")
    expect(field(block, "Text")).to_have_value("- One\n- Two")
    assert memory.get("human").value == "- One"
    press(block, "Save")
    expect(button(block, "Edit")).to_be_visible()
    assert memory.get("human").value == "- One\n- Two"


def test_undo_takes_back_exactly_the_change_shown_and_only_once(page, memory, note, cli):
    for value in ("One", "Two", "Three"):
        memory.set("stack", value)
    memory.set("human", "Likes tea")
    visit(page, "history")
    expect(rows(page, "Changes").first).to_contain_text("global/human")
    button(field(page, "project/stack, version 4"), "Undo this change").dblclick(delay=150)
    expect(rows(page, "Changes").first).to_contain_text("undo")
    assert (memory.get("stack").value, memory.get("human").value) == ("Two", "Likes tea")
    assert [change.action for change in memory.history("stack").changes].count("undo") == 1

    memory.append("human", "Unseen")
    press(field(page, "global/human, version 2"), "Undo this change")
    expect(messages(page)).to_contain_text("Nothing was undone")
    assert memory.get("human").value == "Likes tea\nUnseen"


def test_any_version_can_be_compared_and_restored(page, memory):
    for value in ("One", "Two", "Three"):
        memory.set("stack", value)
    follow(card(page, "project/stack"), "History")
    field(page, "Compare").select_option("Version 2")
    comparison = field(page, "Compare versions")
    expect(comparison.locator("del, ins")).to_have_text(["One", "Three"])
    field(page, "With").select_option("Version 3")
    page.reload()
    expect(comparison.locator("del, ins")).to_have_text(["One", "Two"])
    press(field(page, "project/stack, version 2"), "Restore this version…")
    expect(dialog(page).locator("del, ins")).to_have_text(["Three", "One"])
    memory.append("stack", "Unseen")
    press(dialog(page), "Restore")
    expect(messages(page)).to_contain_text("Nothing was restored")
    press(field(page, "project/stack, version 2"), "Restore this version…")
    press(dialog(page), "Restore")
    expect(messages(page)).to_contain_text("as it was in version 2")
    assert memory.get("stack").value == "One"
