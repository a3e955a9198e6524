"""The classifier's accuracy, confidence and robustness, beside scikit-learn in the same run.

    python -m tests.benchmarks.accuracy DATA_FOLDER [--vectors NAME] [--only TABLE ...]

With --vectors, every layer uses them, and the tables are those that vectors bear on.
"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import fmean

from fenlei import Classifier
from fenlei.vectors import load_encoder
from tests.benchmarks import confidence, peers, robustness
from tests.benchmarks.datasets import SETS, read, shots
from tests.benchmarks.lab import Lab, accuracy, balanced_accuracy, heading, row, texts

PEERS = {"scikit-learn MultinomialNB": peers.bayes, "TF-IDF + LinearSVC": peers.svm}
TWO_CATEGORY_SETS = ("sms_en", "sms_zh", "youtube_en", "telegram_ru", "reviews_zh")


def by_set(label, measure):
    figures = [measure(name) for name in SETS]
    row(label, *figures, f"{fmean(figures):.2f}")


def full(lab):
    def of_peer(fit, name):
        return accuracy(fit(lab.train(name)).predict(texts(lab.test(name))), lab.test(name))

    heading("full", *SETS, "mean")
    by_set("Fenlei", lambda name: _accuracy(lab, lab.full(name), name))
    for label, fit in PEERS.items():
        by_set(label, lambda name, fit=fit: of_peer(fit, name))


def five_shot(lab):
    def over_draws(guess):
        def measure(name):
            draws, test = (shots(lab.train(name), 5, draw) for draw in range(3)), lab.test(name)
            return fmean(balanced_accuracy(guess(rows, test), test) for rows in draws)

        return measure

    heading("five-shot", *SETS, "mean")
    by_set("Fenlei", over_draws(lambda rows, test: lab.guesses(lab.teach(rows), test)))
    for label, fit in PEERS.items():
        by_set(label, over_draws(lambda rows, test, fit=fit: fit(rows).predict(texts(test))))


def order(lab):
    def imported(name):
        classifier, test = Classifier(vectors=lab.encoder), lab.test(name)
        classifier.teach_many(lab.train(name))
        return accuracy([next(iter(classifier.classify(t).scores)) for t in texts(test)], test)

    heading("taught", *SETS, "mean")
    by_set("sorted by category", lambda name: _accuracy(lab, lab.sorted(name), name))
    by_set("over two layers", lambda name: _accuracy(lab, lab.split(name), name))
    by_set("all at once, as an import is", imported)


def imbalance(lab):
    heading("balanced accuracy", "examples", "both few", "20x the commoner", "20x the rarer")
    for name in TWO_CATEGORY_SETS:
        train, test = lab.train(name), lab.test(name)
        sizes = Counter(category for category, _ in train)
        few = min(sizes.values()) // 20
        figures = []
        for many in (None, *dict(sizes.most_common())):
            chosen = {*shots(train, few), *(r for r in shots(train, 20 * few) if r[0] == many)}
            layers = lab.teach([each for each in train if each in chosen])
            figures.append(balanced_accuracy(lab.guesses(layers, test), test))
        row(name, few, *figures)


def movies(lab):
    def ten_fold(method, rows):
        for fold in range(10):
            classifier, test = Classifier(method), rows[fold::10]
            classifier.teach_many(each for at, each in enumerate(rows) if at % 10 != fold)
            yield accuracy([next(iter(classifier.classify(t).scores)) for t in texts(test)], test)

    rows = read(lab.folder, "movies_en", "all")
    binarised = [(own, " ".join(dict.fromkeys(lab.segmenter.words(t)))) for own, t in rows]
    heading("movies_en, ten-fold", "accuracy")
    row("multinomial on binarised words", fmean(ten_fold("multinomial", binarised)))
    row("default", fmean(ten_fold("default", rows)))


def _accuracy(lab, layers, name):
    return accuracy(lab.guesses(layers, lab.test(name)), lab.test(name))


WITH_VECTORS = (full, five_shot, confidence.calibration, confidence.unknown, confidence.spam)
TABLES = (*WITH_VECTORS, confidence.topics, order, imbalance, movies, *robustness.TABLES)


def main():
    tables = {table.__name__: table for table in TABLES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--vectors")
    parser.add_argument("--only", nargs="+", choices=tables)
    options = parser.parse_args()
    lab = Lab(options.folder, options.vectors and load_encoder(options.vectors))
    usual = WITH_VECTORS if options.vectors else TABLES
    for table in map(tables.get, options.only) if options.only else usual:
        table(lab)


if __name__ == "__main__":
    main()
