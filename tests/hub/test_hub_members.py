"""People who have joined one space: what reaches whom, offline, in conflict and when refused."""

import json
import random
import shutil
import signal
from datetime import UTC, datetime

import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.hub import local_files
from agent_memory_blocks.operations.hub import folders
from agent_memory_blocks.operations.hub.membership import join_hub, leave_hub
from agent_memory_blocks.operations.hub.status import hub_checks
from agent_memory_blocks.operations.rules import list_rules, remove_rule
from agent_memory_blocks.operations.team.items import mute
from agent_memory_blocks.operations.team.share import share
from agent_memory_blocks.operations.team.start import start_team
from agent_memory_blocks.service.opening import open_store
from support import files_under, git, titles
from support.hub import Network, change, unique

RULE = {"action": "deny", "commands": ["git push --force"], "scope": "team"}


def file_changes(member):
    log = member.hub.ask(member.token, f"spaces/{member.space}/log?limit=200")["changes"]
    return [each for each in log if each["path"]]


def test_every_kind_reaches_a_teammate_with_its_author_and_works_offline(ann, bob):
    ann.memory.remember("Deploys go through Fly", scope="team")
    ann.memory.note("No force push", "It lost a week of work.", **RULE)
    ann.memory.journal_write("The queue is SQS", "Redis lost jobs on failover.", scope="team")
    ann.memory.relate("billing", "is owned by", "payments", scope="team")
    ann.memory.remember("Prefers short answers")
    ann.memory.journal_write("My own diary", "Nobody else's business.")
    assert len(bob.memory.sync().received) == 4
    bob.network.set("down")
    assert f"{ann.name}] Deploys go through Fly" in bob.memory.context()
    assert bob.verdict("git push -f") == "deny"
    assert titles(bob.memory.journal_search("queue")) == ["The queue is SQS"]
    assert [each.object for each in bob.memory.graph("billing").relations] == ["payments"]
    assert not bob.memory.lint().problems
    stored = ann.hub.everything_stored()
    assert not any(text in stored for text in ("short answers", "diary", str(ann.project), ann.token))
    assert not files_under(ann.project)


def test_a_sync_with_nothing_new_is_one_request(ann):
    ann.memory.remember("Deploys go through Fly", scope="team")
    ann.memory.sync()
    ann.network.requests.clear()
    assert ann.memory.sync().is_empty
    assert len(ann.network.requests) == 1


def test_a_write_made_offline_is_marked_and_goes_out_later(ann, bob):
    ann.network.set("down")
    assert "not on the hub yet" in str(ann.memory.remember("Deploys go through Fly", scope="team"))
    assert "not on the hub yet" in str(ann.memory.journal_write("The queue is SQS", "Since May.", scope="team"))
    assert "[not on the hub yet] Deploys" in ann.memory.context()
    with pytest.raises(Refused, match="2 changes will go out"):
        ann.memory.sync()
    assert ann.memory.sync_status().waiting == 2
    ann.network.set("up")
    assert len(ann.memory.sync(dry_run=True).sent) == 2 and not file_changes(ann)
    assert len(ann.memory.sync().sent) == 2
    bob.memory.sync()
    assert bob.facts() == ["Deploys go through Fly"]
    assert "not on the hub" not in ann.memory.context()


def test_what_is_taken_back_offline_never_reaches_the_hub(ann):
    ann.network.set("down")
    ann.memory.remember("Kim is leaving", scope="team")
    ann.memory.undo()
    ann.memory.forget(id=ann.memory.journal_write("Kim is leaving", "In May.", scope="team").id, scope="team")
    ann.network.set("up")
    assert ann.memory.sync().is_empty and not file_changes(ann)


def test_only_the_first_write_waits_for_a_hub_that_hangs(ann):
    ann.network.set("silent")
    ann.network.requests.clear()
    for fact in ("Deploys go through Fly", "Tests need Docker"):
        assert "not on the hub yet" in str(ann.memory.remember(fact, scope="team"))
    assert len(ann.network.requests) == 1
    ann.network.set("up")
    assert len(ann.memory.sync().sent) == 2


