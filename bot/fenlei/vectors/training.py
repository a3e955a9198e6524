"""Training Word2vec on a user's own texts."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fenlei.catalogue import Refusal
from fenlei.classifier import Segmenter
from fenlei.vectors.runtime import library, spare_cores

WINDOW_WORDS = 10
# A word seen once would keep little more than its random start.
MINIMUM_OCCURRENCES = 2
# Small corpora are read many times, until about this many words have passed.
WORDS_TO_READ = 5_000_000
FEWEST_EPOCHS, MOST_EPOCHS = 5, 50
# CBOW learns less from a pass than skip-gram does, in a third of the time.
CBOW_PASSES = 3

Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Training:
    texts: int
    words: int
    vocabulary: int
    epochs: int


def train_word2vec(
    texts: Iterable[str],
    output: Path,
    *,
    segmenter: Segmenter | None = None,
    cbow: bool = False,
    dimensions: int = 100,
    epochs: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Training:
    """Train skip-gram or CBOW, and save it: as binary if the name has .bin in it, or as text.

    A repeated text counts once. Progress is in epochs.
    """
    gensim = library("gensim", "word2vec")
    corpus = _corpus(texts, segmenter or Segmenter())
    words = sum(map(len, corpus))
    usual = min(MOST_EPOCHS, max(FEWEST_EPOCHS, WORDS_TO_READ // words))
    epochs = epochs or usual * (CBOW_PASSES if cbow else 1)
    with _replacing(output) as draft:
        model = gensim.models.Word2Vec(
            corpus,
            sg=int(not cbow),
            vector_size=dimensions,
            window=WINDOW_WORDS,
            min_count=MINIMUM_OCCURRENCES,
            epochs=epochs,
            workers=spare_cores(),
            callbacks=[_Epochs(progress)],
        )
        model.wv.save_word2vec_format(str(draft), binary=".bin" in output.suffixes)
    return Training(len(corpus), words, len(model.wv), epochs)


def _corpus(texts: Iterable[str], segmenter: Segmenter) -> list[list[str]]:
    cut = (list(map(sys.intern, segmenter.words(text))) for text in dict.fromkeys(texts))
    corpus = [words for words in cut if words]
    occurrences = Counter(word for words in corpus for word in words)
    if sum(count >= MINIMUM_OCCURRENCES for count in occurrences.values()) < 2:
        raise Refusal("vectors-too-little-text")
    return corpus


@contextmanager
def _replacing(output: Path) -> Iterator[Path]:
    """A place to write that becomes the output only when whole."""
    try:
        with TemporaryDirectory(dir=output.absolute().parent) as folder:
            yield Path(folder, output.name)
            Path(folder, output.name).replace(output)
    except OSError as error:
        raise Refusal("vectors-unwritable", name=str(output), cause=str(error.strerror)) from error


class _Epochs:
    """gensim's training callbacks, as calls of `progress`."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._done = 0

    def on_epoch_end(self, model: Any) -> None:
        self._done += 1

    def _report(self, model: Any) -> None:
        self._progress(self._done, model.epochs)

    on_train_begin = on_epoch_begin = on_train_end = _report
