"""The viewer's tests run real Chromium against a real server."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from support import require
from support.browser import Recorder, settle
from support.http_server import TOKEN


# Playwright runs an event loop in this thread, so it must not outlast these tests.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(program, "Chromium")
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[only_loopback])


@pytest.fixture
def open_viewer(browser):
    """Opens it signed in. A fault of a script or a route, a breach of the policy or a request to elsewhere fails."""
    contexts, wrong = [], []

    def on_console(said):
        if said.type == "error" and "status of 4" not in said.text and "net::ERR_" not in said.text:
            wrong.append(said.text)

    def open_viewer(server, **options):
        contexts.append(context := browser.new_context(locale="en-US", **options))
        context.on("weberror", lambda fault: wrong.append(fault.error))
        context.on("console", on_console)
        context.on("request", lambda request: request.url.startswith(server.url) or wrong.append(request.url))
        page = context.new_page()
        page.goto(f"{server.url}/#token={TOKEN}")
        settle(page)
        return page

    yield open_viewer
    for context in contexts:
        context.close()
    assert wrong == []


@pytest.fixture
def page(server, open_viewer):
    return open_viewer(server)


@pytest.fixture
def recorder(project):
    return Recorder(project)


@pytest.fixture
def list_rules(cli):
    return lambda: json.loads(cli("rule", "list", "--json").stdout)["rules"]


@pytest.fixture
def team(project):
    (folder := project / ".agent-memory").mkdir()
    return folder
