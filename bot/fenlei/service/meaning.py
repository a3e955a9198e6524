"""Vectors for texts: encoded in batches, off the event loop, behind a bounded queue."""

import asyncio
import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cachetools import LRUCache

from fenlei.classifier.records import Vector
from fenlei.service.aside import Progress

if TYPE_CHECKING:
    from fenlei.vectors import Encoder

_log = logging.getLogger(__name__)

_QUEUE = 32
_BATCH = 16
_PATIENCE_SECONDS = 2


class Meaning:
    def __init__(self, encoder: "Encoder") -> None:
        self.identity = encoder.identity
        self._encoder = encoder
        self._recent: LRUCache[str, asyncio.Future[Vector | None]] = LRUCache(512)
        self._queue: list[tuple[str, asyncio.Future[Vector | None]]] = []
        self._worker: asyncio.Task[None] | None = None

    def expect(self, texts: Sequence[str]) -> None:
        """Queue texts that are about to be asked for. Too many are a flood, and get no vectors."""
        flood = len(self._queue) + len(texts) > _QUEUE
        for text in texts:
            if text in self._recent:
                continue
            self._recent[text] = future = asyncio.get_running_loop().create_future()
            if flood:
                future.set_result(None)
            else:
                self._queue.append((text, future))
        if self._queue and (self._worker is None or self._worker.done()):
            self._worker = asyncio.create_task(self._work())

    async def vector(self, text: str) -> Vector | None:
        """The text's vector, or None if the encoder cannot keep up: words then decide alone."""
        self.expect([text])
        future = self._recent[text]
        await asyncio.wait([future], timeout=_PATIENCE_SECONDS)
        vector = future.result() if future.done() else None
        if vector is None:
            self._recent.pop(text, None)
        return vector

    def encode_all(self, texts: Sequence[str], progress: Progress) -> dict[str, Vector]:
        """Blocks. Short batches let the queue take its turns at the encoder."""
        ordered = sorted(texts, key=len)
        vectors: dict[str, Vector] = {}
        for start in range(0, len(ordered), _BATCH):
            batch = ordered[start : start + _BATCH]
            vectors.update(zip(batch, self._encoder.encode(batch), strict=True))
            progress(len(vectors), len(ordered))
        return vectors

    async def _work(self) -> None:
        while self._queue:
            batch = dict(self._queue[:_BATCH])
            try:
                vectors = list(await asyncio.to_thread(self._encoder.encode, list(batch)))
            except Exception:
                _log.exception("Encoding failed, so words alone decide")
                vectors = []
            encoded = dict(zip(batch, vectors, strict=False))
            for text, future in self._queue[: len(batch)]:
                future.set_result(encoded.get(text))
            del self._queue[: len(batch)]
