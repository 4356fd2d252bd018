"""A bag's own transforms, offline."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from streams import CENTRE, OPTICAL, drawn, line, rest, stamps_for, z_up

from trajsig_ros.bags.transform_tree import MissingTransformError, TransformTree
from trajsig_ros.bags.types import message_types
from trajsig_ros.cli.main import main
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.scene_messages import START, point_messages

TO_OPTICAL = Rotation.from_matrix(z_up(np.eye(3)).T)


def make(kind, *fields):
    return message_types().types[kind.replace("/", "/msg/")](*fields)


def link(parent, child, stamp, turn, origin):
    header = make("std_msgs/Header", make("builtin_interfaces/Time", *divmod(stamp, 10**9)), parent)
    shift = make("geometry_msgs/Vector3", *map(float, origin))
    transform = make(
        "geometry_msgs/Transform", shift, make("geometry_msgs/Quaternion", *turn.as_quat())
    )
    return make("geometry_msgs/TransformStamped", header, child, transform)


def yaw(angle):
    return Rotation.from_rotvec([0, 0, angle])


def base_at(seconds):
    return yaw(2 + 0.3 * np.sin(2 * seconds)), np.array([seconds / 30, 0, 0])


def filmed_while_turning(world):
    """Odometry at 20 Hz and 0.1 s late, a fixed camera, and what that sees of the path."""
    times = np.arange(len(world)) / 30
    seen = [
        (turn * TO_OPTICAL).inv().apply(point - at)
        for point, (turn, at) in zip(world, map(base_at, times), strict=True)
    ]
    mount = link("base_link", OPTICAL, 0, TO_OPTICAL, [0, 0, 0])
    messages = [("/tf_static", START, make("tf2_msgs/TFMessage", [mount]))]
    for stamp in stamps_for(range(len(world)), rate=20, start=START):
        moved = link("odom", "base_link", stamp, *base_at((stamp - START) / 1e9))
        messages.append(("/tf", stamp + 10**8, make("tf2_msgs/TFMessage", [moved])))
    return sorted([*messages, *point_messages(times, np.array(seen))], key=lambda one: one[1])


def replayed(path, capsys, *options):
    status = main(["replay", str(path), "--library", "starter", "--json", *options])
    printed = capsys.readouterr()
    return status, [json.loads(one) for one in printed.out.splitlines()], printed.err


@pytest.mark.parametrize(("name", "storage"), [("b", "mcap"), ("b", "sqlite3"), ("b.bag", "ros1")])
def test_a_turning_robot_sees_the_gestures_and_not_its_own_motion(tmp_path, capsys, name, storage):
    world = z_up(np.vstack([rest(CENTRE, 4), drawn("swipe_left", "wave")]), bearing=2.0)
    write_bag(tmp_path / name, filmed_while_turning(world), storage)
    status, gestures, said = replayed(tmp_path / name, capsys, "--fixed-frame", "odom")
    assert [(g["label"], g["frame"]) for g in gestures] == [
        ("swipe_left", "odom"),
        ("wave", "odom"),
    ]
    assert (status, "no transform" in said) == (0, False)


def test_missing_transforms_are_named(tmp_path, capsys):
    points = line(CENTRE, CENTRE + 0.1, 1)
    write_bag(tmp_path / "some", filmed_while_turning(z_up(points)))
    write_bag(tmp_path / "none", point_messages(np.arange(len(points)) / 30, points))
    assert "to 'map'" in replayed(tmp_path / "some", capsys, "--fixed-frame", "map")[2]
    status, _, said = replayed(tmp_path / "none", capsys, "--fixed-frame", "odom")
    assert (status, "has neither" in said) == (1, True)


@given(st.integers(0, 10**6), st.integers(0, 5), st.integers(0, 5))
def test_any_two_frames_of_a_tree_are_related_as_their_matrices_are(seed, fixed, frame):
    rng, tree, in_root = np.random.default_rng(seed), TransformTree(), [np.eye(4)]
    for child in range(1, 6):
        parent, turn, origin = rng.integers(child), yaw(rng.normal()) * TO_OPTICAL, rng.random(3)
        tree.add(link(f"/f{parent}", f"f{child}", 7, turn, origin), static=child % 2 == 0)
        in_root.append(in_root[parent] @ np.r_[np.c_[turn.as_matrix(), origin], [[0, 0, 0, 1]]])
    expected = np.linalg.inv(in_root[fixed]) @ in_root[frame] @ [1, 2, 3, 1]
    assert np.allclose(tree.pose_in(f"f{fixed}", f"f{frame}", 7).moved([1, 2, 3]), expected[:3])


def test_a_pose_is_interpolated_the_short_way_and_never_extrapolated():
    tree = TransformTree()
    tree.add(link("odom", "base", 200, yaw(-3.0), [4, 0, 0]), static=False)
    tree.add(link("odom", "base", 100, yaw(3.0), [0, 0, 0]), static=False)
    tree.add(link("odom", "base", 150, yaw(0), [np.nan, 0, 0]), static=False)
    assert np.allclose(tree.pose_in("odom", "base", 150).moved([1, 0, 0]), [1, 0, 0])
    for stamp in (99, 201):
        with pytest.raises(MissingTransformError, match="at that time"):
            tree.pose_in("odom", "base", stamp)


def test_frames_that_form_a_loop_are_named():
    tree = TransformTree()
    for parent, child in ("ab", "ba"):
        tree.add(link(parent, child, 0, yaw(0), [0, 0, 0]), static=True)
    with pytest.raises(MissingTransformError, match="loop"):
        tree.pose_in("odom", "a", 0)
