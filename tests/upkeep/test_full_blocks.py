"""What `sleep` moves out of a block: what has lapsed, and from a full one what is worth least."""

import pytest

from support import files_under
from support.hook_client import Agent


def survivors(memory, *texts, label="project"):
    """Fill a block with facts, oldest first, so that there is room for all but one. Returns those that stay."""
    width = max(map(len, texts))
    value = "\n".join(f"- [2025-01-{day:02}] {text:.<{width}}" for day, text in enumerate(texts, 1))
    memory.set(label, value, limit=len(value))
    memory.sleep()
    return [text for text in texts if text in memory.get(label).value]


@pytest.mark.parametrize(
    ("practice", "trivia"),
    [
        ("Run tests with pytest -q", "The README badge is green"),
        ("Run tests with the usual script", "The logo was drawn by an intern"),
        ("Tests: make test", "We go to the summit in May"),
        ("Amounts should be integer cents", "The office has a red door"),
        ("Migrations are in db/changes/", "The mascot is an otter and/or a seal"),
        ("The mascot is an otter", "`pytest -q` took 3 minutes yesterday"),
        ("Die Tests laufen mit `tox -e py`", "Das Logo ist blau"),
        ("Utiliser des tabulations", "Le logo est bleu"),
        ("Тесты запускать через скрипт", "Логотип синий"),
        ("金额统一以分为单位", "徽章是绿色的"),
        ("テストはスクリプトで実行", "ロゴは青い"),
    ],
)
def test_a_command_or_a_convention_outlives_newer_trivia(memory, practice, trivia):
    assert survivors(memory, practice, trivia) == [practice]


@pytest.mark.parametrize(
    ("fact", "use"),
    [
        ("Check with `npm run verify`", lambda agent: agent.shell("cd web && npm run verify -- --all | tail")),
        ("用pytest跑测试", lambda agent: agent.shell("uv run pytest -q tests")),
        ("Rates are in tax/rates.py", lambda agent: agent.tool("Read", {"file_path": "src/tax/rates.py"})),
        ("Amounts are integer cents", lambda agent: agent.stop("The amount is stored in integer cents.")),
        ("发票金额以分为单位", lambda agent: agent.stop("发票金额已改成以分为单位。")),
    ],
    ids=["command", "command in Chinese", "path", "convention", "convention in Chinese"],
)
def test_what_sessions_keep_using_outlives_an_unused_command(memory, project, fact, use):
    unused = "Check with `npm run legacy`"
    assert survivors(memory, fact, unused) == [unused]
    for session in range(2 if "`" in fact or "py" in fact else 7):
        agent = Agent("claude-code", project, f"s{session}")
        use(agent)
    agent.shell("grep 'npm run legacy' package.json")
    assert survivors(memory, fact, unused) == [fact]


def test_another_projects_sessions_count_only_for_global_facts(memory, make_project, user):
    Agent("claude-code", make_project(user / "other")).shell("make docs")
    facts = ("Try `make docs`", "Try `make lint`")
    assert survivors(memory, *facts) == [facts[1]]
    assert survivors(memory, *facts, label="preferences") == [facts[0]]


def test_use_changes_neither_the_prompt_nor_any_stored_file(memory, agent, home, project):
    memory.set("project", "- Run `make test`\n- The badge is green")
    before = memory.context(), files_under(home), files_under(project)
    agent.shell("make test")
    assert memory.sleep().moved == []
    assert (memory.context(), files_under(home), files_under(project)) == before


def entries(memory, home):
    return {memory.journal_read(path.stem).body: path.read_text("utf-8") for path in home.glob("journal/*.md")}


def test_lapsed_facts_go_to_the_journal_with_their_dates(memory, home):
    lines = [
        "- [2025-01-02] Never deploy during the freeze [until 2025-03-04]",
        "- Servers",
        "  - Alpha is up",
        "  - Beta is lent to us [until 2025-05]",
        "",
        "## Migration [until 2025-06-01]",
        "- Writes go to both databases",
    ]
    memory.set("project", "\n".join(lines))
    planned = memory.sleep(dry_run=True).moved
    assert entries(memory, home) == {}
    assert memory.sleep().moved == planned
    assert memory.get("project").value == "- Servers\n  - Alpha is up"
    moved = entries(memory, home)
    assert moved.keys() == {lines[0], f"- Servers\n{lines[3]}", "\n".join(lines[-2:])}
    assert all(date in moved[lines[0]].partition("- [")[0] for date in ("2025-01-02", "2025-03-04"))
    assert memory.recall("freeze databases Beta").hits == []
    assert len(memory.journal_search("freeze", as_of="2025-02-01").entries) == 1
    assert len(memory.journal_search("databases", as_of="2025-06-01").entries) == 1
    assert memory.sleep().moved == []


def test_a_lapsed_fact_with_a_secret_stays_lapsed_and_in_its_file(memory, put, home):
    text = "## Trial [until 2025-06-01]\n- The code is <private>4711</private>\n"
    path = put("memory/human.md", f"{text}- Ask Ann\n")
    assert memory.sleep().moved == ["global/human: Ask Ann"]
    assert path.read_text("utf-8").endswith(text)


def test_a_fact_that_is_moved_while_it_holds_keeps_its_until(memory, home):
    value = "- [2025-01-01] The door is blue [until 2999-03-04]\n- Run `make test`"
    memory.set("project", value, limit=len(value))
    memory.sleep()
    assert len(memory.journal_search("door", as_of="2999-03-04").entries) == 1
    assert memory.journal_search("door", as_of="2999-03-05").entries == []


def test_merging_never_makes_a_lasting_text_lapse(memory, note, home):
    memory.set("project", "- [2025-01-01] Use uv\n- [2025-02-01] Use uv [until 2999-01-01]")
    note("a", "Ask Ann for access.", "name: Access\nuntil: 2999-01-01")
    note("b", "Ask Ann for access.", "name: Access")
    note("c", "Mind the gap.", "name: Gap\nseverity: critical\nuntil: 2999-01-01")
    note("d", "Mind the gap.", "name: Gap")
    assert memory.sleep().merged == ["note a, into b"]
    assert "- [2025-01-01] Use uv\n" in memory.get("project").value


@pytest.mark.parametrize(
    "state",
    [
        "Currently debugging the flaky login test",
        "We are waiting for the review of `auth.py`",
        "The staging box is temporarily slow",
        "Die Tests laufen gerade nicht",
        "CI was red this morning, it always is on Mondays",
        "The build failed today, as always",
        "Die CI ist heute immer noch rot",
        "正在排查登录问题",
    ],
)
def test_a_passing_state_leaves_before_older_trivia(memory, state):
    assert survivors(memory, "The mascot is an otter", state) == ["The mascot is an otter"]


@pytest.mark.parametrize(
    "lasting",
    [
        "The production database has no backups, so migrations are irreversible",
        "The reset script currently wipes the shared bucket",
        "Die Datenbank hat keine Sicherung",
        "生产数据库没有备份",
        "Always rebase first, CI was red today",
        "The VPN always has to be on",
        "Tokens are never logged",
    ],
)
def test_a_warning_or_an_order_outlives_a_newer_command(memory, lasting):
    assert survivors(memory, lasting, "Run `make docs`") == [lasting]
