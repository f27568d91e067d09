"""Running a hub: its commands, migrations, failures, and backups."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

import hub_failures
from agent_memory_blocks import Refused
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.hub.messages import Change
from agent_memory_blocks.operations.hub.folders import resend_kept
from agent_memory_blocks.servers.hub import migrate
from agent_memory_blocks.servers.hub.accounts import Accounts, authenticate
from agent_memory_blocks.servers.hub.changes import apply_changes
from agent_memory_blocks.servers.hub.database import Database, connect
from agent_memory_blocks.servers.hub.space import Space
from support import COMMAND
from support.hub import Hub, change, new_database, running_postgres, unique, wait_until

NO_MODEL = {"backend": "none"}


def without_the_extra(*arguments, **variables):
    """Runs a command as on a machine that lacks the extra's packages."""
    hide = "import sys; sys.modules.update(dict.fromkeys(['psycopg', 'psycopg_pool', 'prometheus_client']))"
    program = f"{hide}; from agent_memory_blocks.__main__ import main; main()"
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | variables)


def test_the_commands_from_a_new_user_to_leaving(hub, space, cli, home, tmp_path):
    def run(*arguments, **options):
        return json.loads(cli("hub", *arguments, "--json", **options).stdout)

    name, database = unique("ann"), ("--database", hub.database)
    token = run("user", "add", name, *database, "--space", space, "--role", "admin")["token"]
    assert token not in hub.everything_stored()
    joined = without_the_extra("hub", "join", hub.url, "--space", space, AGENT_MEMORY_HUB_TOKEN=token)
    assert f"Joined {space}" in joined.stdout, joined.stderr
    assert without_the_extra("remember", "Deploys go through Fly", "--scope", "team").returncode == 0
    assert "extra `hub`" in without_the_extra("hub", "serve", *database).stderr
    assert "Deploys go through Fly" in cli("hub", "search", "deploys").stdout
    run("revert", run("log")["changes"][0]["version"])
    assert "Fly" not in cli("context").stdout
    assert "Nothing was removed" in cli("hub", "purge", "Fly", stdin="n\n", expect=1).stderr
    purged = run("purge", "Fly", "--yes")
    assert purged["versions"] == 1 and "may be stored again" in run("revert", purged["version"])["detail"]
    assert run("members") == {"members": {name: "admin"}}
    (listed,) = run("token", "list", name, AGENT_MEMORY_HUB_DATABASE=hub.database)["tokens"]
    assert listed["lastUsed"] and not listed["revoked"]
    new_token = run("token", "rotate", name, *database)["token"]
    assert "revoked" in cli("sync", expect=1).stderr
    checks = json.loads(cli("doctor", "--json", expect=1).stdout)["checks"]
    assert [check["status"] for check in checks if check["name"] == "hub"] == ["fail"]
    assert run("join", hub.url, "--space", space, AGENT_MEMORY_HUB_TOKEN=new_token)["role"] == "admin"
    assert run("leave")["removedCopy"]
    assert "joined no hub" in cli("hub", "status", expect=1).stderr
    run("user", "remove", name, *database)
    assert hub.send("GET", "/v1/me", new_token).status == 401


def test_one_command_tries_a_hub_and_leaves_nothing(postgres):
    command = [*COMMAND, "hub", "try", "--port", "0", "--postgres", postgres.programs, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            trial = json.loads(process.stdout.readline())
            joined = without_the_extra(
                "hub", "join", trial["url"], "--space", "demo", AGENT_MEMORY_HUB_TOKEN=trial["tokens"]["writer"]
            )
            assert trial["url"].startswith("http://127.0.0.1:") and joined.returncode == 0
            with connect(trial["database"]) as sql:
                folder = Path(sql.execute("SHOW data_directory").fetchone()[0])
        finally:
            process.terminate()
    assert not folder.exists()
    with pytest.raises(Refused, match="cannot be used"), connect(trial["database"]):
        pass


def test_hubs_that_start_at_once_migrate_once_and_an_older_release_stops(postgres, monkeypatch):
    def applied(url):
        with connect(url) as sql:
            return [version for (version,) in sql.execute("SELECT version FROM migrations")]

    url, all_migrations = new_database(postgres), migrate.MIGRATIONS
    with monkeypatch.context() as older, ThreadPoolExecutor(6) as pool:
        older.setattr(migrate, "MIGRATIONS", {1: all_migrations[1]})
        assert list(pool.map(applied, [url] * 6)) == [[1]] * 6
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(applied, [url] * 6)) == [list(all_migrations)] * 6
    monkeypatch.setattr(migrate, "MIGRATIONS", {1: all_migrations[1]})
    with pytest.raises(Refused, match="newer release"):
        applied(url)


