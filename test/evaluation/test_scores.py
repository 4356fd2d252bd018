import numpy as np
import pytest
from scipy.stats import binomtest

from trajsig_ros.evaluation.scores import interval, refusal_curve, scores_of, wilson_interval
from trajsig_ros.evaluation.trials import Prediction, Trial
from trajsig_ros.reasons import Reason

PREDICTIONS = [
    Prediction(0, 0, "a", True, "a", "a", 0.9, "", 0.001),
    Prediction(0, 1, "a", True, "b", "b", 0.8, "", 0.001),
    Prediction(0, 2, "b", True, "b", None, 0.8, Reason.AMBIGUOUS.because("a tie"), 0.001),
    Prediction(0, 3, "b", True, None, None, 0.0, "invalid: still", 0.001),
    Prediction(0, 4, "c", False, "a", "a", 0.7, "", 0.001),
]


@pytest.mark.parametrize(("right", "count"), [(0, 7), (17, 20), (300, 300)])
def test_the_wilson_interval_is_scipys(right, count):
    expected = binomtest(right, count).proportion_ci(method="wilson")
    assert wilson_interval(right / count, count) == pytest.approx(tuple(expected), abs=1e-4)


def test_testing_the_same_strokes_again_does_not_narrow_the_interval():
    right, strokes, people = np.arange(20) < 15, np.arange(20), np.zeros(20)
    again = (np.tile(values, 10) for values in (right, strokes, people))
    assert interval(*again) == interval(right, strokes, people)


def test_errors_that_belong_to_one_person_widen_the_interval():
    strokes = np.arange(400)
    assert interval(strokes >= 100, strokes, strokes // 100)[0] < 0.5
    assert interval(strokes >= 100, strokes, strokes % 4)[0] > 0.7


def test_scores_keep_taught_and_untaught_classes_apart():
    scores = scores_of(Trial(PREDICTIONS, [0.1]), [""] * 5)
    shares = [scores[key] for key in ("accuracy", "right", "wrong", "refused", "untaught_accepted")]
    assert shares == [0.5, 0.25, 0.25, 0.5, 1]
    assert scores["refusals"] == {"ambiguous": 1, "invalid": 1}


def test_the_refusal_curve_takes_equal_confidences_together():
    wrong, right = refusal_curve(PREDICTIONS)
    assert (5 * wrong).tolist() == [0, 0, 1, 2]
    assert (5 * right).tolist() == [0, 1, 2, 2]
