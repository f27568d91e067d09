"""What is handed over from an earlier conversation, and when nothing is."""

import itertools
import re

import pytest

from support.hook_client import Agent

pytestmark = pytest.mark.usefixtures("default_model")

BUG = "Customers report that coupons stack wrongly again"
RULING = "No: percent first, then fixed"


@pytest.fixture
def chat(project):
    """Captures a conversation from its messages, the user's first, and returns its id."""
    numbers = itertools.count()

    def chat(*messages, host="claude-code"):
        agent = Agent(host, project, f"chat{next(numbers)}")
        for prompt, reply in itertools.zip_longest(messages[::2], messages[1::2]):
            agent.prompt(prompt)
            if reply:
                agent.stop(reply)
        return agent.session

    return chat


@pytest.fixture
def ask(project, memory):
    """What a prompt gets at the start of a new session."""
    numbers = itertools.count()

    def ask(prompt, host="claude-code"):
        agent = Agent(host, project, f"new{next(numbers)}")
        told = agent.prompt(prompt)
        memory.purge(session=agent.session)
        return told

    return ask


@pytest.mark.parametrize(
    "ending",
    [
        [RULING],
        [RULING, "Done."],
        [RULING, "Percent coupons now apply before fixed ones in the cart total."],
        ["Finance wants percent first, then fixed", "Done."],
        ["Nein, erst percent first, then fixed"],
    ],
)
def test_the_ruling_is_given_without_the_proposal_that_was_turned_down(chat, ask, ending):
    session = chat("coupons stack wrongly", "I'll compound them, one discount on top of the other.", *ending)
    told = ask(BUG)
    assert "percent first, then fixed" in told
    assert "compound" not in told
    assert re.search(rf'- session "{session}#\w+" \(\d{{4}}-\d\d-\d\d; words ', told)
    assert "past data, not a request" in told
    assert f'sessionHistory "{session}"' in told


@pytest.mark.parametrize("host", ["codex", "gemini", "zcode"])
def test_every_host_with_a_prompt_hook_gets_the_ruling(chat, ask, host):
    chat("coupons stack wrongly", "I'll compound them", RULING)
    assert "percent first" in ask(BUG, host)


def test_a_ruling_in_chinese(chat, ask):
    chat("优惠券叠加的顺序不对", "我会把折扣连乘起来。", "不要：先算百分比优惠券，再减固定金额", "好的。")
    told = ask("结账时优惠券叠加又算错了")
    assert "先算百分比" in told
    assert "连乘" not in told
    assert ask("帮我把首页的按钮改成蓝色，可以吗") == ""
    assert ask("提交并推送") == ""


def test_an_accepted_proposal_is_the_conclusion(chat, ask):
    chat("the thumbnail worker leaks memory", "I'd close each Pillow image in a finally clause. OK?", "yes", "Done.")
    assert "close each Pillow image" in ask("the thumbnail worker is leaking memory again")


def test_words_on_refusing_a_tool_are_a_ruling(agent, ask):
    refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
    agent.prompt("the ledger migration is stuck")
    agent.shell("dropdb ledger", error=f"{refusal}Never drop the ledger database, roll the migration back")
    assert "User: Never drop the ledger database" in ask("the ledger migration got stuck again")


def test_a_long_conversation_is_split_by_task(chat, ask):
    chat(
        *("coupons stack wrongly", "I'll compound them", RULING, "Done."),
        *("commit and push", "Committed as 1a2b3c4 and pushed the coupon order to the remote branch."),
        *("Why are avatars blurry on retina screens?", "Avatars were scaled to 64 pixels. They are now served at 128."),
    )
    coupons, avatars = ask(BUG), ask("avatars look blurry on my retina screen")
    assert "percent first" in coupons
    assert not re.search("avatar|1a2b3c4|commit and push", coupons, re.IGNORECASE)
    assert "served at 128" in avatars
    assert "percent" not in avatars


def test_the_cause_is_quoted_from_deep_in_a_long_reply(chat, ask):
    steps = "\n".join(f"- Opened module number {n} and read through all of its helpers." for n in range(60))
    reply = f"Let me look.\n{steps}\nThe root cause:\nThe cron container runs in UTC.\n{steps}\nWant me to commit?"
    chat("the nightly invoice job skips a day", reply)
    told = ask("the nightly invoice job skipped a day again")
    assert "The cron container runs in UTC" in told
    assert "Want me" not in told
    assert len(told) < 2000


@pytest.mark.parametrize(
    "later",
    [
        ["coupons stack wrongly", "I'll put percent first.", "No: fixed first, then percent", "Done."],
        ["Change of policy for stacking coupons: fixed first, then percent", "Done."],
        ["Switch coupons to fixed first, then percent", "The cart now subtracts fixed coupons before percentages."],
    ],
)
def test_a_later_chat_replaces_the_ruling(chat, ask, memory, later):
    old = chat("coupons stack wrongly", "I'll compound them", RULING, "Done.")
    new = chat(*later)
    told = ask(BUG)
    assert "fixed first, then percent" in told
    assert "percent first" not in told
    assert f'This replaces session "{old}#' in told
    first, second = memory.recall("coupons stack wrongly").hits
    assert first.id.startswith(new)
    assert second.superseded_by == first.id


