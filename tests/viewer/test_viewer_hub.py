"""The viewer in a project that has joined a hub."""

import pytest
from playwright.sync_api import expect

from support.browser import card, dialog, messages, press, visit
from support.hub import Hub, change, running_postgres

pytestmark = pytest.mark.slow


def test_the_team_page_shows_the_space_syncs_and_leaves(server, open_viewer, memory, cli, tmp_path):
    memory.set("project", "- Uses pnpm")
    with (
        running_postgres("fsync = off") as postgres,
        Hub(postgres.url(), tmp_path / "hub", search={"backend": "none"}) as hub,
    ):
        ann, bob = (hub.token(name, "shop", "writer") for name in ("ann", "bob"))
        cli("hub", "join", hub.url, "--space", "shop", AGENT_MEMORY_HUB_TOKEN=ann)
        hub.write(bob, "shop", change("facts/project/a.md", "- Deploys go through <b>Fly</b>\n"))
        visit(page := open_viewer(server), "team")
        status = page.get_by_role("region", name="Hub")
        expect(status).to_contain_text(f"{hub.url}, as ann (writer)")
        press(status, "Sync now")
        expect(page.get_by_role("listitem").filter(has_text="<b>Fly</b>")).to_contain_text("bob")
        assert ann not in page.content()
        hub.token("ann", "shop", "reader")
        visit(page, "blocks")
        press(card(page, "project/project"), "Share…")
        press(dialog(page), "Uses pnpm")
        expect(dialog(page)).to_contain_text("Everybody in the space shop")
        press(dialog(page), "Share")
        expect(messages(page)).to_contain_text("You are a reader")
    visit(page, "team")
    expect(status).to_contain_text("Not shared, and kept")
    press(status, "Leave…")
    press(dialog(page), "Leave")
    expect(page.locator("main")).to_contain_text("This project has no team memory")
    assert memory.get("project").value == "- Uses pnpm"
