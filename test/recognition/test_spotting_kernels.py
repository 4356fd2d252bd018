import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trajsig_ros.datasets.starter import performed, starter_examples
from trajsig_ros.recognition.spotting.features import FEATURES
from trajsig_ros.recognition.spotting.network import WEIGHTS, network
from trajsig_ros.recognition.spotting.outlines import (
    POINTS,
    warped_distance,
    whole_outline,
    with_directions,
)
from trajsig_ros.recognition.spotting.samples import SampleBuffer, StreamClock, even_path
from trajsig_ros.recognition.spotting.search import WindowSearch
from trajsig_ros.recognition.spotting.templates import TemplateSet
from trajsig_ros.trajectory.stroke import stroke_from


def rows_of(path):
    return with_directions(whole_outline(np.ascontiguousarray(path), POINTS)[0][0])


def test_a_line_has_the_size_and_length_of_a_rod():
    _, _, (span,) = whole_outline(np.linspace([0.0, 0.0], [3.0, 4.0], 50), POINTS)
    assert span["size"] == pytest.approx(5 / np.sqrt(12), rel=0.02)
    assert span["length"] == pytest.approx(np.sqrt(12), rel=0.04)


def test_a_still_path_has_no_outline():
    assert len(whole_outline(np.ones((9, 3)), POINTS)[0]) == 0


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.floats(-6, 6), st.floats(-100, 100))
def test_an_outline_ignores_place_and_unit(exponent, shift):
    points, _ = performed("5", np.random.default_rng(0))
    assert rows_of((points + shift) * 10**exponent) == pytest.approx(rows_of(points), abs=1e-3)


def test_the_distance_is_that_of_plain_banded_dtw():
    a, b = (rows_of(performed(label, np.random.default_rng(0))[0]) for label in "23")
    table = np.full((POINTS + 1, POINTS + 1), np.inf)
    table[0, 0] = 0
    for i, j in np.ndindex(POINTS, POINTS):
        if abs(i - j) <= 5:
            before = min(table[i, j], table[i + 1, j], table[i, j + 1])
            table[i + 1, j + 1] = before + ((a[:, i] - b[:, j]) ** 2).sum()
    assert warped_distance(a, b) == pytest.approx(np.sqrt(table[-1, -1] / POINTS), rel=1e-4)


@pytest.mark.parametrize("rate", [10, 30, 57])
def test_the_even_path_is_the_same_at_any_rate(rate):
    times = np.arange(2 * rate + 1) / rate
    path = even_path(np.column_stack([np.sin(2 * times), times]), times, np.ones(2))
    assert path.points[1:-1, 0] == pytest.approx(np.sin(2 * np.arange(1, 60) / 30), abs=0.01)


@pytest.mark.parametrize("name", ["spotter", "trimmer"])
def test_the_networks_are_plain_perceptrons(name):
    with np.load(WEIGHTS / f"{name}.npz") as file:
        arrays = {key: file[key].astype(float) for key in file.files}
    rows = np.random.default_rng(0).normal(size=(5, len(arrays["weight0"]))).astype(np.float32)
    expected = rows @ arrays["weight0"] + arrays["bias0"]
    for n in range(1, len(arrays) // 2):
        expected = np.maximum(expected, 0) @ arrays[f"weight{n}"] + arrays[f"bias{n}"]
    assert network(name)(rows) == pytest.approx(expected, rel=1e-3, abs=1e-3)


def test_a_gesture_and_its_mirror_image_have_the_same_features():
    def features(mirror):
        rng = np.random.default_rng(0)
        example, (points, times) = performed("2", rng), performed("2", rng)
        search = WindowSearch(TemplateSet([("2", stroke_from(example[0] * mirror, example[1]))]))
        samples = SampleBuffer(3, 10)
        for point, time in zip(points * mirror, times, strict=True):
            samples.add(point, time)
        return search.features(search.propose(samples, times[-1]))

    plain = features([1, 1, 1])
    assert plain.shape[1] == FEATURES
    assert len(plain)
    assert features([-1, 1, 1]) == pytest.approx(plain, abs=1e-4)


def test_templates_are_reused_and_the_newest_example_is_always_one():
    rng = np.random.default_rng(0)
    examples = [("2", stroke_from(*performed("2", rng))) for _ in range(100)]
    earlier = TemplateSet(examples)
    ((_, points, times), *_) = starter_examples(labels=["swipe_left"])
    examples.append(("2", stroke_from(points, times)))
    later, fresh = TemplateSet(examples, earlier=earlier), TemplateSet(examples)
    whole = later.arrays.traits[later.arrays.traits["share"] == 1]
    assert len(whole) <= 32
    assert whole["length"].min() < 4
    assert np.array_equal(later.arrays.rows, fresh.arrays.rows)


def test_the_clock_rides_out_stamps_that_stand_still():
    clock = StreamClock()
    times = [clock.advance(stamp) for stamp in (5.0, 5.1, 5.2, 5.2, np.nan, 5.5)]
    assert (np.diff(times) > 0).all()
    assert times[-1] == 5.5


def test_the_buffer_keeps_the_last_seconds_in_order():
    samples = SampleBuffer(1, 2.0)
    for time in np.arange(1000) / 60:
        samples.add(np.array([time]), time)
    points, times = samples.around(samples.latest - 2, samples.latest)
    assert np.array_equal(points[:, 0], times)
    assert times[-1] - times[0] == pytest.approx(2, abs=0.02)
