"""One search in the viewer, and the journal."""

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
    press,
    rows,
    visit,
)

pytestmark = pytest.mark.slow


def write_entries(put, project, count, created="2024-03-05T12:00:00Z"):
    for number in range(count):
        header = f"title: Invoice {number}\ncreated: {created}\nproject: '{project}'"
        put(f"journal/20240305-120000-000-{number:06x}.md", f"---\n{header}\n---\nTotals are rounded.\n")


@pytest.mark.usefixtures("default_model")
def test_one_search_finds_every_kind_and_each_opens(page, memory, recorder, project):
    memory.remember("Invoices are numbered by year", scope="project")
    memory.note("Invoice layout", "The logo goes on the left.")
    memory.journal_write("Invoices use cents", "Floats drifted.", tags=["money"])
    recorder.turn("one", "Fix the invoice totals", "They are rounded now.")
    git(project, "commit", "--allow-empty", "-m", "Cache invoice pages\n\nRendering them was slow.")
    recorder.shell("one", "git commit", f"[main {git(project, 'rev-parse', '--short', 'HEAD')}] Cache invoice pages")
    page.keyboard.press("/")
    expect(field(page, "Search memory")).to_be_focused()
    page.keyboard.type("invoices")
    results = rows(page, "Results")
    expect(results).to_have_count(5)
    expected = {
        "Block": "numbered by year",
        "Note": "on the left",
        "Journal": "Floats drifted",
        "Session": "rounded now",
        "Commit": "was slow",
    }
    for kind, text in expected.items():
        result = results.filter(has=page.get_by_text(kind, exact=True))
        expect(result.locator("mark").first).to_have_text(re.compile("invoice", re.IGNORECASE))
        result.get_by_role("link").click()
        expect(results).to_have_count(0)
        expect(page.locator("main")).to_contain_text(text)
        if kind == "Commit":
            expect(page.get_by_role("link", name="Fix the invoice totals")).to_be_visible()
        page.go_back()
    field(page, "Kind").select_option("Commits")
    expect(results).to_have_text([re.compile("Cache invoice pages")])
    field(page, "Kind").select_option("Everything")
    field(page, "Tag").select_option("money")
    field(page, "Search memory").fill("how do we store amounts of money?")
    expect(results).to_have_text([re.compile("Invoices use cents")])


def test_paging_reaches_each_of_1113_results_once(page, server, put, project):
    write_entries(put, project, 1_110)
    for number in range(3):
        git(project, "commit", "--allow-empty", "-m", f"Invoice commit {number}")
    for text in ("invoice", ""):
        pages = (server.send("GET", f"/api/view/search?text={text}&page={number}").text for number in range(1, 39))
        ids = [hit["id"] for answer in pages for hit in json.loads(answer)["items"]]
        assert len(ids) == len(set(ids)) == 1_113 + (not text)  # the repository's first commit
    visit(page, "search", q="invoice")
    expect(page.locator("main")).to_contain_text("1,113 results")
    follow(page, "Last")
    expect(page.get_by_role("navigation", name="Pages")).to_contain_text("1,111–1,113 of 1,113")
    expect(rows(page, "Results")).to_have_count(3)


def test_reload_back_and_a_bookmark_come_to_the_same_place(page, put, project):
    write_entries(put, project, 70)
    visit(page, "journal")
    field(page, "Search the journal").fill("totals")
    field(page, "From").fill("2024-01-01")
    expect(rows(page, "Results").locator("mark").first).to_be_visible()
    follow(page, "Next")
    expect(page.locator(".pager")).to_contain_text("31–60")
    link = rows(page, "Results").nth(20).get_by_role("link")
    link.scroll_into_view_if_needed()
    title, top, bookmark = link.inner_text(), link.bounding_box()["y"], page.url

    def is_same_place():
        expect(link).to_have_text(title)
        expect(link).to_be_in_viewport()
        expect(field(page, "Search the journal")).to_have_value("totals")
        expect(field(page, "From")).to_have_value("2024-01-01")
        return link.bounding_box()["y"] == pytest.approx(top, abs=2)

    link.click()
    expect(page.locator("h1")).to_have_text(title)
    page.go_back()
    assert is_same_place()
    expect(link).to_be_focused()
    page.reload()
    assert is_same_place()
    other_tab = page.context.new_page()
    other_tab.goto(bookmark)
    expect(rows(other_tab, "Results").nth(20)).to_contain_text(title)


def test_a_day_is_the_browsers_own(server, open_viewer, put, project):
    write_entries(put, project, 1, created="2025-11-11T03:30:00Z")
    page = open_viewer(server, timezone_id="America/Los_Angeles")
    visit(page, "journal", since="2025-11-10", until="2025-11-10")
    expect(rows(page, "Results")).to_have_text([re.compile(r"Nov 10, 2025, 7:30\sPM")])
    field(page, "To").fill("")
    field(page, "From").fill("2025-11-11")
    expect(page.locator("main")).to_contain_text("Nothing matches")
    press(page, "Clear filters")
    page.locator("rect.some").click()
    expect(field(page, "From")).to_have_value("2025-11-10")
    expect(rows(page, "Results")).to_have_count(1)


