import numpy as np
import pytest
from scipy.special import softmax
from sklearn.naive_bayes import GaussianNB

from fenlei.classifier.gaussian import Gaussian


def clouds(sizes, dimensions=8, distance=1.0, seed=0):
    """Examples scattered round one centre for each category."""
    random = np.random.default_rng(seed)
    centres = distance * random.normal(size=(len(sizes), dimensions))
    return [
        (category, centres[category] + random.normal(size=dimensions))
        for category, size in enumerate(sizes)
        for _ in range(size)
    ]


def taught(examples, **options):
    model = Gaussian(**options)
    for category, vector in examples:
        model.add(category, vector)
    return model


def probabilities(model, vector):
    return softmax(list(model.evidence(vector).values()))


def test_with_a_variance_for_each_category_it_agrees_with_scikit_learn():
    examples = clouds([30, 50, 20])
    categories, vectors = zip(*examples, strict=True)
    peer, model = GaussianNB().fit(vectors, categories), taught(examples, pooled=False)
    questions = [vector for _, vector in clouds([20], seed=1)]
    ours = [list(model.log_likelihoods(vector).values()) for vector in questions]
    expected = peer.predict_joint_log_proba(questions)
    assert ours + np.log(peer.class_prior_) == pytest.approx(expected, rel=1e-4)


def test_forgetting_leaves_no_trace():
    kept, dropped = clouds([5, 5]), clouds([7, 7, 7], seed=1)
    model = taught(dropped + kept)
    model.log_likelihoods(kept[0][1])
    for category, vector in dropped:
        model.remove(category, vector)
    assert model.log_likelihoods(kept[0][1]) == taught(kept).log_likelihoods(kept[0][1])


def test_two_layers_add_up_to_one_taught_everything():
    shared, own = clouds([5, 5]), clouds([3, 3, 3], seed=1)
    first, question = taught(shared), own[0][1]
    both = first + taught(own)
    assert both.log_likelihoods(question) == taught(shared + own).log_likelihoods(question)
    assert first.log_likelihoods(question) == taught(shared).log_likelihoods(question)


def test_the_scale_and_origin_of_the_vectors_do_not_matter():
    examples = clouds([5, 5])
    moved = taught([(category, 10 * vector + 3) for category, vector in examples])
    expected = probabilities(taught(examples), examples[0][1])
    assert probabilities(moved, 10 * examples[0][1] + 3) == pytest.approx(expected, abs=1e-4)


def test_one_example_a_category_gives_no_certainty():
    first, second, *questions = clouds([1] * 50, dimensions=384)
    model = taught([first, second])
    assert max(probabilities(model, vector).max() for _, vector in questions) < 0.8


def test_a_constant_dimension_has_no_say():
    model = taught([(category, [*vector, 1]) for category, vector in clouds([500, 3])])
    usual, strange = [*np.zeros(8), 1], [*np.zeros(8), 100]
    assert probabilities(model, strange) == pytest.approx(probabilities(model, usual))


@pytest.mark.parametrize("pooled", [True, False])
def test_identical_examples_leave_the_categories_level(pooled):
    model = taught([("a", [1, 0]), ("a", [1, 0]), ("b", [1, 0])], pooled=pooled)
    assert probabilities(model, [0, 1]) == pytest.approx([0.5, 0.5])


def test_a_category_taught_little_is_not_shunned():
    examples = clouds([102, 200], dimensions=384, distance=0.3)
    model = taught(examples[100:])
    assert np.mean([probabilities(model, vector)[0] > 0.5 for _, vector in examples[:100]]) > 0.9


def test_a_zero_vector_is_neither_learned_nor_scored():
    model = taught([("a", [1, 0]), ("b", [0, 0])])
    assert list(model.log_likelihoods([1, 1])) == ["a"]
    assert model.log_likelihoods([0, 0]) == {}
