"""The default model on ONNX Runtime, which starts in a fraction of PyTorch's time and memory."""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.paths import APP, DEFAULT_MODEL
from agent_memory_blocks.embed.backend import Unavailable, Vectors, contacting_hub, snapshot

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_MOST_TOKENS = 256
_BATCH_TOKENS = 512


def _session(model: Path, *, is_prepared: bool = False, prepare_into: Path | None = None) -> Any:
    import onnxruntime

    options, levels = onnxruntime.SessionOptions(), onnxruntime.GraphOptimizationLevel
    options.log_severity_level = 4
    options.intra_op_num_threads = min(4, max(1, (os.cpu_count() or 1) // 2))
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The extended level is the highest whose result does not depend on the processor.
    options.graph_optimization_level = levels.ORT_DISABLE_ALL if is_prepared else levels.ORT_ENABLE_EXTENDED
    if prepare_into:
        options.optimized_model_filepath = str(prepare_into)
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


def _quick_session(folder: Path, runtime_version: str) -> Any:
    """From a copy that is optimised already and whose weights are mapped, not read: a sixth of the time to load."""
    from huggingface_hub import constants

    prepared = Path(constants.HF_ASSETS_CACHE, APP, f"{folder.name[:12]}-{runtime_version}")
    # The runtime's errors have no common base, and the original always remains to fall back on.
    with contextlib.suppress(Exception):
        if prepared.is_dir():
            return _session(prepared / "model.onnx", is_prepared=True)
    with contextlib.suppress(Exception):
        draft = prepared.with_name(f"draft-{os.urandom(4).hex()}")
        make_folder(draft)
        try:
            session = _session(folder / _WEIGHTS, prepare_into=draft / "model.onnx")
            for file in draft.iterdir():
                with open(file, "rb+") as written:
                    os.fsync(written.fileno())
            shutil.rmtree(prepared, ignore_errors=True)
            draft.rename(prepared)
            return session
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return _session(folder / _WEIGHTS)


@functools.cache
def _load(folder: Path) -> tuple[Any, Any]:
    # Otherwise the runtime reports its use to its maker.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    return _quick_session(folder, onnxruntime.__version__), tokenizer


class OnnxBackend:
    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._model = model

    def is_here(self) -> bool:
        if self._model not in (DEFAULT_MODEL, DEFAULT_MODEL.partition("/")[2]):
            raise Unavailable(f'{self._model} needs "backend": "sentence-transformers" in the search settings')
        folder = snapshot(REPOSITORY)
        return folder is not None and all((folder / name).is_file() for name in (_WEIGHTS, _TOKENIZER))

    def fetch(self) -> None:
        with contacting_hub(REPOSITORY, _TOKENIZER):
            from huggingface_hub import hf_hub_download

            for name in (_TOKENIZER, _WEIGHTS):
                hf_hub_download(REPOSITORY, name)

    @functools.cached_property
    def _loaded(self) -> tuple[Any, Any]:
        folder = snapshot(REPOSITORY)
        try:
            return _load(folder or Path())
        except Exception as error:  # neither library has a base class for its errors
            raise Unavailable(
                f"the model in {folder} does not load ({type(error).__name__}); delete that model's folder"
            ) from error

    def embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        session, tokenizer = self._loaded
        tokens = [tokenizer.encode(text).ids for text in texts]
        # Texts of like length go together, so that little time is spent on padding.
        waiting = sorted(range(len(texts)), key=lambda at: -len(tokens[at]))
        rows: dict[int, Vectors] = {}
        while waiting:
            width = len(tokens[waiting[0]])
            size = sum(4 * len(tokens[at]) >= 3 * width for at in waiting[: max(1, _BATCH_TOKENS // width)])
            batch, waiting = waiting[:size], waiting[size:]
            ids = np.zeros((len(batch), width), np.int64)
            mask = np.zeros_like(ids)
            for row, at in enumerate(batch):
                ids[row, : len(tokens[at])] = tokens[at]
                mask[row, : len(tokens[at])] = 1
            states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})[0]
            rows |= {at: states[row, : len(tokens[at])].mean(axis=0) for row, at in enumerate(batch)}
        return np.stack([rows[at] for at in range(len(texts))])
