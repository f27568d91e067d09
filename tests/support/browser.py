"""Drive the viewer as a person would."""

import itertools
from urllib.parse import urlencode

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.registry import get_host
from agent_memory_blocks.service.opening import open_store

expect.set_options(timeout=20_000)
_numbers = itertools.count()


def visit(page, name, /, **params):
    """Type an address, and wait until its page is complete."""
    address = f"{page.url.partition('#')[0]}#/{name}?{urlencode(params)}"
    heading = page.query_selector("h1")
    if page.url != address:
        page.goto(address)
        if heading:
            heading.wait_for_element_state("hidden")
    settle(page)


def settle(page):
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator(".loading, .outdated")).to_have_count(0)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def press(within, name):
    button(within, name).click()


def follow(within, name):
    within.get_by_role("link", name=name, exact=True).first.click()


def field(within, label):
    return within.get_by_label(label, exact=True)


def dialog(page):
    return page.get_by_role("dialog")


def messages(page):
    return page.get_by_role("region", name="Messages")


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def rows(page, name):
    return page.get_by_role("list", name=name, exact=True).locator("> li")


def tab_to(page, target):
    """Reach a control with the Tab key alone."""
    expect(target).to_be_visible()
    for _ in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {target}")


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]


class Recorder:
    """Captures sessions as a hook does, but without starting a process for each event."""

    def __init__(self, project):
        self.project, self.store = project, open_store(project, None)

    def event(self, session, name, **fields):
        payload = {"hook_event_name": name, "session_id": session, "cwd": str(self.project), **fields}
        HookStore.of(self.store).capture(get_host("claude-code").parse(payload | {"prompt_id": f"p{next(_numbers)}"}))

    def shell(self, session, command, output):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"t{next(_numbers)}"}
        self.event(session, "PostToolUse", **call, tool_response={"stdout": output})

    def turn(self, session, prompt, reply="Done."):
        self.event(session, "UserPromptSubmit", prompt=prompt)
        self.event(session, "Stop", last_assistant_message=reply)
