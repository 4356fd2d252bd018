"""Left is the person's left, whatever the source."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from streams import CENTRE, commands_fired, drawn, line, observations, rest, z_up

from trajsig_ros.cli.main import main
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.scene_messages import point_messages
from trajsig_ros.errors import InputError
from trajsig_ros.settings.buffer import AxesSettings
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.transforms import MissingTransformError, Pose, Transformer
from trajsig_ros.trajectory.axes_check import axes_settings
from trajsig_ros.trajectory.orientation import turned_points, unmirrored, view_of

LABELS = ["swipe_left", "circle_clockwise"]
RIGHT_UP_FORWARD = -np.eye(3)
TO_OPTICAL = Rotation.from_matrix(z_up(np.eye(3)).T)
SIGNED_AXES = st.tuples(st.permutations(range(3)), st.tuples(*[st.sampled_from([-1, 1])] * 3))


def rolled(points, degrees):
    return Rotation.from_euler("z", degrees, degrees=True).apply(points)


def from_tracker(points, frame):
    return [one._replace(optical=True) for one in observations(points, frame=frame)]


@pytest.mark.parametrize("frame", ["rgb_camera_link", "camera_link", "default_cam", "map", ""])
def test_what_our_trackers_give_is_optical_whatever_its_frame_is_called(frame):
    assert commands_fired(from_tracker(drawn(*LABELS), frame)) == LABELS


@pytest.mark.parametrize("frame", ["world", "optitrack", "leap", ""])
def test_a_frame_that_does_not_give_its_axes_is_refused_with_the_setting(frame):
    with pytest.raises(InputError, match=r"frame_axes.*y_up"):
        commands_fired(observations(drawn(*LABELS), frame=frame))


@pytest.mark.parametrize("bearing", [0, 2.0, -1.2])
def test_y_up_on_any_side_of_the_robot(bearing):
    forward, left, up = z_up(drawn(*LABELS), bearing).T
    seen = observations(np.c_[forward + 3, up, -left - 1], frame="world")
    assert commands_fired(seen, frame_axes="y_up", robot_x=3, robot_z=-1) == LABELS


@pytest.mark.parametrize("axes", ["y_up", "right,up,back"])
def test_a_leap_motion(axes):
    points = (drawn(*LABELS) - CENTRE) * [-0.5, -0.5, 0.5] + [0.1, 0.2, 0]
    assert commands_fired(observations(points, frame="leap"), frame_axes=axes) == LABELS


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize(("roll", "mirrored"), [(180, False), (90, False), (0, True), (270, True)])
def test_roll_and_mirroring_are_found_and_undone(roll, mirrored, flat):
    def filmed(points):
        return (rolled(points, roll) * [-1 if mirrored else 1, 1, 1])[:, : 3 - flat]

    found = axes_settings(filmed(RIGHT_UP_FORWARD[: 3 - flat]), np.eye(3))
    assert found == {"roll": roll, "mirrored": mirrored}
    assert commands_fired(observations(filmed(drawn(*LABELS))), **found) == LABELS


@given(axes=SIGNED_AXES, seed=st.integers(0, 1000))
def test_three_rough_moves_give_any_sources_axes(axes, seed):
    order, signs = axes
    rough = RIGHT_UP_FORWARD + np.random.default_rng(seed).uniform(-0.2, 0.2, (3, 3))
    settings = AxesSettings(**axes_settings(rough[:, order] * signs, None))
    view = view_of(CENTRE, "mocap", settings)
    exact = unmirrored(RIGHT_UP_FORWARD[:, order] * signs, settings)
    assert np.allclose(turned_points(exact, view), RIGHT_UP_FORWARD)
    assert np.linalg.det(view) == pytest.approx(1)


def test_the_axes_command_reads_a_recording(tmp_path, capsys):
    corners = np.cumsum([[0, 0.2, 0], *(0.3 * np.eye(3) * [1, 1, -1])], axis=0)
    moves = [part for a, b in pairwise(corners) for part in (line(a, b, 1), rest(b, 1.5))]
    points = np.vstack([rest(corners[0], 1), *moves])
    write_bag(tmp_path / "bag", point_messages(np.arange(len(points)) / 30, points, frame="leap"))
    assert main(["axes", str(tmp_path / "bag")]) == 0
    assert capsys.readouterr().out == "Use --frame-axes right,up,back\n"


def test_bad_axes_and_bad_moves_are_named():
    with pytest.raises(InputError, match="different lines"):
        AxesSettings(frame_axes="left,right,up")
    with pytest.raises(InputError, match="right angles"):
        axes_settings([np.array([1.0, 0]), np.array([-1.0, 0.1])], None)


def transformed(seen, turn, **settings):
    def pose_in(parent, frame, stamp):
        if parent not in ("base_link", "odom"):
            raise MissingTransformError(parent)
        return Pose(turn, np.zeros(3))

    tf = Transformer(Config.of(settings), pose_in)
    return [tf.in_fixed_frame(one) if settings else tf.with_gravity(one, 0) for one in seen]


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("roll", [90, 180, -90])
def test_tf_gives_a_cameras_roll(roll, flat):
    seen = observations(rolled(drawn(*LABELS), roll)[:, : 3 - flat])
    mount = TO_OPTICAL * Rotation.from_euler("z", -roll, degrees=True)
    assert commands_fired(transformed(seen, mount)) == LABELS


@pytest.mark.parametrize("settings", [{}, {"fixed_frame": "odom"}])
@pytest.mark.parametrize(
    ("frame", "mount"),
    [("camera_link", Rotation.identity()), ("rgb_camera_link", TO_OPTICAL), ("cam", TO_OPTICAL)],
    ids=["gazebo", "azure_kinect", "plain name"],
)
def test_tf_is_read_by_the_axes_that_the_frame_really_has(frame, mount, settings):
    yaw = Rotation.from_euler("z", 2.0)
    seen = transformed(from_tracker(drawn(*LABELS), frame), yaw * mount, **settings)
    assert commands_fired(seen) == LABELS


@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_shoulders_make_gestures_relative_to_a_body_that_walks_or_stands_side_on(degrees):
    hand, turn = drawn(*LABELS) - CENTRE + [0, 0, -0.4], Rotation.from_euler("y", degrees, True)
    walk = 2 * CENTRE + np.outer(np.arange(len(hand)) / 30 - 2, [-0.8, 0, 0])
    shoulders = turn.apply([[0.2, 0, 0], [-0.2, 0, 0]])
    seen = observations(turn.apply(hand) + walk)
    seen = [one._replace(shoulders=shoulders + at) for one, at in zip(seen, walk, strict=True)]
    assert commands_fired(seen) == LABELS
