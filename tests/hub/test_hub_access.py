"""Who may do what: in every route, in the database itself, and within the limits."""

import contextlib
import http.client
import json

import psycopg
import pytest

from agent_memory_blocks.base import limits
from agent_memory_blocks.servers.hub import app
from agent_memory_blocks.servers.hub.database import Caller, Database
from support.hub import Hub, change, unique

FACT = "facts/project/a.md"
ROLES = ["reader", "writer", "admin"]
OPEN = [("GET", "/healthz"), ("GET", "/readyz"), ("GET", "/metrics"), ("GET", "/openapi.json")]


def mcp_call(name, **arguments):
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}


def requests_in(space, version):
    """For each route: the least role, a query and a body."""
    below = "/v1/spaces/{space}"
    return {
        ("GET", "/v1/me"): ("any", "", None),
        ("POST", "/v1/search"): ("reader", "", {"query": "zebra", "spaces": [space]}),
        ("POST", "/mcp"): ("any", "", mcp_call("hubRead", space=space, path=FACT)),
        ("GET", f"{below}/files"): ("reader", "", None),
        ("GET", f"{below}/file"): ("reader", f"?path={FACT}", None),
        ("GET", f"{below}/log"): ("reader", "", None),
        ("POST", f"{below}/changes"): ("writer", "", {"changes": [change(f"notes/{unique('n')}.md", "More\n")]}),
        ("POST", f"{below}/reverts"): ("writer", "", {"version": version}),
        ("POST", f"{below}/purges"): ("admin", "", {"text": "giraffe"}),
        ("GET", f"{below}/members"): ("admin", "", None),
        ("PUT", f"{below}/members/{{user}}"): ("admin", "", {"role": "reader"}),
        ("DELETE", f"{below}/members/{{user}}"): ("admin", "", None),
    }


def test_the_table_of_requests_has_every_route(hub):
    documented = {
        (method.upper(), path)
        for path, each in hub.send("GET", "/openapi.json").body["paths"].items()
        for method in each
    }
    declared = {(method, route.path) for router in app.ROUTERS for route in router.routes for method in route.methods}
    assert documented | declared | {("GET", "/openapi.json")} == {*requests_in("", 0), *OPEN}


@pytest.mark.parametrize("who", [*ROLES, "another space's admin", "a revoked token", "a made-up token", "no token"])
def test_every_route_with(who, hub, space, admin):
    hub.write(admin, space, change(FACT, "- The zebra is ours\n"))
    version = hub.write(admin, space, change("notes/b.md", "To revert\n"))[0]["file"]["version"]
    hub.token(guest := unique("guest"), unique("space"), "reader")
    name = unique("user")
    token = hub.token(name, unique("other") if "another" in who else space, who if who in ROLES else "admin")
    if "revoked" in who:
        with hub.accounts() as accounts:
            accounts.revoke(name)
    token = {"a made-up token": "amh_" + "0" * 64, "no token": None}.get(who, token)
    for (method, route), (least, query, body) in requests_in(space, version).items():
        before = hub.ask(admin, f"spaces/{space}/log")
        answer = hub.send(method, route.format(space=space, user=guest) + query, token, body)
        if "token" in who:
            expected = 401
        else:
            expected = 200 if least == "any" or (who in ROLES and ROLES.index(who) >= ROLES.index(least)) else 403
        assert answer.status == expected, (route, answer.body)
        if route in ("/mcp", "/v1/search") or route.endswith(("/file", "/files", "/log")):
            assert ("zebra" in str(answer.body)) == (who in ROLES), route
        if expected != 200:
            assert set(answer.body) == {"error", "code"}
            assert hub.ask(admin, f"spaces/{space}/log") == before
    for method, route in OPEN:
        answer = hub.send(method, route, token)
        assert answer.status == 200
        assert space not in str(answer.body) and name not in str(answer.body)


def test_a_space_that_does_not_exist_is_refused_like_one_of_others(hub, space, admin):
    outsider = hub.token(unique("user"), unique("other"), "admin")
    answers = [hub.send("GET", f"/v1/spaces/{name}/files", outsider) for name in (space, "nowhere")]
    assert answers[0].body["error"].replace(space, "nowhere") == answers[1].body["error"]