def database_of_plain_owner(postgres):
    """Its address for a superuser, and for its owner."""
    with psycopg.connect(postgres.url(), autocommit=True) as sql:
        sql.execute(f"CREATE ROLE {(owner := unique('owner'))} LOGIN PASSWORD 'plain'")
    as_superuser = new_database(postgres, f"OWNER {owner}")
    return as_superuser, psycopg.conninfo.make_conninfo(as_superuser, user=owner, password="plain")


def prepare_as_told(as_superuser, url):
    with pytest.raises(Refused, match="A superuser can prepare") as refusal, connect(url):
        pass
    with psycopg.connect(as_superuser, autocommit=True) as sql:
        sql.execute(str(refusal.value).partition("in that database: ")[2])


def test_an_owner_who_is_no_superuser_is_told_what_to_have_prepared(postgres, tmp_path):
    as_superuser, url = database_of_plain_owner(postgres)
    prepare_as_told(as_superuser, url)
    with Hub(url, tmp_path / "hub", search=NO_MODEL) as hub:
        token = hub.token("ann", "shop", "writer")
        hub.write(token, "shop", change("notes/a.md", "Deploys go through Fly\n"))
        assert hub.ask(token, "search", {"query": "deploys"})["hits"]


@pytest.mark.parametrize("url", ["postgres:/ann:hunter2@", "postgresql://ann:hunter2@127.0.0.1:{port}/none"])
def test_a_wrong_database_is_refused_without_its_password(url, postgres):
    with pytest.raises(Refused, match="database") as refusal, connect(url.format(port=postgres.port)):
        pass
    assert "hunter2" not in str(refusal.value)


