"""Remember, forget, `sleep` and `lint --fix` agree on what one fact is, and two names never share a note."""

import threading

import pytest

from agent_memory_blocks import Memory, Refused


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Delete branches with `git branch -d`", "Delete branches with `git branch -D`"),
        ("Delete branches with git branch -d", "Delete branches with git branch -D"),
        ("Read README.md first", "Read readme.md first"),
        ("The field is userId", "The field is userID"),
        ("The table is Users", "The table is users"),
        ("Set DEBUG to 1", "Set debug to 1"),
        ("Press G to jump", "Press g to jump"),
        ("Stage with git add .", "Stage with git add"),
        ("The link does 100 MB", "The link does 100 Mb"),
        ("Run make Docs", "Run make docs"),
        ("Die Maße zählen", "Die Masse zählen"),
        ("Area is in m²", "Area is in m2"),
    ],
)
def test_case_and_punctuation_count_in_code_flags_and_names(memory, first, second):
    assert [memory.remember(fact).stored for fact in (first, second, first)] == ["block", "block", "already"]
    assert memory.sleep().merged == []


def test_remember_does_not_take_a_fact_of_another_section_for_its_own(memory):
    memory.set("human", "- Likes tea\n\nStaging:\n- Needs VPN\n\nProduction:\n- Is slow")
    assert [memory.remember(fact).stored for fact in ("Needs VPN", "Likes tea")] == ["block", "already"]


@pytest.mark.parametrize(
    "value",
    [
        "Staging:\n- Run migrations by hand\nProduction:\n- Run migrations by hand",
        "# Staging\n## Steps\n- Migrate\n# Production\n## Steps\n- Migrate",
        "Staging:\n\nSteps:\n- Migrate\n\nProduction:\n\nSteps:\n- Migrate",
        "Staging\n-------\n- Migrate\n\nProduction\n----------\n- Migrate",
        "Staging\n=======\n\nNeeds VPN.\n\nProduction\n==========\n\nNeeds VPN.",
        "Staging\nNeeds VPN\n\nProduction\nNeeds VPN",
        "Deploy on Friday?\n\nNo.\n\nSkip the tests?\n\nNo.",
        "- Skip tests?\n- No\n- Force push?\n- No",
        "【测试】\n\n需要备份。\n\n【生产】\n\n需要备份。",
        "Ann owns billing.\n\nShe is on call.\n\nEve owns search.\n\nShe is on call.",
        "- Staging\n  - Migrate\n- Production\n  - Migrate",
        "1. Run make\n2. Edit the version\n3. Run make",
        "- host: web\n- port: 80\n- host: api\n- port: 80",
    ],
)
def test_sleep_and_lint_merge_nothing_that_only_looks_alike(memory, value):
    memory.set("project", value)
    for label in ("frontend", "backend"):
        memory.set(label, "- Owner: Dana")
    assert memory.sleep().merged == memory.lint(fix=True).fixed == []
    assert memory.get("project").value == value
    assert memory.get("frontend").value == memory.get("backend").value == "- Owner: Dana"


def test_a_paragraph_right_below_its_copy_is_merged(memory):
    memory.set("human", "Likes tea.\n\nLikes tea.\n\nUses vim.")
    memory.sleep()
    assert memory.get("human").value == "Likes tea.\n\nUses vim."


def test_remember_says_under_which_labels_the_fact_stands(memory):
    assert memory.remember("Likes tea").summary() == "Remembered in global/human."
    memory.set("human", "## Staging\n- Needs VPN\n\nForbidden:\n- push to main")
    assert 'It stands under "## Staging > Forbidden:"' in memory.remember("Deploy with make ship").summary()


def test_of_two_copies_sleep_keeps_the_later(memory):
    memory.set("human", "- [2026-01-01] Uses vim\n- [2026-02-01] Uses emacs\n- [2026-03-01] Uses vim")
    memory.sleep()
    assert memory.get("human").value == "- [2026-02-01] Uses emacs\n- [2026-03-01] Uses vim"


def test_facts_under_different_labels_are_no_contradiction(memory):
    memory.set("project", "Staging:\n- Always run migrations by hand\n\nProduction:\n- Never run migrations by hand")
    assert memory.sleep().decide == []


@pytest.mark.parametrize("rule", ["Never do these:\n- [2025-01-01] Push to main", "- [2025-01-01] Niemals pushen"])
def test_an_instruction_stays_in_a_full_block(memory, rule):
    value = f"{rule}\n\nHosts:\n" + "\n".join(f"- [2026-01-{day:02}] Host {day} is slow" for day in range(1, 21))
    memory.set("project", value, limit=len(value))
    assert memory.sleep().moved
    assert memory.get("project").value.startswith(rule)


@pytest.mark.parametrize(
    "fact", ["1. Mai ist frei", "+ 2 hours for CET", "* is allowed in CORS", "[2027-03-01] The certificate expires"]
)
def test_remember_keeps_a_leading_number_or_date(memory, fact):
    memory.remember(fact)
    assert memory.get("human").value.endswith(f"] {fact}")


def fill(memory, heading=""):
    value = heading + "\n".join(f"- [2026-01-{day:02}] Host {day} is slow" for day in range(1, 21))
    memory.set("project", value, limit=len(value))


