"""What may fire, and what the recognizer says about it."""

import signal

import numpy as np
import pytest
from rclpy.qos import QoSProfile
from ros_robot import trajectory
from std_srvs.srv import SetBool
from streams import CENTRE, OPTICAL, drawn, observations, rest

from trajsig_ros import msg, srv
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.descriptor import DescriptorNode
from trajsig_ros.nodes.recognizer import RecognizerNode
from trajsig_ros.nodes.support.messages import LATCHED, header_from, tracks_message
from trajsig_ros.nodes.trajectory_buffer import TrajectoryBufferNode
from trajsig_ros.reasons import Reason


def states_of(robot):
    states = []
    robot.create_subscription(msg.State, "state", states.append, LATCHED)
    return states


def show(robot, *paths, frame="camera_link"):
    """Publish paths as the tracks of one camera; NaN is a frame in which nothing is seen."""
    publisher = robot.output(msg.Tracks, "tracks")
    tracks = [observations(path, frame=frame, start=robot.stamp) for path in paths]
    for frame_of in zip(*tracks, strict=False):
        seen = [one._replace(track=n, optical=True) for n, one in enumerate(frame_of, start=7)]
        publisher.publish(tracks_message(seen))
        robot.stamp = seen[0].stamp + 33_333_333
        robot.session.spin(seconds=0.003)


def test_the_messages_constants_are_the_reasons():
    assert all(getattr(msg.GestureResult, reason.name) == reason for reason in Reason)


def test_the_state_follows_input_wake_gesture_and_mute(robot):
    states = states_of(robot)
    robot.start(wake_gesture="8")

    def until(text, points):
        for _ in range(100):
            if states and states[-1].text == text:
                return states[-1]
            show(robot, points)
            robot.settle(0.05)
        raise AssertionError(states[-1:])

    nothing, still = np.full((3, 3), np.nan), rest(CENTRE, 0.1)
    assert not until("no input", nothing[:0]).hears_stop
    assert until("searching", nothing).hears_stop
    assert list(until("asleep", still).track_ids) == [7]
    points = drawn("8")
    show(robot, points)
    assert until("listening", rest(points[-1], 0.1)).controller == 7
    robot.call(SetBool, "mute", data=True)
    assert until("muted", nothing).hears_stop
    robot.wait(lambda: not states[-1].hears_stop)


def test_each_result_says_whose_it_is(robot):
    robot.start(labels="2")
    show(robot, drawn("2", pause=2), drawn("3", pause=2) + np.array([1, 0, 0]))
    robot.wait(lambda: robot.gestures and robot.rejected)
    (accepted,), (refused,) = robot.gestures, robot.rejected
    assert (accepted.track_id, accepted.label, accepted.reason_code) == (7, "2", accepted.NONE)
    assert (refused.track_id, refused.reason_code) == (8, refused.DISABLED)
    assert 0 < accepted.id != refused.id


def test_only_a_stop_is_heard_while_busy_or_muted(robot):
    robot.start()
    commander = robot.output(msg.Activity, "activity", LATCHED)
    commander.publish(msg.Activity(busy=True, stop_labels=["3"]))
    robot.settle()
    robot.draw(drawn("2", "3"))
    robot.wait(lambda: robot.gestures)
    robot.destroy_publisher(commander)
    robot.call(SetBool, "mute", data=True)
    robot.draw(drawn("5", "3"))
    robot.wait(lambda: len(robot.gestures) == 2)
    robot.call(SetBool, "mute", data=False)
    robot.draw(drawn("8"))
    robot.wait(lambda: len(robot.gestures) == 3)
    assert (robot.labels, robot.reasons) == (["3", "3", "8"], ["busy", "muted"])


def test_a_wake_gesture_that_is_set_after_a_gesture_finds_the_robot_asleep(robot):
    robot.start()
    robot.draw(drawn("2"))
    robot.wait(lambda: robot.gestures)
    assert robot.set("recognizer", "wake_gesture", "8").successful
    robot.draw(drawn("3"))
    robot.wait(lambda: robot.rejected)
    assert (robot.labels, robot.reasons) == (["2"], ["asleep"])


