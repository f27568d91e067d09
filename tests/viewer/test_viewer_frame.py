"""What holds on every page of the viewer."""

import re

import pytest
from playwright.sync_api import expect

from support import git
from support.browser import (
    button,
    card,
    dialog,
    field,
    follow,
    messages,
    press,
    rows,
    serious_violations,
    tab_to,
    visit,
)
from support.http_server import TOKEN, free_port, serving

pytestmark = pytest.mark.slow

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


def test_an_empty_store_points_to_init(page, memory):
    expect(page.locator("main")).to_contain_text("agent-memory init")
    assert TOKEN not in page.url
    memory.remember("Likes tea")
    expect(page.locator("main")).not_to_contain_text("agent-memory init")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_keeps_text_as_text_fits_the_screen_and_passes_axe(
    scheme, width, team, server, open_viewer, memory, recorder, note, project
):
    text = f"{MARKUP} ![x](http://example.com/x.png) {'w' * 150}"
    memory.set("project", text, description=MARKUP)
    memory.set("project", f"{text}\n- Over [until 2020-01-01]")
    memory.remember(text, scope="team")
    old = memory.journal_write(MARKUP, text, tags=["<b>"])
    memory.journal_write(MARKUP, "Newer", supersedes=old.id)
    memory.relate(MARKUP, MARKUP, text)
    note("odd", text, f"name: '{MARKUP}'\naction: deny\ntriggers:\n  command_pattern: '({MARKUP}'")
    recorder.turn("one", text, f"{text}\n\n| a | b |\n|---|---|\n| {'w' * 90} | `{MARKUP}` |")
    recorder.turn("one", "no, we never mock the database")
    git(project, "commit", "--allow-empty", "-m", f"{MARKUP}\n\n{text}")
    page = open_viewer(server, color_scheme=scheme, viewport={"width": width, "height": 700})
    red = int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])
    assert (red < 128) == (scheme == "dark")

    def check(name):
        assert page.evaluate("[window.ran, document.querySelector('main :is(img, script)')]") == [None, None]
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        assert serious_violations(page) == [], name

    with_params = {
        "search": {"q": "script"},
        "note": {"folder": "global", "id": "odd"},
        "entry": {"id": old.id},
        "session": {"id": "one"},
        "commit": {"id": git(project, "rev-parse", "HEAD")[:10]},
    }
    lists = ("blocks", "notes", "journal", "inbox", "sessions", "team", "relations", "seen", "history", "health")
    for name, params in ({name: {} for name in lists} | with_params).items():
        visit(page, name, **params)
        expect(page.locator("main")).to_contain_text("<img src=x")
        check(name)
    visit(page, "maintenance")
    check("maintenance")
    visit(page, "note", **with_params["note"])
    press(page, "Edit")
    page.get_by_text("Type, severity, end and topics").click()
    field(page, "Text").fill("Changed")
    press(page, "Save")
    expect(button(messages(page), "Undo")).to_be_visible()
    check("a message")
    press(page, "Edit")
    field(page, "Text").fill("Changed again")
    check("a form")
    press(page, "Cancel")
    check("a dialog")


def test_typed_text_survives_a_server_that_goes_and_comes_back_with_a_new_token(open_viewer, memory):
    port = free_port()
    with serving(port=port) as server:
        page = open_viewer(server)
        block = card(page, "global/human")
        press(block, "Edit")
        field(block, "Text").fill("Typed")
    expect(messages(page)).to_contain_text("does not answer")
    press(block, "Save")
    expect(block.get_by_role("alert")).to_contain_text("does not answer")
    with serving(port=port, AGENT_MEMORY_TOKEN="second"):
        expect(messages(page)).to_contain_text("new token")
        expect(page.locator("body")).not_to_contain_text("does not answer")
        field(page, "Token").fill("second")
        press(page, "Sign in")
        expect(messages(page)).to_be_empty()
    with serving(port=port, AGENT_MEMORY_TOKEN="third"):
        expect(messages(page)).to_contain_text("new token")
        page.goto(f"{server.url}/#token=third")
        expect(messages(page)).to_be_empty()
        press(block, "Save")
        expect(block.locator(".stored")).to_have_text("Typed")
        assert memory.get("human").value == "Typed"


def test_signing_in_and_making_a_rule_by_keyboard_alone(page, list_rules):
    press(page, "Sign out")
    for token in ("wrong", TOKEN):
        expect(field(page, "Token")).to_be_focused()
        page.keyboard.type(f"{token}\n")
        expect(page.locator("body")).to_contain_text("not this server's" if token == "wrong" else "This project")
    for name in ("Notes and rules", "New rule"):
        tab_to(page, page.get_by_role("link", name=name, exact=True))
        page.keyboard.press("Enter")
    expect(field(page, "Name")).to_be_focused()
    page.keyboard.type("Careful")
    tab_to(page, field(page, "Commands"))
    page.keyboard.type("rm -rf")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Careful")).to_be_focused()
    assert [rule["id"] for rule in list_rules()] == ["careful"]
    tab_to(page, button(page, "Delete…"))
    page.keyboard.press("Enter")
    expect(button(dialog(page), "Cancel")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    tab_to(page, button(messages(page), "Undo"))
    assert list_rules() == []
    page.keyboard.press("Enter")
    expect(rows(page, "Notes and rules")).to_have_count(1)


def test_an_address_that_leads_nowhere_says_so(page):
    for name, params, message in (
        ("entry", {"id": "gone"}, "no journal entry"),
        ("note", {"folder": "global", "id": "gone"}, "no note"),
        ("commit", {"id": "abc"}, "not in the checked-out history"),
        ("history", {"name": "global/gone"}, "No block"),
        ("blocks", {"project": "/etc"}, "project"),
    ):
        visit(page, name, **params)
        expect(page.get_by_role("alert").first).to_contain_text(message)
    field(page, "Project").select_option("app")
    expect(card(page, "global/human")).to_be_visible()
    visit(page, "constructor")
    expect(page.locator("h1")).to_have_text("Blocks")


def test_a_slow_save_leaves_the_page_alone_that_the_user_has_gone_on_to(page, memory):
    held = []
    page.route("**/notes/save*", lambda route: held.append(route))
    visit(page, "note", new="note")
    field(page, "Name").fill("Slow")
    field(page, "Text").fill("Text")
    press(page, "Save")
    follow(page, "Journal")
    press(dialog(page), "Discard")
    press(page, "New entry")
    field(page, "Title").fill("Typed later")
    with page.expect_response("**/view/search*"):
        held[0].continue_()
        expect(messages(page)).to_contain_text("Saved the project note")
    press(page, "Sign out")
    press(dialog(page), "Keep editing")
    press(page, "Save")
    expect(rows(page, "Results")).to_contain_text(["Typed later"])
