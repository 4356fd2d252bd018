"""Hand gestures in a stream."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from posed_hands import (
    FIST,
    GESTURES,
    HIP,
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
from trajsig_ros.recognition import Recognizer, Spotter
from trajsig_ros.recognition.hand.joints import hand_point
from trajsig_ros.recognition.library import Library


@pytest.fixture(scope="module")
def recognizer():
    return taught(Recognizer(layout="hand"))


@pytest.fixture(scope="module")
def signs():
    return open_library("signs").recognizer()


def events_in(recognizer, points, times):
    spotter = Spotter(recognizer)
    found = [
        e for point, time in zip(points, times, strict=True) for e in spotter.push(point, time)
    ]
    return found + spotter.flush()


def fired(recognizer, *script, **how):
    return [event.label for event in events_in(recognizer, *acted(*script, **how))]


@settings(deadline=None, derandomize=True, max_examples=50)
@given(
    label=st.sampled_from(list(GESTURES)),
    seed=st.integers(0, 99),
    rate=st.sampled_from([10, 15, 30, 60, 120]),
    left=st.booleans(),
)
def test_each_kind_fires_once_between_a_rise_and_a_drop(recognizer, label, seed, rate, left):
    script = from_the_hip(GESTURES[label])
    assert fired(recognizer, *script, seed=seed, rate=rate, left=left) == [label]


def test_an_event_says_when_and_where(recognizer):
    joints, times = acted(*from_the_hip(GESTURES["left"]))
    (event,) = events_in(recognizer, joints, times)
    assert (event.start, event.end) == pytest.approx((1.9, 2.35), abs=0.25)
    assert event.start_position.shape == (21, 3)
    assert event.end_position[0, 0] - event.start_position[0, 0] > 0.25
    assert event.ranking[0] == ("left", pytest.approx(event.confidence))


def test_a_shape_fires_once_however_long_it_is_held_or_carried(signs):
    carried = (Pose(TWO, 0.3, 0.1), 0.8)
    assert fired(signs, HIP, 0.3, (Pose(TWO), 0.8), 6.0, carried, 2.0) == ["two"]


def test_a_shape_fires_again_once_it_was_let_go(signs):
    again = ((Pose(RELAXED, 0, 0.1, (0, 90, 0)), 0.3), 0.5, (Pose(TWO), 0.3), 1.0)
    assert fired(signs, Pose(TWO), 1.0, *again, (Pose(FIST), 0.3), 1.0) == ["two", "two", "fist"]


def test_shapes_that_the_hand_passes_through_do_not_fire(signs):
    counting = [step for one in (INDEX, TWO, OPEN) for step in ((Pose(one), 0.25), 0.2)]
    assert fired(signs, Pose(FIST), 0.2, *counting, 1.0) == ["open_palm"]


@pytest.mark.parametrize(("lost", "count"), [(0.3, 1), (0.8, 1), (2.0, 2)])
def test_a_shape_is_new_only_after_a_long_loss(signs, lost, count):
    joints, times = acted(Pose(TWO), 5.0)
    joints[(times > 1.5) & (times < 1.5 + lost)] = np.nan
    assert len(events_in(signs, joints, times)) == count


def test_the_shape_that_ends_a_motion_does_not_fire():
    recognizer = taught(open_library("signs").recognizer(), ["grab"])
    assert fired(recognizer, *from_the_hip(GESTURES["grab"], after=3.0)) == ["grab"]


@pytest.mark.parametrize(("there", "back"), [("left", "right"), ("grab", "release")])
def test_the_return_does_not_fire_but_a_later_opposite_does(recognizer, there, back):
    start, onward = GESTURES[there]
    returning = (start, 0.5)
    assert fired(recognizer, start, 0.8, onward, 0.8, returning, 1.5) == [there]
    assert fired(recognizer, start, 0.8, onward, 3.0, returning, 1.5) == [there, back]
    assert fired(recognizer, start, *(0.8, onward, 0.6, returning) * 2, 1.5) == [there] * 2


def test_a_path_fires_without_a_pause_before_or_after(recognizer):
    assert fired(recognizer, *from_the_hip(GESTURES["zed"], before=0.01, after=0.01)) == ["zed"]


def test_the_arms_rise_and_drop_are_not_swipes_up_and_down():
    recognizer = Recognizer(layout="hand")
    up, down = (through(OPEN, (0, y), (0, -y)) for y in (0.15, -0.15))
    for seed in range(3):
        recognizer.teach("up", *acted(*up, seed=seed))
        recognizer.teach("down", *acted(*down, seed=seed))
    assert fired(recognizer, *from_the_hip((Pose(OPEN),))) == []
    assert fired(recognizer, *from_the_hip(up, before=0.8, after=0.8)) == ["up"]


def test_a_short_gesture_waits_for_the_longer_one_that_it_begins():
    recognizer, corners = Recognizer(layout="hand"), [(-0.15, -0.1), (0.15, -0.1), (0.15, 0.2)]
    line, hook = through(INDEX, *corners[:2]), through(INDEX, *corners)
    for seed in range(3):
        recognizer.teach("line", *acted(*line, seed=seed))
        recognizer.teach("hook", *acted(*hook, seed=seed))
    assert fired(recognizer, line[0], 1.0, line[1], 2.0) == ["line"]
    assert fired(recognizer, hook[0], 1.0, hook[1], 0.35, hook[2], 2.0) == ["hook"]


def test_signs_and_the_starter_set_work_in_one_library_for_a_hand_or_a_marker():
    mixed = Library([*open_library("signs").examples, *open_library("starter").examples])
    recognizer = mixed.recognizer()
    swipe = acted(*from_the_hip(through(OPEN, (-0.25, 0), (0.25, 0)), after=2.0))
    assert [e.label for e in events_in(recognizer, *swipe)] == ["swipe_left"]
    assert [e.label for e in events_in(recognizer, hand_point(swipe[0]), swipe[1])] == [
        "swipe_left"
    ]
    assert fired(recognizer, *from_the_hip(GESTURES["thumb"])) == ["thumb_up"]


@pytest.mark.parametrize("label", ["two", "zed"])
def test_progress_names_a_gesture_before_it_fires(recognizer, label):
    spotter, guesses = Spotter(recognizer), []
    for joints, time in zip(*acted(*from_the_hip(GESTURES[label])), strict=True):
        if spotter.push(joints, time):
            break
        guesses.append(spotter.progress)
    shares = [guess.share for guess in guesses if guess and guess.label == label]
    assert len(shares) > 8
    assert shares[0] < shares[-1] <= 1


@pytest.mark.parametrize("label", ["two", "grab"])
def test_sensitivity_and_negative_examples_apply_and_the_refusal_is_told(label):
    recognizer, script = taught(Recognizer(layout="hand")), from_the_hip(GESTURES[label])
    joints, times = acted(*script)
    (event,) = events_in(recognizer, joints, times)
    assert event.label == label
    recognizer.sensitivity = 0
    assert fired(recognizer, *script) == []
    recognizer.sensitivity = 0.5
    false_alarm = (event.start - 0.01 <= times) & (times <= event.end + 0.01)
    recognizer.teach_negative(joints[false_alarm], times[false_alarm])
    spotter = Spotter(recognizer)
    told = [e for sample in zip(*acted(*script), strict=True) for e in spotter.step(*sample)]
    assert [e.label for e in told if e.label] == []
    assert sum(e.reason.startswith("negative") for e in told) == 1


def test_a_gesture_at_the_end_of_the_stream_is_flushed(recognizer):
    assert fired(recognizer, Pose(OPEN), 0.6, GESTURES["grab"][1], 0.15) == ["grab"]


def test_a_spotter_follows_teaching_and_forgetting():
    recognizer = Recognizer(layout="hand")
    spotter, labels = Spotter(recognizer), []
    script = (HIP, *from_the_hip(GESTURES["grab"])[1:] * 3)
    for frame, sample in enumerate(zip(*acted(*script), strict=True)):
        if frame == 140:
            taught(recognizer, ["grab"])
        if frame == 280:
            recognizer.forget("grab")
        labels += [event.label for event in spotter.push(*sample)]
    assert labels == ["grab"]


def test_bad_samples_are_skipped_or_named(signs):
    joints, times = acted(Pose(TWO), 2.0)
    joints[5], joints[7, 3], joints[9] = 0, np.inf, 1e300
    times[11] = np.nan
    assert [event.label for event in events_in(signs, joints, times)] == ["two"]
    with pytest.raises(InputError, match=r"\(21, 3\), not \(21, 2\)"):
        Spotter(signs).push(joints[0, :, :2], 0.0)