@pytest.mark.parametrize("then", ["nothing", "an edit", "a removal", "a teammate's removal"])
def test_a_write_whose_answer_was_lost_applies_once(then, ann, bob):
    ann.network.set("loses answers")
    ann.memory.remember("Deploys go through Fly", scope="team")
    if then == "an edit":
        ann.memory.replace("project", "Fly", "Render", scope="team")
    elif then != "nothing":
        bob.memory.sync()
        (ann if then == "a removal" else bob).memory.forget("Fly", label="project", scope="team")
    ann.network.set("up")
    ann.memory.sync(), bob.memory.sync()
    expected = {"nothing": ["Deploys go through Fly"], "an edit": ["Deploys go through Render"]}.get(then, [])
    assert ann.facts() == bob.facts() == expected
    assert len(file_changes(ann)) == (1 if then == "nothing" else 2)


def test_two_edits_of_one_fact_keep_both(ann, bob):
    ann.memory.remember("Deploys go through Fly", scope="team")
    bob.memory.sync()
    ann.memory.replace("project", "Fly", "Render", scope="team")
    assert "A teammate changed it too" in str(bob.memory.replace("project", "Fly", "Heroku", scope="team"))
    ann.memory.sync()
    assert ann.facts() == bob.facts() == ["Deploys go through Heroku", "Deploys go through Render"]


def test_random_changes_on_a_bad_network_end_the_same_for_all(member):
    people, chance = [member(name) for name in ("ann", "bob", "cem")], random.Random(20)
    expected = set()
    for step in range(60):
        person = chance.choice(people)
        person.network.set(chance.choice(["up", "up", "down", "loses answers"]))
        if (action := chance.random()) < 0.5:
            person.memory.append("project", f"- Fact number{step}x", scope="team")
            expected.add(f"- Fact number{step}x")
        elif action < 0.7 and (facts := person.facts()):
            person.memory.forget((fact := chance.choice(facts)).split()[-1], label="project", scope="team")
            expected.discard(fact)
        else:
            try:
                person.memory.sync()
            except Refused as refusal:
                assert "Not synced" in str(refusal)
    for person in people * 2:
        person.network.set("up")
        person.memory.sync()
    assert [person.facts() for person in people] == [sorted(expected)] * 3


def test_a_readers_write_is_refused_and_kept_until_they_may_write(member, hub, space):
    reader = member("rae", "reader")
    reader.memory.remember("Tests need Docker", scope="project")
    for state in ("up", "down"):
        reader.network.set(state)
        for write in (
            lambda: reader.memory.remember("Deploys go through Fly", scope="team"),
            lambda: reader.memory.note("No force push", "Never.", **RULE),
            lambda: reader.memory.journal_write("The queue is SQS", "Since May.", scope="team"),
            lambda: share(reader.store, "Docker"),
        ):
            with pytest.raises(Refused, match=r"You are a reader .* kept in"):
                write()
    assert not files_under(reader.copy.path) and not reader.memory.history(scope="team").changes
    assert "Docker" in reader.memory.get("project").value
    assert any(b"Deploys go through Fly" in data for data in files_under(reader.copy.refused).values())
    reader.network.set("up")
    hub.token(reader.name, space, "writer")
    reader.memory.remember("Lint with ruff", scope="team")
    folders.resend_kept(reader.store, dry_run=False)
    assert reader.status.refused == []
    assert reader.facts() == ["Deploys go through Fly", "Lint with ruff", "Tests need Docker"]


@pytest.mark.parametrize("when", ["online", "offline"])
@pytest.mark.parametrize("loss", ["revoked", "reader", "no access"])
def test_a_write_after_losing_the_right_to_is_taken_back_and_kept(loss, when, ann, hub, space, admin):
    ann.memory.remember("Deploys go through Fly", scope="team")
    with hub.accounts() as accounts:
        if loss == "revoked":
            accounts.revoke(ann.name)
        else:
            accounts.set_role(ann.name, space, "reader" if loss == "reader" else None)
    if when == "offline":
        ann.network.set("down")
        ann.memory.replace("project", "Fly", "Render", scope="team")
        ann.network.set("up")
    with pytest.raises(Refused, match=f"Not shared.*{loss}.*kept in"):
        ann.memory.sync() if when == "offline" else ann.memory.replace("project", "Fly", "Render", scope="team")
    assert "Render" not in ann.memory.context() + str(hub.texts(admin, space))
    assert ann.facts() == ["Deploys go through Fly"]
    assert ["Render" in file.read_text(encoding="utf-8") for file in ann.status.refused] == [True]
    if loss == "revoked":
        assert next(hub_checks(ann.store)).status == "fail"
        ann.token = hub.token(ann.name, space, "writer")
        assert ann.join().role == "writer"
        folders.resend_kept(ann.store, dry_run=False)
        assert ann.facts() == ["Deploys go through Render"]
        assert [check.status for check in hub_checks(ann.store)] == ["ok"]


