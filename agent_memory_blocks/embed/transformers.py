"""Any model that sentence-transformers can run, by name or folder."""

from __future__ import annotations

import functools
import importlib.util
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agent_memory_blocks.embed.backend import Unavailable, Vectors, contacting_hub, snapshot


def _library() -> Any:
    import sentence_transformers
    from transformers.utils import logging

    logging.set_verbosity_error()
    return sentence_transformers


@functools.cache
def _load(folder: Path) -> Any:
    library = _library()
    from transformers.utils import logging

    logging.disable_progress_bar()
    # By folder, so that loading never contacts the hub.
    return library.SentenceTransformer(str(folder), local_files_only=True)


class TransformersBackend:
    def __init__(self, model: str, home: Path) -> None:
        folder = home / os.path.expanduser(model)
        is_path = folder.is_dir() or os.path.isabs(model) or model[0] in ".~"
        self._given_folder = folder if is_path else None
        self._repository = model if "/" in model else f"sentence-transformers/{model}"

    def _folder(self) -> Path | None:
        return self._given_folder or snapshot(self._repository)

    def is_here(self) -> bool:
        if importlib.util.find_spec("sentence_transformers") is None:
            raise Unavailable("sentence-transformers is not installed; run the installer with --sentence-transformers")
        if self._given_folder:
            if not self._given_folder.is_dir():
                raise Unavailable(f"the model folder {self._given_folder} does not exist; correct search.model")
            return True
        folder = self._folder()
        wanted = (("*.safetensors", "pytorch_model.bin"), ("tokenizer_config.json",))
        return folder is not None and all(any(any(folder.glob(name)) for name in names) for names in wanted)

    def fetch(self) -> None:
        with contacting_hub(self._repository, "config.json"):
            _library().SentenceTransformer(self._repository)

    def embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        try:
            model = _load(self._folder() or Path())
            encode = model.encode_query if query else model.encode_document
            return np.asarray(encode(list(texts), show_progress_bar=False), np.float32)
        except Exception as error:  # the library lets through whatever its own dependencies raise
            raise Unavailable(f"the model in {self._folder()} does not run ({type(error).__name__})") from error