def entries_with(memory, text):
    entries = (memory.journal_read(entry.id) for entry in memory.journal_search(tags="archived").entries)
    return [entry for entry in entries if text in entry.body]


@pytest.mark.parametrize("underline", ["=======", "-------"])
def test_a_moved_fact_takes_an_underlined_heading_along(memory, underline):
    fill(memory, f"Staging\n{underline}\n")
    memory.sleep()
    assert entries_with(memory, "Host 1 is")[0].body.startswith("Staging\n")


def test_a_fact_is_not_moved_into_an_entry_that_was_retracted(memory):
    fill(memory)
    memory.sleep()
    memory.forget(id=entries_with(memory, "Host 1 is")[0].id)
    fill(memory)
    memory.sleep()
    assert [len(entries_with(memory, f"Host {day} is")) for day in (1, 2)] == [1, 1]


def test_a_moved_fact_takes_its_headings_along_and_two_sleeps_at_once_move_it_once(memory):
    fill(memory, "# Ops\nStaging:\n")
    threads = [threading.Thread(target=Memory().sleep) for _ in range(3)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    bodies = [memory.journal_read(entry.id).body for entry in memory.journal_search().entries]
    assert bodies[-1] == "# Ops\nStaging:\n- [2026-01-01] Host 1 is slow"
    everything = "\n".join([*bodies, memory.get("project").value])
    assert [everything.count(f"Host {day} is") for day in range(1, 21)] == [1] * 20


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        (
            "I use vim. I like git worktrees. I test first. I ship daily.",
            "git worktrees",
            "I use vim. I test first. I ship daily.",
        ),
        (
            "- [2026-03-04] Uses vim. Lives in Oslo.\n  - since May",
            "vim",
            "- [2026-03-04] Lives in Oslo.\n  - since May",
        ),
        ("Use a tool, e.g. Make, for v1.2 builds. Be brief.", "make", "Be brief."),
        ("we use uv. git worktrees are fine. npm is not.", "worktrees", "we use uv. npm is not."),
        ("Wir nutzen z. B. Redis im Cache. Sei knapp.", "Redis", "Sei knapp."),
        ("I am 42. My wife is Ann.", "42", "My wife is Ann."),
        ("Am 3. Mai ist Release. Sei knapp.", "Release", "Sei knapp."),
        ("- Use `git branch -d`\n- Never `git branch -D`", "git branch -D", "- Use `git branch -d`"),
        ("Use git branch -d. Never git branch -D.", "branch -d", "Never git branch -D."),
        ("- The API has userId\n- The log has userID", "userID", "- The API has userId"),
        ("- Read README.md\n- Be brief", "readme.md", "- Be brief"),
        ("We chose plan B. Dana agreed.", "Dana", "We chose plan B."),
        ("It takes approx. ten minutes. Be brief.", "ten", "Be brief."),
        ("- Uses vim.\n\n  Has a cat. Lives in Oslo.", "cat", "- Uses vim.\n\n  Lives in Oslo."),
        ("Run `a. B` first. Be brief.", "first", "Be brief."),
        ("我用vim。我喜欢喝茶。我住在台北。", "喝茶", "我用vim。我住在台北。"),
        ("Tea is hot. Ice is cold. Sky is blue.", "is hot. Ice is", "Sky is blue."),
        ("Production:\n- a\nStaging:\n- b\n- staging is slow", "staging", "Production:\n- a\nStaging:\n- b"),
    ],
)
def test_forget_takes_the_sentence(memory, before, text, after):
    memory.set("human", before)
    (removed,) = memory.forget(text).removed
    assert memory.get("human").value == after
    assert removed in before


def test_forget_refuses_a_text_of_punctuation(memory):
    memory.set("human", "- Uses vim.\n- Has a cat.")
    with pytest.raises(Refused, match="only punctuation"):
        memory.forget(".")


@pytest.mark.parametrize(
    "names",
    [
        ("C++ style", "C# style", "C style"),
        ("git branch -d", "git branch -D"),
        ("Python 3.1", "Python 3 1"),
        (".env", "env"),
        ("Maße", "Masse"),
        ("काम", "कीमी"),
        ("🚀", "🐛"),
        ("a" * 60 + " one", "a" * 60 + " two"),
    ],
)
def test_two_names_are_two_notes(memory, names):
    ids = [memory.note(name, f"About {name}").id for name in names]
    assert [memory.note(name).body for name in names] == [f"About {name}" for name in names]
    assert [memory.note(note_id).name for note_id in ids] == list(names)


def test_a_note_is_read_by_another_spelling_of_its_name(memory):
    memory.note("Deploy rules", "Tag first.")
    assert memory.note("deploy_rules").body == "Tag first."


def test_a_note_that_has_another_names_id_is_found_by_its_own_name_only(memory, note):
    note("c", "Use RAII.", "name: C++")
    memory.note("C", "Check every malloc.")
    assert [memory.note(name).body for name in ("c++", "C")] == ["Use RAII.", "Check every malloc."]


def test_notes_of_two_names_are_not_merged_but_a_copy_is(memory, note):
    for name in ("staging", "production", "staging copy"):
        note(name, "Needs VPN.")
    assert len(memory.sleep().merged) == 1
    assert memory.note("production").body == "Needs VPN."
