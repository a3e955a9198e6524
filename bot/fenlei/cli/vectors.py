"""`fenlei vectors`: train Word2vec on your own text, and look at what it learned."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from fenlei.catalogue import Phrase, Refusal
from fenlei.cli import common
from fenlei.cli.files import Encoding

if TYPE_CHECKING:
    from fenlei.classifier import Segmenter
    from fenlei.files import Options
    from fenlei.vectors.training import Training

DEFAULT_FILE = Path("word2vec.bin")


def vectors(
    files: Annotated[
        list[Path] | None,
        Argument(
            metavar="[FILE]...",
            help="Text files or chat exports to train on, instead of the stored examples.",
        ),
    ] = None,
    chat: common.Chat = None,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", help="Binary if named .bin, else text.", show_default="word2vec.bin"
        ),
    ] = None,
    cbow: Annotated[bool, Option("--cbow/--skip-gram", help="How to train.")] = False,
    dimensions: Annotated[int, Option(min=2, max=1000, help="Numbers in each vector.")] = 100,
    epochs: Annotated[
        int | None, Option(min=1, help="Passes over the text.", show_default="by its size")
    ] = None,
    near: Annotated[
        list[str] | None,
        Option(metavar="WORD", help="Show a word's nearest neighbours. Alone, it trains nothing."),
    ] = None,
    existing: Annotated[
        Path | None,
        Option("--vectors", help="Where --near looks, instead of FENLEI_VECTORS or word2vec.bin."),
    ] = None,
    column: Annotated[str | None, Option(help="The text's column: header or number.")] = None,
    encoding: Encoding = None,
) -> None:
    """Train Word2vec on your own text, or show a word's nearest neighbours."""
    from fenlei.classifier import Segmenter
    from fenlei.files import Options
    from fenlei.vectors.training import train_word2vec

    trains = files or output or chat is not None or not near
    if trains and existing:
        raise Refusal("vectors-only-for-near")
    segmenter = Segmenter(common.stored_words())
    if trains:
        output = output or DEFAULT_FILE
        texts = _texts(files or [], chat, Options.parse(None, encoding, column), output)
        with common.progress_bar(Phrase("vectors-training")) as progress:
            training = train_word2vec(
                texts,
                output,
                segmenter=segmenter,
                cbow=cbow,
                dimensions=dimensions,
                epochs=epochs,
                progress=progress,
            )
        common.say(_trained(training, output))
    if near:
        _show_neighbours(near, existing or output or _in_use(), segmenter)


def _texts(files: list[Path], chat: int | None, options: "Options", output: Path) -> list[str]:
    """The files' texts, and a layer's examples if it is named or there are no files."""
    from fenlei.files import open_sources, read_texts

    if output.resolve() in [file.resolve() for file in files]:
        raise Refusal("vectors-output-is-input", name=str(output))
    stored = common.stored_examples(chat) if chat is not None or not files else []
    return [text for _, text in stored] + read_texts(open_sources(files), options)


def _trained(training: "Training", output: Path) -> Phrase:
    return Phrase(
        "vectors-trained",
        name=str(output),
        argument=shlex.quote(str(output)),
        path=shlex.quote(str(output.absolute())),
        texts=training.texts,
        words=training.words,
        vocabulary=training.vocabulary,
    )


def _in_use() -> Path:
    configured = Path(common.settings().vectors or DEFAULT_FILE).expanduser()
    return configured if configured.is_file() else DEFAULT_FILE


def _show_neighbours(words: list[str], path: Path, segmenter: "Segmenter") -> None:
    from fenlei.vectors.word_files import read_word_vectors
    from fenlei.vectors.words import WordEncoder

    if not path.is_file():
        raise Refusal("vectors-none-to-search", name=str(path))
    encoder = WordEncoder(read_word_vectors(path), segmenter)
    for word in words:
        found = encoder.neighbours(word)
        if not found:
            raise Refusal("vectors-word-unknown", word=word)
        rows = [Phrase("vectors-neighbour", word=other, cosine=cosine) for other, cosine in found]
        common.say(Phrase("vectors-neighbours", word=word, neighbours=rows))
