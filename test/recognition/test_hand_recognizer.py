"""Teaching and naming whole takes of a hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from posed_hands import (
    FIST,
    GESTURES,
    HIP,
    HORNS,
    INDEX,
    OPEN,
    RELAXED,
    TWO,
    Pose,
    acted,
    from_the_hip,
    taught,
    through,
)

from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.errors import InputError
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition import Recognizer
from trajsig_ros.recognition.hand.joints import hand_point
from trajsig_ros.recognition.hand.spans import DOWN, example_span, repetition_spans


@pytest.fixture(scope="module")
def recognizer():
    return taught(Recognizer(layout="hand"))


@settings(deadline=None, derandomize=True, max_examples=60)
@given(
    label=st.sampled_from(list(GESTURES)),
    seed=st.integers(0, 99),
    rate=st.sampled_from([15, 30, 60, 120]),
    left=st.booleans(),
    unit=st.sampled_from([1, 1000]),
)
def test_any_kind_is_named_for_either_hand_at_any_rate(recognizer, label, seed, rate, left, unit):
    joints, times = acted(*GESTURES[label], seed=seed, rate=rate, left=left)
    result = recognizer.classify(unit * joints, times)
    assert result.label == label
    assert sorted(name for name, _ in result.ranking) == sorted(GESTURES)


@pytest.mark.parametrize("label", GESTURES)
def test_the_rise_and_the_drop_are_no_part_of_a_gesture(recognizer, label):
    assert recognizer.classify(*acted(*from_the_hip(GESTURES[label]))).label == label


def test_a_path_needs_no_pause_after_the_rise_or_before_the_drop(recognizer):
    take = acted(*from_the_hip(GESTURES["zed"], before=0.01, after=0.01))
    assert recognizer.classify(*take).label == "zed"


@pytest.mark.parametrize(
    "script",
    [
        (Pose(HORNS), 1.0),
        (Pose(RELAXED), 1.0),
        (HIP, 1.0),
        through(INDEX, (0, 0.15), (0, -0.15), (0.15, -0.15), (0.15, 0)),
    ],
)
def test_what_was_not_taught_is_refused(recognizer, script):
    assert recognizer.classify(*acted(*script)).reason_code == Reason.UNKNOWN


def test_a_slow_path_is_no_held_shape(recognizer):
    slow = through(OPEN, (-0.15, 0), (0.15, 0), seconds=5)
    assert recognizer.classify(*acted(*slow)).label == "left"


def test_one_path_in_two_shapes_is_two_gestures():
    recognizer, shapes = Recognizer(layout="hand"), {"open": OPEN, "closed": FIST}
    for label, fingers in shapes.items():
        for seed in range(3):
            recognizer.teach(label, *acted(*through(fingers, (-0.2, 0), (0.2, 0)), seed=seed))
    for label, fingers in shapes.items():
        take = acted(*through(fingers, (-0.2, 0), (0.2, 0)), seed=9)
        assert recognizer.classify(*take).label == label


def test_a_shape_and_its_mirror_image_may_be_two_gestures():
    recognizer, sideways = Recognizer(layout="hand"), (Pose(INDEX, attitude=(180, 20, -85)), 1.0)
    for seed in range(3):
        recognizer.teach("this way", *acted(*sideways, seed=seed))
    assert recognizer.classify(*acted(*sideways, seed=9, left=True)).label == "this way"
    for seed in range(3):
        recognizer.teach("that way", *acted(*sideways, seed=seed, left=True))
    assert recognizer.classify(*acted(*sideways, seed=9)).label == "this way"
    assert recognizer.classify(*acted(*sideways, seed=9, left=True)).label == "that way"
    assert not recognizer.warnings()


@pytest.mark.parametrize("label", ["two", "grab", "left"])
def test_a_negative_example_and_forgetting_each_silence_a_gesture(label):
    take = acted(*GESTURES[label])
    first, second = (taught(Recognizer(layout="hand")) for _ in range(2))
    assert first.classify(*take).label == label
    first.teach_negative(*take)
    assert first.classify(*take).reason_code == Reason.NEGATIVE
    second.fork().forget(label)
    assert second.classify(*take).label is None
    assert second.classify(*acted(*GESTURES["zed"])).label == "zed"


def test_advice_and_warnings_name_what_would_be_confused():
    recognizer, two = taught(Recognizer(layout="hand")), acted(*GESTURES["two"])
    assert recognizer.advice("two", *two) == recognizer.warnings() == []
    assert "too like 'two'" in recognizer.advice("peace", *two)[0]
    assert "too like 'zed'" in recognizer.advice("z", *acted(*GESTURES["zed"]))[0]
    assert "is a held shape, but" in recognizer.advice("grab", *acted(Pose(FIST), 1.0))[0]
    recognizer.teach("peace", *two)
    assert recognizer.warnings() == ["'two' and 'peace' cannot be told apart."]


def test_one_example_of_another_kind_is_not_used():
    recognizer, fist = taught(Recognizer(layout="hand")), acted(Pose(FIST), 1.0)
    recognizer.teach("grab", *fist)
    assert recognizer.classify(*fist).label is None
    assert "'grab' is a held shape, unlike most" in recognizer.warnings()[0]


def test_a_path_taught_with_a_hand_is_known_from_one_point(recognizer):
    joints, times = acted(*GESTURES["zed"])
    assert recognizer.classify(hand_point(joints), times).label == "zed"


@pytest.mark.parametrize(
    ("points", "cause"),
    [(np.ones((9, 20, 3)), r"\(n, 21, 3\)"), (np.zeros((9, 21, 3)), "in one place")],
)
def test_what_is_no_hand_is_refused_with_its_cause(recognizer, points, cause):
    assert recognizer.classify(points).reason_code == Reason.INVALID
    with pytest.raises(InputError, match=cause):
        Recognizer(layout="hand").teach("x", points)


@pytest.mark.parametrize("given", [{"method": "fourier"}, {"viewpoint": "any"}, {"layout": "foot"}])
def test_settings_that_cannot_apply_are_refused(given):
    with pytest.raises(InputError, match=next(iter(given.values()))):
        Recognizer(**{"layout": "hand", **given})


@pytest.mark.parametrize("left", [False, True])
@pytest.mark.parametrize(
    ("pose", "label"),
    [
        (Pose(OPEN), "open_palm"),
        (Pose(FIST), "fist"),
        (GESTURES["thumb"][0], "thumb_up"),
        (GESTURES["thumb"][0]._replace(attitude=(0, 30, -105)), "thumb_down"),
        (Pose(INDEX), "one"),
        (Pose(INDEX, attitude=(180, 30, -90)), "point"),
        (Pose(TWO), "two"),
        (Pose(HORNS), None),
        (HIP, None),
    ],
)
def test_the_built_in_signs(pose, label, left):
    signs = open_library("signs").recognizer()
    assert signs.classify(*acted(pose, 1.0, seed=4, left=left)).label == label


def live(script, **options):
    """The seconds at which the example begins and ends, as soon as a growing take has one."""
    joints, times = acted(*script)
    for count in range(8, len(times), 8):
        if span := example_span(joints[:count], times[:count], **options):
            return tuple(times[list(span)])
    return None


@pytest.mark.parametrize(("label", "seconds"), [("grab", 0.4), ("left", 0.45), ("zed", 1.35)])
def test_a_live_motion_is_found_between_the_rise_and_the_drop(label, seconds):
    span = live(from_the_hip(GESTURES[label], before=0.8))
    assert span == pytest.approx((2.2, 2.2 + seconds), abs=0.2)


@pytest.mark.parametrize(
    "script",
    [
        (HIP, 0.5, (Pose(TWO), 0.9), 3.0),
        (Pose(RELAXED), 1.0, (Pose(TWO), 0.4), 3.0),
        (Pose(TWO), 3.5),
    ],
)
def test_a_live_shape_is_found_without_what_led_to_it(recognizer, script):
    (joints, times), (start, end) = acted(*script), live(script)
    inside = (start <= times) & (times <= end)
    assert np.ptp(joints[inside], axis=0).max() < 0.02
    assert recognizer.classify(joints[inside], times[inside]).label == "two"


def test_a_resting_hand_and_a_bare_rise_are_no_example_unless_one_is_expected():
    lowered = (HIP, 0.5, (Pose(OPEN), 0.9), 0.6, (Pose(OPEN, 0, 0.4), 0.5), 1.5)
    assert live((HIP, 6.0)) is live(lowered) is None
    assert live(lowered, vertical=DOWN) == pytest.approx((2.0, 2.5), abs=0.2)


@pytest.mark.parametrize(
    ("script", "label"),
    [
        ((HIP, *from_the_hip(GESTURES["two"])[1:] * 3), "two"),
        ((Pose(OPEN), *(1.0, (Pose(FIST), 0.4), 1.0, (Pose(OPEN), 0.4)) * 3, 1.0), "grab"),
    ],
)
def test_a_recording_of_three_showings_gives_three_examples(recognizer, script, label):
    joints, times = acted(*script)
    parts = [slice(first, last + 1) for first, last in repetition_spans(joints, times)]
    assert [recognizer.classify(joints[part], times[part]).label for part in parts] == [label] * 3


def test_a_shape_may_be_lifted_a_little_further_between_the_rise_and_the_drop(recognizer):
    script = Pose(TWO), (Pose(TWO, 0.14, -0.14), 0.4), 3.0
    assert recognizer.classify(*acted(*from_the_hip(script))).label == "two"
