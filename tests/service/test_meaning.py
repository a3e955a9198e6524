"""Vectors in the service, with a stand-in encoder that needs no model."""

import asyncio
import threading
import zlib

import numpy as np
import pytest

from fenlei import Service
from fenlei.service.meaning import Meaning
from tests.service.checks import assert_sound, many


class Encoder:
    def __init__(self, identity="first", size=8):
        self.identity = identity
        self.size = size
        self.batches = []
        self.may_work = threading.Event()
        self.may_work.set()

    def encode(self, texts):
        self.may_work.wait(10)
        self.batches.append(list(texts))
        rows = [
            np.random.default_rng(zlib.crc32(text.encode())).normal(size=self.size)
            for text in texts
        ]
        return np.array([row / np.linalg.norm(row) for row in rows], np.float32)

    @property
    def texts(self):
        return [text for batch in self.batches for text in batch]


def switch_on(service, *traits):
    service.writer.meaning = Meaning(encoder := Encoder(*traits))
    return encoder


async def vector_sizes(service):
    return {len(example.vector) // 4 for example in (await service.layer()).examples()}


async def test_switching_on_and_to_another_model_encodes_in_the_background(service):
    await service.teaching.teach_many(0, many(20), 7)
    examples = sorted(await service.examples())
    for identity, size in (("first", 8), ("second", 12)):
        encoder = switch_on(service, identity, size)
        assert (await service.classify("text 3")).scores
        assert not encoder.texts
        await service.upkeep.tidy()
        assert await vector_sizes(service) == {size}
        assert sorted(await service.examples()) == examples
        await assert_sound(service)


async def test_a_restart_encodes_nothing_again(service):
    switch_on(service)
    await service.teaching.teach_many(0, many(20), 7)
    await service.teach("c0", "one more")
    expected = (await service.classify("word3")).scores
    async with Service(service.settings) as restarted:
        encoder = switch_on(restarted)
        assert (await restarted.classify("word3")).scores == pytest.approx(expected, abs=1e-6)
        await restarted.upkeep.tidy()
    assert encoder.texts == ["word3"]


async def test_only_what_was_taught_without_vectors_is_encoded_later(service, second):
    encoder = switch_on(service)
    await service.teaching.teach_many(0, many(20), 7)
    await second.teach("c0", "taught with vectors off")
    encoder.batches.clear()
    await service.layers.follow()
    await service.upkeep.tidy()
    assert encoder.texts == ["taught with vectors off"]
    assert await vector_sizes(service) == {8}


async def test_texts_that_arrive_together_are_encoded_together():
    meaning = Meaning(encoder := Encoder())
    vectors = await asyncio.gather(*map(meaning.vector, "abcde"))
    assert encoder.batches == [list("abcde")]
    assert np.allclose(vectors, Encoder().encode("abcde"))


async def test_a_flood_does_not_wait_for_the_encoder():
    meaning = Meaning(encoder := Encoder())
    encoder.may_work.clear()
    meaning.expect(flood := [f"text {n}" for n in range(100)])
    assert [await meaning.vector(text) for text in flood] == [None] * 100
    assert not encoder.batches


async def test_words_decide_alone_when_encoding_fails(service, second, monkeypatch):
    encoder = switch_on(service)
    await service.teaching.teach_many(0, many(20), 7)
    monkeypatch.setattr(encoder, "encode", lambda texts: 1 / 0)
    by_words = (await second.classify("word3")).scores
    assert (await service.classify("word3")).scores == pytest.approx(by_words, abs=1e-6)
