import importlib.util

import numpy as np
import pytest
from geometry_msgs.msg import PointStamped, PoseStamped, TransformStamped, WrenchStamped
from rclpy.qos import qos_profile_sensor_data
from ros_robot import Robot
from scipy.spatial.transform import Rotation
from streams import CENTRE, OPTICAL, START, drawn, rest, stamps_for, z_up

from trajsig_ros import msg
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.messages import header_from, point_from
from trajsig_ros.nodes.trajectory_buffer import TrajectoryBufferNode

HAS_TF = importlib.util.find_spec("tf2_ros") is not None


def test_a_best_effort_source_that_falls_silent_in_mid_stroke(robot):
    robot.start()
    robot.draw(drawn("8")[:-29], qos=qos_profile_sensor_data)
    robot.wait(lambda: robot.labels == ["8"])


def test_a_loop_gives_the_same_gestures_again(robot):
    robot.start()
    for _ in range(2):
        robot.draw(drawn("2", "5"), start=START)
    robot.wait(lambda: len(robot.gestures) == 4)
    assert len({gesture.id for gesture in robot.gestures}) == 4
    for gesture in robot.gestures:
        gesture.id = 0
    assert robot.gestures[:2] == robot.gestures[2:]


def test_zero_stamps_give_way_to_arrival_times(robot):
    robot.start()
    publisher = robot.output(PointStamped, "marker/position")
    for point in drawn("7", pause=0.8):
        publisher.publish(PointStamped(header=header_from(0, OPTICAL), point=point_from(point)))
        robot.settle(1 / 30)
    robot.says("trajectory_buffer", "arrival")
    robot.wait(lambda: robot.labels == ["7"])


def test_two_namespaces_run_side_by_side(robot):
    with Robot(robot.session, robot.namespace + "_b") as other:
        for one, label in ((robot, "2"), (other, "3")):
            one.start()
            one.draw(drawn(label))
        robot.wait(lambda: robot.gestures and other.gestures)
        assert (robot.labels, other.labels) == (["2"], ["3"])


def test_any_pose_topic_with_a_wrench_gives_twelve_channels(robot):
    strokes = robot.collect(msg.Trajectory, "trajectory")
    weights = {"orientation_weight": 0.1, "force_weight": 0.01, "torque_weight": 0.1}
    robot.create_publisher(PoseStamped, "tool", 10)  # one process may give a topic only one type
    robot.start(TrajectoryBufferNode, position_topic="tool", **weights)
    poses, wrenches = (
        robot.output(PoseStamped, "tool"),
        robot.output(WrenchStamped, "marker/wrench"),
    )
    points = drawn("2")
    for stamp, point in zip(stamps_for(points), points, strict=True):
        pose = PoseStamped(header=header_from(stamp, "tool"))
        pose.pose.position = point_from(point)
        poses.publish(pose)
        wrenches.publish(WrenchStamped(header=pose.header))
    robot.wait(lambda: strokes)
    assert (strokes[0].dimension, strokes[0].markers) == (12, 1)


def test_two_hands(robot):
    strokes = robot.collect(msg.Trajectory, "trajectory")
    robot.start(TrajectoryBufferNode, two_hands=True)
    robot.draw(drawn("2") + 0.3, topic="marker2/position", start=START)
    robot.draw(drawn("2"), start=START)
    robot.wait(lambda: strokes)
    hands = np.reshape(strokes[0].raw_points, (-1, strokes[0].markers, 3))
    assert np.allclose(hands[:, 1] - hands[:, 0], 0.3)


@pytest.mark.skipif(HAS_TF, reason="tf2_ros is installed")
def test_asking_for_tf_without_tf2_is_a_clear_error(robot):
    with pytest.raises(InputError, match="needs tf2_ros"):
        robot.start(TrajectoryBufferNode, fixed_frame="odom")


@pytest.mark.skipif(not HAS_TF, reason="needs tf2_ros")
def test_with_lagging_tf_a_turning_robot_sees_the_gesture_and_not_its_own_motion(robot):
    from tf2_ros import TransformBroadcaster

    robot.start(fixed_frame="odom", tf_timeout=5.0)
    broadcaster = TransformBroadcaster(robot)
    robot.settle()
    optical = Rotation.from_matrix(z_up(np.eye(3)).T)
    world = z_up(np.vstack([rest(CENTRE, 2), drawn("2", "3")]), bearing=2.0)
    cameras = [
        (
            Rotation.from_rotvec([0, 0, 2 + 0.3 * np.sin(i / 15)]) * optical,
            np.array([i / 900, 0, 0]),
        )
        for i in range(len(world))
    ]
    seen = [turn.inv().apply(point - at) for point, (turn, at) in zip(world, cameras, strict=True)]
    robot.draw(np.array(seen), start=START)
    for stamp, (turn, at) in zip(stamps_for(world), cameras, strict=True):
        edge = TransformStamped(header=header_from(stamp, "odom"), child_frame_id=OPTICAL)
        q, t = edge.transform.rotation, edge.transform.translation
        (q.x, q.y, q.z, q.w), (t.x, t.y, t.z) = turn.as_quat().tolist(), at.tolist()
        broadcaster.sendTransform(edge)
        robot.settle(0.003)
    robot.wait(lambda: len(robot.gestures) == 2)
    assert (robot.labels, robot.gestures[0].header.frame_id) == (["2", "3"], "odom")


@pytest.mark.skipif(not HAS_TF, reason="needs tf2_ros")
def test_missing_tf_is_reported_and_does_not_block(robot):
    robot.start(fixed_frame="odom")
    robot.draw(drawn("2"))
    robot.says("trajectory_buffer", "no transform")
    robot.wait(lambda: robot.labels == ["2"])
