"""Backups, copies, lost state, unreadable settings and older releases neither delete nor bring back."""

import json
import shutil
import sys
import time

import pytest

from agent_memory_blocks import Refused
from support import git
from support.computers import first_release_runner, history, settle
from support.hook_client import Agent, run_hook

ACCIDENTS = ["copy over", "copy one", "copy with times", "replace folder", "lose state", "copy over and lose state"]


def back_up(computer):
    return shutil.copytree(computer.home, computer.home.with_name("backup"))


def happen(accident, computer, backup):
    if accident == "replace folder":
        for name in ("memory", "journal"):
            shutil.rmtree(computer.home / name)
            shutil.copytree(backup / name, computer.home / name)
    elif accident != "lose state":
        for path in backup.glob("memory/human.md" if accident == "copy one" else "*/[!.]*.md"):
            (shutil.copy2 if "times" in accident else shutil.copyfile)(path, computer.home / path.relative_to(backup))
    if "lose state" in accident:
        computer.memory.close()
        shutil.rmtree(computer.paths.state)


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_an_old_copy_neither_deletes_nor_brings_back(pair, accident):
    a, b = pair
    a.memory.remember("Uses vim")
    a.memory.set("extra", "Gone later", "global")
    entry, _ = (a.memory.journal_write(title, "").id for title in ("Gone later", "Stays"))
    settle(a, b)
    backup = back_up(b)
    a.memory.forget("vim")
    a.memory.delete("extra")
    (a.home / f"journal/{entry}.md").unlink()
    a.memory.remember("Lives in Oslo")
    a.sync()
    if accident != "lose state":
        b.sync()
    happen(accident, b, backup)
    b.memory.remember("Has a cat")
    assert "not taken as a deletion" in b.sync().warnings[0]
    assert "not taken as a deletion" in b.machine.status()["conflicts"][0]
    settle(a, b)
    for each in pair:
        assert sorted(each.facts()) == ["Has a cat", "Likes tea", "Lives in Oslo"]
        assert not (each.home / "memory/extra.md").exists()
        assert each.memory.stats().entries == 1


def test_a_backup_with_a_line_added_deletes_nothing(pair):
    a, b = pair
    backup = (b.home / "memory/human.md").read_text(encoding="utf-8")
    for fact in ("Lives in Oslo", "Uses vim"):
        a.memory.remember(fact)
    settle(a, b)
    b.put("memory/human.md", backup + "- Has a cat\n")
    settle(b, a)
    assert sorted(a.facts()) == ["- Has a cat", "Likes tea", "Lives in Oslo", "Uses vim"]


@pytest.mark.parametrize("how", ["undo", "save"])
def test_a_file_that_was_rewritten_unchanged_casts_no_doubt_on_an_edit(pair, how):
    a, b = pair
    a.memory.set("extra", "- Port 80", "global")
    settle(a, b)
    if how == "undo":
        a.memory.replace("extra", "80", "81")
        a.memory.undo("extra")
    else:
        (a.home / "memory/extra.md").touch()
    a.put("memory/human.md", (a.home / "memory/human.md").read_bytes().replace(b"tea", b"coffee"))
    settle(a, b)
    assert b.facts() == ["Likes coffee"]


def test_an_entry_that_quotes_conflict_markers_arrives_whole(pair):
    a, b = pair
    body = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic"
    entry = a.memory.journal_write("A conflict", body).id
    settle(a, b)
    assert b.memory.journal_read(entry).body == body


def test_sync_says_so_when_it_hides_what_another_machine_allows(pair):
    a, b = pair
    a.put("agent-memory.json", json.dumps({"sync": {"url": str(a.remote)}, "secrets": {"allow": ["hunter2024x"]}}))
    a.memory.remember("Locally, DB_PASSWORD=hunter2024x")
    a.sync()
    assert "secrets.allow" in b.sync().warnings[0]


def test_a_folder_copied_to_a_new_machine_brings_nothing_back(pair, computer):
    a, _ = pair
    c = computer("c")
    shutil.copytree(a.home, c.home)
    a.memory.set("human", "- Likes coffee")
    a.sync()
    c.memory.remember("Has a cat")
    settle(c, a)
    assert sorted(a.facts()) == sorted(c.facts()) == ["- Likes coffee", "Has a cat"]


