import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trajsig_ros.datasets.starter import COMMANDS, DIGITS, LABELS, performed, phrases
from trajsig_ros.errors import InputError
from trajsig_ros.recognition.spotting import stroke_span


@pytest.mark.parametrize("label", [*COMMANDS, "2", "3", "5", "8"])
@pytest.mark.parametrize(("rate", "dimension", "unit"), [(30, 3, 1), (12, 2, 1), (120, 3, 1000)])
def test_the_rise_and_the_drop_are_left_out(label, rate, dimension, unit):
    points, times, ((_, start, end),) = phrases([label], np.random.default_rng(1), rate)
    first, last = stroke_span(unit * points[:, :dimension], times)
    assert (times[first], times[last]) == pytest.approx((start, end), abs=0.35)


@pytest.mark.parametrize("label", LABELS)
def test_a_cut_stroke_comes_back_whole(label):
    points, times = performed(label, np.random.default_rng(2))
    assert stroke_span(points, times) == stroke_span(points) == (0, len(points) - 1)


def test_the_hand_that_moves_is_the_one_that_counts():
    points, times, _ = phrases([DIGITS[3]], np.random.default_rng(1))
    pair = np.stack([np.zeros_like(points), points], axis=1)
    assert stroke_span(pair, times) == stroke_span(points, times)


def test_a_still_take_comes_back_whole_and_a_bad_one_is_named():
    assert stroke_span(np.ones((20, 3))) == (0, 19)
    with pytest.raises(InputError, match="NaN"):
        stroke_span(np.full((20, 3), np.nan))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(5, 300), st.integers(2, 7), st.floats(-4, 4), st.integers(0, 99))
def test_any_take_gives_a_span_within_it(count, dimension, exponent, seed):
    rng = np.random.default_rng(seed)
    times = np.cumsum(rng.exponential(10**exponent, count))
    first, last = stroke_span(rng.normal(size=(count, dimension)).cumsum(axis=0), times)
    assert 0 <= first <= last - 4 < count - 4
