import cv2
import numpy as np
import pytest
from drawn_hands import FOCAL, SIZE, Drawn, DrawnNetworks, image_of
from hypothesis import given, settings
from hypothesis import strategies as st

from trajsig_ros.camera.calibration import Calibration, Camera
from trajsig_ros.camera.images import DepthMap, picture_of
from trajsig_ros.camera.stereo import StereoRig
from trajsig_ros.camera.tracker import Frame
from trajsig_ros.errors import InputError
from trajsig_ros.hands.lifting import HandLifter
from trajsig_ros.hands.tracker import HandTracker
from trajsig_ros.settings.tracking import TrackingSettings

LENS = Calibration.ideal(SIZE)._replace(k=(FOCAL, 0, 320, 0, FOCAL, 240, 0, 0, 1))
CAMERA = Camera(LENS, SIZE, rectified=True)
RIG = StereoRig((LENS, LENS), SIZE, rectified=True, baseline=0.1)
BLANK = picture_of(image_of([]))
HANDS = st.builds(
    lambda x, y, z, size: Drawn((x * z, y * z, z), size=size),
    *(st.floats(-0.3, 0.3), st.floats(-0.2, 0.2), st.floats(0.6, 3.0), st.floats(0.7, 1.15)),
)
seeded = settings(derandomize=True, deadline=None, max_examples=15)


def mono(lifter, time, hand, optics=CAMERA):
    return lifter.position(Frame(time, BLANK, None, optics), hand.pixels())


def rgbd(lifter, time, hand, metres):
    """The hand's pixels have a depth of `metres`, before a wall at 6 m."""
    on_hand = (image_of([hand]) != BLANK.pixels).any(axis=2)
    depth = DepthMap(np.where(on_hand, 1000 * metres, 6000).astype(np.uint16), 0.001)
    return lifter.position(Frame(time, BLANK, depth, CAMERA), hand.pixels())


def stereo(lifter, time, hand, right):
    frame = Frame(time, picture_of(image_of([hand])), picture_of(right), RIG)
    return lifter.position(frame, hand.pixels())


@seeded
@given(HANDS)
def test_one_camera_places_a_hand_as_if_it_were_of_average_size(hand):
    assert mono(HandLifter(), 0, hand) == pytest.approx(hand.metres / hand.size, abs=1e-3)


def test_without_camera_info_the_view_is_taken_as_65_degrees():
    hand = Drawn((0.2, 0.1, 2.0))
    assert mono(HandLifter(), 0, hand, None) == pytest.approx(hand.metres, abs=0.015)


def test_lens_distortion_is_removed_from_every_joint():
    camera = Camera(LENS._replace(d=(-0.2, 0.05, 0, 0, 0)), SIZE, rectified=False)
    hand = Drawn((0.5, 0.3, 1.0))
    joints = np.column_stack([camera.pixels(hand.metres), np.zeros(21)])
    position = HandLifter().position(Frame(0, BLANK, None, camera), joints)
    assert position / position[:, 2:] == pytest.approx(hand.metres, abs=1e-3)


def test_a_finger_that_points_at_the_camera_is_nearer():
    joints = Drawn((0, 0, 1.0)).pixels()
    joints[8, 2] -= 0.04 * FOCAL
    position = HandLifter().position(Frame(0, BLANK, None, CAMERA), joints)
    assert position[8, 2] - position[0, 2] == pytest.approx(-0.04, abs=0.002)


def test_noise_in_the_size_moves_nothing_but_a_real_approach_is_followed():
    lifter, noise = HandLifter(), np.random.default_rng(0).normal(1, 0.06, 90)
    still = [mono(lifter, i / 30, Drawn((0.8, 0, 2), size=size)) for i, size in enumerate(noise)]
    assert np.ptp(np.array(still)[:, 0, 2]) < 1e-9
    near = [mono(lifter, 3 + i / 30, Drawn((0, 0, max(2 - i / 30, 1)))) for i in range(90)]
    assert near[-1][0, 2] == pytest.approx(1, abs=0.2)


@seeded
@given(HANDS)
def test_depth_gives_a_hand_of_any_size_its_true_place(hand):
    assert rgbd(HandLifter(), 0, hand, hand.place[2]) == pytest.approx(hand.metres, abs=2e-3)


@pytest.mark.parametrize("metres", [0.0, 6.0, 2.4, 0.9], ids=["hole", "wall", "body", "occluder"])
def test_a_depth_that_is_not_the_hands_gives_no_position(metres):
    lifter, hand = HandLifter(), Drawn((0.1, 0, 1.5))
    assert rgbd(lifter, 0.0, hand, 1.5) is not None
    assert rgbd(lifter, 0.1, hand, metres) is None
    assert rgbd(lifter, 0.2, hand, 1.5) == pytest.approx(hand.metres, abs=2e-3)


@seeded
@given(HANDS)
def test_stereo_finds_the_disparity_to_a_third_of_a_pixel_under_another_exposure(hand):
    lifter = HandLifter()
    for time, z in enumerate(np.array([1, 0.97, 1.3]) * hand.place[2]):
        moved = hand._replace(place=(*hand.place[:2], z))
        position = stereo(
            lifter, time, moved, cv2.convertScaleAbs(image_of([moved], 0.1), alpha=0.8)
        )
        assert 0.1 * FOCAL / position[0, 2] == pytest.approx(0.1 * FOCAL / z, abs=0.33)


def test_stereo_does_not_take_the_other_hand_on_the_same_line():
    hands = [Drawn((x, 0, 1.5)) for x in (-0.2, 0.2)]
    for hand in hands:
        assert stereo(HandLifter(), 0, hand, image_of(hands, 0.1))[0, 2] == pytest.approx(1.5, 0.02)


def test_stereo_gives_no_position_without_a_match_and_says_when_the_cameras_are_swapped():
    lifter, hand = HandLifter(), Drawn((0, 0, 1.5))
    assert stereo(lifter, 0, hand, image_of([])) is None
    assert all(stereo(lifter, time, hand, image_of([hand], -0.1)) is None for time in range(1, 5))
    with pytest.raises(InputError, match="swapped"):
        stereo(lifter, 5, hand, image_of([hand], -0.1))


@pytest.mark.parametrize(
    ("second", "optics", "cause"),
    [
        (DepthMap(np.zeros(SIZE[::-1], np.uint16), 0.001), CAMERA, "without depth"),
        (BLANK, RIG, "left camera alone"),
    ],
)
def test_the_trackers_state_says_why_a_hand_has_no_position(second, optics, cause):
    networks = DrawnNetworks()
    tracker = HandTracker(TrackingSettings(marker="hand"), networks)
    for number in range(5):
        tracker.update(Frame(number / 30, networks.picture([Drawn((0, 0, 1))]), second, optics))
    assert cause in tracker.state
