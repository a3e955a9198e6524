"""From a name or a path to its encoder."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from fenlei.catalogue import Refusal
from fenlei.vectors import sentences
from fenlei.vectors.encoder import Encoder

if TYPE_CHECKING:
    from fenlei.classifier import Segmenter

SENTENCE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# A mistyped file, such as data/words.bin, must not be taken for a model and asked of the hub.
_MODEL_NAME = re.compile(r"(\w[\w.-]*/)?\w([\w-]|\.\d)*", re.ASCII)


def load_encoder(name: str | os.PathLike[str], segmenter: "Segmenter | None" = None) -> Encoder:
    """Load a Word2vec file, or a sentence model by folder or by its name on Hugging Face.

    `segmenter` cuts texts into the words that are looked up in a Word2vec file.
    """
    # These import the classifier, which imports this module.
    from fenlei.vectors.word_files import read_word_vectors
    from fenlei.vectors.words import WordEncoder

    path = Path(name).expanduser()
    if path.is_file():
        return WordEncoder(read_word_vectors(path), segmenter)
    if name and path.is_dir():
        return sentences.from_folder(path)
    if isinstance(name, str) and _MODEL_NAME.fullmatch(name):
        return sentences.from_hub(name)
    raise Refusal("vectors-not-found", name=str(name), model=SENTENCE_MODEL)
