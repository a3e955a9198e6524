"""What Word2vec trained on news_zh is worth, and what each kind of vectors costs to run.

    python -m tests.benchmarks.vectors DATA_FOLDER [--only accuracy|cost] [--onnx MODEL.onnx]

Needs the extras word2vec, semantic and benchmark. With --onnx, and onnxruntime installed, an
ONNX export of the sentence model is measured too. Times are CPU time on one core.
"""

import argparse
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from fenlei.classifier import Classifier
from fenlei.evaluation.methods import Encoded
from fenlei.evaluation.scoring import Answer, score
from fenlei.vectors import SENTENCE_MODEL, load_encoder
from fenlei.vectors.encoder import unit_rows
from fenlei.vectors.training import train_word2vec
from tests.benchmarks.datasets import read, shots
from tests.benchmarks.lab import heading, row

TIMED_SETS = ("news_zh", "intents_en", "sms_en")
TIMED_TEXTS = 320
BATCH_TEXTS = 16


class OnnxEncoder:
    """The sentence model's mean pooling on ONNX Runtime, to compare runtimes."""

    def __init__(self, path):
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(path, options)
        vocabulary = hf_hub_download(SENTENCE_MODEL, "tokenizer.json", local_files_only=True)
        self.tokenizer = Tokenizer.from_file(vocabulary)
        self.tokenizer.enable_truncation(128)

    def encode(self, texts):
        batch = self.tokenizer.encode_batch(texts)
        ids = np.array([each.ids for each in batch])
        mask = np.array([each.attention_mask for each in batch])
        offered = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        inputs = {each.name: offered[each.name] for each in self.session.get_inputs()}
        return unit_rows((self.session.run(None, inputs)[0] * mask[..., None]).sum(axis=1))


def scored(method, encoder, taught, tested):
    classifier = Classifier(method, vectors=encoder)
    for category, text in taught:
        classifier.teach(category, text)
    verdicts = ((category, classifier.classify(text)) for category, text in tested)
    return score([Answer(name, next(iter(v.scores)), v.confidence, False) for name, v in verdicts])


def accuracies(method, encoder, train, test):
    """Five-shot, then full, in percent."""
    draws = (scored(method, encoder, shots(train, 5, draw), test) for draw in range(3))
    five_shot = fmean(each.balanced_accuracy for each in draws)
    return f"{100 * five_shot:.1f}", f"{100 * scored(method, encoder, train, test).accuracy:.1f}"


def report_accuracy(folder, scratch):
    train, test = read(folder, "news_zh", "train"), read(folder, "news_zh", "test")
    texts = [text for _, text in train]
    heading(
        "vectors",
        "training",
        "alone, five-shot",
        "alone, full",
        "blended, five-shot",
        "blended, full",
    )
    row("none", "", "", "", *accuracies("default", None, train, test))
    kinds = {
        "skip-gram": (texts, False),
        "CBOW": (texts, True),
        "skip-gram on 200 texts": (texts[:200], False),
    }
    for name, (corpus, cbow) in kinds.items():
        start = time.process_time()
        train_word2vec(corpus, scratch / "words.bin", cbow=cbow)
        seconds = time.process_time() - start
        row(name, f"{seconds:.1f} s", *alone_and_blended(scratch / "words.bin", train, test))
    row("sentence model", "", *alone_and_blended(SENTENCE_MODEL, train, test))


def alone_and_blended(vectors, train, test):
    encoder = Encoded(load_encoder(vectors), (text for _, text in train + test), lambda *_: None)
    return *accuracies("gaussian", encoder, train, test), *accuracies(
        "default", encoder, train, test
    )


def cost(load, name, samples):
    """Run in a fresh process, so that start-up and memory are the encoder's own."""
    process, start = psutil.Process(), time.process_time()
    before = process.memory_info().rss
    encoder = load(name)
    encoder.encode(["你好"])
    seconds = time.process_time() - start
    speeds = [
        f"{speed(encoder, x, 1):,.0f} / {speed(encoder, x, BATCH_TEXTS):,.0f}" for x in samples
    ]
    return f"{seconds:.1f} s", f"{(process.memory_info().rss - before) / 2**20:,.0f} MB", *speeds


def speed(encoder, texts, batch):
    ordered, start = sorted(texts, key=len), time.process_time()
    for first in range(0, len(ordered), batch):
        encoder.encode(ordered[first : first + batch])
    return len(texts) / (time.process_time() - start)


def report_cost(folder, scratch, onnx):
    samples = [[text for _, text in read(folder, x, "test")[:TIMED_TEXTS]] for x in TIMED_SETS]
    corpus = [text for name in TIMED_SETS for _, text in read(folder, name, "train")]
    small = train_word2vec(corpus, scratch / "small.bin", epochs=1)
    write_published_size(scratch / "small.bin", scratch / "large.bin")
    kinds = {
        f"Word2vec, {small.vocabulary:,} words × 100": (load_encoder, scratch / "small.bin"),
        "Word2vec, 500,000 words × 300": (load_encoder, scratch / "large.bin"),
        "sentence model, sentence-transformers": (load_encoder, SENTENCE_MODEL),
    } | ({"sentence model, ONNX Runtime": (OnnxEncoder, onnx)} if onnx else {})
    heading("vectors", "start-up", "memory", *(f"{x}, singly / batched" for x in TIMED_SETS))
    for name, (load, source) in kinds.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            row(name, *pool.submit(cost, load, source, samples).result())


def write_published_size(trained, path, words=500_000, dimensions=300):
    """Random vectors for the trained words and many more, as large as a published file."""
    from gensim.models import KeyedVectors

    real = KeyedVectors.load_word2vec_format(trained, binary=True).index_to_key
    names = real + [f"词{number}" for number in range(words - len(real))]
    large = KeyedVectors(dimensions)
    large.add_vectors(names, np.random.default_rng(0).random((words, dimensions), np.float32))
    large.save_word2vec_format(path, binary=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["accuracy", "cost"])
    parser.add_argument("--onnx")
    arguments = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    with TemporaryDirectory() as scratch:
        if arguments.only != "cost":
            report_accuracy(arguments.folder, Path(scratch))
        if arguments.only != "accuracy":
            report_cost(arguments.folder, Path(scratch), arguments.onnx)


if __name__ == "__main__":
    main()
