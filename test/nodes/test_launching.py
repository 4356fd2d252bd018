"""Settings on their way from a launch to a node. Those that need `ros2 launch` skip without it."""

import shutil
import subprocess

import numpy as np
import pytest
from geometry_msgs.msg import PointStamped
from hypothesis import example, given
from hypothesis import strategies as st
from rclpy.node import Node
from rclpy.serialization import serialize_message
from ros_robot import STARTUP
from stand_ins import DOCK, STOP, StandIns, actions_file
from std_msgs.msg import String
from streams import drawn

from trajsig_ros.bags.recorded_run import SETTINGS_TOPIC, settings_text
from trajsig_ros.bags.types import cdr_from
from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.scene_messages import point_messages
from trajsig_ros.msg import CameraMotion
from trajsig_ros.nodes.clients.recorder import bag_file
from trajsig_ros.nodes.clients.remote import Remote
from trajsig_ros.nodes.support.compose import node_class, node_names, parameter_arguments
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import NODES

LABELS = st.text(min_size=1, max_size=12).filter(lambda label: "\0" not in label)
needs_launch = pytest.mark.skipif(not shutil.which("ros2"), reason="needs ros2 launch")


@given(st.lists(LABELS, min_size=1, max_size=3), LABELS)
@example(["x", "y", "z"], "n")
@example(["1e3", "010", "null", "a, b", "[", "\x85\x7f\u2028 ", "手👋"], "On")
def test_labels_reach_a_node_as_text(session, labels, wake):
    config = Config.of({"labels": labels, "wake_gesture": wake, "max_age": 1e-5})
    arguments = ["--ros-args", *parameter_arguments(config, "recognizer")]
    options = {"start_parameter_services": False, "enable_rosout": False}
    node = Node(
        "heard", cli_args=arguments, automatically_declare_parameters_from_overrides=True, **options
    )
    heard = [node.get_parameter(name).value for name in ("labels", "wake_gesture", "max_age")]
    node.destroy_node()
    assert heard == [labels, wake, 1e-5]


def test_the_optional_nodes_start_only_when_asked_for():
    usual = node_names(Config())
    assert usual == ["recognizer", "descriptor", "trajectory_buffer", "marker_tracker"]
    every = node_names(Config.of({"actions": "a", "web": True, "video": "0", "marker": "hand"}))
    assert every == ["commander", "web_page", *usual[:3], "hand_tracker", "video_camera"]


def launch(robot, name, *arguments):
    command = "ros2", "launch", "trajsig_ros", name, f"namespace:={robot.namespace}", *arguments
    return robot.spawn(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


@needs_launch
def test_a_launch_keeps_labels_as_text_and_starts_the_commander(robot, tmp_path):
    file, digits = LibraryFile(tmp_path / "gestures.jsonl"), open_library("digits").by_label()
    file.add(Example(new, digits[old][0].stroke) for new, old in zip("xyzn", "2345", strict=True))
    world, actions = StandIns(robot), actions_file(tmp_path, {"y": DOCK, "z": STOP})
    given = f"library:={file.path}", "labels:=x,y,z", "wake_gesture:=n", f"actions:={actions}"
    process = launch(robot, "points.launch.py", *given)
    try:
        robot.wait(lambda: "recognizer" in robot.health and world.activities, STARTUP)
        remote = Remote(robot.session, robot.namespace)
        robot.local.append(remote)
        values = remote.parameters_of("recognizer", ["labels", "wake_gesture"])
    finally:
        status, _ = robot.interrupt(process)
    assert values == {"labels": ["x", "y", "z"], "wake_gesture": "n"}
    assert (status, world.activities[0].stop_labels) == (0, ["z"])


@needs_launch
def test_the_replay_launch_plays_a_recorded_run_with_its_settings(robot, tmp_path):
    config = Config.of({"library": "digits", "mirrored": True})
    with bag_file(tmp_path / "take.mcap") as bag:
        bag.write(SETTINGS_TOPIC, String, serialize_message(String(data=settings_text(config))))
        points = drawn("2") * (-1, 1, 1)
        for _, _, point in point_messages(np.arange(len(points)) / 30, points):
            bag.write("/a/marker/position", PointStamped, cdr_from(point))
        bag.write("/a/marker/camera_motion", CameraMotion, serialize_message(CameraMotion()))
    motions = robot.collect(CameraMotion, "marker/camera_motion")
    process = launch(robot, "replay.launch.py", f"bag:={tmp_path / 'take.mcap'}")
    robot.wait(lambda: process.poll() is not None, STARTUP)
    assert (robot.labels, len(motions)) == (["2"], 1), process.communicate(timeout=5)[0]


@needs_launch
@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("points.launch.py", ["wake_gesture:=wav"], "did you mean 'wave'"),
        ("points.launch.py", ["actions:=missing.yaml"], "cannot read missing.yaml"),
        ("camera.launch.py", ["actions:=a.yaml", "video:=a.mp4"], "act_on_video:=true"),
        ("replay.launch.py", ["actions:=a.yaml", "bag:=a.mcap"], "a replay never commands"),
    ],
)
def test_a_launch_ends_on_settings_that_a_node_would_refuse(robot, name, arguments, cause):
    process = launch(robot, name, "library:=starter", *arguments)
    assert cause in process.communicate(timeout=STARTUP)[0]
    assert process.returncode


@pytest.mark.parametrize("name", NODES)
def test_each_node_s_class_has_the_name_that_a_run_looks_for(name):
    assert name == node_class(name).NAME
