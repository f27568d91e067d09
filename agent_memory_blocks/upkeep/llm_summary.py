"""Summaries by a language model, if the settings name one. After any failure, callers use their plain summary."""

from __future__ import annotations

from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.text import fenced
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.store import Store

_MAX_INPUT_CHARS = 24_000
_MAX_SUMMARY_CHARS = 4_000


class Summariser:
    """Asks the configured model for summaries. After one failure it adds a warning and makes no more requests."""

    def __init__(self, store: Store) -> None:
        self._settings = store.settings.summaries
        self._secrets = store.secrets
        self.warnings: list[str] = []

    def summary(self, plain: str, instructions: str = "summary") -> str | None:
        """The model's summary of the text, with secrets hidden. None if no model is configured or the request fails.

        `instructions` names a text in `guidance/`.
        """
        settings = self._settings
        if not settings.url or self.warnings or not plain:
            return None
        from agent_memory_blocks.base.http import BadStatus, Retries, request_json  # the HTTP client is slow to import

        content = fenced(self._secrets.hide(plain)[:_MAX_INPUT_CHARS])
        messages = [{"role": "system", "content": guidance(instructions)}, {"role": "user", "content": content}]
        url = settings.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        key = variable(settings.api_key_env or "")
        body, seconds = {"model": settings.model, "messages": messages}, settings.timeout_seconds
        try:
            reply = request_json(url, body, key, seconds, retries=Retries(seconds))
            if text := reply["choices"][0]["message"]["content"].strip():
                storable = text.replace("\0", "").encode("utf-8", "replace").decode()  # no NUL or lone surrogate
                return self._secrets.hide(storable)[:_MAX_SUMMARY_CHARS]
            failure = "gave an empty answer"
        except BadStatus as error:
            failure = f"answered with {error.with_message}"
        except OSError:
            failure = "could not be reached in time"
        except (ValueError, LookupError, TypeError, AttributeError):
            failure = "did not answer with a summary"
        self.warnings.append(
            f"The summary server {failure}, so the plain summary is used. Check `summaries` in the settings."
        )
        return None
