"""Real clients write to one space through two hub processes, while one of those is killed and PostgreSQL crashes."""

import contextlib
import http.client
import shutil
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from agent_memory_blocks import Refused
from agent_memory_blocks.hub.local_files import read_all
from agent_memory_blocks.servers.hub.database import connect
from support.hub import Hub, Member, change, running_postgres, wait_until

SPACE = "shared"


def _write(member, count, confirmed):
    """For each entry, record whether the hub acknowledged it at once."""
    for number in range(count):
        journal = member.store.journal_for("team")
        entry_id = journal.write(f"Entry {number}", f"Written by {member.name}.")
        confirmed[f"journal/{entry_id}.md"] = not journal.warnings
        if number % 3 == 2:
            with contextlib.suppress(Refused):
                member.memory.sync()


def _follow(hub, token, seen, is_over):
    """Move a cursor along as fast as the hub answers, which is how a change that commits late would be skipped.

    About every other entry is removed as soon as it is seen. If its write were applied again, it would come back.
    """
    cursor = 0
    while True:
        is_last = is_over.is_set()
        with contextlib.suppress(OSError, http.client.HTTPException):
            answer = hub.send("GET", f"/v1/spaces/{SPACE}/files?after={cursor}", token)
            if answer.status == 200:
                files, cursor = answer.body["files"], answer.body["cursor"]
                seen.update(file["path"] for file in files)
                doomed = [file for file in files if file["text"] and file["path"][-4] in "02468ace"]
                if removals := [change(file["path"], None, file["text"]) for file in doomed if not is_over.is_set()]:
                    hub.send("POST", f"/v1/spaces/{SPACE}/changes", token, {"changes": removals})
                if is_last and not answer.body["more"]:
                    return


def _writes_by_path(url):
    with connect(url) as sql:
        return Counter(path for (path,) in sql.execute("SELECT path FROM changes WHERE action = 'write'"))


def run(postgres, folder, clients, writes):
    options, search = (postgres.url(), folder / "hub", "--rate-limit", "1000000"), {"backend": "none"}
    confirmed, seen, is_over = {}, Counter(), threading.Event()
    starting = [Hub(*options, search=search) for _ in range(2)]  # both migrate the empty database at once
    with starting[0] as survivor, starting[1] as victim, contextlib.ExitStack() as stack:
        members = [Member(folder / f"client{number}", survivor, SPACE, "writer") for number in range(clients)]
        for member in members:
            stack.callback(member.close)
            member.network.hub_ports.append(victim.port)
            member.join()
        pool = stack.enter_context(ThreadPoolExecutor(clients + 1))
        stack.callback(is_over.set)
        follower = pool.submit(_follow, survivor, members[0].token, seen, is_over)
        writers = [pool.submit(_write, member, writes, confirmed) for member in members]

        def after(share):
            wait_until(lambda: len(confirmed) >= share * clients * writes, 300)

        after(0.2)
        victim.process.kill()
        after(0.4)  # only now does the load balancer notice
        for member in members:
            member.network.hub_ports = [survivor.port]
        for state, share in (("loses answers", 0.5), ("up", 0.6)):
            for member in members:
                member.network.set(state)
            after(share)
        postgres.stop("immediate")
        after(0.65)
        postgres.start()
        for writer in writers:
            writer.result()
        wait_until(lambda: survivor.send("GET", "/readyz").status == 200)
        before_last_sync = _writes_by_path(postgres.url())
        list(pool.map(lambda member: member.memory.sync(), members))
        is_over.set()
        follower.result()
        list(pool.map(lambda member: member.memory.sync(), members))
        versions, texts = _writes_by_path(postgres.url()), survivor.texts(members[0].token, SPACE)
        return {
            "clients": clients,
            "writes": len(confirmed),
            "acknowledged": sum(confirmed.values()),
            "acknowledged and lost": sum(
                is_confirmed and path not in before_last_sync for path, is_confirmed in confirmed.items()
            ),
            "lost": len(confirmed.keys() - versions.keys()),
            "doubled": versions.total() - len(confirmed.keys() & versions.keys()),
            "skipped": len(versions.keys() - seen.keys()),
            "copies that differ": sum(read_all(member.copy)[0] != texts for member in members),
        }


def measure(scratch):
    shutil.rmtree(folder := scratch / "hub-failures", ignore_errors=True)
    with running_postgres() as postgres:
        return run(postgres, folder, clients=50, writes=18)


def tables(found, table):
    yield "### A hub under failures"
    yield table(
        (f"{found['writes']:,} writes of {found['clients']} clients", "Count"),
        ("Acknowledged at once", found["acknowledged"]),
        ("Queued, and sent by a later sync", found["writes"] - found["acknowledged"]),
        ("Acknowledged, and missing before the last syncs", found["acknowledged and lost"]),
        ("Missing at the end", found["lost"]),
        ("Applied twice", found["doubled"]),
        ("Skipped by a cursor that followed all the time", found["skipped"]),
        ("Clients whose copy differs from the hub at the end", found["copies that differ"]),
    )
