import numpy as np
import pytest
from rcl_interfaces.srv import DescribeParameters
from ros_robot import trajectory
from scipy.spatial.transform import Rotation
from std_srvs.srv import SetBool, Trigger
from streams import drawn
from visualization_msgs.msg import MarkerArray

from trajsig_ros import msg, srv
from trajsig_ros.nodes.descriptor import DescriptorNode
from trajsig_ros.nodes.recognizer import RecognizerNode
from trajsig_ros.nodes.trajectory_buffer import TrajectoryBufferNode
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.trajectory.stroke import stroke_from


def bare(label):
    return drawn(label, pause=0.04)


def test_classify_answers_and_publishes_nothing(robot):
    robot.start()
    for points in (bare("5"), bare("5")[:, :2]):
        result = robot.call(srv.Classify, "classify", trajectory=trajectory(points)).result
        assert (result.label, result.accepted, result.labels[0]) == ("5", True, "5")
        assert len(result.labels) == len(result.scores) == 10
    robot.settle()
    assert robot.gestures == robot.rejected == []


def test_classify_cleans_a_stroke_once(robot):
    strokes = robot.collect(msg.Trajectory, "trajectory")
    robot.start(mode="pauses")
    robot.draw(drawn("5"))
    robot.wait(lambda: strokes and robot.gestures)
    (cut,) = strokes
    raw = msg.Trajectory(header=cut.header, dimension=3, points=cut.raw_points, times=cut.raw_times)
    assert cut.points != cut.raw_points
    first, second = (robot.call(srv.Classify, "classify", trajectory=t).result for t in (cut, raw))
    assert list(first.scores) == pytest.approx(list(second.scores))


def test_malformed_calls_and_messages_are_refused_and_the_stream_goes_on(robot):
    robot.start()
    bad = {
        "dimension 0": msg.Trajectory(),
        "dimension 3": msg.Trajectory(dimension=3, points=[1.0] * 16),
        "NaN": trajectory(np.full((9, 3), np.nan)),
        "one a point": trajectory(bare("5"), times=[0.0, 1.0]),
        "100000 points": trajectory(np.zeros((100_001, 2))),
        "rotation": trajectory(bare("5"), view=[1.0]),
    }
    for cause, stroke in bad.items():
        result = robot.call(srv.Classify, "classify", trajectory=stroke).result
        assert not result.accepted
        assert cause in result.reason
    robot.output(msg.Trajectory, "trajectory").publish(bad["NaN"])
    robot.output(msg.Sample, "trajectory/stream").publish(msg.Sample())
    robot.draw(np.vstack([np.full((3, 3), np.inf), drawn("2")]))
    robot.wait(lambda: robot.gestures)
    assert (robot.labels, robot.reasons) == (["2"], ["invalid"])
    assert "NaN" in robot.rejected[0].reason


@pytest.mark.parametrize("method", ["signature", "curvature_tree", "fourier"])
def test_the_papers_methods_know_a_turned_copy_through_topics_and_service(robot, tmp_path, method):
    file = LibraryFile(tmp_path / "gestures.jsonl")
    file.add(Example(label, stroke_from(bare(label))) for label in "238")
    robot.start(method=method, library=str(file.path))
    turned = 1.7 * Rotation.from_rotvec([1, 2, 0.5]).apply(bare("3")) + 4
    assert robot.call(srv.Classify, "classify", trajectory=trajectory(turned)).result.label == "3"
    robot.output(msg.Trajectory, "trajectory").publish(trajectory(turned))
    robot.wait(lambda: robot.gestures)
    assert robot.labels == ["3"]


def test_nodes_set_to_different_methods_say_so(robot):
    robot.start(DescriptorNode, method="signature")
    robot.start(RecognizerNode, TrajectoryBufferNode, mode="pauses")
    robot.draw(drawn("2"))
    assert "signature" in robot.says("recognizer", "aligned")
    assert (robot.labels, robot.reasons) == ([], ["method"])


def test_muting_clears_the_open_stroke(robot):
    robot.start()
    points = drawn("2", "3", "5")
    within_three = len(drawn("2")) + 20
    assert robot.call(SetBool, "mute", data=True).success
    robot.draw(points[:within_three])
    robot.settle()
    robot.call(SetBool, "mute", data=False)
    robot.draw(points[within_three:])
    robot.wait(lambda: robot.gestures)
    assert (robot.labels, robot.reasons) == (["5"], ["muted", "muted"])


def test_the_labels_that_may_fire_change_while_running(robot):
    robot.start()
    assert robot.set("recognizer", "labels", [3]).successful
    robot.draw(drawn("2", "3"))
    robot.wait(lambda: robot.gestures)
    assert (robot.labels, robot.reasons) == (["3"], ["disabled"])
    assert not robot.set("recognizer", "max_age", -1).successful
    assert not robot.set("recognizer", "method", "fourier").successful


def test_old_stamps_on_the_nodes_own_clock_are_stale(robot):
    robot.start()
    robot.draw(drawn("2"), start=robot.get_clock().now().nanoseconds - 30 * 10**9)
    robot.wait(lambda: robot.rejected)
    assert (robot.labels, robot.reasons) == ([], ["stale"])


def test_progress_and_rviz_markers_come_while_a_gesture_is_drawn(robot):
    early = robot.collect(msg.GestureResult, "gesture/progress")
    shown = robot.collect(MarkerArray, "markers")
    robot.start()
    robot.settle()
    robot.draw(drawn("8"))
    robot.wait(lambda: {m.ns for one in shown for m in one.markers} == {"trail", "gesture"})
    assert any(guess.label == "8" and guess.progress < 0.9 for guess in early)
    assert not any(guess.accepted for guess in early)
    assert [m.text for one in shown for m in one.markers if m.text] == ["8"]


def test_parameters_are_described_and_the_view_can_be_read_and_reset(robot):
    robot.start()
    asked = robot.call(DescribeParameters, "trajectory_buffer/describe_parameters", names=["pause"])
    assert "Seconds" in asked.descriptors[0].description
    assert asked.descriptors[0].floating_point_range[0].from_value == 0.1
    assert robot.call(Trigger, "reset_view").success
    assert np.allclose(robot.call(srv.ListGestures, "list_gestures").view, np.eye(3).ravel())
