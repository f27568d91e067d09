"""Connections to the hub's database: one for an operator's command, or a pool for requests."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import psycopg
from psycopg.rows import namedtuple_row
from psycopg_pool import ConnectionPool

from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.servers.hub.errors import DatabaseDown
from agent_memory_blocks.servers.hub.migrate import Sql as Sql
from agent_memory_blocks.servers.hub.migrate import migrate, request_role

_WAIT_SECONDS = 5
_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "row_factory": namedtuple_row,
    "connect_timeout": _WAIT_SECONDS,
    # Without these, a database that has vanished from the network would be waited for for many minutes.
    "keepalives_idle": _WAIT_SECONDS,
    "keepalives_interval": _WAIT_SECONDS,
    "tcp_user_timeout": 2 * _WAIT_SECONDS * 1000,
    "client_encoding": "utf8",
    "application_name": "agent-memory hub",
}


class Caller(NamedTuple):
    id: int
    name: str


def array_literal(numbers: Iterable[float]) -> str:
    """It is several times quicker to make than psycopg's adaptation of a list."""
    return "{" + ",".join(map(str, numbers)) + "}"


def _configure(sql: Sql) -> None:
    """A write is acknowledged only once it is on disk, whatever the server's default is."""
    sql.execute(
        "SELECT set_config('search_path', 'hub, ' || current_setting('search_path'), false) AS path,"
        " set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false);"
        " SET jit = off; SET default_transaction_isolation = 'read committed'"
    )


def _configure_for_requests(sql: Sql) -> None:
    """With the time limits, a hub process that hangs cannot keep a space locked."""
    _configure(sql)
    sql.execute("SET max_parallel_workers_per_gather = 0")  # they take longer to start than a search takes
    sql.execute(
        "SET lock_timeout = '20s'; SET statement_timeout = '60s'; SET idle_in_transaction_session_timeout = '60s'"
    )


@contextlib.contextmanager
def connect(url: str) -> Iterator[Sql]:
    """The owner's connection to a database whose schema is up to date. Raises Refused."""
    try:
        psycopg.conninfo.conninfo_to_dict(url)
    except psycopg.ProgrammingError:  # its message may quote the password
        raise BadArguments("Give the database as postgresql://<user>:<password>@<host>:<port>/<name>.") from None
    try:
        with psycopg.connect(url, **_OPTIONS) as sql:
            _configure(sql)
            migrate(sql)
            yield sql
    except (psycopg.OperationalError, psycopg.errors.ReadOnlySqlTransaction) as error:
        reason = one_line(str(error).partition("\n")[0], 300)
        raise DatabaseDown(f"The database cannot be used: {reason}. Check --database, and that it runs.") from None


class Database:
    """The pool. After an outage it connects again by itself."""

    def __init__(self, url: str, connections: int) -> None:
        logging.getLogger("psycopg").setLevel(logging.ERROR)
        self.pool: ConnectionPool[Sql] = ConnectionPool(
            url,
            kwargs=_OPTIONS,
            min_size=min(2, connections),
            max_size=connections,
            timeout=_WAIT_SECONDS,
            reconnect_timeout=_WAIT_SECONDS,
            configure=_configure_for_requests,
            open=True,
        )

    @contextlib.contextmanager
    def as_owner(self) -> Iterator[Sql]:
        """Row-level security does not apply. Raises DatabaseDown."""
        try:
            while True:
                with self.pool.connection() as sql:
                    # The pool's own check pauses after each broken connection, and a restart breaks them all.
                    try:
                        sql.execute("")
                    except psycopg.OperationalError:
                        continue
                    yield sql
                    return
        except (
            psycopg.OperationalError,
            psycopg.errors.ReadOnlySqlTransaction,
            psycopg.errors.IdleInTransactionSessionTimeout,
        ):
            raise DatabaseDown("The hub's database is not available. Try again in a moment.") from None

    @contextlib.contextmanager
    def as_user(self, caller: Caller, *, writes: bool = False) -> Iterator[Sql]:
        """One transaction, which sees only the caller's spaces. One that only reads sees them as of one moment."""
        with self.as_owner() as sql, sql.transaction():
            if not writes:
                sql.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            sql.execute(
                "SELECT set_config('role', %s, true) AS role, set_config('hub.user_id', %s, true)",
                (request_role(sql), str(caller.id)),
            )
            yield sql
