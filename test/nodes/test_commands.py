"""The commands that speak ROS."""

import itertools
import re
import subprocess

import numpy as np
from geometry_msgs.msg import PointStamped, Twist
from ros_robot import STARTUP, executable
from streams import CENTRE, drawn, rest

from trajsig_ros.bags.types import message_types
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import START, point_messages, scene_messages
from trajsig_ros.nodes.support.environment import keep_to_this_machine
from trajsig_ros.nodes.support.subscriptions import type_named

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_the_demo_prints_what_was_drawn(robot):
    demo = robot.spawn(executable("trajsig"), "demo", "4", "5", **PIPES)
    printed, said = demo.communicate(timeout=STARTUP)
    assert [line.split()[1] for line in printed.splitlines()] == ["4", "5"], said
    assert demo.returncode == 0


def test_the_demo_drives_its_own_base_and_no_other(robot):
    heard = robot.collect(Twist, "/cmd_vel")
    demo = robot.spawn(executable("trajsig"), "demo", "--source", "mono", **PIPES)
    robot.wait(lambda: demo.poll() is not None, STARTUP)
    printed, said = demo.communicate(timeout=5)
    assert (demo.returncode, len(printed.splitlines()), heard) == (0, 5, []), printed + said
    assert float(re.search(r"simulated base ([\d.]+) m", said)[1]) > 1


def test_the_demo_ends_cleanly_on_ctrl_c(robot):
    demo = robot.spawn(executable("trajsig"), "demo", **PIPES)
    assert demo.stdout.readline().startswith("gesture")
    status, said = robot.interrupt(demo)
    assert (status, "Traceback" in said) == (130, False), said


def test_the_demo_leaves_the_users_domain_and_network():
    for domain in map(str, range(102)):
        environment = {"ROS_DOMAIN_ID": domain, "ROS_STATIC_PEERS": "robot"}
        keep_to_this_machine(environment)
        assert environment.pop("ROS_DOMAIN_ID") != domain
        assert environment == {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}


def test_publishing_a_bag_plays_its_sensor_alone_under_another_name(robot, tmp_path):
    types, points = message_types().types, drawn("2")
    vector = types["geometry_msgs/msg/Vector3"](1.0, 0.0, 0.0)
    order = "/cmd_vel", START, types["geometry_msgs/msg/Twist"](vector, vector)
    write_bag(tmp_path / "bag", [order, *point_messages(np.arange(len(points)) / 30, points)])
    heard = [robot.collect(Twist, name) for name in ("/cmd_vel", "/trajsig_replay/cmd_vel")]
    heard.append(robot.collect(PointStamped, "/marker/position"))
    robot.start(position_topic="/trajsig_replay/marker/position")
    player = robot.spawn(
        executable("trajsig"), "replay", tmp_path / "bag", "--publish", "--rate", "4"
    )
    robot.wait(lambda: player.poll() is not None and robot.gestures, STARTUP)
    assert (player.returncode, robot.labels, heard) == (0, ["2"], [[], [], []])


def test_doctor_finds_the_camera_and_gives_the_command(robot):
    scene = Scene(width=320, height=240)
    film = scene_messages(scene, np.arange(9000) / 30, rest(CENTRE, 300))
    for topic, _, message in itertools.islice(film, 4):
        kind = type_named(message.__msgtype__)
        robot.outputs[topic[1:]] = robot.create_publisher(kind, topic[1:], 10)
    doctor = robot.spawn(executable("trajsig"), "doctor", "--seconds", "2", **PIPES)
    robot.film(itertools.takewhile(lambda _: doctor.poll() is None, film), period=1 / 30)
    printed, said = doctor.communicate(timeout=30)
    assert "320 x 240 bgr8" in printed, printed + said
    assert f"run --source rgbd --image-topic {robot.namespace}/camera/color/image_raw" in printed