def test_a_change_that_commits_late_is_not_skipped(hub, space, admin):
    database = Database(hub.database, 2)
    with database.pool, ThreadPoolExecutor(1) as pool:
        with database.as_owner() as sql:
            caller = authenticate(sql, admin, 1_000)
        with database.as_user(caller, writes=True) as sql, database.as_owner() as watcher:
            slow = Space.open(sql, caller, space, "writer", lock=True)
            apply_changes(slow, [Change(**change("notes/slow.md", "Slow\n"))], Secrets(()))
            quick = pool.submit(hub.write, admin, space, change("notes/quick.md", "Quick\n"))
            wait_until(lambda: quick.done() or watcher.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
            early = hub.ask(admin, f"spaces/{space}/files")
        quick.result()
    late = hub.ask(admin, f"spaces/{space}/files?after={early['cursor']}")
    assert [file["path"] for file in early["files"] + late["files"]] == ["notes/slow.md", "notes/quick.md"]


def test_nothing_is_lost_or_doubled_when_a_hub_is_killed_and_the_database_crashes(tmp_path):
    with running_postgres() as postgres:
        found = hub_failures.run(postgres, tmp_path.resolve(), clients=6, writes=12)
    assert found["writes"] == 72 and found["acknowledged"] >= 14
    assert [found[name] for name in ("acknowledged and lost", "lost", "doubled", "skipped", "copies that differ")] == [
        0
    ] * 5


def test_after_a_restore_into_a_new_cluster_clients_follow_and_keep_what_it_lacks(postgres, member, tmp_path):
    def run(program, *arguments):
        subprocess.run([postgres.programs / program, *arguments], check=True)

    backup = tmp_path / "hub.dump"
    with Hub(new_database(postgres), tmp_path / "hub", search=NO_MODEL) as old:
        ann, bob = member("ann", at=old), member("bob", at=old)
        ann.memory.remember("Before the backup", scope="team")
        run("pg_dump", "--format=custom", "--schema=hub", "--file", backup, old.database)
        ann.memory.replace("project", "Before", "After", scope="team")
    ann.memory.remember("While it was down", scope="team")
    with running_postgres("fsync = off") as other:
        as_superuser, url = database_of_plain_owner(other)
        run("psql", "-c", "CREATE EXTENSION vector", as_superuser)
        run("pg_restore", "--no-owner", "--no-acl", "--dbname", url, backup)
        prepare_as_told(as_superuser, url)
        with Hub(url, tmp_path / "hub", port=old.port, search=NO_MODEL) as hub:
            for number in ("One", "Two"):  # the versions pass Ann's
                bob.memory.remember(f"{number} after the restore", scope="team")
            assert "restored from a backup" in ann.memory.sync().warnings[0]
            assert ann.facts() == [
                "Before the backup",
                "One after the restore",
                "Two after the restore",
                "While it was down",
            ]
            assert ["After the backup" in file.read_text(encoding="utf-8") for file in ann.status.refused] == [True]
            assert hub.ask(ann.token, "search", {"query": "backup"})["hits"]
            resend_kept(ann.store, dry_run=False)
            assert [fact for fact in ann.facts() if "backup" in fact] == ["After the backup"]
            other.stop()
            assert [hub.send("GET", route).status for route in ("/healthz", "/readyz")] == [200, 503]
            other.start()
            wait_until(lambda: hub.send("GET", "/readyz").status == 200)


def test_another_model_is_refused_until_a_reindex(postgres, cli, default_model, tmp_path):
    with connect(url := new_database(postgres)) as sql:
        token = Accounts(sql).add_user("ann", "shop", "writer").token
        sql.execute("INSERT INTO model VALUES ('another'); ALTER TABLE chunks ALTER embedding TYPE halfvec(8)")
    assert "hub reindex" in cli("hub", "serve", "--database", url, "--port", "0", expect=1).stderr
    with Hub(url, tmp_path / "hub", search=NO_MODEL) as hub:
        hub.write(token, "shop", change("facts/project/a.md", "- Amounts are stored as integer cents\n"))
    assert "Indexed 1 file" in cli("hub", "reindex", "--database", url).stdout
    with Hub(url, tmp_path / "hub") as hub:
        assert hub.search(token, "how is money represented?")


def test_after_a_restore_what_was_changed_or_purged_since_is_not_kept_as_lost(postgres, member, space, tmp_path):
    def run(program, *arguments):
        subprocess.run([postgres.programs / program, *arguments], check=True)

    backup, url = tmp_path / "hub.dump", new_database(postgres)
    with Hub(new_database(postgres), tmp_path / "hub", search=NO_MODEL) as old:
        ann, bob = member("ann", "admin", at=old), member("bob", at=old)
        ann.memory.set("project", "- Zorblax pays late\n- Deploys go through Fly\n- Tests need Docker", scope="team")
        run("pg_dump", "--format=custom", "--schema=hub", "--file", backup, old.database)
        ann.memory.remember("Lint with ruff", scope="team")
        ann.memory.forget("Docker", label="project", scope="team")
        bob.memory.sync()
    run("psql", "-c", "CREATE EXTENSION vector", url)
    run("pg_restore", "--no-owner", "--no-acl", "--dbname", url, backup)
    with Hub(url, tmp_path / "hub", port=old.port, search=NO_MODEL) as hub:
        ann.memory.sync()
        ann.memory.replace("project", "Fly", "Render", scope="team")
        hub.ask(ann.token, f"spaces/{space}/purges", {"text": "Zorblax"})
        assert "what was removed later: facts/project/" in bob.memory.sync().warnings[1]
        assert bob.holders("zorblax") == []
        resend_kept(bob.store, dry_run=False)
        assert bob.facts() == [
            "- Deploys go through Render",
            "- PURGED pays late",
            "- Tests need Docker",
            "Lint with ruff",
        ]
        bob.memory.forget("ruff", label="project", scope="team")
        again = resend_kept(ann.store, dry_run=False)
        assert (again.added, again.present, ann.status.refused) == ([], 1, [])
        assert "ruff" not in str(hub.texts(ann.token, space))
