"""Run any embedding model or cross-encoder that sentence-transformers supports, given by name or by folder."""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from agent_memory_blocks.embed.backend import Unavailable, Vectors, cached_model_folder, contacting_hub


def _library_class(name: str) -> Any:
    import sentence_transformers  # importing it takes seconds
    from transformers.utils import logging

    logging.set_verbosity_error()
    return getattr(sentence_transformers, name)


class _LibraryModel:
    """A model that the sentence-transformers class called `class_name` loads on first use."""

    class_name: ClassVar[str]
    default_owner: ClassVar[str]
    """The Hugging Face account that is assumed for a model name without a slash."""

    def __init__(self, model: str, home: Path) -> None:
        folder = home / os.path.expanduser(model)
        is_path = folder.is_dir() or os.path.isabs(model) or model[0] in ".~"
        self._given_folder = folder if is_path else None
        self._repository = model if "/" in model else f"{self.default_owner}/{model}"

    def _folder(self) -> Path | None:
        return self._given_folder or cached_model_folder(self._repository)

    def is_available(self) -> bool:
        if importlib.util.find_spec("sentence_transformers") is None:
            raise Unavailable("sentence-transformers is not installed; run the installer with --sentence-transformers")
        if self._given_folder:
            if not self._given_folder.is_dir():
                raise Unavailable(f"the model folder {self._given_folder} does not exist; correct the settings")
            return True
        folder = self._folder()
        if folder is None:
            return False
        has_weights = any(folder.glob("*.safetensors")) or any(folder.glob("pytorch_model.bin"))
        return has_weights and any(folder.glob("tokenizer_config.json"))

    def fetch(self) -> None:
        with contacting_hub(self._repository, "config.json"):
            _library_class(self.class_name)(self._repository)

    @functools.cached_property
    def _model(self) -> Any:
        model_class = _library_class(self.class_name)
        from transformers.utils import logging

        logging.disable_progress_bar()
        # The model is loaded from its folder rather than by name, so that loading never contacts the hub.
        return model_class(str(self._folder()), local_files_only=True)

    @contextlib.contextmanager
    def _running(self) -> Iterator[Any]:
        """Yield the loaded model, and turn any error in loading or running it into Unavailable."""
        try:
            yield self._model
        except Exception as error:  # the library lets through whatever its own dependencies raise
            raise Unavailable(f"the model in {self._folder()} does not run ({type(error).__name__})") from error


class TransformersBackend(_LibraryModel):
    class_name = "SentenceTransformer"
    default_owner = "sentence-transformers"

    def embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        with self._running() as model:
            encode = model.encode_query if query else model.encode_document
            return np.asarray(encode(list(texts), show_progress_bar=False), np.float32)


class CrossEncoder(_LibraryModel):
    """A reranker, which reads a query and a passage together to score how well they fit."""

    class_name = "CrossEncoder"
    default_owner = "cross-encoder"

    def load(self) -> None:
        with self._running():
            pass

    def score(self, query: str, passages: Sequence[str]) -> Vectors:
        """For each passage, the logit that it answers the query."""
        with self._running() as model:
            pairs = [(query, passage) for passage in passages]
            return np.asarray(
                model.predict(pairs, show_progress_bar=False, activation_fn=lambda logits: logits), np.float32
            )