def test_hand_edits_go_out_however_they_were_saved_but_no_secret_does(ann, bob):
    ann.copy.notes.mkdir()
    text = "---\nname: Größe\n---\n大小写\n"
    (ann.copy.notes / "size.md").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    (ann.copy.notes / "old.md").write_bytes("Größe".encode("cp1252"))
    (ann.copy.notes / "ops").mkdir()
    (ann.copy.notes / "ops" / "db.md").write_text("In a folder of its own", encoding="utf-8")
    (ann.copy.notes / "key.md").write_text("Use ghp_" + "e5F6" * 9, encoding="utf-8")
    with pytest.raises(
        Refused, match=r"(?s)Sent 1 file.*old\.md is left out.*db\.md is left out.*key\.md was not shared.*secret"
    ):
        ann.memory.sync()
    assert bob.memory.sync().received == ["notes/size.md"]
    assert (bob.copy.notes / "size.md").read_bytes() == text.encode()
    assert not any(b"e5F6" in request for request in ann.network.requests)
    git(ann.home, "init", "-q")
    assert "key.md" not in git(ann.home, "status", "--porcelain", "--untracked-files=all")
    (bob.copy.notes / "size.md").unlink()
    assert bob.memory.sync().deleted == ann.memory.sync().deleted == ["notes/size.md"]


@pytest.mark.parametrize("lost", ["the copy", "its facts", "the state"])
def test_damage_on_one_machine_changes_nothing_on_the_hub(lost, ann, bob):
    ann.memory.set("project", "- One\n- Two\n- Three", scope="team")
    bob.memory.sync()
    ann.memory.forget("Three", label="project", scope="team")
    if lost == "the state":
        bob.copy.state_file.write_bytes(b"damaged" * 100)
        with pytest.raises(Refused, match="Delete it"):
            bob.memory.sync()
        bob.copy.state_file.unlink()
    else:
        shutil.rmtree(bob.copy.path if lost == "the copy" else bob.copy.facts)
    assert bob.memory.sync().warnings
    ann.memory.sync()
    assert ann.facts() == bob.facts() == ["- One", "- Two"]


def test_a_space_larger_than_a_page_arrives_whole(hub, space, admin, member):
    texts = {f"notes/{number}.md": f"Note {number} " + " " * 60_000 + "ends\n" for number in range(40)}
    hub.write(admin, space, *(change(path, text) for path, text in texts.items()))
    assert hub.ask(admin, f"spaces/{space}/files")["more"]
    assert len(files_under(member("ann").copy.path)) == len(texts)


def test_projects_share_a_copy_and_the_last_to_leave_deletes_it(ann, tmp_path):
    ann.memory.journal_write("The queue is SQS", "Redis lost jobs.", scope="team")
    ann.memory.remember("Redis is gone", scope="team")
    assert titles(ann.memory.journal_search("queue"))
    (other := tmp_path / "other").mkdir()
    with Memory(other, ann.home) as memory:
        assert "Redis" not in memory.context()
        join_hub(store := open_store(other, ann.home), ann.network.url, ann.space, token="")
        assert titles(memory.journal_search("queue")) == ["The queue is SQS"]
        assert not leave_hub(store).removed_copy
    ann.network.set("down")
    ann.memory.remember("Tests need Docker", scope="team")
    ann.memory.forget("Redis is gone", label="project", scope="team")
    left = leave_hub(ann.store)
    assert ["Tests need Docker" in kept.read_text(encoding="utf-8") for kept in left.kept] == [True]
    assert "Your removal of facts/project/" in left.summary()
    assert not ann.holders("redis") and not ann.holders(ann.token)
    with pytest.raises(Refused, match="no team memory"):
        ann.memory.remember("More", scope="team")