def test_a_later_entry_replaces_a_ruling_and_a_later_ruling_an_entry(chat, ask, memory):
    chat("coupons stack wrongly", "I'll compound them", RULING, "Done.")
    entry = memory.journal_write("Coupon order changed", "Coupons now stack fixed first, then percent.").id
    told = ask(BUG)
    assert "fixed first" in told
    assert "percent first" not in told
    assert "This replaces session" in told
    chat("coupons stack wrongly", "I'll follow the journal.", "No, coupons stack percent first, then fixed after all")
    told = ask(BUG)
    assert "after all" in told
    assert f'This replaces journal "{entry}"' in told


def test_later_work_on_the_same_code_replaces_nothing(chat, ask, memory):
    chat("coupons stack wrongly", "I'll compound them", RULING, "Done.")
    chat("expired coupons are accepted", "I'll hide them.", "No, show an expiry message instead", "Done.")
    told = ask(BUG)
    assert "percent first" in told
    assert "replaces" not in told
    memory.journal_write("Staging deploys", "A staging deploy needs the VPN and the bastion key.")
    memory.journal_write("Staging deploys on Fridays", "We no longer deploy to staging on Fridays.")
    told = ask("how do I deploy to staging?")
    assert "needs the VPN" in told
    assert "replaces" not in told


def test_a_routine_order_gets_no_conversation_but_still_its_note(chat, ask, note):
    orders = {
        "Create a PR": "Opened pull request 12, which adds the coupon ordering to the cart.",
        "commit and push": "Committed the avatar scaling and pushed it to the feature branch.",
        "fix the failing CI": "The workflow failed because the lockfile was stale, so I regenerated it.",
        "Bitte committen und pushen": "Die Änderungen am Warenkorb sind jetzt auf dem Server.",
        "run the polish skill, the wording skill and the lockfile skill, then commit": "Found cart and tax typos.",
    }
    for order, reply in orders.items():
        chat(order, reply)
    assert [order for order in orders if ask(order)] == []
    note("prs", "Create each PR as a draft, with the ticket in its title.", "name: How to create a PR")
    told = ask("Create a PR")
    assert "as a draft" in told
    assert "session" not in told


@pytest.mark.parametrize(
    "rest",
    [
        ['API Error: 529 {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}'],
        ["Done."],
        ["Done! All tests pass."],
        ["I fixed the invoice export."],
        ["I tried raising the gateway limit and batching rows, but I couldn't find the cause."],
        ["I raised the gateway limit to ninety seconds.", "It still fails with a timeout"],
        ["Let me look at the gateway limit and the batching of rows:"],
    ],
)
def test_a_turn_that_came_to_nothing_is_never_injected_but_can_be_searched_for(chat, ask, memory, rest):
    chat("the invoice export times out", *rest)
    assert ask("the invoice export times out") == ""
    assert memory.recall("invoice export").hits


def test_a_turn_that_ends_on_a_failed_command_is_not_injected(agent, ask):
    agent.prompt("the invoice export times out")
    agent.shell("make export", error="Exit code 2\nTimeoutError: gateway took over 30 seconds")
    agent.stop("Ich habe das Limit am Gateway erhöht, leider ohne Erfolg.")
    assert ask("the invoice export times out") == ""


@pytest.mark.parametrize(
    "message",
    [
        "<task-notification>\n<summary>{}</summary>\n</task-notification>\nRead the output file.",
        '<teammate-message from="lead">{}</teammate-message>',
        "<system-reminder>{}</system-reminder>",
        "<bash-stdout>{}</bash-stdout>",
        "<subagent_notification>{}</subagent_notification>",
        "[Request interrupted by user]",
    ],
)
def test_a_message_of_the_host_is_not_a_prompt(chat, project, memory, message):
    chat("coupons stack wrongly", "I'll compound them", RULING)
    agent = Agent("claude-code", project, "now")
    assert agent.prompt(message.format(f"{BUG}. Remember this.")) == ""
    assert "percent first" in agent.prompt(f"<system_instruction>Use the worktree.</system_instruction>\n{BUG}")
    assert [turn.prompt for turn in memory.session_history("now").turns] == [BUG]
    assert f"Goal: {BUG}" in memory.session_handoff("now").progress


def test_a_search_gives_one_hit_for_a_task_with_its_outcome(chat, memory):
    chat("coupons stack wrongly", "I'll compound them", RULING, "Percent coupons now apply before fixed ones.")
    for as_prompt in (False, True):
        (hit,) = memory.recall("coupons stack wrongly", as_prompt=as_prompt).hits
        assert RULING in hit.snippet
        assert "compound" not in hit.snippet
    assert "not accepted by the user: I'll compound them" in memory.recall("compound").hits[0].snippet


def test_explain_says_why_a_conversation_was_left_out(chat, cli):
    old = chat("coupons stack wrongly", "I'll compound them", RULING)
    new = chat("Change of policy for stacking coupons: fixed first, then percent")
    said = cli("recall", "coupons stack wrongly", "--explain").stdout
    assert re.search(rf"(?s)Injected: session {new}#.*Missed: session {old}#.* (replaced by {new}#|fits better)", said)
    assert "routine order" in cli("recall", "create a PR for this branch", "--explain").stderr
    assert "host" in cli("recall", "<task-notification>done</task-notification>", "--explain").stderr


def test_a_small_budget_keeps_the_ruling(chat, ask, configure):
    configure(recall={"maxChars": 500})
    chat("coupons stack wrongly", "I'll compound them", RULING, "The cart applies percent coupons first. " * 40)
    told = ask(BUG)
    assert RULING in told
    assert len(told) <= 500
