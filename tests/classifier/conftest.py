import random

import pytest

from fenlei.classifier import Layer, Segmenter

VOCABULARIES = {
    "spam": "win free prize cash claim bonus crypto profit offer click casino loan urgent cheap",
    "ham": "lunch meeting tomorrow thanks sorry dinner weekend mother office later coffee train",
    "sport": "goal match coach league striker tennis referee season stadium keeper trophy derby",
    "food": "soup noodles garlic recipe oven butter pepper onion dough simmer roast vinegar",
    "code": "python compiler bug commit branch syntax server thread parser socket cache debug",
}
COMMON = "the a is to you and for now with this"


@pytest.fixture(scope="session")
def segmenter():
    return Segmenter()


@pytest.fixture
def talk():
    """Makes seeded texts of some categories, as a mapping from each text to its category."""
    generator = random.Random(0)

    def make(count, *categories):
        texts = {}
        for category in (categories or tuple(VOCABULARIES)) * count:
            words = generator.choices(f"{VOCABULARIES[category]} {COMMON}".split(), k=12)
            texts[" ".join(words)] = category
        return texts

    return make


@pytest.fixture
def taught(segmenter):
    def make(edits, vectors=None):
        layer = Layer(segmenter)
        layer.learn(edits, vectors)
        return layer

    return make