@pytest.mark.parametrize("how", ["undo", "allow"])
def test_a_restore_that_was_meant_goes_through_when_the_user_says_so(pair, how):
    a, b = pair
    backup = back_up(b)
    a.memory.remember("Is wrong")
    settle(a, b)
    happen("copy one", b, backup)
    if how == "undo":
        b.sync()
        b.memory.undo("human")
    b.sync(allow_deletes=how == "allow")
    a.sync()
    assert a.facts() == ["Likes tea"]


def test_all_notes_may_be_deleted_by_hand_when_the_user_says_so(pair):
    a, b = pair
    for name in ("one", "two"):
        a.memory.note(name, "Text", scope="global")
    settle(a, b)
    for path in a.home.glob("memory/notes/*.md"):
        path.unlink()
    a.sync(allow_deletes=True)
    b.sync()
    assert list(b.home.glob("memory/notes/*.md")) == []


def test_allowing_deletes_does_not_pass_on_the_loss_of_a_whole_folder(pair):
    a, b = pair
    a.memory.close()
    shutil.rmtree(a.home / "memory")
    a.memory.remember("Has a cat")
    a.sync(allow_deletes=True)
    b.sync()
    assert set(b.facts()) == {"Likes tea", "Has a cat"}


def test_sync_says_that_a_lost_state_may_bring_back_what_was_deleted_since(pair):
    a, _ = pair
    a.memory.note("one", "Text", scope="global")
    assert [each.sync().warnings for each in pair] == [[], []]
    a.memory.note("one", delete=True)
    a.memory.close()
    shutil.rmtree(a.paths.state)
    assert "may have come back" in a.sync().warnings[0]
    assert a.sync().warnings == []


def test_emptying_a_block_that_has_no_header_is_counted(pair):
    a, _ = pair
    a.put("memory/extra.md", "- Use tabs\n")
    a.sync()
    a.memory.forget("tabs", label="extra")
    assert a.sync().removed_facts == {"memory/extra.md": 1}


def test_a_block_with_conflict_markers_waits_until_the_merge_is_finished(pair):
    a, b = pair
    text = "<<<<<<< HEAD\n- Editor: vim\n=======\n- Editor: emacs\n>>>>>>> other\n"
    a.put("memory/extra.md", text)
    settle(a, b)
    assert "Finish the merge" in a.sync().warnings[0]
    assert (a.home / "memory/extra.md").read_text(encoding="utf-8") == text
    a.put("memory/extra.md", "- Editor: vim\n")
    settle(a, b)
    assert b.facts("extra") == ["- Editor: vim"]


@pytest.mark.parametrize("fact", ["tea", "vim"])
def test_a_line_deleted_by_hand_is_a_deletion_and_sync_says_so(pair, cli, fact):
    a, b = pair
    a.memory.remember("Uses vim")
    settle(a, b)
    lines = (a.home / "memory/human.md").read_text(encoding="utf-8").splitlines(keepends=True)
    a.put("memory/human.md", "".join(line for line in lines if fact not in line))
    assert "Facts removed or rewritten, on every machine: 1 in memory/human.md" in cli(*a.options, "sync").stdout
    b.sync()
    assert len(b.facts()) == 1


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_a_purge_stays_done(pair, accident):
    a, b = pair
    a.memory.remember("Knows Quoxley")
    a.memory.journal_write("Met Quoxley", "")
    entry = a.memory.journal_write("Zanthor's plan", "").id
    settle(a, b)
    b.memory.remember("Owes Quoxley a call")
    backup = back_up(b)
    a.memory.purge("Quoxley")
    a.memory.purge(entry)
    settle(a, b)
    happen(accident, b, backup)
    settle(b, a)
    for each in pair:
        assert each.holders("quoxley") == each.holders("zanthor") == []
        assert each.facts() == ["Likes tea", "Knows PURGED", "Owes PURGED a call"]