def test_in_a_project_with_a_team_folder_the_space_takes_its_place_but_its_rules_hold(ann, bob):
    leave_hub(ann.store)
    start_team(ann.store)
    ann.memory.remember("Deploys go through Fly", scope="team")
    ann.memory.remember("Tests need Docker", scope="team")
    rule = ann.memory.note("No force push", "It lost a week of work.", **RULE)
    before = files_under(ann.project)
    assert "hub import" in ann.join().warnings[0]
    assert "Fly" not in ann.memory.context()
    assert ann.verdict("git push -f") == "deny"
    with pytest.raises(Refused, match="repository's rule"):
        remove_rule(ann.store, rule.id, "team")
    assert len(folders.import_space(ann.store, ann.project, dry_run=False).added) == 3
    assert len(list_rules(ann.store).rules) == 1
    ann.memory.forget("Docker", label="project", scope="team")
    again = folders.import_space(ann.store, ann.project / ".agent-memory", dry_run=False)
    assert (again.added, again.present, len(again.left_out)) == ([], 2, 1)
    mute(ann.store, rule.id)
    assert ann.verdict("git push -f") == "none"
    assert files_under(ann.project) == before
    bob.memory.sync()
    folders.export_space(bob.store, bob.project / ".agent-memory")
    leave_hub(bob.store)
    assert (bob.facts(), bob.verdict("git push -f")) == (["Deploys go through Fly"], "deny")


def test_an_agent_is_asked_before_it_leaves_the_hub_and_its_rules(ann):
    ann.memory.note("No force push", "Never.", **RULE)
    assert ann.verdict("agent-memory hub leave") == "ask"
    assert ann.verdict(f"rm {ann.copy.connection_file.as_posix()}") == "ask"
    assert ann.verdict("agent-memory hub search deploys") == "none"


@pytest.mark.parametrize("section", ["team", "blocks", "sync"])
def test_only_the_users_own_settings_switch_off_a_hubs_rules(section, ann):
    ann.memory.note("No force push", "Never.", **RULE)
    (settings := ann.store.project.settings).parent.mkdir(exist_ok=True)
    settings.write_text(json.dumps({section: {"enabled": False}}), encoding="utf-8")
    assert ann.verdict("git push -f") == "deny"
    (ann.home / "agent-memory.json").write_text(json.dumps({"team": {"enabled": False}}), encoding="utf-8")
    assert ann.verdict("git push -f") == "none"


def test_joining_with_a_rotated_token_mends_all_spaces_of_that_hub(hub, ann, tmp_path):
    hub.token(ann.name, second := unique("second"), "writer")
    (other := tmp_path / "other").mkdir()
    join_hub(open_store(other, ann.home), ann.network.url, second, token="")
    with hub.accounts() as accounts:
        ann.token = accounts.rotate(ann.name).token
    with pytest.raises(Refused, match=f"Space {second}: .*revoked"):
        ann.memory.sync()
    ann.join()
    assert ann.memory.sync().is_empty


def test_a_refused_fact_is_not_the_teams_in_a_search_of_the_past(hub, space, ann):
    ann.network.set("down")
    ann.memory.remember("Deploys go through Fly", scope="team")
    ann.memory.note("Deploy steps", "Run the Fly client.", scope="team")
    meanwhile = datetime.now(UTC).isoformat()
    hub.token(ann.name, space, "reader")
    ann.network.set("up")
    with pytest.raises(Refused, match="reader"):
        ann.memory.sync()
    assert ann.memory.recall("Fly", as_of=meanwhile).hits == ann.memory.history(scope="team").changes == []


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("http://hub.invalid", "--allow-http"),
        ("http://127.0.0.1.invalid", "--allow-http"),
        ("https://ann:secret@hub.invalid", "with nothing else"),
        ("hub.invalid:7435", "https://<host>"),
        ("http://127.0.0.1:99999", "https://<host>"),
    ],
)
def test_an_unsafe_or_wrong_address_is_refused_before_any_request(url, message, project, home, monkeypatch):
    monkeypatch.setattr("agent_memory_blocks.base.http.request_json", lambda *_, **__: pytest.fail("it was sent"))
    with pytest.raises(Refused, match=message):
        join_hub(open_store(project), url, "demo", "token")
    assert not home.exists()


def test_a_join_that_fails_says_why_and_saves_nothing(hub, space, admin, project, home):
    (down := Network(hub.port)).set("down")
    for url, name, token, message in (
        (hub.url, space, "", "Set AGENT_MEMORY_HUB_TOKEN"),
        (hub.url, space, "wrong", "not known to this hub"),
        (hub.url, unique("other"), admin, f"Yours are: {space}"),
        (f"{hub.url}/elsewhere", space, admin, "not the hub's own address"),
        (down.url, space, admin, "cannot be reached"),
    ):
        with pytest.raises(Refused, match=message):
            join_hub(open_store(project), url, name, token)
    assert not home.exists()


