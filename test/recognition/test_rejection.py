import numpy as np
import pytest
from gesture_shapes import DISTINCTIVE, cause, drawn, taught

from trajsig_ros.datasets.starter import performed, starter_examples
from trajsig_ros.recognition import Recognizer
from trajsig_ros.trajectory.resampling import by_arc_length
from trajsig_ros.trajectory.stroke import stroke_from


def junk(rng, dimension):
    for _ in range(30):
        yield rng.normal(0, 0.02, (rng.integers(30, 120), dimension)).cumsum(axis=0)
        yield rng.normal(0, 0.003, (rng.integers(30, 120), dimension))


@pytest.mark.parametrize("names", [["right"], ["star"], ["right", "circle", *DISTINCTIVE]])
@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("examples", [1, 3])
def test_idle_motion_is_refused_with_little_confidence(names, dimension, examples):
    """Also when there is one gesture, which nothing else could outrank."""
    rng = np.random.default_rng(0)
    recognizer = taught(names, rng, dimension, examples)
    results = [recognizer.classify(points) for points in junk(rng, dimension)]
    assert [result.label for result in results] == [None] * len(results)
    assert np.mean([result.confidence for result in results]) < 0.05
    assert recognizer.classify(drawn(names[0], rng, dimension)).label == names[0]


@pytest.mark.parametrize("name", DISTINCTIVE)
def test_one_gesture_refuses_the_others(name):
    recognizer = taught([name])
    fired = [other for other in ("right", *DISTINCTIVE) if recognizer.classify(drawn(other)).label]
    assert fired == [name]


def test_a_negative_example_silences_a_false_alarm_but_not_the_gesture():
    rng = np.random.default_rng(1)
    recognizer = taught(["zigzag"])

    def lookalike():
        return drawn("zigzag", rng) * [1, 0.55, 1]

    assert recognizer.classify(lookalike()).label == "zigzag"
    recognizer.teach_negative(lookalike())
    result = recognizer.classify(lookalike())
    assert (cause(result), recognizer.labels) == ("negative", ["zigzag"])
    assert result.confidence < 0.5
    assert recognizer.classify(drawn("zigzag", rng)).label == "zigzag"


def test_sensitivity_trades_misses_for_false_alarms():
    def accepted(sensitivity):
        recognizer = taught(["hook"], sensitivity=sensitivity)
        hook, eight = drawn("hook"), drawn("eight")
        blends = [(1 - share) * hook + share * eight for share in np.linspace(0, 1, 40)]
        return sum(recognizer.classify(points).label is not None for points in blends)

    assert 0 < accepted(0.1) < accepted(0.5) < accepted(0.9)


def test_a_near_tie_is_ambiguous_at_any_sensitivity():
    recognizer = taught(["hook"], sensitivity=1)
    recognizer.teach("same", drawn("hook"))
    result = recognizer.classify(drawn("hook"))
    assert cause(result) == "ambiguous"
    assert "'hook'" in result.reason
    assert "'same'" in result.reason


@pytest.mark.parametrize("name", ["circle", *DISTINCTIVE])
@pytest.mark.parametrize("half", [slice(None, 30), slice(30, None)])
def test_half_a_gesture_is_ranked_but_does_not_fire(name, half):
    result = taught(["circle", *DISTINCTIVE]).classify(drawn(name)[half])
    assert (result.label, result.ranking[0][0]) == (None, name)


@pytest.mark.parametrize("timed", [True, False])
def test_a_gesture_with_its_middle_hidden_fires(timed):
    seen = np.r_[:22, 38:60]
    times = seen / 30 if timed else None
    assert taught(DISTINCTIVE).classify(drawn("eight")[seen], times).label == "eight"


def test_a_cut_track_refuses_lines_and_remainders_but_not_a_distinctive_whole():
    recognizer = taught(["right", "seven", "zigzag", "star"])
    assert recognizer.judge(stroke_from(drawn("seven"))).label == "seven"
    assert cause(recognizer.judge(stroke_from(drawn("seven")), cut_end=True)) == "partial"
    assert cause(recognizer.judge(stroke_from(drawn("right")), cut_start=True)) == "partial"
    assert recognizer.judge(stroke_from(drawn("star")), cut_start=True).label == "star"


def test_the_loop_of_a_nine_is_no_circle_but_a_small_circle_is():
    rng, recognizer = np.random.default_rng(2), Recognizer()
    for example in starter_examples():
        recognizer.teach(*example)
    for _ in range(5):
        nine, circle = performed("9", rng)[0], performed("circle_anticlockwise", rng)[0]
        assert recognizer.classify(nine[: len(nine) // 2]).label is None
        assert recognizer.classify(circle / 2).label == "circle_anticlockwise"


def test_a_tiny_or_slow_drift_is_no_swipe():
    recognizer = Recognizer()
    for name in ("star", "right"):
        recognizer.teach(name, drawn(name), np.linspace(0, 1, 60))
    assert cause(recognizer.classify(drawn("right") / 50)) == "still"
    assert cause(recognizer.classify(drawn("right"), np.linspace(0, 10, 60))) == "pace"
    assert recognizer.classify(drawn("right"), np.linspace(0, 2.5, 60)).label == "right"
    assert recognizer.classify(drawn("right", count=600)).label == "right"  # no times, no pace
    assert recognizer.classify(drawn("star") / 50).label == "star"


def test_three_examples_by_one_person_accept_a_stranger_whom_one_example_accepts():
    rng = np.random.default_rng(3)
    one, three = (taught(DISTINCTIVE, rng, examples=count) for count in (1, 3))
    slants = [np.array([[1.2, 0, 0], [slant, 0.9, 0], [0, 0, 1]]) for slant in (0.2, 0.4, 0.6)]
    tests = [(name, drawn(name, rng) @ slant) for name in DISTINCTIVE for slant in slants]
    by_one, by_three = (sum(r.classify(p).label == name for name, p in tests) for r in (one, three))
    assert by_three >= by_one >= 10


def test_many_taught_classes_do_not_make_an_untaught_one_likelier():
    rng = np.random.default_rng(4)
    walks = [by_arc_length(rng.uniform(0, 0.3, (6, 3)), 60) for _ in range(60)]
    recognizer = Recognizer()
    for number, walk in enumerate(walks[:40] * 2):
        recognizer.teach(str(number % 40), walk + rng.normal(0, 0.002, walk.shape))
    labels = [recognizer.classify(walk).label for walk in walks]
    assert labels == [*map(str, range(40)), *[None] * 20]
