"""Run the default model on ONNX Runtime, which needs a fraction of PyTorch's start-up time and memory."""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.paths import APP, DEFAULT_MODEL
from agent_memory_blocks.embed.backend import NoRuntime, Unavailable, Vectors, cached_model_folder, contacting_hub

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS = "onnx/model_quantized.onnx"
_TOKENIZER = "tokenizer.json"
_MAX_TEXT_TOKENS = 256
_MAX_BATCH_TOKENS = 512


def _open_session(model: Path, *, is_optimized: bool = False, save_optimized_to: Path | None = None) -> Any:
    """Load a model file. It is optimised while loading, unless `is_optimized` says that this was already done."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    levels = onnxruntime.GraphOptimizationLevel
    options.log_severity_level = 4
    options.intra_op_num_threads = min(4, max(1, (os.cpu_count() or 1) // 2))
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The extended level is the highest whose result does not depend on the processor.
    options.graph_optimization_level = levels.ORT_DISABLE_ALL if is_optimized else levels.ORT_ENABLE_EXTENDED
    if save_optimized_to:
        options.optimized_model_filepath = str(save_optimized_to)
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


def _open_cached_session(folder: Path, runtime_version: str) -> Any:
    """Load the model from an optimised copy in the cache, and make that copy if it is missing.

    The copy loads in a sixth of the time, because it needs no optimising and its weights are memory-mapped.
    """
    from huggingface_hub import constants

    optimized = Path(constants.HF_ASSETS_CACHE, APP, f"{folder.name[:12]}-{runtime_version}")
    # The runtime's errors have no common base class. After any of them, the original model is the fallback.
    with contextlib.suppress(Exception):
        if optimized.is_dir():
            return _open_session(optimized / "model.onnx", is_optimized=True)
    with contextlib.suppress(Exception):
        draft = optimized.with_name(f"draft-{os.urandom(4).hex()}")
        make_folder(draft)
        try:
            session = _open_session(folder / _WEIGHTS, save_optimized_to=draft / "model.onnx")
            for file in draft.iterdir():
                with open(file, "rb+") as written:
                    os.fsync(written.fileno())
            shutil.rmtree(optimized, ignore_errors=True)
            draft.rename(optimized)
            return session
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return _open_session(folder / _WEIGHTS)


@functools.cache
def _load(folder: Path) -> tuple[Any, Any]:
    """The inference session and the tokenizer for the model in a folder."""
    # Without this, the runtime sends telemetry to its maker.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TEXT_TOKENS)
    return _open_cached_session(folder, onnxruntime.__version__), tokenizer


class OnnxBackend:
    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._model = model
        self._last_query: tuple[list[str], Vectors] | None = None

    def is_available(self) -> bool:
        if self._model not in (DEFAULT_MODEL, DEFAULT_MODEL.partition("/")[2]):
            raise Unavailable(f'{self._model} needs "backend": "sentence-transformers" in the search settings')
        if importlib.util.find_spec("onnxruntime") is None:
            raise NoRuntime("onnxruntime, which runs the model, is not installed for this Python")
        folder = cached_model_folder(REPOSITORY)
        return folder is not None and all((folder / name).is_file() for name in (_WEIGHTS, _TOKENIZER))

    def fetch(self) -> None:
        with contacting_hub(REPOSITORY, _TOKENIZER):
            from huggingface_hub import hf_hub_download

            for name in (_TOKENIZER, _WEIGHTS):
                hf_hub_download(REPOSITORY, name)

    @functools.cached_property
    def _loaded(self) -> tuple[Any, Any]:
        folder = cached_model_folder(REPOSITORY)
        try:
            return _load(folder or Path())
        except ImportError as error:
            raise Unavailable(
                f"the libraries that run the model do not load ({error}); run the installer again"
            ) from error
        except Exception as error:  # neither library has a base class for its errors
            raise Unavailable(
                f"the model in {folder} does not load ({type(error).__name__}); delete that model's folder"
            ) from error

    def embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        """The last query's vectors are kept, because recall searches several kinds for one prompt."""
        if not query:
            return self._run(texts)
        if self._last_query is None or self._last_query[0] != list(texts):
            self._last_query = list(texts), self._run(texts)
        return self._last_query[1]

    def _run(self, texts: Sequence[str]) -> Vectors:
        session, tokenizer = self._loaded
        tokens = [tokenizer.encode(text).ids for text in texts]
        # Texts of similar length are batched together, so that little time is spent on padding.
        waiting = sorted(range(len(texts)), key=lambda index: -len(tokens[index]))
        rows: dict[int, Vectors] = {}
        while waiting:
            width = len(tokens[waiting[0]])
            # A batch takes only texts that are at least three quarters as long as its longest.
            batch_size = sum(
                4 * len(tokens[index]) >= 3 * width for index in waiting[: max(1, _MAX_BATCH_TOKENS // width)]
            )
            batch, waiting = waiting[:batch_size], waiting[batch_size:]
            ids = np.zeros((len(batch), width), np.int64)
            mask = np.zeros_like(ids)
            for row, index in enumerate(batch):
                ids[row, : len(tokens[index])] = tokens[index]
                mask[row, : len(tokens[index])] = 1
            states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})[0]
            rows |= {index: states[row, : len(tokens[index])].mean(axis=0) for row, index in enumerate(batch)}
        return np.stack([rows[index] for index in range(len(texts))])
