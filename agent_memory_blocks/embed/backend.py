"""What a source of vectors has to offer."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from agent_memory_blocks.base.errors import Refused

Vectors = NDArray[np.float32]

_CONTACT_SECONDS = 15


class Unavailable(Refused):
    """There are no vectors for now. The message says why, and what to do."""


class Downloadable(Protocol):
    def is_here(self) -> bool:
        """Whether it can embed with no download. Cheap, and never uses the network."""

    def fetch(self) -> None: ...


class Backend(Downloadable, Protocol):
    def embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        """One row for each text. The model is loaded by the first call."""


def snapshot(repository: str) -> Path | None:
    """A model's folder in the Hugging Face cache, found without the 200 ms that the client takes to import."""
    # Before the client's first import, which is when it reads its settings.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import constants

    root = Path(constants.HF_HUB_CACHE, "models--" + repository.replace("/", "--"))
    try:
        return root / "snapshots" / (root / "refs" / "main").read_text(encoding="utf-8").strip()
    except (OSError, ValueError):
        return None


@contextlib.contextmanager
def contacting_hub(repository: str, file: str) -> Iterator[None]:
    """Ask for one file first: offline, the client's own retries would take half a minute to give up."""
    import huggingface_hub as hub

    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(repository, file), timeout=_CONTACT_SECONDS)
        yield
    except Exception as error:  # the client's errors have no common base
        raise Unavailable(f"{repository} could not be downloaded ({type(error).__name__})") from error
