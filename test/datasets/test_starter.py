import numpy as np
import pytest

from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.motion import chained
from trajsig_ros.datasets.starter import (
    COMMANDS,
    DIGITS,
    LABELS,
    performance,
    performed,
    phrases,
    starter_examples,
)
from trajsig_ros.errors import InputError

EXACT = {label: points for label, points, _ in reversed(starter_examples())}


@pytest.mark.parametrize(
    ("label", "way"),
    [
        ("swipe_left", [1, 0]),
        ("swipe_right", [-1, 0]),
        ("swipe_up", [0, -1]),
        ("swipe_down", [0, 1]),
    ],
)
def test_swipes_go_the_persons_way_in_the_optical_frame(label, way):
    chord = EXACT[label][-1] - EXACT[label][0]
    assert chord / np.linalg.norm(chord) == pytest.approx([*way, 0])


def test_clockwise_leaves_the_top_towards_the_persons_right():
    points = EXACT["circle_clockwise"]
    assert points[0, 1] == pytest.approx(points[:, 1].min(), abs=1e-3)
    assert points[8, 0] < points[0, 0]


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize(("name", "labels"), [("starter", COMMANDS), ("digits", DIGITS)])
def test_no_two_gestures_are_confused(dimension, name, labels):
    recognizer, rng = open_library(name, dimension).recognizer(), np.random.default_rng(0)
    assert recognizer.labels == list(labels)
    for label in labels * 3:
        points, times = performed(label, rng)
        assert recognizer.classify(points[:, :dimension], times).label == label


def test_the_examples_are_always_the_same():
    for (_, flat, _), (_, full, _) in zip(starter_examples(2), starter_examples(3), strict=True):
        assert np.array_equal(flat, full[:, :2])


@pytest.mark.parametrize("pause", [0, 1])
def test_a_performance_is_unbroken_and_within_reach(pause):
    points, times, spans = performance(LABELS, np.random.default_rng(0), 30, pause)
    assert [label for label, _, _ in spans] == list(LABELS)
    assert np.diff(times) == pytest.approx(1 / 30)
    assert np.linalg.norm(np.diff(points, axis=0), axis=1).max() < 0.08
    assert np.abs(points - [0, 0, 1.5]).max() < 0.6


def test_a_phrase_rises_to_its_stroke_and_drops_again():
    points, times, spans = phrases(["wave", "3"], np.random.default_rng(0))
    assert np.linalg.norm(np.diff(points, axis=0), axis=1).max() < 0.08
    assert points[-1] == pytest.approx(points[0], abs=0.01)
    for _, start, end in spans:
        assert points[(times >= start) & (times <= end), 1].max() < points[0, 1] - 0.15


def test_chained_gestures_keep_their_samples_and_are_joined_by_reaches():
    clock = np.arange(10) / 10
    points, times, spans = chained(
        [("a", np.zeros((10, 2)), clock), ("b", np.ones((10, 2)), clock)]
    )
    assert spans == [("a", 0, 0.9), ("b", 1.5, 2.4)]
    assert np.diff(times) == pytest.approx(0.1)
    assert (np.diff(points[9:16, 0]) > 0).all()


def test_unknown_labels_and_dimensions_are_named():
    with pytest.raises(InputError, match="no starter gesture is called 'x'"):
        performed("x", np.random.default_rng(0))
    with pytest.raises(InputError, match="2 or 3"):
        starter_examples(4)
