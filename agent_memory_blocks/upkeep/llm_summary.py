"""Summaries by a language model, for those who have named one. Any failure leaves the plain version."""

from __future__ import annotations

import os

from agent_memory_blocks.base.text import fenced
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.store import Store

_MOST_SENT, _MOST_KEPT = 24_000, 4_000


class Summariser:
    """After one failure it does not ask again."""

    def __init__(self, store: Store) -> None:
        self._settings, self._secrets = store.settings.summaries, store.secrets
        self.warnings: list[str] = []

    def summary(self, plain: str) -> str | None:
        chosen = self._settings
        if not chosen.url or self.warnings or not plain:
            return None
        from agent_memory_blocks.base.http import BadStatus, post_json  # the HTTP client is slow to import

        said = fenced(self._secrets.hide(plain)[:_MOST_SENT])
        messages = [{"role": "system", "content": guidance("summary")}, {"role": "user", "content": said}]
        url = chosen.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        key = os.environ.get(chosen.api_key_env or "")
        try:
            reply = post_json(url, {"model": chosen.model, "messages": messages}, key, chosen.timeout_seconds)
            if text := reply["choices"][0]["message"]["content"].strip():
                return self._secrets.hide(text.replace("\0", "").encode("utf-8", "replace").decode())[:_MOST_KEPT]
            why = "gave an empty answer"
        except BadStatus as error:
            why = f"answered with {error}"
        except OSError:
            why = "could not be reached in time"
        except (ValueError, LookupError, TypeError, AttributeError):
            why = "did not answer with a summary"
        self.warnings.append(
            f"The summary server {why}, so the plain summary is used. Check `summaries` in the settings."
        )
        return None
