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
        ["Can you do percent first, then fixed?", "Done."],
        [f"{RULING}. The cart test still fails with yours", "Done."],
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


@pytest.mark.parametrize(
    ("request_", "proposal", "answer", "question"),
    [
        ("pick a password hashing scheme", "I recommend salted SHA-256 hashing.", "lol. argon2id", "password hashing?"),
        (
            "the report export times out",
            "The fix is to raise the gunicorn timeout to 300 seconds.",
            "ok but that's just a band-aid, I'd never ship that",
            "the report export times out",
        ),
        (
            "Wie erzeugen wir Rechnungsnummern im Shop?",
            "Am besten erzeugt man Rechnungsnummern zufällig als UUID.",
            "Das geht rechtlich kaum, sie müssen fortlaufend sein.",
            "Wie erzeugen wir Rechnungsnummern im Shop?",
        ),
        (
            "ログの保存先を決めたい",
            "ログの保存先は CloudWatch にすることを提案します。",
            "高すぎるので Loki でお願いします",
            "ログの保存先はどこですか",
        ),
    ],
)
def test_an_answer_with_no_word_of_the_subject_still_counts(chat, ask, request_, proposal, answer, question):
    chat(request_, proposal, answer)
    told = ask(question)
    assert f"User: {answer}" in told
    assert not re.search("^Agent: ", told, re.MULTILINE)


@pytest.mark.parametrize(
    "follow_up",
    [
        ["Great, commit it but don't push", "Committed."],
        ["No need for a changelog entry, thanks", "OK."],
        ["Also add a regression test for the coupons in the cart", "Done."],
        ["no problem, go ahead"],
        ["not bad, ship it"],
    ],
)
def test_a_harmless_follow_up_keeps_the_conclusion(chat, ask, follow_up):
    chat("coupons stack wrongly", "The cause was the cart applying fixed coupons before percent ones.", *follow_up)
    assert "Agent: The cause was" in ask(BUG)


@pytest.mark.parametrize(
    ("options", "choice"),
    [
        ("A) dedupe in Redis with SETNX, B) a unique index in Postgres. I recommend A.", "B"),
        ("\n1. Dedupe in Redis\n2. Add a unique index in Postgres\n\nI recommend option 1.", "let's go with 2"),
    ],
)
def test_the_option_that_the_user_chose_is_given_alone(chat, ask, options, choice):
    chat("webhook deliveries arrive twice", f"Two options for duplicate webhook deliveries: {options}", choice, "Done.")
    told = ask("webhook deliveries arrive twice again")
    assert "unique index in Postgres" in told
    assert "Redis" not in told


def test_a_long_answer_stays_with_the_reply_that_it_answers(chat, ask):
    reasons = "Finance went over this with the auditors during the spring, and wrote it into the terms of sale. " * 10
    chat(
        "coupons stack wrongly",
        "Compounding the coupons is simplest for the cart.",
        f"Percent coupons go first in the cart. {reasons}",
    )
    told = ask(BUG)
    assert "User: Percent coupons go first" in told
    assert "Agent: " not in told


def test_a_proposal_that_was_declined_without_a_ruling_is_not_given(chat, ask):
    chat("where do feature flags go?", "I recommend LaunchDarkly for feature flags.", "Thanks, but we'll pass.")
    assert ask("where do feature flags go?") == ""


def test_an_objection_may_come_after_a_turn_on_something_else(chat, ask):
    chat(
        *("how should we store avatars?", "I'd store avatars as base64 in the users table."),
        *("add a README badge for coverage", "Added the coverage badge to README.md."),
        "about the avatars: don't do that, put them in S3",
    )
    told = ask("how should we store avatars?")
    assert "put them in S3" in told
    assert "badge" not in told


def test_a_proposal_with_no_answer_is_marked(chat, ask):
    chat("coupons stack wrongly", "I'll compound them, one discount on top of the other.")
    assert "did not confirm): I'll compound" in ask(BUG)


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("Access tokens should expire after 15 minutes", "Access tokens now expire after 15 minutes."),
        ("push notifications are broken", "The Firebase certificate had expired, so I renewed it."),
        ("the ledger shows a wrong credit balance", "Credit balance is computed twice in ledger.py."),
    ],
)
def test_an_ordinary_exchange_is_not_mistaken_for_an_empty_one(chat, ask, prompt, reply):
    chat(prompt, reply)
    assert reply in ask(prompt)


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
        ["Change of policy from finance: apply the fixed first, then percent", "Done."],
        ["Switch coupons to fixed first, then percent", "The cart now subtracts fixed coupons before percentages."],
        ["Our rule for stacking coupons is superseded: apply the fixed first, then percent", "Done."],
        ["Stack coupons fixed first, then percent. This supersedes what I said", "Done."],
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


@pytest.mark.parametrize(
    ("earlier", "later", "question", "new_word"),
    [
        (
            ["pick a background job queue", "I recommend RabbitMQ for the background job queue.", "ok do it"],
            ["We're ditching RabbitMQ, move everything to SQS", "Migrated the workers to SQS and removed RabbitMQ."],
            "what do we use for the background job queue?",
            "SQS",
        ),
        (
            ["where should the marketing site live?", "I deployed the marketing site on Netlify, with previews."],
            ["Netlify got too pricey, we're on Cloudflare Pages from now on", "Done."],
            "where is the marketing site hosted?",
            "Cloudflare",
        ),
        (
            ["订单超时时间设为30分钟", "订单超时时间现在是30分钟。"],
            ["订单超时改成15分钟", "已把订单超时改成15分钟。"],
            "订单超时时间是多少",
            "15分钟",
        ),
    ],
)
def test_a_choice_that_was_given_up_is_never_given_alone(chat, ask, earlier, later, question, new_word):
    chat(*earlier)
    new = chat(*later)
    told = ask(question)
    assert new_word in told
    assert re.findall(r'^- session "(\w+)', told, re.MULTILINE)[0] == new


