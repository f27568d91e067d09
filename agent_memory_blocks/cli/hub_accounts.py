"""`hub user` and `hub token`. They work on the database, and import the server only when they run."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.text import count
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.cli.hub_server import DatabaseUrl, as_operator
from agent_memory_blocks.cli.terminal import AsJson
from agent_memory_blocks.hub.messages import Role

if TYPE_CHECKING:
    from agent_memory_blocks.servers.hub.accounts import Accounts

users = typer.Typer(help="Add and remove a hub's users.", no_args_is_help=True)
tokens = typer.Typer(help="List, rotate and revoke a hub's tokens.", no_args_is_help=True)

SpaceName = Annotated[str, typer.Option("--space", help="It is made if it is new.")]
TokenId = Annotated[int | None, typer.Option("--id", min=1, help="Only this token. Default: all of the user's.")]
_SHOWN_ONCE = "It is shown only now. Its user gives it to `agent-memory hub join`, in AGENT_MEMORY_HUB_TOKEN."


@contextlib.contextmanager
def _accounts(database: str) -> Iterator[Accounts]:
    with as_operator(database) as sql:
        from agent_memory_blocks.servers.hub.accounts import Accounts

        yield Accounts(sql)


def _space_name(accounts: Accounts, space: str) -> str:
    """It shows when a slip has made a new space."""
    return space if accounts.has_space(space) else f"the new space {space}"


@users.command()
def add(
    name: str, database: DatabaseUrl, space: SpaceName, role: Annotated[Role, typer.Option()], as_json: AsJson = False
) -> None:
    """Add a user with a role in a space, and print a token. A user who exists gets that role, and another token."""
    with _accounts(database) as accounts:
        where = _space_name(accounts, space)
        new = accounts.add_user(name, space, role)
    text = f"{name} has the role {role} in {where}, with the token {new.token}\n{_SHOWN_ONCE}"
    terminal.say_fields(new.model_dump() | {"space": space, "role": role}, text, as_json=as_json)


@users.command("role")
def set_role(
    name: str,
    database: DatabaseUrl,
    space: SpaceName,
    role: Annotated[Literal["reader", "writer", "admin", "none"], typer.Option()],
    as_json: AsJson = False,
) -> None:
    """Set a user's role in a space. Their tokens stay as they are."""
    given = None if role == "none" else role
    with _accounts(database) as accounts:
        where = _space_name(accounts, space)
        accounts.set_role(name, space, given)
    text = f"{name} has {f'the role {given}' if given else 'no role'} in {where}."
    terminal.say_fields({"user": name, "space": space, "role": given}, text, as_json=as_json)


@users.command("list")
def list_users(database: DatabaseUrl, as_json: AsJson = False) -> None:
    """List the users, with their roles."""
    with _accounts(database) as accounts:
        found = accounts.users()
    roles = {name: ", ".join(f"{role} in {space}" for space, role in spaces.items()) for name, spaces in found.items()}
    text = "\n".join(f"{name}: {listed or 'no space'}" for name, listed in roles.items()) or "There are no users."
    terminal.say_fields(
        {"users": [{"user": name, "spaces": spaces} for name, spaces in found.items()]}, text, as_json=as_json
    )


@users.command()
def remove(name: str, database: DatabaseUrl, as_json: AsJson = False) -> None:
    """Remove a user, with their tokens and roles. What they wrote stays, under their name."""
    with _accounts(database) as accounts:
        accounts.remove_user(name)
    terminal.say_fields({"user": name}, f"Removed {name}.", as_json=as_json)


@tokens.command("list")
def list_tokens(
    database: DatabaseUrl, name: Annotated[str | None, typer.Argument(help="A user")] = None, as_json: AsJson = False
) -> None:
    """List the tokens by id, with when each was made, last used and revoked."""
    with _accounts(database) as accounts:
        found = accounts.tokens(name)
    if as_json:
        terminal.say_json({"tokens": [token.model_dump(mode="json") for token in found]})
        return
    rows = (
        [
            str(each.id),
            each.user,
            *(dates.minute(time) if time else "" for time in (each.created, each.last_used, each.revoked)),
        ]
        for each in found
    )
    terminal.say_table(["Id", "User", "Made", "Last used", "Revoked"], rows)


@tokens.command()
def rotate(name: str, database: DatabaseUrl, token_id: TokenId = None, as_json: AsJson = False) -> None:
    """Revoke a user's tokens, and print a new one."""
    with _accounts(database) as accounts:
        new = accounts.rotate(name, token_id)
    terminal.say_fields(new.model_dump(), f"The new token of {name} is {new.token}\n{_SHOWN_ONCE}", as_json=as_json)


@tokens.command()
def revoke(name: str, database: DatabaseUrl, token_id: TokenId = None, as_json: AsJson = False) -> None:
    """Revoke a user's tokens, at once and on every hub process."""
    with _accounts(database) as accounts:
        revoked = accounts.revoke(name, token_id)
    terminal.say_fields(
        {"user": name, "revoked": revoked}, f"Revoked {count(len(revoked), 'token')} of {name}.", as_json=as_json
    )
