"""Requests to a hub, and what each kind of failure means for a change that was being sent."""

from __future__ import annotations

import urllib.error
from dataclasses import asdict, dataclass, field
from typing import TypeVar
from urllib.parse import urlencode, urlsplit

from agent_memory_blocks.base import http
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import one_line, without_escape_codes
from agent_memory_blocks.hub.messages import Error, Message

TOKEN_VARIABLE = "AGENT_MEMORY_HUB_TOKEN"
_Answer = TypeVar("_Answer", bound=Message)
_MAX_ERROR_CHARS = 500
_RETRY_SECONDS = 5


class Denied(Refused):
    """The hub does not accept the token, or the user's role does not allow the request."""


class BadToken(Denied):
    """The token is unknown or revoked."""


class NotFound(Refused):
    """The hub has no such route, file, version or user."""


class Restored(Refused):
    """The hub lacks a change that this machine has seen."""


class Unreachable(Refused):
    """The hub gave no answer of its own. The same request may work later."""

    def __init__(self, reason: str, *, may_have_arrived: bool, is_slow: bool = False) -> None:
        super().__init__(f"{reason}. If that lasts, tell the hub's operator.")
        self.reason, self.may_have_arrived, self.is_slow = reason, may_have_arrived, is_slow


def checked_url(url: str, *, allow_http: bool) -> str:
    """A hub's address in its usual form. Raises Refused if it is none, or if the token would travel unencrypted."""
    try:
        parts = urlsplit(url.strip())
        is_plain = parts.port != 0 and not (parts.query or parts.fragment or "@" in parts.netloc)
    except ValueError:
        is_plain = False
    if not (is_plain and parts.hostname and parts.scheme in ("http", "https") and url.isascii()):
        raise BadArguments(
            f"Give the hub's address as https://<host>[:<port>], with nothing else. The token goes in {TOKEN_VARIABLE}."
        )
    if parts.scheme == "http" and not (allow_http or http.is_loopback(parts.hostname)):
        raise Refused(
            "Plain HTTP would send your token and the team's memory unencrypted to another machine."
            " Use the hub's https:// address, or in a network that you trust, give --allow-http."
        )
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


@dataclass(frozen=True)
class Connection:
    url: str
    space: str
    token: str = field(repr=False)
    seconds: float = 60
    """How long one request may take."""

    @classmethod
    def of(cls, copy: HubCopy, seconds: float = 60) -> Connection:
        saved = read_json(copy.connection_file)
        if not all(isinstance(saved.get(key), str) for key in ("url", "space", "token")):
            raise Refused(f"{copy.connection_file} is missing or damaged. Run `agent-memory hub join` again.")
        return cls(saved["url"], saved["space"], saved["token"], seconds)

    def save(self, copy: HubCopy) -> None:
        write_json(copy.connection_file, {key: value for key, value in asdict(self).items() if key != "seconds"})

    @property
    def key(self) -> str:
        """The name of the space's folders on this machine."""
        return f"{self.space}-{short_hash(self.url)[:8]}"

    def in_space(self, route: str) -> str:
        return f"spaces/{self.space}/{route}"

    def _failure(self, error: http.BadStatus) -> Refused:
        try:
            answer = Error.model_validate_json(error.body)
        except ValueError:  # a proxy's 401 says nothing of the user's rights
            return Unreachable(f"{self.url} answered with {error.with_message}", may_have_arrived=True)
        message = one_line(without_escape_codes(answer.error), _MAX_ERROR_CHARS)
        if answer.code in ("rate_limited", "unavailable", "fault"):
            reason = f"{self.url} answered: {message.rstrip('.')}"
            return Unreachable(reason, may_have_arrived=answer.code != "rate_limited")
        kinds = {"unauthorized": BadToken, "forbidden": Denied, "not_found": NotFound, "restored": Restored}
        return kinds.get(answer.code, Refused)(message)

    def ask(
        self, route: str, answer: type[_Answer], body: Message | None = None, method: str = "", **query: object
    ) -> _Answer:
        """By default it is a POST if there is a `body`, and otherwise a GET. Raises Refused."""
        given = {name: value for name, value in query.items() if value}
        url = f"{self.url}/v1/{route}" + (f"?{urlencode(given)}" if given else "")
        value = body.model_dump(mode="json") if body else None
        method = method or ("POST" if body else "GET")
        retries = http.Retries(_RETRY_SECONDS) if method == "GET" and self.seconds > _RETRY_SECONDS else None
        try:
            return answer.model_validate(
                http.request_json(url, value, self.token, self.seconds, method=method, retries=retries)
            )
        except http.BadStatus as error:
            raise self._failure(error) from None
        except OSError as error:
            is_unsent = isinstance(error, urllib.error.URLError)
            cause = getattr(error, "reason", error)
            is_slow = isinstance(cause, TimeoutError)
            reason = "no answer in time" if is_slow else getattr(cause, "strerror", None) or "the connection was lost"
            message = f"{self.url} cannot be reached ({reason})"
            raise Unreachable(message, may_have_arrived=not is_unsent, is_slow=is_slow) from None
        except ValueError:
            raise Unreachable(f"{self.url} does not answer as a hub does", may_have_arrived=True) from None