def test_sync_does_git_and_the_hub_and_one_failure_stops_neither(ann, bob, tmp_path):
    git(tmp_path, "init", "-q", "--bare", remote := tmp_path / "remote.git")
    (ann.home / "agent-memory.json").write_text(json.dumps({"sync": {"url": str(remote)}}), encoding="utf-8")
    ann.memory.remember("Prefers short answers")
    bob.memory.remember("Deploys go through Fly", scope="team")
    report = ann.memory.sync()
    assert (len(report.sent), len(report.received)) == (1, 1)
    ann.network.set("down")
    ann.memory.remember("Prefers tabs")
    with pytest.raises(Refused, match=r"(?s)Sent 1 file.*cannot be reached"):
        ann.memory.sync()
    assert not any(text in git(remote, "log", "--all", "-p") for text in ("Fly", ann.token))


def test_two_edits_of_one_rule_keep_both_triggers_and_the_text_that_lost(ann, bob):
    rule = ann.memory.note("No force push", "Never.", **RULE)
    bob.memory.sync()
    for person, command in ((ann, "terraform apply"), (bob, "kubectl delete")):
        header = f"name: {person.name}\naction: deny\ntriggers:\n  commands: [git push --force, {command}]"
        (person.copy.notes / f"{rule.id}.md").write_text(f"---\n{header}\n---\nNever.\n", encoding="utf-8")
        person.memory.sync()
    assert [bob.verdict(each) for each in ("git push -f", "terraform apply", "kubectl delete x")] == ["deny"] * 3
    assert "a teammate's header stays" in folders.resend_kept(bob.store, dry_run=False).summary()
    assert [bob.name in file.read_text(encoding="utf-8") for file in bob.status.refused] == [True]


def test_an_interrupted_sync_brings_nothing_back(ann, bob, monkeypatch):
    ann.memory.set("project", "- One\n- Two\n- Three", scope="team")
    put = local_files._put
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(local_files, "_put", lambda *arguments: put(*arguments) and signal.raise_signal(signal.SIGINT))
        bob.memory.sync()
    assert len(bob.facts()) == 1
    ann.memory.set("project", "- Something else", scope="team")
    assert bob.memory.sync().sent == []
    assert bob.facts() == ["- Something else"]


def test_nothing_is_removed_if_the_hub_refuses_what_was_to_replace_it(ann, hub):
    key = "ghp_" + "g7H8" * 9
    (ann.home / "agent-memory.json").write_text(json.dumps({"secrets": {"allow": [key]}}), encoding="utf-8")
    ann.memory.set("project", "- One\n- Two\n- Three", scope="team")
    with pytest.raises(Refused, match=r"(?s)secret.*was not removed"):
        ann.memory.set("project", f"- The example is {key}", scope="team")
    assert len(hub.texts(ann.token, ann.space)) == 3
    assert ann.facts() == ["- One", "- Three", "- Two"]


def test_the_repositorys_rules_hold_whatever_happens_to_the_copy(ann):
    leave_hub(ann.store)
    start_team(ann.store)
    ann.memory.note("No force push", "Never.", **RULE)
    ann.join()
    shutil.rmtree(ann.copy.path)
    assert ann.verdict("git push -f") == "deny"
    with pytest.raises(Refused, match="copy of the space is missing"):
        ann.memory.remember("Deploys go through Fly", scope="team")
    shutil.rmtree(ann.copy.folder)
    assert (ann.copy, ann.verdict("git push -f")) == (None, "deny")


def test_nobodys_own_memory_is_imported(ann, bob):
    for scope in ("project", "global"):
        bob.memory.note("Salary talk", "Ask for more.", scope=scope)
    for folder in (bob.store.project.blocks, bob.store.paths.blocks, bob.home):
        with pytest.raises(Refused, match="own memory"):
            folders.import_space(ann.store, folder, dry_run=False)


def test_deletions_are_allowed_only_in_the_projects_own_space(ann, tmp_path):
    ann.memory.set("project", "- One\n- Two\n- Three", scope="team")
    shutil.rmtree(ann.copy.facts)
    with Memory(tmp_path, ann.home) as elsewhere:
        assert len(elsewhere.sync(allow_deletes=True).received) == 3
    shutil.rmtree(ann.copy.facts)
    assert len(ann.memory.sync(allow_deletes=True).sent) == 3