def test_row_level_security_holds_where_the_code_would_not(hub, space, admin):
    entry = "---\ntitle: Zebra\nsupersedes: old\n---\nStripes\n"
    hub.write(admin, space, change(FACT, "- The zebra is ours\n"), change("journal/e.md", entry))
    hub.ask(admin, f"spaces/{space}/purges", {"text": "giraffe"})
    hub.token(reader := unique("reader"), space, "reader")
    hub.token(outsider := unique("outsider"), unique("other"), "admin")
    database = Database(hub.database, 2)
    with database.pool:
        with database.as_owner() as sql:
            callers = {name: Caller(user_id, name) for user_id, name in sql.execute("SELECT id, name FROM users")}
            ((space_id,),) = sql.execute("SELECT id FROM spaces WHERE name = %s", (space,))
            assert not sql.execute("SELECT FROM pg_tables WHERE schemaname = 'hub' AND NOT rowsecurity").rowcount
            query = "SELECT table_name FROM information_schema.columns WHERE column_name = 'space_id'"
            tables = [name for (name,) in sql.execute(query)]
            assert all(sql.execute(f"SELECT FROM {name} WHERE space_id = {space_id}").rowcount for name in tables)

        def rows(who, statement):
            try:
                with database.as_user(callers[who], writes=True) as sql:
                    return sql.execute(statement).rowcount
            except psycopg.errors.InsufficientPrivilege:
                return 0

        for table in tables:
            assert rows(outsider, f"SELECT FROM {table} WHERE space_id = {space_id}") == 0, table
            for who in (outsider, reader):
                assert rows(who, f"DELETE FROM {table} WHERE space_id = {space_id}") == 0, table
                assert rows(who, f"UPDATE {table} SET space_id = space_id WHERE space_id = {space_id}") == 0, table
        by_words = f"SELECT best_by_words('{{{space_id}}}', 'zebra', '{{zebra}}', '{{1}}', 10)"
        assert (rows(reader, by_words), rows(outsider, by_words)) == (2, 0)
        assert rows(outsider, f"INSERT INTO members VALUES ({callers[outsider].id}, {space_id}, 'admin')") == 0
        assert rows(reader, f"INSERT INTO files VALUES (DEFAULT, {space_id}, 'x', 'x', 'x', 99, 'x', now())") == 0
        assert rows(outsider, "SELECT FROM tokens") == 0
        forged = "INSERT INTO changes SELECT id, 99, '', 'write', '{}', now(), NULL, NULL, '' FROM spaces"
        assert (rows(outsider, forged.format(reader)), rows(outsider, forged.format(outsider))) == (0, 1)


def test_an_admin_sets_roles_and_the_log_says_so(hub, space, admin):
    token = hub.token(name := unique("user"), unique("other"), "reader")
    route = f"/v1/spaces/{space}/members"
    assert hub.send("PUT", f"{route}/{name}", admin, {"role": "writer"}).body["members"][name] == "writer"
    assert hub.ask(token, "me")["spaces"][space] == "writer"
    hub.send("DELETE", f"{route}/{name}", admin)
    assert space not in hub.ask(token, "me")["spaces"]
    own_name = hub.ask(admin, "me")["user"]
    changes = hub.ask(admin, f"spaces/{space}/log?limit=2")["changes"]
    assert [(each["author"], each["detail"]) for each in changes] == [
        (own_name, f"{name}: no access"),
        (own_name, f"{name}: writer"),
    ]
    assert "cannot lower" in hub.send("DELETE", f"{route}/{own_name}", admin).body["error"]
    assert hub.send("PUT", f"{route}/nobody", admin, {"role": "reader"}).status == 404


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        (FACT, "- The key is ghp_" + "a1B2" * 9, "secret (GitHub token)"),
        (FACT, "- Use amh_" + "0f3a" * 16, "secret (hub token)"),
        ("notes/ghp_" + "a1B2" * 9 + ".md", "Hello", "secret"),
        (FACT, "- Ask <private>Kim</private>", "private"),
        (FACT, "- It is in /home/kim/notes", "home folder"),
        (FACT, "<<<<<<< ours\n- a\n=======\n- b\n>>>>>>> theirs\n", "conflict markers"),
        pytest.param(FACT, "é" * (limits.TEAM_FILE_BYTES // 2 + 1), "64,000 bytes", id="large"),
        ("journal/e.md", "---\nsession_id: 7\n---\nHello", "one person's machine"),
        *(
            (path, "Hello", "has to be a .md file")
            for path in (
                "sessions/a.md",
                "notes/../../a.md",
                "notes\\a.md",
                "notes/nul.md",
                "notes/a:b.md",
                "facts/a./b.md",
                "facts/a.md/b.md",
                "notes/a.md\n",
                "/notes/a.md",
            )
        ),
    ],
)
def test_the_server_refuses_a_file_and_takes_the_others(path, text, reason, hub, space, admin):
    refused, taken = hub.write(admin, space, change(path, text), change("notes/good.md", "Fine\n"))
    assert (refused["status"], taken["status"]) == ("refused", "applied")
    assert reason in refused["notices"][0]
    assert list(hub.texts(admin, space)) == ["notes/good.md"]
    assert "a1B2a1B2" not in hub.everything_stored()