def test_a_label_that_is_not_in_the_library_is_refused(robot):
    robot.start(library="starter")
    assert "did you mean 'wave'" in robot.set("recognizer", "wake_gesture", "wav").reason
    with pytest.raises(InputError, match="did you mean 'swipe_left'"):
        robot.start(RecognizerNode, library="starter", labels="swipe-left")


def test_sensitivity_changes_while_running(robot):
    robot.start()
    stroke = trajectory(drawn("2", pause=0.04))
    assert robot.call(srv.Classify, "classify", trajectory=stroke).result.accepted
    assert robot.set("recognizer", "sensitivity", 0.0).successful
    assert not robot.call(srv.Classify, "classify", trajectory=stroke).result.accepted


def test_mute_and_labels_outlast_a_crash_but_not_a_deliberate_end(robot):
    states = states_of(robot)
    robot.start(DescriptorNode, TrajectoryBufferNode)

    def respawned(old=None, number=signal.SIGKILL):
        if old:
            old.send_signal(number)
            old.wait()
        new = robot.spawn_node("recognizer", library="digits")
        robot.await_nodes("recognizer")
        states.clear()
        robot.wait(lambda: states)
        return new

    process = respawned()
    assert robot.set("recognizer", "labels", ["3"]).successful
    robot.call(SetBool, "mute", data=True)
    process = respawned(process)
    assert states[-1].text == "muted"
    robot.call(SetBool, "mute", data=False)
    for _ in range(20):  # until DDS has connected the buffer to the new process
        robot.draw(drawn("2", "3"))
        if robot.session.spin(lambda: robot.gestures and robot.rejected, 1):
            break
    assert (set(robot.labels), set(robot.reasons)) == ({"3"}, {"disabled"})
    robot.call(SetBool, "mute", data=True)
    respawned(process, signal.SIGINT)
    assert states[-1].text == "no input"


def test_a_burst_of_calls_is_answered_whole(robot):
    robot.start()
    client = robot.create_client(srv.Classify, "classify", qos_profile=QoSProfile(depth=100))
    robot.wait(client.service_is_ready)
    robot.settle()
    request = srv.Classify.Request(trajectory=trajectory(drawn("2", pause=0.04)))
    answers = [client.call_async(request) for _ in range(60)]
    robot.wait(lambda: all(answer.done() for answer in answers))
    assert {answer.result().result.label for answer in answers} == {"2"}


def test_unknown_axes_are_refused_in_public(robot):
    robot.start()
    robot.draw(drawn("2"), frame="optitrack")
    robot.says("recognizer", "frame_axes")
    assert (robot.labels, robot.reasons) == ([], ["invalid"])


@pytest.mark.parametrize("view", [np.diag([-1.0, 1, 1]), np.outer([1.0, 1, 1], [1, 0, 0])])
def test_a_view_that_is_no_rotation_is_named(robot, view):
    robot.start()
    stroke = trajectory(drawn("3", pause=0.04), view=view.ravel().tolist())
    assert "rotation" in robot.call(srv.Classify, "classify", trajectory=stroke).result.reason


def test_samples_that_change_dimension_do_no_harm(robot, capfd):
    robot.start()
    stream = robot.output(msg.Sample, "trajectory/stream")
    for index, size in enumerate((3, 3, 2, 6, 3)):
        place = {"header": header_from(robot.stamp - 10**9 + index * 10**7, OPTICAL), "track_id": 1}
        view = np.eye(3).ravel().tolist()
        stream.publish(msg.Sample(**place, dimension=size, point=[0.1] * size, view=view))
    robot.says("recognizer", "shape")
    robot.draw(drawn("2"))
    robot.wait(lambda: robot.labels == ["2"])
    assert "Traceback" not in capfd.readouterr().err
