import numpy as np
import pytest
import tracker_messages as make
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from tracker_messages import OPTICAL, START

from trajsig_ros.errors import InputError
from trajsig_ros.sources.points import PointSource

HAND = np.arange(63.0).reshape(21, 3)
BODY = np.arange(96.0).reshape(32, 3)


def seen(message, **settings):
    return PointSource(**settings).push(message, 0)


@pytest.mark.parametrize("kind", make.ONE_POINT)
def test_each_type_gives_its_point_and_nan_is_lost(kind):
    points = PointSource()
    (one,) = points.push(make.ONE_POINT[kind](START, (1, 2, 3)), 0)
    assert (one.stamp, one.frame, one.track, one.position.tolist()) == (
        START,
        OPTICAL,
        1,
        [1, 2, 3],
    )
    (lost,) = points.push(make.ONE_POINT[kind](START + 1, (1, np.nan, 3)), 0)
    assert lost.position is None
    assert not points.push(make.ONE_POINT[kind](START, (1, 2, 3)), 0)
    assert points.dropped == 1


def test_21_points_are_a_hand_and_42_are_two():
    one, two = seen(make.pose_array(START, [*HAND, *(HAND + 1)]))
    assert (one.track, two.track) == (1, 2)
    assert np.array_equal([one.position, two.position], [HAND, HAND + 1])
    listed = make.marker(START, (1, 1, 1), type=7, points=[make.xyz(p) for p in HAND])
    assert np.array_equal(seen(make.markers(listed))[0].position, HAND + 1)


@pytest.mark.parametrize("point", ["8", "index_finger_tip"])
def test_point_takes_one_landmark_of_a_hand(point):
    for message in (make.pose_array(START, HAND), make.tracks(START, {4: HAND})):
        assert seen(message, point=point)[0].position.tolist() == HAND[8].tolist()


def test_several_points_are_refused_with_the_choices():
    named = [make.marker(START, HAND[i], ns=name) for i, name in enumerate(["wand", "cup"])]
    with pytest.raises(InputError, match="--point among wand, cup"):
        seen(make.markers(*named))
    assert seen(make.markers(*named), point="cup")[0].position.tolist() == HAND[1].tolist()
    both = seen(make.markers(*named), point="cup,wand")
    assert [(one.track, one.marker, one.position[0]) for one in both] == [(1, 0, 3), (1, 1, 0)]
    points = PointSource(point="spoon")
    assert points.push(make.markers(*named), 0)[0].position is None
    assert "'spoon'" in points.point_notice
    assert "wand, cup" in points.point_notice


def test_each_wrist_of_each_azure_body_is_a_track_that_keeps_its_number():
    points = PointSource()
    first = points.push(make.azure_bodies(START, {3: BODY, 7: BODY + 100}), 0)
    assert [one.position[0] for one in first] == [21, 42, 121, 142]
    assert np.array_equal(first[3].shoulders, BODY[[5, 12]] + 100)
    later = points.push(make.azure_bodies(START + 1, {7: BODY}), 0)
    assert [one.track for one in later] == [one.track for one in first[2:]] == [3, 4]


@pytest.mark.parametrize("point", ["right_wrist", "WRIST_RIGHT", "r_wrist", "14", "3:wrist_right"])
def test_a_joint_answers_to_any_spelling(point):
    (one,) = seen(make.azure_bodies(START, {3: BODY}), point=point)
    assert np.array_equal([one.position, *one.shoulders], BODY[[14, 5, 12]])


def test_a_skeleton_is_in_image_widths_and_its_unseen_joints_are_left_out():
    message = make.skeleton(START, {2: (0.4, 0.5), 5: (0.6, 0.5), 4: (0.25, 0.1)})
    points = PointSource()
    (one,), (other,) = (points.push(message, 0, topic) for topic in ("/ann", "/bo"))
    assert one.position == pytest.approx([-0.25, -0.3])
    assert one.shoulders[:, 0] == pytest.approx([0.1, -0.1])
    assert one.track != other.track


@given(st.integers(0, 10**6))
def test_a_frame_deep_in_tf_is_given_in_the_cameras_frame(seed):
    random = np.random.default_rng(seed)
    turns, shifts = Rotation.random(3, seed), random.normal(size=(3, 3))
    names = [OPTICAL, "arm", "palm", "tip"]
    links = [
        make.transform(START, names[i + 1], shifts[i], names[i], turns[i].as_quat())
        for i in range(3)
    ]
    points = PointSource(point="tip")
    mount = make.transform(0, OPTICAL, (1, 1, 1), "base_link")
    assert not points.push(make.tf(links[2], mount), 0, "/tf_static")
    (one,) = points.push(make.tf(links[1], links[0]), 0, "/tf")
    assert one.frame == OPTICAL
    assert one.position == pytest.approx(
        shifts[0] + turns[0].apply(shifts[1] + turns[1].apply(shifts[2]))
    )
    turn = Rotation.from_quat(one.orientation)
    assert (turn.inv() * turns[0] * turns[1] * turns[2]).magnitude() < 1e-9
    assert not points.push(make.tf(make.transform(START + 1, "other", (0, 0, 0))), 0, "/tf")


def test_tf_follows_the_wrists_of_bodies_and_forgets_those_that_left():
    points = PointSource(point="right_wrist")
    for number in range(400):
        parts = {"l_shoulder": (1, 0, 2), "r_shoulder": (-1, 0, 2), "r_wrist": (number, 0, 2)}
        links = [make.transform(START + number, f"{n}_b{number}", p) for n, p in parts.items()]
        (one,) = points.push(make.tf(*links), 0, "/tf")
        assert (one.track, one.position[0], one.shoulders[0, 0]) == (number + 1, number, 1)


def test_tf_is_refused_when_several_frames_move_or_only_the_robot():
    with pytest.raises(InputError, match="wand, cup"):
        seen(make.tf(*(make.transform(START, name, (0, 0, 1)) for name in ("wand", "cup"))))
    points = PointSource()
    assert not points.push(make.tf(make.transform(START, "base_link", (0, 0, 1), "odom")), 0)
    assert "--point among base_link" in points.point_notice


def test_tracks_keep_their_ids_and_a_malformed_one_is_an_error():
    point, hand = seen(make.tracks(START, {5: (0.1, 0.2), 9: HAND}))
    assert (point.track, point.optical, point.confidence) == (5, True, 0.5)
    assert (hand.track, hand.position.shape) == (9, (21, 3))
    assert seen(make.tracks(START, {}))[0].position is None
    with pytest.raises(InputError, match="15 values"):
        seen(make.tracks(START, {1: HAND[:5]}))


def test_markers_that_come_one_a_message_with_one_stamp_are_kept_apart():
    points = PointSource("2")
    found = [points.push(make.marker(START, HAND[i], id=i), 0)[0].position for i in range(3)]
    assert [None if one is None else one[0] for one in found] == [None, None, HAND[2, 0]]
