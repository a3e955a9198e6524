"""Sentence vectors from a pretrained transformer."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from fenlei.catalogue import Refusal, excerpt
from fenlei.vectors.encoder import Vectors, unit_rows
from fenlei.vectors.runtime import digest, library, spare_cores

# Settings, vocabularies and weights. A model's code, pickles and other exports are never fetched.
MODEL_FILES = ("*.json", "*.safetensors", "*.model", "*.txt")
OTHER_EXPORTS = ("onnx/*", "openvino/*")
BATCH_TEXTS = 16

log = logging.getLogger(__name__)


class SentenceEncoder:
    def __init__(self, model: Any, identity: str) -> None:
        self.identity = identity
        self._model = model
        self._dimensions = model.get_embedding_dimension()
        # The tokenizer keeps its settings as state, and fails when two threads use it at once.
        self._lock = threading.Lock()

    def encode(self, texts: Sequence[str]) -> Vectors:
        rows = np.zeros((len(texts), self._dimensions), dtype=np.float32)
        if said := {
            index: text.encode(errors="replace").decode()
            for index, text in enumerate(texts)
            if text.strip()
        }:
            with self._lock:
                rows[list(said)] = self._model.encode(
                    list(said.values()), batch_size=BATCH_TEXTS, show_progress_bar=False
                )
        return unit_rows(rows)


def from_hub(name: str) -> SentenceEncoder:
    """Load a model from the cache, and touch the network only if it is not whole there."""
    _runtime()
    repository = name if "/" in name else f"sentence-transformers/{name}"
    with suppress(Refusal):
        return from_folder(_snapshot(repository, cached=True))
    log.info("Downloading %s", repository)
    return from_folder(_snapshot(repository, cached=False))


def from_folder(folder: Path) -> SentenceEncoder:
    runtime = _runtime()
    if not any((folder / name).is_file() for name in ("modules.json", "config.json")):
        raise Refusal("vectors-folder-not-model", name=str(folder))
    if _needs_pickle(folder):
        raise Refusal("vectors-model-pickled", name=str(folder))
    try:
        model = runtime.SentenceTransformer(
            str(folder.absolute()),
            device="cpu",
            local_files_only=True,
            trust_remote_code=False,
            model_kwargs={"use_safetensors": True},
        )
        return SentenceEncoder(model, f"sentences:{digest(_model_files(folder))}")
    except Exception as error:  # Each library underneath raises its own kinds for a damaged file.
        raise Refusal("vectors-model-broken", name=str(folder), cause=_cause(error)) from error


def _runtime() -> Any:
    runtime = library("sentence_transformers", "semantic")
    library("huggingface_hub", "semantic")
    library("transformers", "semantic").logging.disable_progress_bar()
    library("torch", "semantic").set_num_threads(spare_cores())
    return runtime


def _snapshot(repository: str, *, cached: bool) -> Path:
    download = library("huggingface_hub", "semantic").snapshot_download
    try:
        folder = download(
            repository,
            local_files_only=cached,
            allow_patterns=list(MODEL_FILES),
            ignore_patterns=list(OTHER_EXPORTS),
        )
    except Exception as error:  # The hub's own errors, its HTTP client's and the disk's.
        raise Refusal("vectors-download-failed", name=repository, cause=_cause(error)) from error
    return Path(folder)


def _needs_pickle(folder: Path) -> bool:
    """Whether some part of the model has its weights only as a pickle."""
    parts = {path.parent for path in folder.rglob("pytorch_model*.bin")}
    return any(not any(part.glob("*.safetensors")) for part in parts)


def _model_files(folder: Path) -> list[Path]:
    files = (path for kind in MODEL_FILES for path in folder.rglob(kind))
    return sorted(path for path in files if not any(map(path.match, OTHER_EXPORTS)))


def _cause(error: Exception) -> str:
    return excerpt(str(error).partition("\n")[0] or type(error).__name__, 200)