def test_names_that_are_one_file_on_another_system_are_refused(hub, space, admin):
    paths = ["notes/Café.md", "notes/cafe\u0301.md"]
    outcomes = hub.write(admin, space, *(change(path, path) for path in paths))
    assert [each["status"] for each in outcomes] == ["applied", "refused"]


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("changes", b"{", 400),
        ("changes", b"\xff\xfe\xfd", 400),
        pytest.param("changes", b"[" * 100_000, 400, id="deep"),
        ("changes", {"changes": [change(FACT, "a\0b")]}, 400),
        ("changes", {"changes": [change(FACT, "a\ud800b")]}, 400),
        ("changes", {"changes": [change(FACT, "a")] * (limits.HUB_CHANGES + 1)}, 400),
        ("reverts", {"version": 10**30}, 400),
        ("reverts", {"version": 999}, 404),
        ("purges", {}, 400),
        ("purges", {"text": "a"}, 422),
        ("file?path=a%00", None, 400),
        ("files?mark=x", None, 400),
        ("members/a%00b", None, 405),
    ],
)
def test_bad_requests_get_a_message(route, body, status, hub, space, admin):
    answer = hub.send("GET" if body is None else "POST", f"/v1/spaces/{space}/{route}", admin, body)
    assert (answer.status, bool(answer.body["error"])) == (status, True)


def test_a_body_past_the_limit_is_refused_before_it_is_read(hub, space, admin):
    headers = {"Authorization": f"Bearer {admin}", "Content-Length": str(limits.REQUEST_BYTES + 1)}
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", hub.port)) as connection:
        connection.request("POST", f"/v1/spaces/{space}/changes", headers=headers)
        response = connection.getresponse()
        assert (response.status, json.load(response)["code"]) == (413, "too_large")


def test_the_rate_limit_holds_across_processes_and_the_operator_can_allow_a_value(hub, space, admin, tmp_path):
    key = "ghp_" + "c3D4" * 9
    with Hub(
        hub.database, tmp_path / "strict", "--rate-limit", "5", "--allow", key, search={"backend": "none"}
    ) as strict:
        assert strict.write(admin, space, change(FACT, f"- The example key is {key}"))[0]["status"] == "applied"
        assert "keywords only" in strict.ask(admin, "search", {"query": "example"})["warnings"][0]
        answers = [(hub.ask(admin, "me"), strict.send("GET", "/v1/me", admin))[1] for _ in range(6)]
        refusal = next(answer for answer in answers if answer.status == 429)
        assert "5 requests a minute" in refusal.body["error"]
        assert 0 < int(refusal.headers["Retry-After"]) <= 60
        assert strict.send("GET", "/v1/me", hub.token(unique("user"), space, "reader")).status == 200
        assert 'agent_memory_hub_requests_total{route="GET /v1/me",status="429"}' in strict.send("GET", "/metrics").body


def test_a_secret_that_a_merge_would_drop_is_not_stored_either(hub, space, admin):
    base, theirs, ours = (f"---\nname: {name}\n---\nText\n" for name in ("Old", "New", "ghp_" + "i9J0" * 9))
    outcomes = hub.write(admin, space, change("notes/a.md", theirs), change("notes/a.md", ours, base))
    assert outcomes[1]["status"] == "refused"
    assert "i9J0" not in hub.everything_stored()
