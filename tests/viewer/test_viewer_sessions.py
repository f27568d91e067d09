"""Sessions and the inbox in the viewer."""

import re

import pytest
from playwright.sync_api import expect

from support.browser import (
    button,
    card,
    dialog,
    field,
    follow,
    press,
    rows,
    tab_to,
    visit,
)
from support.hook_client import decision

pytestmark = pytest.mark.slow


def test_a_session_is_found_by_its_subject_and_the_36th_opens_in_view(page, recorder):
    for number in range(40):
        recorder.turn(f"s{number}", f"Work on ticket number {number}")
    recorder.turn("s2", "Anything else?", "The webhook signature was wrong.")
    page.set_viewport_size({"width": 390, "height": 700})
    visit(page, "sessions")
    follow(page, "Next")
    expect(rows(page, "Sessions")).to_have_count(10)
    rows(page, "Sessions").nth(5).get_by_role("link").click()
    expect(rows(page, "Turns").first).to_be_in_viewport()
    title = page.locator("h1").inner_text()
    page.reload()
    expect(rows(page, "Turns")).to_contain_text([title])
    page.go_back()
    field(page, "Find a session").fill("webhook signatures")
    expect(rows(page, "Sessions")).to_have_text([re.compile("ticket number 2.*webhook signature was wrong")])
    rows(page, "Sessions").get_by_role("link").click()
    expect(page.locator(".chosen mark").first).to_be_in_viewport()


def test_a_long_session_can_be_read_whole_and_what_was_cut_says_so(page, recorder):
    command = "printf '%s' " + " ".join(f"word{number}" for number in range(300))
    recorder.event("long", "UserPromptSubmit", prompt="\n".join(f"Line {number}" for number in range(80)))
    recorder.shell("long", command, "\n".join(f"output line {number}" for number in range(5_000)))
    recorder.event(
        "long", "Stop", last_assistant_message="1. **First** `code` __init__.py a*b*c\n2. [a link](http://example.com)"
    )
    for number in range(2, 121):
        recorder.turn("long", f"Prompt {number}.")
    visit(page, "session", id="long")
    first = rows(page, "Turns").first
    press(first, "Show all")
    assert first.locator(".prompt").bounding_box()["height"] < first.bounding_box()["height"]
    expect(first.locator(".markdown li")).to_have_text(["First code __init__.py a*b*c", "[a link](http://example.com)"])
    first.get_by_text("1 tool call").click()
    first.get_by_text("printf").click()
    expect(first.locator("pre")).to_have_text([command, re.compile("output line 0.*output line 4999", re.DOTALL)])
    expect(first).to_contain_text("was cut when it was captured")
    prompts = []
    for last in (40, 80, 120):
        expect(rows(page, "Turns").last).to_contain_text(f"Prompt {last}.")
        prompts += page.locator(".prompt").all_inner_texts()
        if last < 120:
            follow(page, "Next")
    assert prompts[1:] == [f"Prompt {number}." for number in range(2, 121)]


@pytest.mark.usefixtures("default_model")
def test_a_session_shows_its_handoff_and_what_was_recalled_and_why(page, note, agent):
    note("cents", "Store money as integer cents, never floats.", "description: How amounts of money are stored")
    agent.turn("Hello there", "Hello.")
    assert "integer cents" in agent.prompt("How should the money amounts be stored here?")
    agent.shell("pytest", error="Exit code 1\nAssertionError: 0.1")
    visit(page, "session", id="one")
    expect(page.locator("dl")).to_contain_text(re.compile("Still failing.*pytest"))
    expect(rows(page, "Recalled")).to_have_text([re.compile("cents.*Why: it shares the words .*money")])
    expect(rows(page, "Turns").last).to_contain_text(re.compile("Why: .*1 tool call, 1 failed"))
    expect(rows(page, "Turns").first).not_to_contain_text("Why")
    follow(rows(page, "Recalled"), "cents")
    expect(page.locator(".stored")).to_contain_text("integer cents")

    visit(page, "seen")
    field(page, "Try a prompt").fill("Where are amounts of money stored?")
    expect(page.locator("[aria-live] .stored")).to_contain_text("integer cents")
    field(page, "Try a prompt").fill("Write a haiku about autumn")
    expect(page.locator("main")).to_contain_text("Nothing would be added")


