"""Floors for the hand tracker. They also skip without LiteRT and the models."""

import itertools

import cv2
import numpy as np
import pytest

from trajsig_ros.camera.calibration import Calibration
from trajsig_ros.camera.images import picture_of
from trajsig_ros.camera.stereo import StereoRig
from trajsig_ros.camera.tracker import Frame
from trajsig_ros.camera.video import video_frames
from trajsig_ros.errors import InputError
from trajsig_ros.hands.crops import Crop
from trajsig_ros.hands.networks import HandNetworks
from trajsig_ros.hands.tracker import HandTracker
from trajsig_ros.replay import replay
from trajsig_ros.settings.tracking import TrackingSettings


@pytest.fixture(scope="module")
def networks(data):
    try:
        return HandNetworks()
    except InputError as error:
        pytest.skip(str(error))


def frames_of(clip):
    return (Frame(stamp / 1e9, picture_of(image)) for stamp, image in video_frames(clip))


def tracked(networks, frames):
    tracker = HandTracker(TrackingSettings(marker="hand"), networks)
    return [tracker.update(frame) for frame in frames]


def test_the_hand_in_a_still_is_found(data, networks):
    found = []
    for path in sorted(data.glob("hands/hagrid/*/*"))[::4]:
        picture = picture_of(cv2.imread(str(path)))
        found.append(any(tracked(networks, (Frame(k / 10, picture) for k in range(2)))))
    assert np.mean(found) >= 0.92


def test_every_order_of_channels_and_size_of_search_finds_the_same_palm(data, networks):
    image = cv2.resize(cv2.imread(str(min(data.glob("hands/hagrid/palm/*")))), (336, 336))
    window = Crop(168, 168, 700)
    wanted = networks.palms(picture_of(image), window)[0]
    for code, red_first in ((cv2.COLOR_BGR2RGBA, True), (cv2.COLOR_BGR2BGRA, False)):
        picture = picture_of(cv2.cvtColor(image, code), red_first)
        assert networks.palms(picture, window)[0].crop == pytest.approx(wanted.crop, abs=0.5)
    for mirrored in (False, True):
        quick = networks.palms(picture, window._replace(mirrored=mirrored), quick=True)[0]
        assert quick.centre == pytest.approx(wanted.centre, abs=wanted.side / 5)


def test_a_pointing_hand_is_followed_under_one_id(data, networks):
    clips = sorted(data.glob("hands/egogestar/[!n]*_07.mp4"))
    runs = [tracked(networks, frames_of(clip)) for clip in clips]
    assert np.mean([bool(hands) for run in runs for hands in run]) >= 0.93
    ids = [len({hand.track for hands in run for hand in hands}) for run in runs]
    assert sum(ids) <= len(clips) + 1


def test_four_people_across_a_room_each_keep_an_id_on_the_hand_that_circles(data, networks):
    clips = [video_frames(clip) for clip in sorted(data.glob("hands/kersten/*_clockwise.mp4"))]
    frames = (
        Frame(stamp / 1e9, picture_of(np.vstack([np.hstack([a, b]), np.hstack([c, d])])))
        for (stamp, a), (_, b), (_, c), (_, d) in zip(*clips, strict=True)
    )
    paths = {}
    for hand in itertools.chain(*tracked(networks, frames)[30:]):
        paths.setdefault(hand.track, []).append(hand.outline[:2])
    circling = [np.array(path) for path in paths.values() if np.ptp(path, axis=0).min() > 20]
    tiles = sorted(np.unique(path // (320, 180), axis=0).tolist() for path in circling)
    assert tiles == [[[0, 0]], [[0, 1]], [[1, 0]], [[1, 1]]]
    assert sum(map(len, circling)) >= 0.97 * 4 * 70


def test_a_real_hand_is_matched_between_the_views_of_a_stereo_pair(data, networks):
    lens = Calibration.ideal((640, 480))
    rig = StereoRig((lens, lens), (640, 480), rectified=True, baseline=0.1)
    shift = np.array([[1, 0, -40.4], [0, 1, 0]])
    frames = (
        frame._replace(
            second=picture_of(cv2.warpAffine(frame.picture.pixels, shift, (640, 480))), optics=rig
        )
        for frame in frames_of(data / "hands" / "signs" / "please.mp4")
    )
    positions = [hand.position for hands in tracked(networks, frames) for hand in hands]
    distances = [one[[0, 5, 9, 13, 17], 2].mean() for one in positions if one is not None]
    assert len(distances) >= 0.9 * len(positions) > 40
    assert distances == pytest.approx([64 / 40.4] * len(distances), abs=0.015)


def test_people_with_their_backs_turned_show_few_hands(data, networks):
    frames = tracked(networks, frames_of(data / "hands" / "bystanders" / "walkers.mp4"))
    assert len(frames) > 1000
    assert np.mean([len(hands) for hands in frames]) <= 0.03


def test_a_bare_hand_at_three_metres_gives_a_starter_gesture(data, networks):
    # The clip is named as the image shows the turn, and gestures as the person sees it.
    clip = data / "hands" / "kersten" / "3m_clear_circle_clockwise.mp4"
    assert {one.label for one in replay(clip, "starter", marker="hand")} == {"circle_anticlockwise"}