def test_new_results_wait_until_they_are_asked_for(page, put, project, memory):
    write_entries(put, project, 30)
    visit(page, "journal")
    link = rows(page, "Results").nth(12).get_by_role("link")
    link.focus()
    title, top = link.inner_text(), link.bounding_box()["y"]
    memory.journal_write("Just now", "Text")
    update = page.get_by_role("button", name="The list has changed")
    expect(update).to_be_visible()
    expect(link).to_be_focused()
    assert (link.inner_text(), link.bounding_box()["y"]) == (title, top)
    update.click()
    expect(rows(page, "Results").first).to_contain_text("Just now")


def test_an_entry_is_written_corrected_and_marked_with_the_time_it_held(page, memory, put, project):
    header = f"title: Freeze\ncreated: 2024-03-05T12:00:00Z\nuntil: 2024-04-01T12:00:00Z\nproject: '{project}'"
    put("journal/20240305-120000-000.md", f"---\n{header}\n---\nNo deploys.\n")
    visit(page, "journal")
    expect(rows(page, "Results")).to_have_text([re.compile("lapsed.*held from Mar 5, 2024.* until Apr 1, 2024")])
    press(page, "New entry")
    field(page, "Title").fill("Money is floats")
    field(page, "Text").fill("It is simplest.")
    field(page, "Tags, with commas between").fill("money, 決定")
    press(page, "Save")
    follow(page, "Money is floats")
    press(page, "Correct")
    expect(field(page, "Text")).to_have_value("It is simplest.")
    field(page, "Title").fill("Money is cents")
    press(page, "Save correction")
    expect(page.locator("h1")).to_have_text("Money is cents")
    new, old = memory.journal_search().entries
    assert (old.superseded_by, new.tags) == (new.id, ["money", "決定"])
    follow(page, "an earlier entry")
    expect(card(page, "Money is floats")).to_contain_text(
        re.compile("superseded.*held from .* until .*no longer holds")
    )
    visit(page, "journal", asOf="2024-03-20")
    expect(rows(page, "Results")).to_have_text([re.compile("Freeze")])


def test_a_correction_goes_to_the_project_of_its_entry(page, memory, user, make_project, cli):
    other = make_project(user / "other")
    cli("journal", "write", "Uses npm", "For now.", cwd=other)
    visit(page, "journal", everywhere="yes")
    follow(page, "Uses npm")
    press(page, "Correct")
    field(page, "Title").fill("Uses bun")
    press(page, "Save correction")
    expect(page.locator("h1")).to_have_text("Uses bun")
    assert memory.journal_search().total == 0
    field(page, "Project").select_option("other")
    page.reload()
    expect(rows(page, "Results")).to_have_count(2)


def test_an_entry_is_retracted_brought_back_and_purged_after_a_preview(page, memory, home):
    entry = memory.journal_write("Dana's salary", "It is high.")
    visit(page, "entry", id=entry.id)
    press(page, "Retract…")
    press(dialog(page), "Retract")
    expect(page.locator("main")).to_contain_text("This entry is retracted")
    assert memory.journal_search().total == 0
    press(page, "Bring it back")
    expect(button(page, "Correct")).to_be_visible()
    press(page, "Purge…")
    expect(dialog(page)).to_contain_text(re.compile(f"cannot be undone.*the whole entry: Dana's salary.*{entry.id}"))
    page.keyboard.press("Escape")
    assert memory.journal_search().total == 1
    press(page, "Purge…")
    press(dialog(page), "Purge for good")
    expect(page.locator("main")).to_contain_text("The journal is empty")
    assert files_under(home / "journal") == {}


def test_what_is_purged_elsewhere_leaves_an_open_list_and_a_correction_of_it_is_still_saved(page, memory):
    first, second = (memory.journal_write(title, "Text") for title in ("First", "Second"))
    visit(page, "journal")
    memory.purge(first.id)
    expect(rows(page, "Results")).to_have_count(1)
    follow(page, "Second")
    press(page, "Correct")
    field(page, "Title").fill("Third")
    field(page, "Holds until").fill("soon")
    press(page, "Save correction")
    expect(page.get_by_role("alert")).to_have_text(re.compile("^until should be(?!.*It takes)"))
    field(page, "Holds until").fill("")
    memory.purge(second.id)
    expect(page.locator("main")).to_contain_text("purged just now")
    press(page, "Save correction")
    expect(page.locator("h1")).to_have_text("Third")