def test_a_text_that_was_never_sent_is_purged_elsewhere_without_being_sent(pair, remote):
    a, b = pair
    run_hook(
        "codex", Agent("codex", b.project).payload("UserPromptSubmit", prompt="Ask Zoë\nQuoxley"), "--home", str(b.home)
    )
    a.memory.remember("Knows Zoë Quoxley")
    a.memory.purge("zoë quoxley")
    shutil.rmtree(a.paths.state)
    settle(a, b)
    assert b.holders("quoxley") == a.holders("quoxley") == []
    assert "quoxley" not in history(remote).lower()


def test_a_purge_clears_the_conflict_reports_of_every_machine_and_says_what_remains(pair):
    a, b = pair
    a.memory.replace("human", "tea", "tea from Quoxley")
    b.memory.replace("human", "tea", "tea with milk")
    settle(a, b)
    assert "Quoxley" in b.machine.status()["conflicts"][0]
    (warning,) = a.memory.purge("Quoxley").warnings
    assert "stays in the git history" in warning
    assert "To remove it there" in warning
    settle(a, b)
    assert b.holders("quoxley") == []


def test_a_standing_purge_neither_changes_a_longer_word_nor_is_ended_by_one(pair):
    a, b = pair
    a.memory.remember("Knows Eric")
    settle(a, b)
    backup = back_up(b)
    a.memory.purge("Eric")
    settle(a, b)
    a.memory.remember("Likes generic types")
    b.put("memory/extra.md", "- Lives in America\n")
    settle(a, b)
    happen("copy one", b, backup)
    settle(b, a)
    for each in pair:
        assert each.facts() == ["Likes tea", "Knows PURGED", "Likes generic types"]
        assert each.facts("extra") == ["- Lives in America"]


def test_a_longer_word_that_is_stored_before_the_purge_is_sent_stays_and_does_not_end_it(pair):
    a, b = pair
    a.memory.remember("Knows Eric")
    settle(a, b)
    a.memory.purge("Eric")
    a.memory.remember("Likes generic types")
    a.put("memory/extra.md", "- Lives in America\n")
    settle(a, b)
    b.put("memory/people.md", "- Eric lives here\n")
    settle(b, a)
    for each in pair:
        assert each.facts() == ["Likes tea", "Knows PURGED", "Likes generic types"]
        assert each.facts("extra") + each.facts("people") == ["- Lives in America", "- PURGED lives here"]


@pytest.mark.parametrize("is_sent", [True, False])
def test_a_name_with_an_apostrophe_is_purged_everywhere(pair, is_sent):
    a, b = pair
    a.memory.journal_write("Call: O'Brien", "")
    if is_sent:
        settle(a, b)
    b.memory.journal_write("Visit: O'Brien", "")
    b.memory.remember("O'Brien owes us 500")
    a.memory.purge("O'Brien")
    settle(a, b)
    assert a.holders("brien") == b.holders("brien") == []


def test_the_sync_after_the_purge_of_an_entry_succeeds(pair):
    a, b = pair
    entry = a.memory.journal_write("Quoxley's layoffs", "").id
    settle(a, b)
    a.memory.purge(entry)
    assert a.sync().deleted == [f"journal/{entry}.md"]
    b.sync()
    assert b.holders("quoxley") == []


@pytest.mark.parametrize("how", ["hand", "sleep", "import", "tool"])
def test_only_a_tool_ends_a_purge_through_the_journal(pair, remote, user, put, how):
    a, b = pair
    a.memory.remember("Knows Quoxley")
    a.memory.purge("Quoxley")
    settle(a, b)
    if how == "hand":
        path = b.home / f"journal/{b.memory.journal_write('Lunch', 'With').id}.md"
        path.write_bytes(path.read_bytes() + b"Quoxley\n")
    elif how == "sleep":
        b.put("memory/people.md", "---\nlimit: 60\n---\n- [2999-01-01] Quoxley is here\n- Always ask before a push")
        assert b.memory.sleep().moved
    elif how == "import":
        put(user / "logs/2999-01-01.md", "Met Quoxley")
        b.memory.import_(user / "logs")
    else:
        b.memory.journal_write("Lunch", "With Quoxley")
    settle(b, a)
    assert ("Quoxley" in history(remote)) == bool(a.holders("quoxley")) == (how == "tool")


