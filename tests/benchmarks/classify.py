"""How fast the classifier is, beside its peers in the same run.

    python -m tests.benchmarks.classify DATA_FOLDER [--only peers|growth] [--sets NAME ...]

Needs the extra benchmark. Times are CPU time on one core, with one call for each message and
tokenising included. No contender is asked a text twice.
"""

import argparse
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import fasttext
from river import feature_extraction, naive_bayes

from fenlei import Classifier
from fenlei.classifier import Layer, Segmenter, classify, count_features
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


def growth(folder, names):
    heading("µs for each text", "examples", "classify", "teach one", "learn many", "restore")
    for name in names:
        for size in (1000, 10_000, 100_000):
            edits = _enlarged(read(folder, name, "train"), size)
            row(name, f"{size:,}", *_costs(edits, read(folder, name, "test")[:1000]), digits=0)


def _enlarged(rows, size):
    """Past the set's own rows, texts that join halves of two from the same category."""
    edits, rng = {text.strip(): own for own, text in rows[:size]}, random.Random(0)
    by_category = {own: texts(rows, own) for own in set(edits.values())}
    while len(edits) < size:
        own, first = rng.choice(rows)
        second = rng.choice(by_category[own])
        edits[(first[: len(first) // 2] + second[len(second) // 2 :]).strip()] = own
    return edits


def _costs(edits, test):
    def restore(stored):
        Layer.restore(layer.segmenter, layer.examples(), stored, layer.categories, layer.state)

    layer = Layer(Segmenter())
    layer.segmenter.warm()
    learning = microseconds(layer.learn, [edits]) / len(edits)
    restoring = microseconds(restore, [count_features(layer.examples())]) / len(edits)
    asking = microseconds(lambda text: classify([layer], text), texts(test))
    teaching = microseconds(lambda each: layer.apply(layer.plan(each[1].strip(), each[0])), test)
    return asking, teaching, learning, restoring


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=("peers", "growth"))
    parser.add_argument("--sets", nargs="+", choices=SETS)
    options = parser.parse_args()
    if options.only != "growth":
        against_peers(options.folder, options.sets or SETS)
    if options.only != "peers":
        growth(options.folder, options.sets or ("sms_zh", "intents_en"))


if __name__ == "__main__":
    main()
