import random

import pytest
from scipy.stats import binomtest
from sklearn import metrics

from fenlei.evaluation.scoring import Answer, Band, CategoryScore, score


def test_figures_equal_scikit_learns():
    draw = random.Random(0).choices
    truth, tops = draw("abc", [5, 2, 1], k=200), draw("abc", k=200)
    ours = score([Answer(*pair, 0.5, False) for pair in zip(truth, tops, strict=True)])
    precisions, recalls, _, counts = metrics.precision_recall_fscore_support(truth, tops)
    assert ours.accuracy == pytest.approx(metrics.accuracy_score(truth, tops))
    assert ours.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(truth, tops))
    assert list(ours.categories.values()) == list(map(CategoryScore, counts, precisions, recalls))


def test_the_margin_is_half_the_wilson_interval():
    low, high = binomtest(8, 8).proportion_ci(method="wilson")
    assert score([Answer("a", "a", 1, False)] * 8).margin == pytest.approx((high - low) / 2, 1e-3)


def test_calibration_error_weighs_each_bins_gap_by_its_size():
    sure = [Answer("a", "a", 1.0, False), Answer("a", "b", 1.0, False)] * 3
    unsure = [Answer("a", "a", 0.6, True)] * 2
    ours = score(sure + unsure)
    assert ours.calibration_error == pytest.approx((6 * 0.5 + 2 * 0.4) / 8)
    assert ours.calibration == [Band(0.5, 2, 0.6, 1), Band(0.99, 6, 1, 0.5)]
    assert ours.unknown == 0.25


def test_a_figure_that_has_no_texts_behind_it_is_none():
    assert score([Answer("a", "b", 1, False)]).categories == {
        "a": CategoryScore(1, precision=None, recall=0),
        "b": CategoryScore(0, precision=0, recall=None),
    }
