"""From positions to gestures, through the stages that the nodes run."""

import functools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from streams import CENTRE, OPTICAL, START, drawn, line, observations, rest, z_up

from trajsig_ros.datasets.starter import LABELS, starter_examples
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.model import LibraryModel
from trajsig_ros.pipeline.replay import gestures_in
from trajsig_ros.pipeline.teaching import advice_on
from trajsig_ros.recognition.library import Example, Library
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import CameraMotion
from trajsig_ros.trajectory.stroke import stroke_from


@functools.cache
def starter(dimension=3):
    """The commands and the digits in one library."""
    examples = starter_examples(dimension)
    return Library(tuple(Example(label, stroke_from(p, t)) for label, p, t in examples), "optical")


def decisions(observations, library_for=starter, **settings):
    return list(gestures_in(observations, library_for, settings))


def fired(observations, **settings):
    return [gesture.label for gesture in decisions(observations, **settings) if gesture.accepted]


def reasons(observations, **settings):
    return [gesture.reason.partition(":")[0] for gesture in decisions(observations, **settings)]


@pytest.mark.parametrize("mode", ["auto", "pauses", "continuous"])
def test_each_gesture_between_pauses_fires_once(mode):
    labels = ["2", "swipe_left", "circle_clockwise", "swipe_right", "wave"]
    assert fired(observations(drawn(*labels)), mode=mode) == labels


@pytest.mark.parametrize("source", ["rgbd", "mono"])
def test_every_starter_gesture_is_recognised(source):
    assert [fired(observations(drawn(label)), source=source) for label in LABELS] == [
        [x] for x in LABELS
    ]


@pytest.mark.parametrize("rate", [5, 15, 90])
def test_the_frame_rate_does_not_matter(rate):
    assert fired(observations(drawn("circle_clockwise", rate=rate), rate)) == ["circle_clockwise"]


def test_a_gesture_with_its_approach_and_retreat_fires_once():
    shape = drawn("3", pause=0.04)
    below = np.array([0.1, 0.5, 0])
    rise, fall = line(shape[0] + below, shape[0], 0.7), line(shape[-1], shape[-1] + below, 0.7)
    assert fired(
        observations(np.vstack([rest(rise[0], 1), rise, shape, fall, rest(fall[-1], 1)]))
    ) == ["3"]


def test_the_event_says_when_and_where():
    points = drawn("7")
    (gesture,) = decisions(observations(points))
    assert gesture.start - START / 1e9 == pytest.approx(1.0, abs=0.3)
    assert gesture.end - START / 1e9 == pytest.approx(len(points) / 30 - 1, abs=0.3)
    assert np.allclose(gesture.start_position, points[0], atol=0.04)
    assert np.allclose(gesture.end_position, points[-1], atol=0.04)
    assert (gesture.frame, gesture.ranking[0][0]) == (OPTICAL, "7")


@pytest.mark.parametrize("bearing", [0, 1.5, 3.1, -2.2])
def test_left_is_the_persons_left_on_any_side_of_the_robot(bearing):
    points = z_up(drawn("swipe_left", "swipe_up"), bearing)
    assert fired(observations(points, frame="base_link")) == ["swipe_left", "swipe_up"]
    told = {"frame_axes": "z_up", "robot_x": 4.0, "robot_y": -2.0}
    on_map = observations(points + np.array([4, -2, 0]), frame="map")
    assert fired(on_map, **told) == ["swipe_left", "swipe_up"]


def test_a_maps_axes_are_not_guessed_at():
    with pytest.raises(InputError, match="which way the robot is"):
        decisions(observations(z_up(drawn("swipe_left"), 2.0), frame="map"))


def test_a_library_in_the_sources_own_axes_needs_no_turning():
    points = z_up(drawn("5"), 2.0)
    library = Library([Example("five", stroke_from(points[30:-30]))], "source")
    for frame in ("map", "base_link"):
        assert fired(observations(points, frame=frame), library_for=lambda _: library) == ["five"]


def test_what_the_cameras_own_motion_drew_is_refused():
    seen = observations(drawn("swipe_left"))
    panning = [CameraMotion(one.stamp, OPTICAL, 1 / 30, 0.01, 0.01) for one in seen[30:45]]
    assert reasons(sorted(panning + seen, key=lambda one: one.stamp)) == ["camera_moved"]
    trembling = [motion._replace(background_shift=0.0003) for motion in panning]
    assert fired(sorted(trembling + seen, key=lambda one: one.stamp)) == ["swipe_left"]


def test_a_stroke_that_jumps_to_a_bystander_is_refused():
    points = drawn("swipe_left")
    points[38:, 0] += 0.6
    assert set(reasons(observations(points))) - {"partial"} == {"jump"}


@pytest.mark.parametrize("label", ["3", "8", "9", "wave", "0"])
@pytest.mark.parametrize("share", [0.3, 0.5, 0.7])
def test_a_track_that_breaks_in_mid_gesture_fires_nothing_wrong(label, share):
    points = drawn(label)
    at = round(30 + share * (len(points) - 60))
    assert fired(observations(points)) == [label]
    assert set(fired(observations(points[:at])) + fired(observations(points[at:]))) <= {label}


def test_only_the_chosen_labels_fire():
    assert reasons(observations(drawn("2", "3")), labels=["3"]) == ["disabled", ""]


def test_gestures_fire_only_soon_after_the_wake_gesture():
    points = drawn("2", "wave", "3")
    late = drawn("5") - CENTRE + points[-1]
    seen = observations(np.vstack([points, rest(points[-1], 5), late]))
    assert reasons(seen, wake_gesture="wave", wake_time=4) == ["asleep", "", "", "asleep"]


def test_a_looped_recording_gives_the_same_gestures_again():
    assert fired(observations(drawn("2", "swipe_up")) * 2) == ["2", "swipe_up"] * 2


def test_the_view_passes_to_a_changed_library_but_not_to_another_one():
    config = Config.of({"viewpoint": "auto"})
    model = LibraryModel(starter(), config)
    for label in "2345":
        model.recognizer.observe(Rotation.from_rotvec([0, 0, 1.5]).apply(drawn(label, pause=0.04)))
    examples = model.library.examples
    another = [Example("two", stroke_from(drawn("2")))]
    for kept, moved in ((examples[9:], True), ([*another, *examples], True), (another, False)):
        successor = LibraryModel(Library(kept), config)
        successor.succeed(model)
        assert successor.recognizer.moved == moved
    with pytest.raises(InputError, match="guessed view"):
        advice_on(another[0], model)
