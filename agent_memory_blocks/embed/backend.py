"""The interface of an embedding back end, and helpers for models on the Hugging Face hub."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.write import read_json
from agent_memory_blocks.base.paths import Paths, xdg

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]
else:
    Vectors = object  # `install` and `doctor` import this module, and numpy is slow to import

_HUB_TIMEOUT_SECONDS = 15


class Unavailable(Refused):
    """The model cannot be used for now. The message says why, and what to do."""


class Rejected(Unavailable):
    """An embedding server has turned a request down for what it had in it."""


class NoRuntime(Unavailable):
    """This install is one for keyword search: it lacks the library that runs the model."""


class Downloadable(Protocol):
    def is_available(self) -> bool:
        """Whether the model can run without a download. This is cheap, and never uses the network."""

    def fetch(self) -> None: ...


class Backend(Downloadable, Protocol):
    def embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        """Return one row for each text. The first call loads the model."""


def model_folder() -> Path:
    """The folder in which the Hugging Face libraries keep their files."""
    return Path(variable("HF_HOME") or xdg("XDG_CACHE_HOME", ".cache") / "huggingface")


def use_recorded_model_folder(paths: Paths) -> None:
    """Look for models where `install` found them. A sandbox may change XDG_CACHE_HOME, and so the usual place."""
    if isinstance(folder := read_json(paths.sandbox_record).get("models"), str):
        os.environ.setdefault("HF_HOME", folder)


def cached_model_folder(repository: str) -> Path | None:
    """A model's folder in the Hugging Face cache. This avoids the hub's client, which takes 200 ms to import."""
    # This must be set before the library is first imported, which is when it reads its settings.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import constants

    root = Path(constants.HF_HUB_CACHE, "models--" + repository.replace("/", "--"))
    try:
        return root / "snapshots" / (root / "refs" / "main").read_text(encoding="utf-8").strip()
    except (OSError, ValueError):
        return None


@contextlib.contextmanager
def contacting_hub(repository: str, file: str) -> Iterator[None]:
    """Wrap a download, turning any failure into Unavailable.

    It first asks the hub about one file. When offline, that fails quickly, whereas the client's own retries would take
    half a minute.
    """
    import huggingface_hub as hub

    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(repository, file), timeout=_HUB_TIMEOUT_SECONDS)
        yield
    except Exception as error:  # the client's errors have no common base class
        raise Unavailable(f"{repository} could not be downloaded ({type(error).__name__})") from error
