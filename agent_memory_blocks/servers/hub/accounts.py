"""Users and their tokens."""

from __future__ import annotations

import hashlib
import re
import secrets
from datetime import datetime

from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.hub.messages import SPACE_NAME, USER_NAME, Message, Role
from agent_memory_blocks.servers.hub.database import Caller, Sql
from agent_memory_blocks.servers.hub.errors import NotFound, RateLimited, Unauthorized
from agent_memory_blocks.servers.hub.space import Space

OPERATOR = "(operator)"
"""The log's name for whoever runs a command against the database. No user can have it."""


class Token(Message):
    id: int
    user: str
    created: datetime
    last_used: datetime | None
    revoked: datetime | None


class NewToken(Message):
    id: int
    user: str
    token: str


def _hash(token: str) -> bytes:
    """A token is random, so unlike a password it needs no salt and no slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


def authenticate(sql: Sql, token: str, requests_per_minute: int) -> Caller:
    """Find a token's user, and count the request. The count is in the database, so it holds across hub processes."""
    found = sql.execute(
        """
        WITH token AS (SELECT id, user_id, revoked FROM tokens WHERE hash = %s),
        counted AS (
            INSERT INTO token_use AS old SELECT id, date_trunc('minute', now()), 1 FROM token WHERE revoked IS NULL
            ON CONFLICT (token_id) DO UPDATE SET minute = greatest(old.minute, excluded.minute),
                requests = CASE WHEN old.minute < excluded.minute THEN 1 ELSE old.requests + 1 END
            RETURNING requests
        )
        SELECT users.id, name, revoked, (SELECT requests FROM counted) FROM token JOIN users ON users.id = user_id
        """,
        (_hash(token),),
    ).fetchone()
    if not found or found.revoked:
        problem = "has been revoked" if found else "is not known to this hub"
        raise Unauthorized(
            f"The token {problem}. Ask the hub's operator for a new one, and run `agent-memory hub join` with it."
        )
    if found.requests > requests_per_minute:
        raise RateLimited(f"A token may make {requests_per_minute:,} requests a minute. Try again in the next one.")
    return Caller(found.id, found.name)


def user_id(sql: Sql, name: str) -> int:
    is_name = re.fullmatch(USER_NAME, name)
    if is_name and (found := sql.execute("SELECT id FROM users WHERE name = %s", (name,)).fetchone()):
        return int(found.id)
    raise NotFound(f"The hub has no user {quoted(name, 50)}. Its operator adds one with `agent-memory hub user add`.")


class Accounts:
    """What the operator does, through the owner's connection."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def add_token(self, user: str) -> NewToken:
        token = f"amh_{secrets.token_hex(32)}"
        added = self._sql.execute(
            "INSERT INTO tokens (user_id, hash) VALUES (%s, %s) RETURNING id", (user_id(self._sql, user), _hash(token))
        )
        return NewToken(id=added.fetchall()[0].id, user=user, token=token)

    def has_space(self, space: str) -> bool:
        query = "SELECT FROM spaces WHERE name = %s"
        return bool(re.fullmatch(SPACE_NAME, space) and self._sql.execute(query, (space,)).rowcount)

    def set_role(self, user: str, space: str, role: Role | None) -> None:
        """Give a role in a space, which is made if it is new, or with None take it away."""
        if not re.fullmatch(SPACE_NAME, space):
            raise BadArguments("A space's name has up to 63 lower-case letters, digits, dots, hyphens and underscores.")
        with self._sql.transaction():
            member = user_id(self._sql, user)
            if role:
                self._sql.execute("INSERT INTO spaces (name) VALUES (%s) ON CONFLICT DO NOTHING", (space,))
            Space.for_operator(self._sql, space, OPERATOR).set_role(member, user, role)

    def add_user(self, user: str, space: str, role: Role) -> NewToken:
        """A user who exists gets the role and one more token."""
        if not re.fullmatch(USER_NAME, user):
            raise BadArguments("A user's name has up to 40 letters and digits, with spaces or . @ + - between them.")
        with self._sql.transaction():
            self._sql.execute("INSERT INTO users (name) VALUES (%s) ON CONFLICT DO NOTHING", (user,))
            self.set_role(user, space, role)
            return self.add_token(user)

    def users(self) -> dict[str, dict[str, Role]]:
        """Each user's role in each of their spaces."""
        found: dict[str, dict[str, Role]] = {}
        for user, space, role in self._sql.execute(
            "SELECT users.name AS member, spaces.name, role FROM users LEFT JOIN members ON user_id = users.id"
            " LEFT JOIN spaces ON spaces.id = space_id ORDER BY 1, 2"
        ):
            found.setdefault(user, {}).update({space: role} if space else {})
        return found

    def remove_user(self, user: str) -> None:
        """Their changes stay, under their name."""
        with self._sql.transaction():
            removed = user_id(self._sql, user)
            for space in self.users()[user]:
                self.set_role(user, space, None)
            self._sql.execute("DELETE FROM users WHERE id = %s", (removed,))

    def tokens(self, user: str | None) -> list[Token]:
        rows = self._sql.execute(
            'SELECT tokens.id, name AS "user", created, minute AS last_used, revoked FROM tokens'
            " JOIN users ON users.id = user_id LEFT JOIN token_use ON token_id = tokens.id"
            " WHERE user_id = coalesce(%s, user_id) ORDER BY name, tokens.id",
            (None if user is None else user_id(self._sql, user),),
        )
        return [Token(**row._asdict()) for row in rows]

    def revoke(self, user: str, token_id: int | None = None) -> list[int]:
        """Revoke one of a user's tokens, or all. Returns their ids."""
        revoked = self._sql.execute(
            "UPDATE tokens SET revoked = now() WHERE user_id = %s AND id = coalesce(%s, id)"
            " AND revoked IS NULL RETURNING id",
            (user_id(self._sql, user), token_id),
        ).fetchall()
        if token_id is not None and not revoked:
            raise NotFound(f"{user} has no valid token with that id. `agent-memory hub token list` shows them.")
        return [row.id for row in revoked]

    def rotate(self, user: str, token_id: int | None = None) -> NewToken:
        with self._sql.transaction():
            self.revoke(user, token_id)
            return self.add_token(user)