def test_a_live_update_keeps_scroll_selection_and_focus(page, recorder, memory):
    def reading(target):
        target.scroll_into_view_if_needed()
        target.evaluate("element => getSelection().selectAllChildren(element)")
        return lambda: (
            round(target.bounding_box()["y"]),
            page.evaluate("[String(getSelection()), document.activeElement.outerHTML]"),
        )

    for number in range(20):
        recorder.event("live", "UserPromptSubmit", prompt=f"Prompt {number}.")
        recorder.shell("live", "make", f"Output {number}")
    visit(page, "session", id="live")
    rows(page, "Turns").nth(10).get_by_text("1 tool call").click()
    expect(rows(page, "Turns").nth(10)).to_contain_text("make")
    place = reading(page.get_by_text("Prompt 10."))
    before = place()
    recorder.turn("live", "One more", "And its reply.")
    expect(rows(page, "Turns").last).to_contain_text("And its reply.")
    assert place() == before

    page.set_viewport_size({"width": 390, "height": 500})
    memory.set("preferences", "- Short answers")
    visit(page, "blocks")
    button(card(page, "global/preferences"), "Edit").focus()
    place = reading(page.get_by_text("- Short answers"))
    before = place()
    memory.set("aardvark", "- A new block")
    memory.set("human", "- One\n- Two\n- Three")
    memory.set("preferences", "- British spelling\n- Short answers")
    expect(card(page, "global/preferences")).to_contain_text("British")
    assert place() == before


def test_the_page_carries_on_when_its_session_is_purged(page, recorder, cli):
    for name in ("first", "second"):
        recorder.turn(name, f"The {name} piece of work")
    visit(page, "session", id="first")
    cli("purge", "--session", "first", "--yes")
    expect(page.locator("main")).to_contain_text("no longer kept")
    expect(page.locator("body")).not_to_contain_text("piece of work")
    follow(page, "All sessions")
    follow(page, "The second piece of work")
    press(page, "Purge…")
    expect(dialog(page)).to_contain_text("its whole log")
    press(dialog(page), "Purge for good")
    expect(page.locator("main")).to_contain_text("No session has been captured")


def test_the_inbox_is_worked_through_by_keyboard_beside_each_conversation(page, recorder, memory, agent):
    lessons = ["no, we never mock the database", "always use tabs in makefiles", "never run terraform apply here"]
    for number, lesson in enumerate(lessons):
        recorder.turn(f"s{number}", "Carry on with the work", f"Earlier reply {number}.")
        recorder.turn(f"s{number}", lesson, f"Later reply {number}.")
    visit(page, "inbox")
    waiting, current = rows(page, "Waiting lessons"), page.get_by_role("region", name="Lesson")
    expect(waiting).to_have_count(3)

    def go_to(number):
        place = [lessons[number][-12:] in text for text in waiting.all_inner_texts()].index(True)
        while (shown := int(current.locator("strong").inner_text().split()[0]) - 1) != place:
            page.keyboard.press("j" if shown < place else "k")
            expect(current.locator("strong")).not_to_contain_text(f"{shown + 1} of")
        expected = f"Earlier reply {number}.*{lessons[number]}.*Later reply {number}"
        expect(page.get_by_role("region", name="Conversation")).to_contain_text(re.compile(expected))

    go_to(1)
    for key, left in (("d", 2), ("a", 1), ("u", 2), ("u", 3), ("d", 2)):
        page.keyboard.press(key)
        expect(waiting).to_have_count(left)
    assert memory.get("conventions").value == ""
    go_to(0)
    page.keyboard.press("e")
    page.keyboard.press("Control+a")
    page.keyboard.type(wording := "Tests use a real database, and dad agrees")
    page.keyboard.press("Escape")
    page.route("**/view/inbox", lambda route: route.fulfill(status=422, json={"error": "Not now."}), times=1)
    expect(page.get_by_role("alert")).to_have_text("Not now.")
    for key, left in (("a", 1), ("u", 2)):
        page.keyboard.press(key)
        expect(waiting).to_have_count(left)
    expect(field(page, "Remember it as")).to_have_value(wording)
    follow(page, "Blocks")
    press(dialog(page), "Keep editing")
    page.keyboard.press("a")
    expect(waiting).to_have_count(1)
    assert memory.get("conventions").value.endswith(wording)
    tab_to(page, page.get_by_text("Make it a rule"))
    page.keyboard.press("Enter")
    tab_to(page, field(page, "Commands"))
    page.keyboard.type("terraform apply")
    page.keyboard.press("Control+Enter")
    expect(page.locator("main")).to_contain_text("No lessons are waiting")
    assert decision(agent, command="terraform apply") == "deny"
    page.get_by_text("Dismissed lessons").click()
    press(page, "Put it back")
    expect(waiting).to_have_text([re.compile("tabs in makefiles")])
