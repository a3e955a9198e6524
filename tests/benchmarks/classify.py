"""How fast the classifier is, beside its peers in the same run.

    python -m tests.benchmarks.classify DATA_FOLDER [--sets NAME ...]

Needs the extra benchmark. Times are CPU time on one core, with one call for each message and
tokenising included. No contender is asked a text twice.
"""

import argparse
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import fasttext
from river import feature_extraction, naive_bayes

from fenlei import Classifier
from fenlei.classifier import Layer, Segmenter
from fenlei.classifier.features import features_of
from fenlei.classifier.verdict import Hearing
from fenlei.naming import example_text
from tests.benchmarks import peers
from tests.benchmarks.datasets import SETS, read
from tests.benchmarks.lab import heading, row, texts

ASKED = 2000
ROUNDS = 8


def microseconds(function, inputs):
    start = time.process_time()
    for each in inputs:
        function(each)
    return (time.process_time() - start) * 1e6 / len(inputs)


def fenlei(rows):
    classifier = Classifier()
    classifier.teach_many(rows)
    return classifier.classify


def river(rows):
    bag = feature_extraction.BagOfWords(strip_accents=False, tokenizer=peers.words)
    model = naive_bayes.MultinomialNB()
    for category, text in rows:
        model.learn_one(bag.transform_one(text), category)
    return lambda text: model.predict_proba_one(bag.transform_one(text))


def scikit_learn(rows):
    pipeline = peers.bayes(rows)
    return lambda text: pipeline.predict_proba([text])


def fast_text(rows):
    with TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        lines = (f"__label__{own} {' '.join(peers.words(text))}\n" for own, text in rows)
        path.write_text("".join(lines), encoding="utf-8")
        model = fasttext.train_supervised(str(path), wordNgrams=2, thread=1, verbose=0)
    return lambda text: model.predict(" ".join(peers.words(text)))


def jieba_alone(_):
    return lambda text: [peers.jieba.lcut(run, HMM=False) for run in peers.HAN.findall(text)]


def against_peers(folder, names):
    columns = "Fenlei", "river", "scikit-learn", "fastText", "jieba alone"
    heading("messages a second", *columns, "Fenlei ÷ the faster of river and scikit-learn")
    for name in names:
        train, asked = read(folder, name, "train"), texts(read(folder, name, "test"))[:ASKED]
        contenders = [make(train) for make in (fenlei, river, scikit_learn, fast_text, jieba_alone)]
        # Taking turns lets a busy moment on the machine slow every contender alike.
        rounds = [
            [microseconds(each, asked[at::ROUNDS]) for each in contenders] for at in range(ROUNDS)
        ]
        rates = [1e6 * ROUNDS / sum(times) for times in zip(*rounds, strict=True)]
        shown = rates if name.endswith("_zh") else [*rates[:-1], ""]
        row(name, *shown, f"{rates[0] / max(rates[1:3]):.1f}", digits=0)


def profile(folder, names):
    heading("µs a message", "features", "looking them up", "scoring", "copies and verdict")
    for name in names:
        layer = Layer(Segmenter())
        layer.learn({example_text(text): own for own, text in read(folder, name, "train")})
        row(name, *_steps(layer, texts(read(folder, name, "test"))[:ASKED]), digits=0)


def _steps(layer, asked):
    """Each step is timed by itself, over all the texts."""
    reading = microseconds(partial(features_of, layer.segmenter), asked)
    blend, hearings = layer.over([]), [Hearing([layer], text, None) for text in asked]
    return (
        reading,
        microseconds(partial(blend.read, [layer.memory]), [each.features for each in hearings]),
        microseconds(blend.scorer.read, [each.block for each in hearings]),
        microseconds(Hearing.verdict, hearings),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    options = parser.parse_args()
    against_peers(options.folder, options.sets)
    profile(options.folder, options.sets)


if __name__ == "__main__":
    main()