def test_a_purge_made_with_the_clock_ahead_is_ended_by_a_tool_but_not_by_a_backup(pair, monkeypatch, remote, user):
    a, b = pair
    entry = b.home / f"journal/{b.memory.journal_write('Lunch', 'With Quoxley').id}.md"
    backup = entry.rename(user / "backup.md")
    a.memory.remember("Knows Quoxley")
    later = time.time() + 91 * 86_400
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: later)
        a.memory.purge("Quoxley")
    settle(a, b)
    backup.rename(entry)
    settle(b, a)
    assert "Quoxley" not in history(remote)
    b.memory.remember("Quoxley is back")
    settle(b, a)
    assert a.facts()[-1] == "Quoxley is back"


@pytest.mark.parametrize("is_ended", [False, True])
def test_a_purge_and_its_end_outlast_a_restore_of_the_remote(pair, remote, user, is_ended):
    a, b = pair
    a.memory.remember("Knows Quoxley")
    settle(a, b)
    (branch,) = git(remote, "branch", "--format=%(refname)").split()
    old = git(remote, "rev-parse", branch).strip()
    a.memory.purge("Quoxley")
    a.sync()
    if is_ended:
        a.memory.remember("Quoxley is back")
        a.sync()
    git(remote, "update-ref", branch, old)
    b.memory.remember("Quoxley likes jazz")
    settle(b, a)
    kept = {"Quoxley is back", "Quoxley likes jazz"} if is_ended else {"PURGED likes jazz"}
    assert set(a.facts()) == set(b.facts()) == {"Likes tea", "Knows PURGED", *kept}


@pytest.mark.parametrize("opt_out", ["exclude", "own settings", None])
def test_a_purge_of_a_projects_name_does_not_change_whether_it_is_sent(computer, remote, put, opt_out):
    a = computer("ledger")
    git(a.project, "remote", "set-url", "origin", "https://example.com/acme/ledger.git")
    a.configure(exclude=["ledger" if opt_out == "exclude" else "shop"])
    if opt_out == "own settings":
        put(a.project / ".opencode/agent-memory.json", '{"sync": {"enabled": false}}')
    a.memory.journal_write("octarine", "")
    a.memory.purge("ledger")
    a.sync()
    assert ("octarine" in history(remote)) == (opt_out is None)


def test_a_purged_text_in_a_file_name_goes_everywhere_once_the_file_is_renamed(pair):
    a, b = pair
    a.memory.note("Quoxley contract", "Ends in May.", scope="global")
    settle(a, b)
    a.memory.purge("Quoxley")
    settle(a, b)
    (a.home / "memory/notes/quoxley-contract.md").rename(a.home / "memory/notes/contract.md")
    a.memory.purge("Quoxley")
    settle(a, b)
    for each in pair:
        assert [path.name for path in (each.home / "memory/notes").glob("*.md")] == ["contract.md"]
        assert each.holders("quoxley") == []


def test_a_tool_may_store_a_purged_text_again(pair, computer):
    a, b = pair
    a.memory.remember("Knows Quoxley")
    settle(a, b)
    a.memory.purge("Quoxley")
    a.memory.remember("Knows Quoxley")
    settle(a, b)
    shutil.rmtree(b.paths.state)
    settle(b, a)
    assert a.facts() == b.facts() == ["Likes tea", "Knows PURGED", "Knows Quoxley"]


@pytest.mark.parametrize("names", [("C++ style", "C# style"), ("api/v1 rules", "api-v1 rules")])
def test_notes_with_like_names_from_two_machines_stay_two(pair, names):
    for each, name in zip(pair, names, strict=True):
        each.memory.note(name, f"About {name}")
    settle(*pair)
    for each in pair:
        assert [each.memory.note(name).body for name in names] == [f"About {name}" for name in names]


