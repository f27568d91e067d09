"""Bring a database's schema up to date. The migrations are the numbered files in `migrations/`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import psycopg
from psycopg.sql import SQL, Identifier

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import short_hash

Sql = psycopg.Connection[Any]
MIGRATIONS = {int(path.name[:3]): path for path in sorted(Path(__file__).with_name("migrations").glob("*.sql"))}
# Any number will do that no other program in the database uses for an advisory lock.
_LOCK = 0x616D_6875_62
_MIN_POSTGRESQL = 14
_MIN_PGVECTOR = (0, 8)


def request_role(sql: Sql) -> str:
    """The role that requests run as. Roles belong to the whole cluster, so each database has its own."""
    return f"agent_memory_requests_{short_hash(sql.info.dbname)[:8]}"


def schema_version(sql: Sql) -> int:
    return int(sql.execute("SELECT coalesce(max(version), 0) FROM migrations").fetchall()[0][0])


def _check_server(sql: Sql) -> None:
    if sql.info.server_version < _MIN_POSTGRESQL * 10_000:
        raise Refused(f"A hub needs PostgreSQL {_MIN_POSTGRESQL} or newer. Upgrade the server.")
    if sql.info.parameter_status("server_encoding") != "UTF8":
        raise Refused("A hub needs a database whose encoding is UTF8. Make one with `createdb -E UTF8 -T template0`.")
    found = sql.execute(
        "SELECT coalesce(installed_version, default_version) FROM pg_available_extensions WHERE name = 'vector'"
    ).fetchone()
    if not found or tuple(map(int, found[0].split(".")[:2])) < _MIN_PGVECTOR:
        raise Refused("A hub needs pgvector 0.8 or newer. Install or update it where the database runs.")


def _grant_to_requests(sql: Sql) -> None:
    """This is no migration, because a backup that is restored into another cluster comes without its roles."""
    name = request_role(sql)
    role = Identifier(name)
    if not sql.execute("SELECT FROM pg_roles WHERE rolname = %s", (name,)).rowcount:
        sql.execute(SQL("CREATE ROLE {} NOLOGIN").format(role))
    try:
        with sql.transaction(force_rollback=True):
            sql.execute(SQL("SET LOCAL ROLE {}").format(role))
    except psycopg.errors.InsufficientPrivilege:
        sql.execute(SQL("GRANT {} TO CURRENT_USER").format(role))
    if sql.execute(
        "SELECT FROM pg_class WHERE relnamespace = 'hub'::regnamespace AND relkind = 'r'"
        " AND NOT has_table_privilege(%s, oid, 'SELECT')",
        (name,),
    ).rowcount:
        # Every table has row-level security, so it is the policies that say what a request may do.
        grants = SQL(
            "GRANT USAGE ON SCHEMA hub TO {0}; GRANT USAGE ON ALL SEQUENCES IN SCHEMA hub TO {0};"
            " GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA hub TO {0}"
        )
        sql.execute(grants.format(role))


def migrate(sql: Sql) -> None:
    """Apply the missing migrations, all or none. Hubs that start at once take turns."""
    _check_server(sql)
    try:
        with sql.transaction():
            sql.execute("SELECT pg_advisory_xact_lock(%s)", (_LOCK,))
            if not sql.execute("SELECT FROM pg_namespace WHERE nspname = 'hub'").rowcount:
                sql.execute("CREATE SCHEMA hub")
                sql.execute("CREATE TABLE migrations (version integer PRIMARY KEY, time timestamptz DEFAULT now())")
            if (version := schema_version(sql)) > max(MIGRATIONS):
                raise Refused(
                    f"A newer release has upgraded this database, to version {version}. Upgrade this hub too."
                )
            missing = [number for number in MIGRATIONS if number > version]
            for number in missing:
                sql.execute(MIGRATIONS[number].read_bytes())
                sql.execute("INSERT INTO migrations VALUES (%s)", (number,))
            _grant_to_requests(sql)
    except psycopg.errors.InsufficientPrivilege as error:
        raise Refused(
            f"The database refused: {error.diag.message_primary}. The hub's user has to own the database. A superuser"
            f" can prepare the rest, in that database: CREATE EXTENSION IF NOT EXISTS vector;"
            f" CREATE ROLE {request_role(sql)} ROLE {Identifier(sql.info.user).as_string(sql)};"
        ) from None