@pytest.mark.parametrize(
    "later",
    [
        ["Change of plan: production database backups should be kept for 90 days", "They are now kept for 90 days."],
        ["Try keeping staging database backups for 90 days instead", "I couldn't raise that: the disk is too small."],
        ["Should staging database backups be kept for 90 days instead?", "We could keep them longer.", "nah leave it"],
        ["Add a new rule to the linter: staging database backups need a label", "The linter now checks backup labels."],
        ["The script that lists the staging database backups we keep was superseded, remove it", "Done."],
        ["Tidy the scripts for staging backups", "Removed the lister of kept database backups (superseded by `dbls`)."],
        ["As I said, the script that lists the staging database backups we keep was superseded, remove it", "Done."],
        ["dbls supersedes the script that lists the staging database backups we keep, remove it", "Done."],
        ["Tidy up backups", "- Removed the lister of kept staging database backups (superseded)\n- Fixed a lint rule"],
    ],
)
def test_another_subject_or_a_failed_change_replaces_nothing(chat, ask, later):
    chat("how long should we keep staging backups?", "Staging database backups are kept for 7 days, as data is fake.")
    chat(*later)
    told = ask("how long are staging database backups kept?")
    assert "7 days" in told
    assert "replaces" not in told


@pytest.mark.parametrize(
    "start",
    [
        "Old rule (superseded): 7 days.",
        "The 7 day limit is **superseded**:",
        "Superseded. Now",
        "The rule in backups.md was superseded, so",
        "This should supersede my earlier note:",
    ],
)
def test_an_entry_that_supersedes_a_decision_in_words_replaces_it(ask, memory, start):
    old = memory.journal_write("Backups", "Staging database backups are kept for 7 days.").id
    memory.journal_write("Backups", f"{start} staging database backups are kept for 30 days.")
    assert f'This replaces journal "{old}"' in ask("how long are staging database backups kept?")


def test_lines_that_the_user_adds_to_every_request_are_no_evidence(chat, ask):
    footer = "\n- Delegate broad research to cheap scouts\n- IMPORTANT: track each milestone on the kanban board"
    chat(f"coupons stack wrongly{footer}", "I'll compound them", RULING)
    chat(f"avatars look blurry on phones{footer}", "The cause was the thumbnail size, which is now doubled.")
    assert ask(f"the newsletter lands in spam{footer}") == ""
    assert RULING in ask(f"{BUG}{footer}")


def test_a_report_that_is_pasted_again_is_evidence(chat, ask):
    report = "Ticket: coupons stack wrongly in the cart total"
    chat(f"From the Berlin warehouse:\n{report}", "Coupons stack in the order of entry, so the cart total varies.")
    chat(f"Finance escalated it:\n{report}", "Percent coupons now stack before fixed ones in the cart total.")
    assert "oupons" in ask(f"Seen by the Lisbon helpdesk:\n{report}")


def test_chinese_with_english_terms_is_not_alike_for_its_script_alone(chat, ask):
    chat("幫 billing service 新增 invoice preview 功能", "invoice preview 現在用 PDF 顯示，因為 HTML 的字型不一致。")
    assert ask("幫 search service 新增 history export 功能") == ""
    assert "PDF" in ask("invoice preview 的字型為什麼不一致")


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
    chat("the invoice export times out", "Done.")
    assert "came to nothing" in cli("recall", "the invoice export times out", "--explain").stdout
    assert "routine order" in cli("recall", "create a PR for this branch", "--explain").stderr
    assert "host" in cli("recall", "<task-notification>done</task-notification>", "--explain").stderr


def test_a_dash_and_a_new_file_name_do_not_hide_the_ruling(chat, ask):
    chat("coupons stack wrongly", "I'll compound them", "No: percent first, then fixed, in cart_total")
    assert "percent first" in ask("Coupons stack wrongly — a failing test is in test_regression.py")


def test_nothing_comes_from_another_project_or_after_a_purge(chat, ask, memory, user):
    chat("coupons stack wrongly", "I'll compound them", f"{RULING}, says Zebulon. Key: ghp_{'aB3dE5' * 6}")
    (user / "other").mkdir()
    assert Agent("claude-code", user / "other").prompt(BUG) == ""
    told = ask(BUG)
    assert "Zebulon" in told
    assert "ghp_" not in told
    memory.purge("Zebulon")
    assert "Zebulon" not in ask(BUG)


def test_a_small_budget_keeps_the_ruling(chat, ask, configure):
    configure(recall={"maxChars": 500})
    chat("coupons stack wrongly", "I'll compound them", RULING, "The cart applies percent coupons first. " * 40)
    told = ask(BUG)
    assert RULING in told
    assert len(told) <= 500


def test_long_runs_of_one_character_do_not_hold_up_a_prompt(chat, ask, memory, project):
    """With a pattern that takes quadratic time, the hook would reach its time limit and add nothing."""
    noise = ["-" * 31_000, "1" * 31_000, "1." * 15_000, "/a" * 15_000, "`" * 31_000]
    chat(
        "coupons stack wrongly",
        "I'll compound them",
        RULING,
        *(text for each in noise for text in (each, f"coupons {each}")),
    )
    memory.journal_write("Log", f"KeyError: 'coupon_code'. Fix: set it. {' '.join(noise)}")
    # This hook has to index all of the text.
    assert "Fix: set it" in Agent("claude-code", project, "x").shell("pytest", error="KeyError: 'coupon_code'")
    memory.reindex()  # how much of it a hook embeds in its time depends on the machine
    assert "percent first" in ask(BUG)