@pytest.mark.parametrize("entry", ["git@example.com:acme/ledger.git", "acme/ledger", "shop, ledger"])
def test_a_project_is_excluded_by_its_remote_as_people_write_it(computer, remote, entry):
    a = computer("a")
    git(a.project, "remote", "set-url", "origin", "https://example.com/acme/ledger.git")
    a.memory.remember("octarine", scope="project")
    a.memory.remember("Likes tea")
    a.configure(exclude=entry)
    a.join()
    assert "Likes tea" in history(remote)
    assert "octarine" not in history(remote)


@pytest.mark.parametrize(
    "setting", [{"exclude": "clone"}, {"exclude": {"clone": True}}, {"exlude": ["clone"]}, {"skip": 1}]
)
def test_an_exclusion_that_is_written_another_way_sends_nothing_of_the_project(pair, remote, setting):
    a, _ = pair
    a.memory.remember("octarine", scope="project")
    a.configure(**setting)
    if setting == {"exclude": "clone"}:
        a.sync()
    else:
        with pytest.raises(Refused, match=r"Nothing was synced.*Until the file is corrected"):
            a.sync()
    assert "octarine" not in history(remote)


@pytest.mark.parametrize(
    "text", ['{"sync": {"enabled": false}}', '{"sync": {"enabled": "off!"}}', '{"sync', '{"sync": {"exclude": "*"}}']
)
def test_a_project_that_opts_out_stays_out_after_the_state_is_lost(pair, remote, put, user, cli, text):
    a, _ = pair
    a.memory.journal_write("octarine", "")
    put(a.project / ".opencode/agent-memory.json", text)
    shutil.rmtree(a.paths.state)
    cli("--home", a.home, "-C", user, "sync")
    assert "octarine" not in history(remote)


def test_a_wrong_clock_deletes_no_session_on_any_machine(pair, monkeypatch):
    a, b = pair
    run_hook("codex", Agent("codex", a.project).payload("UserPromptSubmit", prompt="Add prices"), "--home", str(a.home))
    [each.configure(sessions=True) for each in pair]
    settle(a, b)
    later = time.time() + 91 * 86_400
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: later)
        b.memory.session_history()
        b.sync()
    settle(a, b)
    assert [len(each.memory.session_history().sessions) for each in pair] == [1, 1]
    next(b.paths.sessions.iterdir()).unlink()  # as an older release would have done
    settle(b, a)
    assert len(a.memory.session_history().sessions) == 1


@pytest.fixture
def first_release(tmp_path):
    return first_release_runner(tmp_path)


def test_a_machine_with_the_first_release_takes_part(pair, computer, remote, first_release):
    a, old = pair[0], computer("old")

    def sync_both():
        for _ in range(2):
            a.sync()
            first_release(old, "sync")

    first_release(old, "sync", "init", remote)
    first_release(old, "remember", "Knows Quoxley")
    first_release(old, "remember", "Knows Zanthor")
    sync_both()
    backup = back_up(old)
    a.memory.purge("Quoxley")
    first_release(old, "purge", "Zanthor", "--yes")
    sync_both()
    assert old.holders("quoxley") == a.holders("zanthor") == []
    happen("copy one", old, backup)
    first_release(old, "sync")
    a.memory.remember("Has a cat")
    sync_both()
    assert a.holders("quoxley") == []
    assert (old.home / "memory/human.md").read_bytes() == (a.home / "memory/human.md").read_bytes()
    assert "Has a cat" in a.facts()


@pytest.mark.skipif(sys.platform == "win32", reason="TZ is not read there")
def test_a_daily_log_that_the_first_release_imported_keeps_its_day(computer, first_release, put, user, cli):
    a = computer("a")
    put(user / "logs/2026-02-14.md", "Worked on prices")
    first_release(a, "import", user / "logs")
    assert "(2026-02-14) Log of" in cli(*a.options, "journal", "search", TZ="America/Los_Angeles").stdout


def test_a_block_with_conflict_markers_that_the_first_release_saw_does_not_stop_the_sync(computer, first_release):
    a = computer("a")
    a.join()
    a.put("memory/extra.md", "<<<<<<< HEAD\n- vim\n=======\n- emacs\n>>>>>>> other\n")
    first_release(a, "sync", "pull")
    assert "Finish the merge" in a.sync().warnings[0]
